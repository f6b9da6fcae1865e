// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "kfd.h"
#include "lib/file.h"

#define KFD_SYSFS	"/sys/class/kfd/kfd"

/* A device cgroup that hides a node lets its files be opened, but not read (node_show()). */
int kfd_read_node(unsigned int number, struct kfd_node *node)
{
	char id[16];
	int len = file_read(id, sizeof(id), KFD_SYSFS "/topology/nodes/%u/gpu_id", number);

	if (len < 0 && len != -EPERM)
		return len == -ENOENT ? 0 : len;
	node->number = number;
	node->id = strtoul(id, NULL, 10);
	file_read(node->name, sizeof(node->name), KFD_SYSFS "/topology/nodes/%u/name", number);
	node->name[strcspn(node->name, "\n")] = '\0';
	len = file_read(node->properties, sizeof(node->properties),
			KFD_SYSFS "/topology/nodes/%u/properties", number);
	return len < 0 && len != -EPERM ? len : 1;
}

__u64 kfd_property(const struct kfd_node *node, const char *name)
{
	size_t len = strlen(name);

	for (const char *at = node->properties; (at = strstr(at, name)); at += len) {
		if ((at == node->properties || at[-1] == '\n') && at[len] == ' ')
			return strtoull(at + len, NULL, 10);
	}
	return 0;
}

__u64 kfd_memory_mhz(const struct kfd_node *node)
{
	struct kfd_node bank;

	file_read(bank.properties, sizeof(bank.properties),
		  KFD_SYSFS "/topology/nodes/%u/mem_banks/0/properties", node->number);
	return kfd_property(&bank, "mem_clk_max");
}

/* The next entry whose name is a number.  After the last, it closes @dir. */
static const struct dirent *next_number(DIR *dir)
{
	const struct dirent *entry;

	while ((entry = readdir(dir)))
		if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9')
			return entry;
	closedir(dir);
	return NULL;
}

/* It is no failure that a process or a queue has just ended. */
static int unless_gone(int err)
{
	return err == -ENOENT || err == -ENODEV ? 0 : err;
}

static int each_queue_of(pid_t pid, void (*each)(void *data, const struct kfd_queue *queue),
			 void *data)
{
	const struct dirent *entry;
	char path[64], id[16];
	int failure = 0;
	DIR *queues;

	snprintf(path, sizeof(path), KFD_SYSFS "/proc/%d/queues", pid);
	queues = opendir(path);
	if (!queues)
		return unless_gone(-errno);

	while ((entry = next_number(queues))) {
		int len = file_read(id, sizeof(id), "%s/%s/gpuid", path, entry->d_name);

		/* kernfs gives inode numbers out in rising order (__kernfs_new_node()). */
		if (len >= 0)
			each(data, &(struct kfd_queue){ pid, strtoul(id, NULL, 10), entry->d_ino });
		else
			failure = failure ?: unless_gone(len);
	}
	return failure;
}

int kfd_each_queue(void (*each)(void *data, const struct kfd_queue *queue), void *data)
{
	DIR *processes = opendir(KFD_SYSFS "/proc");
	const struct dirent *entry;
	int failure = 0;

	if (!processes)
		return -errno;
	while ((entry = next_number(processes)))
		failure = each_queue_of(atoi(entry->d_name), each, data) ?: failure;
	return failure;
}

int kfd_count_compute_queues(pid_t pid)
{
	const struct dirent *entry;
	char path[64], type[16];
	DIR *queues;
	int n = 0;

	snprintf(path, sizeof(path), KFD_SYSFS "/proc/%d/queues", pid);
	queues = opendir(path);
	/* KFD_QUEUE_TYPE_COMPUTE is 0. */
	while (queues && (entry = next_number(queues)))
		n += file_read(type, sizeof(type), "%s/%s/type", path, entry->d_name) > 0 &&
		     type[0] == '0';
	return n;
}
