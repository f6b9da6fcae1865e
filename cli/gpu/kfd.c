// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "kfd.h"

#define KFD_SYSFS	"/sys/class/kfd/kfd"

/* Leaves @text empty if it fails. */
static bool __printf(3, 4) read_text(char *text, size_t size, const char *fmt, ...)
{
	char path[128];
	va_list args;
	ssize_t n;
	int fd;

	va_start(args, fmt);
	vsnprintf(path, sizeof(path), fmt, args);
	va_end(args);

	text[0] = '\0';
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	n = read(fd, text, size - 1);
	text[MAX(n, 0)] = '\0';
	close(fd);
	return true;
}

bool kfdfs_read_node(unsigned int number, struct kfdfs_node *node)
{
	char id[16];

	if (!read_text(id, sizeof(id), KFD_SYSFS "/topology/nodes/%u/gpu_id", number))
		return false;
	node->number = number;
	node->id = strtoul(id, NULL, 10);
	read_text(node->name, sizeof(node->name), KFD_SYSFS "/topology/nodes/%u/name", number);
	node->name[strcspn(node->name, "\n")] = '\0';
	read_text(node->properties, sizeof(node->properties),
		  KFD_SYSFS "/topology/nodes/%u/properties", number);
	return true;
}

__u64 kfdfs_property(const struct kfdfs_node *node, const char *name)
{
	size_t len = strlen(name);

	for (const char *at = node->properties; (at = strstr(at, name)); at += len) {
		if ((at == node->properties || at[-1] == '\n') && at[len] == ' ')
			return strtoull(at + len, NULL, 10);
	}
	return 0;
}

/* The next entry that is a number, or -1. */
static int next_number(DIR *dir)
{
	const struct dirent *entry;

	while (dir && (entry = readdir(dir))) {
		if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9')
			return atoi(entry->d_name);
	}
	if (dir)
		closedir(dir);
	return -1;
}

void kfdfs_each_queue(void (*each)(void *data, pid_t pid, __u32 kfd_id), void *data)
{
	DIR *processes = opendir(KFD_SYSFS "/proc");
	char path[64], id[16];
	int pid, queue;

	while ((pid = next_number(processes)) >= 0) {
		DIR *queues;

		snprintf(path, sizeof(path), KFD_SYSFS "/proc/%d/queues", pid);
		queues = opendir(path);
		while ((queue = next_number(queues)) >= 0) {
			if (read_text(id, sizeof(id), "%s/%d/gpuid", path, queue))
				each(data, pid, strtoul(id, NULL, 10));
		}
	}
}
