// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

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

static int open_render_node(const struct gpu *gpu)
{
	char path[96];
	glob_t found;

	snprintf(path, sizeof(path), "/sys/bus/pci/devices/%s/drm/renderD*", gpu->address);
	if (glob(path, 0, NULL, &found))
		return -1;
	snprintf(path, sizeof(path), "/dev/dri%s", strrchr(found.gl_pathv[0], '/'));
	globfree(&found);
	return open(path, O_RDWR | O_CLOEXEC);
}

unsigned int timer_read_khz(const struct gpu *gpu)
{
	struct info_device device = { };
	struct info_request request = {
		.reply = (uintptr_t)&device,
		.reply_size = sizeof(device),
		.query = INFO_QUERY_DEVICE,
	};
	int fd = open_render_node(gpu), err;

	if (fd < 0)
		return 0;
	err = ioctl(fd, INFO_IOCTL, &request);
	close(fd);
	return err ? 0 : device.counter_khz;
}
