// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "environment.h"
#include "lib/text.h"

#define HOOK_FILE	"libpmcctl-hook.so"
#define MAX_VARIABLES	6

/* Beside pmcctl, as in the build directory, or where it was installed. */
static char *find_hook(void)
{
	static const char *const places[] = { "", "../" HOOK_SUBDIR "/" };
	char *self = realpath("/proc/self/exe", NULL), *path = NULL;

	if (self)
		strrchr(self, '/')[1] = '\0';
	for (unsigned int i = 0; self && !path && i < ARRAY_SIZE(places); i++) {
		char *guess = xasprintf("%s%s%s", self, places[i], HOOK_FILE);

		path = realpath(guess, NULL);
		free(guess);
	}
	if (!path) {
		diag_error("cannot find the dispatch hook, %s, in %s or in ../%s from there",
			   HOOK_FILE, self ?: "pmcctl's directory", HOOK_SUBDIR);
		diag_hint("install it with pmcctl: make install");
	}
	free(self);
	return path;
}

/* The variable @name with @ours at its front. */
static char *prepend(struct pool *pool, const char *name, const char *ours, char separator)
{
	const char *theirs = getenv(name);

	if (!theirs || !*theirs)
		return pool_printf(pool, "%s=%s", name, ours);
	/* Under another pmcctl.  Loading a second copy of the hook would wrap it in itself. */
	if (strstr(ours, HOOK_FILE) && strstr(theirs, HOOK_FILE))
		return pool_printf(pool, "%s=%s", name, theirs);
	return pool_printf(pool, "%s=%s%c%s", name, ours, separator, theirs);
}

/* A list of libraries between blanks, with backslashes (ROCr's parse_tool_names()). */
static char *list_tools(struct pool *pool, const char *path)
{
	struct text_stream quoted;
	char *variable;

	text_begin(&quoted);
	for (const char *c = path; *c; c++)
		fprintf(quoted.file, "%s%c", strchr(" \"\\", *c) ? "\\" : "", *c);
	variable = prepend(pool, "HSA_TOOLS_LIB", text_end(&quoted), ' ');
	free(quoted.text);
	return variable;
}

/* Preloading lets the hook see roctx calls, and survive the loss of HSA_TOOLS_LIB. */
static int add_preload(struct pool *pool, char **next, const char *path, const char *region)
{
	*next++ = pool_printf(pool, HOOK_REGION_VARIABLE "=%s", region ?: "");
	if (strpbrk(path, " :")) {
		if (!region)
			return 0;
		diag_error("--region needs LD_PRELOAD, which cannot hold the blank or colon in %s",
			   path);
		return diag_hint("install pmcctl in another directory");
	}
	*next++ = prepend(pool, "LD_PRELOAD", path, ':');
	/* Or a program that was built with AddressSanitizer refuses to start. */
	*next = prepend(pool, "ASAN_OPTIONS", "verify_asan_link_order=0", ':');
	return 0;
}

char **environment_make(struct pool *pool, const char *address,
			const struct dispatch_choice *choice)
{
	char **variables = pool_calloc(pool, MAX_VARIABLES + 1, sizeof(*variables));
	char **next = variables, *path = find_hook();

	if (!path)
		return NULL;
	*next++ = list_tools(pool, path);
	*next++ = pool_printf(pool, HOOK_VARIABLE "=%s", address);
	/* Or a ROCr built with rocprofiler-register ignores the list (LoadTools()). */
	*next++ = pool_strdup(pool, "HSA_TOOLS_ROCPROFILER_V1_TOOLS=1");
	if (choice && add_preload(pool, next, path, choice->region))
		variables = NULL;
	free(path);
	return variables;
}
