/* SPDX-License-Identifier: GPL-2.0 */
/* Reaching into amdgpu's structures by the names in the *.fields files.  For this layer alone. */
#ifndef PMC_FIELDS_H
#define PMC_FIELDS_H

#include <linux/build_bug.h>
#include <linux/compiler.h>

#include "amdgpu_layout.h"

#define HAS(name)	(!!LAYOUT_##name##_SIZE)

#define FIELD_AT(base, name, type) ({							\
	BUILD_BUG_ON_MSG(HAS(name) && sizeof(type) != LAYOUT_##name##_SIZE,		\
			 "amdgpu has changed the type of " #name);			\
	(type *)((char *)(base) + LAYOUT_##name##_OFFSET);				\
})

#define FIELD(base, name, type)	(HAS(name) ? READ_ONCE(*FIELD_AT(base, name, type)) : (type)0)

#define ARRAY(adev, name, type)	((type *)((char *)(adev) + LAYOUT_##name##_OFFSET))

#endif /* PMC_FIELDS_H */
