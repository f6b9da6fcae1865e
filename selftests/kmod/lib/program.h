/* SPDX-License-Identifier: GPL-2.0 */
/* A GPU program in a process of its own, which does as it is told.  Errors are negative errnos. */
#ifndef KMOD_TEST_PROGRAM_H
#define KMOD_TEST_PROGRAM_H

#include <sys/types.h>

enum program_step {
	PROGRAM_ADD_QUEUE,
	PROGRAM_REMOVE_QUEUE,
	PROGRAM_DISPATCH,		/* PROGRAM_WAVES on each queue */
	PROGRAM_CLEAR_PERFCOUNT,
	PROGRAM_STALL,			/* see kfd_stall() */
	PROGRAM_GO_ON,
	PROGRAM_END_FIRST_THREAD,	/* and go on in another */
	PROGRAM_EXIT,
};

#define PROGRAM_WAVES	1000

struct program {
	pid_t pid;
	int socket;
};

/* Starts one with @queues queues on a partition of the GPU at @address. */
int program_start(struct program *program, const char *address, unsigned int partition,
		  unsigned int queues);
/* Asks for a step without waiting for it, after which the program can only be killed. */
void program_ask(struct program *program, enum program_step step);
int program_do(struct program *program, enum program_step step);
void program_kill(struct program *program);

#endif
