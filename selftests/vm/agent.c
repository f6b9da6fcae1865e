// SPDX-License-Identifier: GPL-2.0
/* The guest's process 1: runs the host's commands and relays their output. */
#include <ctype.h>
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "link.h"

#define NAP_MS		20
#define RESUME_MS	2000

enum { PORT, CHILDREN, OUT, ERR, N_FDS };

static struct pollfd fds[N_FDS];
static struct link_request request;
static FILE *replies;
static pid_t command;

static void receive(void *data, size_t size)
{
	for (size_t got = 0; got < size;) {
		ssize_t n = read(fds[PORT].fd, (char *)data + got, size - got);

		if (n > 0)
			got += n;
		else
			usleep(NAP_MS * 1000);	/* The port reads as closed just after a resume. */
	}
}

static void close_output(int which)
{
	if (fds[which].fd >= 0)
		close(fds[which].fd);
	fds[which].fd = -1;
}

/* One read empties a pipe of the default size. */
static void relay(int which)
{
	char kind = which == OUT ? LINK_STDOUT : LINK_STDERR;
	static char data[65536];
	ssize_t n = read(fds[which].fd, data, sizeof(data));

	if (!n)
		close_output(which);
	for (ssize_t at = 0; at < n;) {
		char *newline = memchr(data + at, '\n', n - at);
		ssize_t end = newline ? newline - data : n;

		fprintf(replies, "%0*x%c", LINK_ID_DIGITS, request.id,
			newline ? toupper(kind) : kind);
		fwrite(data + at, 1, end - at, replies);
		fputc('\n', replies);
		at = end + 1;
	}
	fflush(replies);
}

static void exec_request(int out, int error)
{
	char *argv[LINK_MAX_ARGS + 1] = {};
	sigset_t none;
	int argc = 0;

	for (char *arg = request.args; arg < request.args + request.size; arg += strlen(arg) + 1)
		argv[argc++] = arg;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(out, STDOUT_FILENO);
	dup2(error, STDERR_FILENO);
	execvp(argv[0], argv);
	err(127, "%s", argv[0]);
}

static void start_command(void)
{
	int out[2], error[2];

	if (command)
		kill(-command, SIGKILL);
	command = 0;
	close_output(OUT);
	close_output(ERR);

	receive(&request, offsetof(struct link_request, args));
	receive(request.args, request.size);
	if (!request.size)
		return;

	if (pipe2(out, O_CLOEXEC) || pipe2(error, O_CLOEXEC))
		err(1, "pipe");
	command = fork();
	if (command < 0)
		err(1, "fork");
	if (!command)
		exec_request(out[1], error[1]);
	close(out[1]);
	close(error[1]);
	fcntl(out[0], F_SETFL, O_NONBLOCK);
	fcntl(error[0], F_SETFL, O_NONBLOCK);
	fds[OUT].fd = out[0];
	fds[ERR].fd = error[0];
}

/* What the command left in the background may run on, but is not heard. */
static void finish_command(int status)
{
	for (int which = OUT; which <= ERR; which++) {
		relay(which);
		close_output(which);
	}
	fprintf(replies, "%0*x%c%d\n", LINK_ID_DIGITS, request.id, LINK_EXIT,
		WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
	fflush(replies);
	command = 0;
}

static void reap(void)
{
	struct signalfd_siginfo info;
	int status;
	pid_t pid;

	if (read(fds[CHILDREN].fd, &info, sizeof(info)) < 0)
		return;
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		if (pid == command)
			finish_command(status);
}

static bool hung_up(void)
{
	struct pollfd port = { .fd = fds[PORT].fd };

	return poll(&port, 1, 0) > 0;
}

/*
 * After a resume the port is closed until the driver has told the host.  Linux
 * 7.3's does that while it still drops all messages, so it has to probe again.
 */
static void reconnect(const char *path)
{
	int fd;

	for (int i = 0; i < RESUME_MS / NAP_MS && hung_up(); i++)
		usleep(NAP_MS * 1000);
	if (!hung_up())
		return;

	if (system("cd /sys/bus/virtio/drivers/virtio_console && device=$(echo virtio*) && "
		   "echo $device >unbind && echo $device >bind"))
		errx(1, "cannot rebind virtio_console");
	while ((fd = open(path, O_RDWR | O_CLOEXEC)) < 0)
		usleep(NAP_MS * 1000);
	dup3(fd, fds[PORT].fd, O_CLOEXEC);
	close(fd);
}

int main(int argc, char **argv)
{
	sigset_t children;

	if (argc != 2)
		errx(2, "usage: vm-agent PORT");
	for (int i = 0; i < N_FDS; i++)
		fds[i] = (struct pollfd){ .fd = -1, .events = POLLIN };
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigprocmask(SIG_BLOCK, &children, NULL);
	fds[CHILDREN].fd = signalfd(-1, &children, SFD_CLOEXEC);
	fds[PORT].fd = open(argv[1], O_RDWR | O_CLOEXEC);
	replies = fdopen(fds[PORT].fd, "w");
	if (fds[CHILDREN].fd < 0 || !replies)
		err(1, "%s", argv[1]);

	for (;;) {
		if (poll(fds, N_FDS, -1) < 0)
			continue;
		if (fds[PORT].revents & POLLHUP) {
			reconnect(argv[1]);
			continue;
		}
		for (int which = OUT; which <= ERR; which++)
			if (fds[which].revents)
				relay(which);
		if (fds[CHILDREN].revents)
			reap();
		if (fds[PORT].revents & POLLIN)
			start_command();
	}
}
