// SPDX-License-Identifier: GPL-2.0
/* The exporter is a program of its own, so that other commands need not load an HTTP library. */
#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "lib/alloc.h"
#include "lib/diag.h"
#include "lib/privilege.h"

#define SERVE_FILE	"pmcctl-serve"

int cmd_serve(int argc, char **argv)
{
	/* From pmcctl's directory: in the build tree, and installed. */
	static const char * const places[] = { ".", "../" SERVE_SUBDIR };
	char *self = realpath("/proc/self/exe", NULL);
	const char *directory;

	if (!self) {
		diag_error("cannot find " SERVE_FILE " without /proc/self/exe: %m");
		return EXIT_FAILURE;
	}
	directory = dirname(self);
	privilege_leave();

	errno = ENOENT;
	for (size_t i = 0; i < ARRAY_SIZE(places) && errno == ENOENT; i++) {
		argv[0] = xasprintf("%s/%s/" SERVE_FILE, directory, places[i]);
		execv(argv[0], argv);
		free(argv[0]);
	}
	diag_error("cannot run %s/../" SERVE_SUBDIR "/" SERVE_FILE ": %m", directory);
	diag_hint("install it with pmcctl: make install");
	free(self);
	return EXIT_FAILURE;
}
