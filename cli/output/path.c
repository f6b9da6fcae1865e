// SPDX-License-Identifier: GPL-2.0
/* File names that differ between ranks.  The long forms are rocprofv3's. */
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "lib/launcher.h"
#include "lib/text.h"
#include "output.h"

/* An unset variable is refused, since every rank would then get the same name. */
static int path_add_variable(char **path, const char **s, const char *pattern)
{
	char *name __free = xcheck(strndup(*s, strcspn(*s, "}")));
	size_t len = strlen(name);
	const char *value = getenv(name);

	if (!len || !(*s)[len])
		return diag_error("%s: a variable is written as %%q{NAME}", pattern);
	if (!value || !*value) {
		diag_error("%s: the variable %s is not set", pattern, name);
		return diag_hint("%%rank%%, %%h and %%p also keep the files of ranks apart");
	}
	text_add(path, "%s", value);
	*s += len + 1;
	return 0;
}

/* *@s is just past a percent sign. */
static int path_add_field(char **path, const char **s, const char *pattern)
{
	char host[HOST_NAME_MAX + 1] = "";

	if (text_skip(s, "hostname%") || text_skip(s, "h")) {
		if (gethostname(host, sizeof(host) - 1))
			return diag_error("cannot get the name of this host: %m");
		text_add(path, "%s", host);
	} else if (text_skip(s, "pid%") || text_skip(s, "p")) {
		text_add(path, "%d", getpid());
	} else if (text_skip(s, "rank%")) {
		text_add(path, "%s", launcher_rank());
	} else if (text_skip(s, "q{")) {
		return path_add_variable(path, s, pattern);
	} else if (text_skip(s, "env{")) {
		if (path_add_variable(path, s, pattern))
			return -1;
		text_skip(s, "%");
	} else if (text_skip(s, "%")) {
		text_add(path, "%%");
	} else {
		diag_error("%s: unknown field \"%%%.1s\"", pattern, *s);
		return diag_hint("%%h is the host, %%p the process, %%rank%% the rank, %%q{NAME} "
				 "a variable, %%%% a %%");
	}
	return 0;
}

char *output_expand_path(const char *pattern)
{
	char *path __free = xstrdup("");

	for (const char *s = pattern; *s;) {
		if (!text_skip(&s, "%"))
			text_add(&path, "%c", *s++);
		else if (path_add_field(&path, &s, pattern))
			return NULL;
	}
	return xstrdup(path);
}
