// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "lib/alloc.h"
#include "lib/file.h"
#include "timer.h"

/* The little that is needed of include/uapi/drm/amdgpu_drm.h, which only libdrm installs. */
struct info_request {
	__u64 reply;
	__u32 reply_size;
	__u32 query;
	__u32 arguments[4];
};

struct info_device {
	__u32 before[7];
	__u32 counter_khz;
};

#define INFO_IOCTL		_IOW('d', 0x45, struct info_request)
#define INFO_QUERY_DEVICE	0x16

unsigned int timer_read_khz(const struct gpu *gpu)
{
	char *path __free = xasprintf("/sys/bus/pci/devices/%s/drm/renderD*", gpu->address);
	glob_t found __cleanup(globfree) = { };
	struct info_device device = { };
	struct info_request request = {
		.reply = (uintptr_t)&device,
		.reply_size = sizeof(device),
		.query = INFO_QUERY_DEVICE,
	};
	int fd __cleanup(close_fd) = -1;
	char node[64];

	if (glob(path, 0, NULL, &found))
		return 0;
	snprintf(node, sizeof(node), "/dev/dri%s", strrchr(found.gl_pathv[0], '/'));
	fd = open(node, O_RDWR | O_CLOEXEC);
	return fd < 0 || ioctl(fd, INFO_IOCTL, &request) ? 0 : device.counter_khz;
}
