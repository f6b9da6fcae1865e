/* SPDX-License-Identifier: GPL-2.0 */
/* ROCr's API table, for the tests' own tools.  AMD's header for it is C++ only. */
#ifndef TABLE_H
#define TABLE_H

#include <stdbool.h>
#include <stdint.h>

enum { CORE_QUEUE_CREATE = 7, CORE_QUEUE_DESTROY = 9 };
enum {
	EXT_CU_SET_MASK = 10,
	EXT_INTERCEPT_CREATE = 37,
	EXT_INTERCEPT_REGISTER = 38,
	EXT_SET_PRIORITY = 39,
	EXT_RUNTIME_QUEUE_REGISTER = 41,
	EXT_QUEUE_CREATE = 86,
	EXT_SLOTS = 93,
};

struct table {
	uint32_t major, bytes, step, reserved;
	void *slots[];
};

struct root {
	uint32_t major, bytes, step, reserved;
	struct table *core, *ext;
};

bool OnLoad(struct root *root);
void OnUnload(void);

#endif /* TABLE_H */
