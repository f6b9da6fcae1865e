/* SPDX-License-Identifier: GPL-2.0 */
/*
 * kselftest's harness, with a fixture that gives each test a clean GPU.  Each
 * program includes this once.  $GPU picks the board; the default is 0.
 *
 * The harness's ASSERT and EXPECT are two statements.  Under an if or a loop
 * without braces, the second (the TH_LOG, and an ASSERT's exit) runs afterwards.
 */
#ifndef KMOD_TEST_FIXTURE_H
#define KMOD_TEST_FIXTURE_H

#include <kselftest_harness.h>

#include "background.h"
#include "client.h"
#include "system.h"

/* Tests wait for conditions, so this only ends one that hangs. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT	600

/* Each test is a process of its own. */
static struct rig rig;

static inline void rig_setup(struct __test_metadata *_metadata)
{
	ASSERT_EQ(0, raise_file_limit(2 * AMDGPU_PMC_MAX_EVENTS));
	ASSERT_EQ(0, rig_open(&rig, atoi(getenv("GPU") ?: "0")));
}

/* Runs once the test's process, and so its events, are gone. */
static inline void rig_teardown(struct __test_metadata *_metadata)
{
	char violation[512];

	ASSERT_EQ(0, system_restore());
	rig_setup(_metadata);
	EXPECT_EQ(0, gpu_resume(&rig.nl, rig.gpu, NULL));
	EXPECT_TRUE(gpu_wait_state(&rig.nl, rig.gpu, AMDGPU_PMC_STATE_IDLE));
	EXPECT_EQ(0, board_stat(rig.board, "steered"));
	EXPECT_EQ(0, board_violations(rig.board, violation, sizeof(violation)))
		TH_LOG("the first: %s", violation);
	board_clear_violations(rig.board);
	board_defaults(rig.board);
}

#define RIG_FIXTURE(name)					\
	FIXTURE(name) {};					\
	FIXTURE_SETUP(name) { rig_setup(_metadata); }		\
	FIXTURE_TEARDOWN_PARENT(name) { rig_teardown(_metadata); }

/* A fixture whose tests each run once for either way of reading: see variant->flags. */
#define FIXTURE_BOTH_WAYS(name)					\
	FIXTURE_VARIANT(name) { unsigned int flags; };		\
	FIXTURE(name) {};					\
	FIXTURE_VARIANT_ADD(name, direct) { 0 };		\
	FIXTURE_VARIANT_ADD(name, on_request) { CLIENT_ON_REQUEST }

#define RIG_FIXTURE_BOTH_WAYS(name)				\
	FIXTURE_BOTH_WAYS(name);				\
	FIXTURE_SETUP(name) { rig_setup(_metadata); }		\
	FIXTURE_TEARDOWN_PARENT(name) { rig_teardown(_metadata); }

/* Declares c, a client_simple() that is seen to count. */
#define COUNTING_CLIENT(c, flags, n)			\
	struct client *c = client_simple(&rig, flags, n);	\
	ASSERT_NE(NULL, c);				\
	ASSERT_TRUE(client_wait_counts(c))

/* An on_request client was told why it lost time.  perf has no way to say. */
#define EXPECT_GAP(c, gap)						\
	EXPECT_EQ((c)->flags & CLIENT_ON_REQUEST ? AMDGPU_PMC_GAP_##gap : 0,	\
		  (c)->gaps & AMDGPU_PMC_GAP_##gap)				\
		TH_LOG("the gaps were %#x", (c)->gaps)

#define EXPECT_STATE(state) \
	EXPECT_EQ(AMDGPU_PMC_STATE_##state, state_after_wait(AMDGPU_PMC_STATE_##state))

static inline int state_after_wait(enum amdgpu_pmc_state state)
{
	gpu_wait_state(&rig.nl, rig.gpu, state);
	return gpu_state(&rig.nl, rig.gpu);
}

#define STAT(name)	gpu_stat(&rig.nl, rig.gpu, AMDGPU_PMC_STAT_##name)

#endif
