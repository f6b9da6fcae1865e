// SPDX-License-Identifier: GPL-2.0
/* Loading and unloading the module while others use it, or while amdgpu comes and goes. */
#include "lib/fixture.h"

#define RELOADS		8
#define REBINDS		2

RIG_FIXTURE(races);

/* Takes whatever the module offers at that moment. */
struct caller {
	struct loop loop;
	struct genl nl;
	atomic_ulong served;
	atomic_int surprise;	/* an error that the module's absence does not explain */
};

static void caller_got(struct caller *caller, int err)
{
	if (!err)
		caller->served++;
	else if (err != -ENOENT && err != -ENODEV)
		caller->surprise = err;
}

/* A forced resume reaches amdgpu with no event open, and so with nothing to pin the module. */
static void request(void *arg)
{
	struct caller *caller = arg;
	struct gpu_info info;
	int err;

	if (!caller->nl.sock && genl_open(&caller->nl))
		return;

	err = gpu_get(&caller->nl, rig.gpu, &info) ?: gpu_resume(&caller->nl, rig.gpu, NULL);
	caller_got(caller, err);
	/* The family gets a new number at each load. */
	if (err == -ENOENT)
		genl_close(&caller->nl);
}

static void open_and_close(void *arg)
{
	struct group group = {};
	struct event event;

	if (event_parse(&event, "%s/miss_sum/", rig_pmu(&rig, "TCC")))
		return;
	caller_got(arg, group_add_event(&group, &event));
	group_close(&group);
}

TEST_F(races, with_requests_and_opens)
{
	struct caller callers[] = {
		{ .loop = { .step = request } },
		{ .loop = { .step = request } },
		{ .loop = { .step = open_and_close, .rest_us = 300000 } },
	}, *caller, *end = callers + ARRAY_SIZE(callers);

	for (caller = callers; caller < end; caller++) {
		caller->loop.arg = caller;
		caller->loop.cpu = -1;
		loop_start(&caller->loop);
	}

	for (unsigned int i = 0; i < RELOADS; i++) {
		ASSERT_TRUE(wait_until(!module_unload()));
		for (caller = callers; caller < end; caller++)
			caller->served = 0;
		ASSERT_EQ(0, module_load(""));
		for (caller = callers; caller < end; caller++) {
			ASSERT_TRUE(wait_until(caller->served))
				TH_LOG("caller %td, after reload %u", caller - callers, i);
		}
	}

	for (caller = callers; caller < end; caller++) {
		loop_stop(&caller->loop);
		EXPECT_EQ(0, caller->surprise);
	}
	ASSERT_EQ(0, rig_open(&rig, rig.gpu));
	COUNTING_CLIENT(c, 0, 0);
}

static void reload(void *failures)
{
	if (module_unload() || module_load(""))
		++*(unsigned int *)failures;
}

/* The scan at load waits for amdgpu's probe to end, and then finds the GPU as the notifier does. */
TEST_F(races, with_unbind_and_bind)
{
	unsigned int failures = 0;
	struct loop loop = { .step = reload, .arg = &failures, .cpu = -1 };
	int log = kmsg_open();

	loop_start(&loop);
	for (unsigned int i = 0; i < REBINDS; i++) {
		ASSERT_EQ(0, amdgpu_unbind(rig.info->address));
		ASSERT_EQ(0, amdgpu_bind(rig.info->address));
	}
	loop_stop(&loop);

	EXPECT_EQ(0, failures);
	EXPECT_EQ(0, kmsg_count(log, "amdgpu_pmc", "not attaching"));
	ASSERT_EQ(0, rig_open(&rig, rig.gpu));
	EXPECT_STATE(IDLE);
	COUNTING_CLIENT(c, 0, 0);
}

TEST_HARNESS_MAIN
