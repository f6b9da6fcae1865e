// SPDX-License-Identifier: GPL-2.0
/* Stands in for AMD's roctx library, and prints each call that reaches it. */
#include <stdint.h>
#include <stdio.h>

int roctxRangePushA(const char *name)
{
	return printf("push %s\n", name);
}

int roctxRangePop(void)
{
	return puts("pop");
}

uint64_t roctxRangeStartA(const char *name)
{
	printf("start %s\n", name);
	return 77;
}

void roctxRangeStop(uint64_t id)
{
	printf("stop %lu\n", id);
}
