// SPDX-License-Identifier: GPL-2.0
/*
 * Tells pmcctl of one dispatch as the hook would, with a shell command for its work.
 * So a test decides what happens during a dispatch, also on parts that Debian's ROCm
 * does not know.
 */
#include <err.h>
#include <stdio.h>

#include "hook/link.h"

int main(int argc, char **argv)
{
	struct hook_dispatch dispatch = { .iteration = 1 };
	unsigned int bus, device, partition;
	bool chosen;

	if (argc != 4 || sscanf(argv[1], "%x:%x:%x.%x", &dispatch.domain, &bus, &device, &partition) != 4)
		errx(2, "usage: hookwork DOMAIN:BUS:DEVICE.PARTITION KERNEL COMMAND");
	if (link_start() != HOOK_MODE_DISPATCHES)
		errx(1, "not in a per-kernel run");

	dispatch.location = bus << 8 | device << 3 | partition;
	dispatch.kernel = link_name_kernel(argv[2], argv[2]);
	chosen = link_choose(&dispatch, NULL);
	if (chosen)
		link_ask(NULL, HOOK_BEGIN, &dispatch);
	if (system(argv[3]))
		errx(1, "%s failed", argv[3]);
	if (chosen)
		link_ask(NULL, HOOK_END, &dispatch);
	return !link_is_up();
}
