// SPDX-License-Identifier: GPL-2.0
/* File names that differ between ranks.  The long forms are rocprofv3's. */
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "lib/launcher.h"
#include "lib/text.h"
#include "output.h"

/* An unset variable is refused, since every rank would then get the same name. */
static int path_put_variable(FILE *file, const char **s, const char *pattern)
{
	size_t len = strcspn(*s, "}");
	const char *value;
	char *name;

	if (!len || !(*s)[len])
		return diag_error("%s: a variable is written as %%q{NAME}", pattern);

	name = xcheck(strndup(*s, len));
	value = getenv(name);
	if (value && *value) {
		fputs(value, file);
	} else {
		diag_error("%s: the variable %s is not set", pattern, name);
		diag_hint("%%rank%%, %%h and %%p also keep the files of ranks apart");
	}
	free(name);
	*s += len + 1;
	return value && *value ? 0 : -1;
}

/* *@s is just past a percent sign. */
static int path_put_field(FILE *file, const char **s, const char *pattern)
{
	char host[HOST_NAME_MAX + 1] = "";

	if (text_skip(s, "hostname%") || text_skip(s, "h")) {
		if (gethostname(host, sizeof(host) - 1))
			return diag_error("cannot get the name of this host: %m");
		fputs(host, file);
	} else if (text_skip(s, "pid%") || text_skip(s, "p")) {
		fprintf(file, "%d", getpid());
	} else if (text_skip(s, "rank%")) {
		fputs(launcher_rank(), file);
	} else if (text_skip(s, "q{")) {
		return path_put_variable(file, s, pattern);
	} else if (text_skip(s, "env{")) {
		if (path_put_variable(file, s, pattern))
			return -1;
		text_skip(s, "%");
	} else if (text_skip(s, "%")) {
		fputc('%', file);
	} else {
		diag_error("%s: unknown field \"%%%.1s\"", pattern, *s);
		return diag_hint("%%h is the host, %%p the process, %%rank%% the rank, %%q{NAME} "
				 "a variable, %%%% a %%");
	}
	return 0;
}

char *output_expand_path(const char *pattern)
{
	struct text_stream path;
	const char *s = pattern;
	int err = 0;

	text_begin(&path);
	while (*s && !err) {
		if (text_skip(&s, "%"))
			err = path_put_field(path.file, &s, pattern);
		else
			fputc(*s++, path.file);
	}
	text_end(&path);
	if (!err)
		return path.text;
	free(path.text);
	return NULL;
}
