// SPDX-License-Identifier: GPL-2.0
/* A launcher that loads the hook, and then runs a program in its place without it. */
#include <err.h>
#include <unistd.h>

#include "hook/link.h"

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "usage: unhook COMMAND...");
	if (getenv(HOOK_VARIABLE))
		link_start();
	unsetenv("HSA_TOOLS_LIB");
	unsetenv(HOOK_VARIABLE);
	execvp(argv[1], argv + 1);
	err(127, "%s", argv[1]);
}
