// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "diag.h"
#include "file.h"
#include "privilege.h"
#include "uapi/amdgpu_pmc.h"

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

/* Puts our children's pids in @text, each between blanks.  False if that is not known. */
static bool list_children(char *text, size_t size)
{
	text[0] = ' ';
	return file_read(text + 1, size - 1, "/proc/thread-self/children") >= 0;
}

/* Writes errno to @report if the exec fails. */
static void child_exec(char * const *argv, char * const *variables, int report)
{
	int err;

	privilege_leave();
	while (variables && *variables)
		putenv(*variables++);
	if (file_limit.rlim_max)
		setrlimit(RLIMIT_NOFILE, &file_limit);

	execvp(argv[0], argv);
	err = errno;
	_exit(write(report, &err, sizeof(err)) < 0 ? EXIT_FAILURE : EXIT_CANNOT_RUN);
}

int child_start(struct child *child, char * const *argv, char * const *variables)
{
	int report[2], err = 0;
	pid_t pid;

	*child = (struct child){ .status = EXIT_FAILURE };
	if (signals_catch() < 0)
		return -1;
	if (pipe2(report, O_CLOEXEC))
		return diag_error("cannot start %s: %m", argv[0]);

	/* A shell's process substitution gives pmcctl children that are not the command's. */
	list_children(child->others, sizeof(child->others));
	/* What the command leaves running then becomes our child, and can be found. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	pid = signals_fork_command();
	if (!pid)
		child_exec(argv, variables, report[1]);
	if (pid < 0)
		err = errno;
	close(report[1]);
	if (pid > 0 && read(report[0], &err, sizeof(err)) > 0) {
		signals_forget_command();
		waitpid(pid, NULL, 0);
		child->status = err == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	}
	close(report[0]);

	if (err == EINTR)
		child->status = EXIT_SIGNAL(signals_stop());
	if (err == ENOENT && !strchr(argv[0], '/'))
		return diag_error("cannot run %s: it is not in PATH", argv[0]);
	if (err)
		return diag_error("cannot run %s: %s", argv[0], strerror(err));
	child->pid = pid;
	return 0;
}

bool child_reap(struct child *child)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid != child->pid)
			continue;
		signals_forget_command();
		child->pid = 0;
		child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
		child->status = child->signal ? EXIT_SIGNAL(child->signal) : WEXITSTATUS(status);
	}
	return !pid;
}

bool child_has_survivors(struct child *child)
{
	char now[2 * sizeof(child->others)];

	if (!child_reap(child))
		return false;
	if (!list_children(now, sizeof(now)))
		return true;
	for (const char *s = now, *end; (end = strchr(s + 1, ' ')); s = end)
		if (!memmem(child->others, strlen(child->others), s, end + 1 - s))
			return true;
	return false;
}

/* Or 0.  The kernel escapes any newline in the process's name, which comes before. */
static pid_t parent_of(pid_t pid)
{
	char status[512];
	const char *line;

	file_read(status, sizeof(status), "/proc/%d/status", pid);
	line = strstr(status, "\nPPid:");
	return line ? atoi(strchr(line, ':') + 1) : 0;
}

bool child_is_descendant(pid_t pid)
{
	while (pid > 1 && pid != getpid())
		pid = parent_of(pid);
	return pid == getpid();
}
