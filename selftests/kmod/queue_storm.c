// SPDX-License-Identifier: GPL-2.0
/*
 * kmod_queue_storm [UPSETS]
 *
 * Programs start, make and destroy queues, exit and are killed, while per-wave events open
 * and close.  Meanwhile the GPU is reset, its partitions are switched and the module is
 * reloaded, by turns.  After each of those, a program's waves must be counted exactly.
 * On the debug kernel this is the test of the module's use of KFD's locks and memory.
 */
#include <kselftest.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "lib/background.h"
#include "lib/program.h"
#include "lib/system.h"

#define ACTORS		2	/* of each kind */
#define SQ_WAVES	4

static struct rig rig;
static atomic_ulong programs, opens;

/*
 * Linux 7.3's KFD writes to a GPU in reset when it makes a queue (init_mqd_v9_4_3() flushes
 * the HDP), and lockdep says so.  So programs live through a reset, but make no queue in it.
 */
static pthread_rwlock_t no_reset = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

#define OUTSIDE_RESET(call) ({			\
	int __err;				\
						\
	pthread_rwlock_rdlock(&no_reset);	\
	__err = (call);				\
	pthread_rwlock_unlock(&no_reset);	\
	__err;					\
})

static void program_step(void *unused)
{
	static const enum program_step endings[] = {
		PROGRAM_EXIT, PROGRAM_ADD_QUEUE, PROGRAM_REMOVE_QUEUE, PROGRAM_DISPATCH,
		PROGRAM_CLEAR_PERFCOUNT,
	};
	struct program program;

	/* KFD turns programs away during a switch. */
	if (OUTSIDE_RESET(program_start(&program, rig.info->address, 0, 1)))
		return;
	for (int steps = random() % 8; steps; steps--) {
		OUTSIDE_RESET(program_do(&program,
					 random() % 3 ? PROGRAM_ADD_QUEUE : PROGRAM_REMOVE_QUEUE));
		sleep_ms(random() % 30);
	}
	pthread_rwlock_rdlock(&no_reset);
	program_ask(&program, endings[random() % ARRAY_SIZE(endings)]);
	sleep_ms(random() % 5);
	program_kill(&program);
	pthread_rwlock_unlock(&no_reset);
	programs++;
}

static void event_step(void *unused)
{
	struct group group = {};

	if (group_add(&group, "amdgpu_sq_%u/waves/", rig.gpu))
		return;
	group_enable(&group);
	sleep_ms(random() % 10);
	group_stop(&group);
	group_close(&group);
	opens++;
}

static void start(struct loop *loops, void (*step)(void *unused))
{
	for (int i = 0; i < ACTORS; i++) {
		loops[i] = (struct loop){ .step = step, .cpu = -1, .rest_us = 100000 };
		loop_start(&loops[i]);
	}
}

static void stop(struct loop *loops)
{
	for (int i = 0; i < ACTORS; i++)
		loop_stop(&loops[i]);
}

static bool counts_exactly(void)
{
	struct client *c = client_new(&rig, 0);
	struct program program;
	bool exact;

	if (!wait_until(!program_start(&program, rig.info->address, 0, 2)))
		return false;
	exact = !client_add(c, SUM("SQ", SQ_WAVES)) && !client_start(c) &&
		!program_do(&program, PROGRAM_DISPATCH) && !client_stop(c) &&
		c->rise[0] == 2 * PROGRAM_WAVES && !group_lost(&c->group);
	if (!exact)
		ksft_print_msg("%ju waves, %ju ns lost\n", c->rise[0], group_lost(&c->group));
	client_close(c);
	program_kill(&program);
	return exact;
}

static void round_of(unsigned int n)
{
	static const char * const names[] = { "a switch", "a reload", "a reset" };
	struct loop program_loops[ACTORS], event_loops[ACTORS];
	unsigned long enough = programs + 2 * ACTORS;
	unsigned int upset = n % ARRAY_SIZE(names);
	int err = 0;

	start(event_loops, event_step);
	start(program_loops, program_step);
	wait_until(programs >= enough);

	/* KFD refuses a switch beside programs, and perf an unload beside events. */
	if (upset == 0) {
		stop(program_loops);
		if (rig.info->xccs > 1)
			err = amdgpu_set_partition(rig.info->address, n % 2 ? "CPX" : "QPX");
		stop(event_loops);
	} else if (upset == 1) {
		stop(event_loops);
		/* A child that has just been forked may still have an event. */
		wait_until(!file_read_long("/sys/module/amdgpu_pmc/refcnt"));
		err = module_reload(&rig, "");
		stop(program_loops);
	} else {
		pthread_rwlock_wrlock(&no_reset);
		err = amdgpu_reset(rig.info->address);
		pthread_rwlock_unlock(&no_reset);
		stop(program_loops);
		stop(event_loops);
	}
	if (err)
		ksft_print_msg("%s failed: %s\n", names[upset], strerror(-err));
	ksft_test_result(!err && counts_exactly(), "waves are exact after %s\n", names[upset]);
}

int main(int argc, char **argv)
{
	unsigned int upsets = argc > 1 ? atoi(argv[1]) : 3;

	ksft_print_header();
	/* A small partition's programs start sooner. */
	if (rig_open(&rig, 0) ||
	    (rig.info->xccs > 1 && amdgpu_set_partition(rig.info->address, "CPX")))
		ksft_exit_fail_msg("cannot set the GPU up\n");

	ksft_set_plan(upsets + 1);
	for (unsigned int n = 0; n < upsets; n++)
		round_of(n);
	ksft_print_msg("%lu programs, %lu opens\n", programs, opens);
	ksft_test_result(programs && opens && !system_restore(), "all is as it was\n");
	board_defaults(rig.board);
	ksft_finished();
}
