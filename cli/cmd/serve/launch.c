// SPDX-License-Identifier: GPL-2.0
/* The exporter is a program of its own, so that other commands need not load an HTTP library. */
#include <unistd.h>

#include "cmd/commands.h"
#include "lib/diag.h"
#include "lib/installed.h"
#include "lib/privilege.h"

int cmd_serve(int argc, char **argv)
{
	char *path __free = NULL;

	privilege_leave();
	path = installed_find("pmcctl-serve", SERVE_SUBDIR, "the exporter");
	if (path) {
		argv[0] = path;
		execv(path, argv);
		diag_error("cannot run %s: %m", path);
	}
	return EXIT_FAILURE;
}
