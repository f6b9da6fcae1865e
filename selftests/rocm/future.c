// SPDX-License-Identifier: GPL-2.0
/* Loaded before the hook, makes the runtime's table look like one from the future. */
#include "table.h"

bool OnLoad(struct root *root)
{
	root->major = 99;
	return true;
}
