// SPDX-License-Identifier: GPL-2.0
#include <libgen.h>

#include "alloc.h"
#include "diag.h"
#include "installed.h"

char *installed_find(const char *name, const char *subdir, const char *what)
{
	char *self __free = realpath("/proc/self/exe", NULL);
	char *beside __free = NULL, *installed __free = NULL, *path;
	const char *home = self ? dirname(self) : "pmcctl's directory";

	beside = xasprintf("%s/%s", home, name);
	installed = xasprintf("%s/../%s/%s", home, subdir, name);
	path = self ? realpath(beside, NULL) ?: realpath(installed, NULL) : NULL;
	if (!path) {
		diag_error("cannot find %s at %s or at %s: %m", what, beside, installed);
		diag_hint("install it with pmcctl: make install");
	}
	return path;
}
