/* SPDX-License-Identifier: GPL-2.0 */
/* <linux/kfd_ioctl.h> includes this for its integer types alone, and Debian does not ship it. */
#include <linux/types.h>
