// SPDX-License-Identifier: GPL-2.0
#include "environment.h"
#include "lib/installed.h"
#include "lib/text.h"

#define HOOK_FILE	"libpmcctl-hook.so"
#define MAX_VARIABLES	6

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
	char *quoted __free = NULL;

	for (const char *c = path; *c; c++)
		text_add(&quoted, "%s%c", strchr(" \"\\", *c) ? "\\" : "", *c);
	return prepend(pool, "HSA_TOOLS_LIB", quoted, ' ');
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
	char *path __free = installed_find(HOOK_FILE, HOOK_SUBDIR, "the dispatch hook");
	char **variables = pool_calloc(pool, MAX_VARIABLES + 1, sizeof(*variables));
	char **next = variables;

	if (!path)
		return NULL;
	*next++ = list_tools(pool, path);
	*next++ = pool_printf(pool, HOOK_VARIABLE "=%s", address);
	/* Or a ROCr built with rocprofiler-register ignores the list (LoadTools()). */
	*next++ = pool_strdup(pool, "HSA_TOOLS_ROCPROFILER_V1_TOOLS=1");
	return choice && add_preload(pool, next, path, choice->region) ? NULL : variables;
}
