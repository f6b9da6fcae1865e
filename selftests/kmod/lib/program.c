// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kfd.h"
#include "program.h"

/* In the child. */
#define SOCKET	3

static void say(int socket, int word)
{
	send(socket, &word, sizeof(word), MSG_NOSIGNAL);
}

static int hear(int socket)
{
	int word;

	return read(socket, &word, sizeof(word)) == sizeof(word) ? word : -EPIPE;
}

static void *obey(void *unused)
{
	for (;;) {
		pthread_t thread;
		int err = 0;

		switch (hear(SOCKET)) {
		case PROGRAM_ADD_QUEUE:
			err = kfd_add_queue();
			break;
		case PROGRAM_REMOVE_QUEUE:
			err = kfd_remove_queue();
			break;
		case PROGRAM_DISPATCH:
			kfd_dispatch(PROGRAM_WAVES);
			break;
		case PROGRAM_CLEAR_PERFCOUNT:
			kfd_clear_perfcount();
			break;
		case PROGRAM_STALL:
			err = kfd_stall();
			break;
		case PROGRAM_GO_ON:
			err = kfd_go_on();
			break;
		case PROGRAM_END_FIRST_THREAD:
			say(SOCKET, -pthread_create(&thread, NULL, obey, NULL));
			pthread_exit(NULL);
		default:
			_exit(0);
		}
		say(SOCKET, err);
	}
}

int program_start(struct program *program, const char *address, unsigned int partition,
		  unsigned int queues)
{
	int ends[2], err;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends))
		return -errno;
	program->pid = fork();
	if (!program->pid) {
		/* It must not keep the test's events open. */
		dup2(ends[1], SOCKET);
		closefrom(SOCKET + 1);
		say(SOCKET, kfd_open(address, partition));
		obey(NULL);
	}
	close(ends[1]);
	program->socket = ends[0];

	err = hear(program->socket);
	while (!err && queues--)
		err = program_do(program, PROGRAM_ADD_QUEUE);
	if (err)
		program_kill(program);
	return err;
}

void program_ask(struct program *program, enum program_step step)
{
	say(program->socket, step);
}

int program_do(struct program *program, enum program_step step)
{
	program_ask(program, step);
	return hear(program->socket);
}

void program_kill(struct program *program)
{
	if (program->pid > 0) {
		kill(program->pid, SIGKILL);
		waitpid(program->pid, NULL, 0);
	}
	close(program->socket);
}
