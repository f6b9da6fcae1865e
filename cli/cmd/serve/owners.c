// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "gpu/kfd.h"
#include "lib/map.h"
#include "owners.h"

struct search {
	struct owners *owners;
	bool pids_are_ours;
	struct map seen;	/* by process and device, since a process has many queues */
};

static bool read_cgroups(struct search *search, pid_t pid, struct cgroup_owner *cgroup)
{
	char path[32];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/cgroup", pid);
	file = search->pids_are_ours ? fopen(path, "re") : NULL;
	if (!file) {
		/* A process that has just ended is not hidden. */
		search->owners->hidden += !search->pids_are_ours || !kill(pid, 0) || errno != ESRCH;
		return false;
	}
	*cgroup = cgroup_find_owner(file);
	fclose(file);
	return *cgroup->slurm_job || *cgroup->pod_uid;
}

static void add_queue(struct search *search, const struct kfd_queue *queue)
{
	struct owners *owners = search->owners;
	struct owner new = { .kfd_id = queue->kfd_id };
	unsigned int others = 0;

	if (!map_add(&search->seen, "%d %u", queue->pid, queue->kfd_id) ||
	    !read_cgroups(search, queue->pid, &new.cgroup))
		return;

	for_each(o, owners->all, owners->n) {
		if (o->kfd_id != new.kfd_id)
			continue;
		if (!memcmp(&o->cgroup, &new.cgroup, sizeof(o->cgroup)))
			return;
		others++;
	}
	if (others < OWNERS_PER_DEVICE)
		*POOL_PUSH(&owners->pool, owners->all, owners->n) = new;
	else
		owners->too_many++;
}

/* The kubelet keeps a directory NAMESPACE_POD_UID for each pod, and neither name can have a _. */
static void name_pods(struct owners *owners, const char *pod_logs)
{
	DIR *dir = opendir(pod_logs);
	struct dirent *entry;

	if (!dir)
		return;
	while ((entry = readdir(dir))) {
		char *uid = entry->d_name;
		const char *namespace = strsep(&uid, "_"), *pod = strsep(&uid, "_");

		if (!uid || !*uid)
			continue;
		for_each(o, owners->all, owners->n) {
			if (!strcmp(o->cgroup.pod_uid, uid)) {
				o->namespace = pool_strdup(&owners->pool, namespace);
				o->pod = pool_strdup(&owners->pool, pod);
			}
		}
	}
	closedir(dir);
}

void owners_read(struct owners *owners, const char *pod_logs)
{
	struct search search = { .owners = owners, .pids_are_ours = kfd_pids_are_ours() };
	struct kfd_queue *queues __free = NULL;
	unsigned int n;
	int err = kfd_list_queues(&queues, &n);

	owners_free(owners);
	for_each(queue, queues, n)
		add_queue(&search, queue);
	owners->hidden += err && err != -ENOENT;
	map_free(&search.seen);
	if (owners->n)
		name_pods(owners, pod_logs);

	for_each(o, owners->all, owners->n) {
		if (*o->cgroup.slurm_job)
			o->id = o->cgroup.slurm_job;
		else if (o->pod)
			o->id = pool_printf(&owners->pool, "%s/%s", o->namespace, o->pod);
		else
			o->id = o->cgroup.pod_uid;
	}
}

void owners_free(struct owners *owners)
{
	pool_free(&owners->pool);
	*owners = (struct owners){ };
}
