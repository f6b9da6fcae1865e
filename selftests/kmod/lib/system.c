// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "system.h"

#define DRIVER_DIR	"/sys/bus/pci/drivers/amdgpu"

/* See queued.sh. */
static int restore_access(void)
{
	return file_write(getenv("PMC_ACCESS") ?: "auto", PARAMETER_DIR "/access");
}

int module_load(const char *parameters)
{
	int fd = open(getenv("PMC_KO") ?: "", O_RDONLY | O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	err = syscall(SYS_finit_module, fd, parameters, 0) ? -errno : 0;
	close(fd);
	return err ?: restore_access();
}

static int unload(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? -errno : 0;
}

int module_unload(void)
{
	return unload("amdgpu_pmc");
}

int module_reload(struct rig *rig, const char *parameters)
{
	genl_close(&rig->nl);
	return module_unload() ?: module_load(parameters) ?: genl_open(&rig->nl);
}

int amdgpu_load(void)
{
	char output[256];

	return command_run(output, sizeof(output), "modprobe amdgpu") ? -EIO : 0;
}

int amdgpu_unload(void)
{
	return unload("amdgpu");
}

int amdgpu_bind(const char *address)
{
	return file_write(address, DRIVER_DIR "/bind");
}

int amdgpu_unbind(const char *address)
{
	return file_write(address, DRIVER_DIR "/unbind");
}

/* The directories are named by minor on some kernels and by address on others. */
int amdgpu_debugfs_open(const char *address, const char *name, int flags)
{
	char text[256], path[PATH_MAX];
	int fd = -ENOENT;
	glob_t found;

	if (glob("/sys/kernel/debug/dri/*/name", 0, NULL, &found))
		return -ENOENT;
	for (size_t i = 0; i < found.gl_pathc && fd < 0; i++) {
		if (file_read(text, sizeof(text), "%s", found.gl_pathv[i]) || !strstr(text, address))
			continue;
		snprintf(path, sizeof(path), "%s/%s", dirname(found.gl_pathv[i]), name);
		fd = open(path, flags | O_CLOEXEC);
		if (fd < 0)
			fd = -errno;
	}
	globfree(&found);
	return fd;
}

static int reset_once(const char *address)
{
	int fd = amdgpu_debugfs_open(address, "amdgpu_gpu_recover", O_RDONLY), err;
	char result[32] = "";

	if (fd < 0)
		return fd;
	err = read(fd, result, sizeof(result) - 1) < 0 ? -errno : atoi(result);
	close(fd);
	return err;
}

/* With no interrupts, amdgpu's ring test can time out on a busy host. */
int amdgpu_reset(const char *address)
{
	int err;

	wait_until((err = reset_once(address)) != -ETIMEDOUT);
	return err;
}

int amdgpu_set_partition(const char *address, const char *mode)
{
	int err;

	/* KFD refuses while it is still clearing up after a process or a reset. */
	wait_until((err = file_write(mode, PCI_DIR "/%s/current_compute_partition",
				     address)) != -EBUSY);
	return err;
}

int system_suspend(const char *level)
{
	int err = file_write("1", "/sys/module/suspend/parameters/pm_test_delay") ?:
		  file_write(level, "/sys/power/pm_test") ?:
		  file_write("freeze", "/sys/power/state");

	return file_write("none", "/sys/power/pm_test") ?: err;
}

int cpu_count(void)
{
	int n = 1;

	while (file_exists("/sys/devices/system/cpu/cpu%d", n))
		n++;
	return n;
}

int cpu_set_online(int cpu, bool online)
{
	return file_write_long(online, "/sys/devices/system/cpu/cpu%d/online", cpu);
}

int cpu_pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return sched_setaffinity(0, sizeof(set), &set) ? -errno : 0;
}

int kmsg_open(void)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return -errno;
	lseek(fd, 0, SEEK_END);
	return fd;
}

unsigned int kmsg_count(int fd, const char *first, const char *second)
{
	unsigned int count = 0;
	char record[8192];
	ssize_t n;

	while ((n = read(fd, record, sizeof(record) - 1)) > 0 || errno == EPIPE) {
		record[n > 0 ? n : 0] = '\0';
		record[strcspn(record, "\n")] = '\0';
		count += strstr(record, first) && strstr(record, second);
	}
	return count;
}

static int restore_module(void)
{
	char all_queues[4] = "";

	if (!file_exists(PARAMETER_DIR))
		return module_load("");
	file_read(all_queues, sizeof(all_queues), PARAMETER_DIR "/all_queues");
	if (file_read_long(PARAMETER_DIR "/cpu") > 0 || !strcmp(all_queues, "N"))
		return module_unload() ?: module_load("");
	return restore_access() ?: file_write("0", PARAMETER_DIR "/force_en") ?:
	       file_write("0", PARAMETER_DIR "/latch_delay_us") ?:
	       file_write("5000", PARAMETER_DIR "/foreign_quiet_ms");
}

static int restore_device(unsigned int n)
{
	struct board *board = board_open(n);
	const char *address;
	int err = 0;

	if (!board)
		return -errno;
	board_exact(board);
	address = board_info(board)->address;
	if (!file_exists(PCI_DIR "/%s", address))
		err = file_write("1", "/sys/bus/pci/rescan");
	if (!err && !file_exists(PCI_DIR "/%s/driver", address))
		err = amdgpu_bind(address);
	if (!err && board_stat(board, "partition_xccs") < board_info(board)->xccs)
		err = amdgpu_set_partition(address, "SPX");
	board_close(board);
	return err;
}

int system_restore(void)
{
	int err = file_exists(DRIVER_DIR) ? 0 : amdgpu_load();

	for (int cpu = 1; cpu < cpu_count() && !err; cpu++)
		err = cpu_set_online(cpu, true);
	for (unsigned int n = 0; n < board_count() && !err; n++)
		err = restore_device(n);
	return err ?: restore_module();
}
