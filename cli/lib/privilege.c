// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/capability.h>

#include "diag.h"
#include "privilege.h"

static struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
static struct __user_cap_data_struct lent[_LINUX_CAPABILITY_U32S_3];
static char *environment_strings;

bool privilege_is_lent(void)
{
	return getauxval(AT_SECURE);
}

static void privilege_set(bool permitted, bool effective)
{
	struct __user_cap_data_struct caps[ARRAY_SIZE(lent)];
	int saved = errno;

	if (!privilege_is_lent())
		return;
	for (size_t i = 0; i < ARRAY_SIZE(caps); i++) {
		caps[i].permitted = permitted ? lent[i].permitted : 0;
		caps[i].effective = effective ? lent[i].permitted : 0;
		caps[i].inheritable = lent[i].inheritable;
	}
	if (syscall(SYS_capset, &header, caps)) {
		diag_error("cannot change capabilities: %m");
		_exit(EXIT_FAILURE);
	}
	errno = saved;
}

int privilege_init(int argc, char **argv)
{
	if (!privilege_is_lent())
		return 0;
	if (geteuid() != getuid() || getegid() != getgid()) {
		diag_error("refusing to run set-user-ID or set-group-ID");
		return diag_hint("give pmcctl a file capability instead: see pmcctl(1)");
	}
	if (syscall(SYS_capget, &header, lent))
		return diag_error("cannot read capabilities: %m");

	if (argc)
		environment_strings = strchr(argv[argc - 1], '\0') + 1;
	privilege_lower();
	return 0;
}

void privilege_raise(void)
{
	privilege_set(true, true);
}

void privilege_lower(void)
{
	privilege_set(true, false);
}

/*
 * The loader takes LD_LIBRARY_PATH, TMPDIR and others out of a privileged program's
 * environment, and few ROCm programs start without the first.  It only drops the
 * pointers: execve() left the strings between the arguments and the file's name
 * (fs/exec.c).  /proc/self/environ shows the same, but now belongs to root.
 */
void privilege_leave(void)
{
	const char *end = (const char *)getauxval(AT_EXECFN);

	privilege_set(false, false);
	for (char *s = environment_strings; s && s < end; s += strlen(s) + 1)
		if (strchr(s, '='))
			putenv(s);
}
