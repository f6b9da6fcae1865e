// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "dispatch/session.h"
#include "privilege.h"
#include "signals.h"
#include "wait.h"

#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127

#define FILE_LIMIT_WANTED	(16 * AMDGPU_PMC_MAX_EVENTS)

/* The user's, once ours has been raised.  Programs that use select() depend on it. */
static struct rlimit file_limit;

unsigned long child_raise_file_limit(void)
{
	static rlim_t raised;

	if (raised || getrlimit(RLIMIT_NOFILE, &file_limit))
		return raised;

	/* Root may lift the hard limit too, and the kernel's default is short of eight GPUs. */
	raised = MAX(file_limit.rlim_max, FILE_LIMIT_WANTED);
	if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){ raised, raised })) {
		raised = file_limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ raised, raised });
	}
	return raised;
}

/* Writes errno to @report if the exec fails. */
static void child_exec(char * const *argv, const struct session *session, int report)
{
	const char *name, *value;
	int err;

	privilege_leave();
	for (unsigned int i = 0; session && session_variable(session, i, &name, &value); i++)
		setenv(name, value, 1);
	if (file_limit.rlim_max)
		setrlimit(RLIMIT_NOFILE, &file_limit);
	signals_restore();

	execvp(argv[0], argv);
	err = errno;
	_exit(write(report, &err, sizeof(err)) < 0 ? EXIT_FAILURE : EXIT_CANNOT_RUN);
}

int child_start(struct child *child, char * const *argv, const struct session *session)
{
	int report[2], err = 0;
	pid_t pid;

	*child = (struct child){ .status = EXIT_FAILURE };
	if (signals_catch() < 0)
		return -1;
	if (pipe2(report, O_CLOEXEC))
		return diag_error("cannot start %s: %m", argv[0]);

	pid = fork();
	if (!pid)
		child_exec(argv, session, report[1]);
	if (pid < 0)
		err = errno;
	close(report[1]);
	if (pid > 0 && read(report[0], &err, sizeof(err)) > 0) {
		waitpid(pid, NULL, 0);
		child->status = err == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	}
	close(report[0]);

	if (err == ENOENT && !strchr(argv[0], '/'))
		return diag_error("cannot run %s: it is not in PATH", argv[0]);
	if (err)
		return diag_error("cannot run %s: %s", argv[0], strerror(err));
	child->pid = pid;
	return 0;
}

/* A terminal's keys signal the whole foreground group, but a hang-up only its leader. */
static bool child_got_it_too(const struct child *child, const struct signalfd_siginfo *info)
{
	return info->ssi_code == SI_KERNEL && info->ssi_signo != SIGHUP &&
	       getpgid(child->pid) == getpgrp();
}

bool child_tend(struct child *child)
{
	struct signalfd_siginfo info;
	int status;

	while (signals_next(&info))
		if (child->pid && signals_is_stop(info.ssi_signo) && !child_got_it_too(child, &info))
			kill(child->pid, info.ssi_signo);

	if (child->pid && waitpid(child->pid, &status, WNOHANG) > 0) {
		child->pid = 0;
		child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
		child->status = child->signal ? EXIT_SIGNAL(child->signal) : WEXITSTATUS(status);
	}
	return child->pid;
}

int child_wait(struct child *child, struct session *session)
{
	pace_wait(PACE_NEVER, session, child);
	return child->status;
}
