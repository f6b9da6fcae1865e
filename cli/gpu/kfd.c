// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "kfd.h"
#include "lib/alloc.h"
#include "lib/file.h"

#define KFD_SYSFS		"/sys/class/kfd/kfd"
#define INITIAL_PID_NAMESPACE	0xeffffffc	/* PROC_PID_INIT_INO */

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

bool kfd_pids_are_ours(void)
{
	struct stat namespace;

	return !stat("/proc/self/ns/pid", &namespace) && namespace.st_ino == INITIAL_PID_NAMESPACE;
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

static int add_queues_of(pid_t pid, struct kfd_queue **queues, unsigned int *n)
{
	char *path __free = xasprintf(KFD_SYSFS "/proc/%d/queues", pid), id[16];
	DIR *dir = opendir(path);
	int failure = dir ? 0 : unless_gone(-errno);

	for (const struct dirent *entry; dir && (entry = next_number(dir));) {
		int len = file_read(id, sizeof(id), "%s/%s/gpuid", path, entry->d_name);

		/* kernfs gives inode numbers out in rising order (__kernfs_new_node()). */
		if (len >= 0)
			*PUSH(*queues, *n) = (struct kfd_queue){ pid, strtoul(id, NULL, 10),
								 entry->d_ino };
		else
			failure = failure ?: unless_gone(len);
	}
	return failure;
}

int kfd_list_queues(struct kfd_queue **queues, unsigned int *n)
{
	DIR *dir = opendir(KFD_SYSFS "/proc");
	int failure = dir ? 0 : -errno;

	*queues = NULL;
	*n = 0;
	for (const struct dirent *entry; dir && (entry = next_number(dir));)
		failure = add_queues_of(atoi(entry->d_name), queues, n) ?: failure;
	return failure;
}

int kfd_count_compute_queues(pid_t pid)
{
	char *path __free = xasprintf(KFD_SYSFS "/proc/%d/queues", pid), type[16];
	DIR *dir = opendir(path);
	int n = 0;

	/* KFD_QUEUE_TYPE_COMPUTE is 0. */
	for (const struct dirent *entry; dir && (entry = next_number(dir));)
		n += file_read(type, sizeof(type), "%s/%s/type", path, entry->d_name) > 0 &&
		     type[0] == '0';
	return n;
}
