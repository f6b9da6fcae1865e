// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "job_info.h"

/* A GPU or one of its partitions. */
struct site {
	const char *address;
	int gpu;		/* perf's number, or -1 */
	unsigned int partition;
	__u32 kfd_id;		/* or 0 */
};

static void add_omitted(struct metrics *page, const char *reason, unsigned int n)
{
	struct metric *metric = metric_begin(page, "job_processes_omitted",
					     "Processes with queues whose job is not shown.");

	metric_label(metric, "reason", reason);
	metric_integer(metric, n);
}

void job_info_read(struct job_info *info, const char *directory, const char *pod_logs,
		   const struct machine *machine, struct metrics *page)
{
	unsigned int unplaced = 0;

	job_files_read(&info->files, directory);
	owners_read(&info->owners, pod_logs);

	/* A device cgroup can hide which GPU a queue is on. */
	for (unsigned int i = 0; i < info->owners.n; i++) {
		unsigned int node = 0;

		while (node < machine->n_rocm &&
		       machine->rocm[node].kfd_id != info->owners.all[i].kfd_id)
			node++;
		unplaced += node == machine->n_rocm;
	}

	metric_integer(metric_begin(page, "job_files_ignored", "Bad files in the job directory."),
		       info->files.errors);
	add_omitted(page, "hidden", info->owners.hidden + unplaced);
	add_omitted(page, "limit", info->owners.too_many);
}

static const struct job *find_file(const struct jobs *files, const char *id)
{
	for_each(job, files->all, files->n)
		if (!strcmp(job->id, id))
			return job;
	return NULL;
}

/* The first owner with that id, since a Slurm job may have processes in several pods. */
static const struct owner *find_owner(const struct owners *owners, const struct site *site,
				      const char *id)
{
	for_each(owner, owners->all, owners->n)
		if (owner->kfd_id == site->kfd_id && !strcmp(owner->id, id))
			return owner;
	return NULL;
}

static void add_pod_label(struct metric *metric, const struct job *file, const char *name,
			  const char *value)
{
	if (value && *value && !(file && job_has_label(file, name)))
		metric_label(metric, name, value);
}

/* Either @file or @owner may be NULL. */
static void add_job(struct metrics *page, const struct site *site, const struct job *file,
		    const struct owner *owner)
{
	struct metric *metric = metric_begin(page, "job_info", "A job that has a partition.");

	metric_label(metric, "pci_address", site->address);
	metric_label_number(metric, "partition", site->partition);
	metric_label(metric, "job_id", file ? file->id : owner->id);
	for (unsigned int i = 0; file && i < file->n_labels; i++)
		metric_label(metric, file->labels[i].name, file->labels[i].value);
	if (owner) {
		add_pod_label(metric, file, "namespace", owner->namespace);
		add_pod_label(metric, file, "pod", owner->pod);
		add_pod_label(metric, file, "pod_uid", owner->cgroup.pod_uid);
	}
	metric_integer(metric, 1);
}

static void add_site(const struct job_info *info, const struct site *site, struct metrics *page)
{
	const struct owners *owners = &info->owners;
	const struct jobs *files = &info->files;

	for_each(owner, owners->all, owners->n)
		if (find_owner(owners, site, owner->id) == owner)
			add_job(page, site, find_file(files, owner->id), owner);

	for_each(job, files->all, files->n)
		if (job_has(job, site->gpu, site->address, site->partition) &&
		    !find_owner(owners, site, job->id))
			add_job(page, site, job, NULL);
}

void job_info_add(const struct job_info *info, const struct machine *machine, const char *address,
		  const struct gpu *gpu, struct metrics *page)
{
	struct site site = { .address = address, .gpu = gpu ? (int)gpu->number : -1 };
	unsigned int known = gpu ? gpu_partitions(gpu) : 1;

	/* Without the module, only KFD tells how many partitions there are. */
	for (; site.partition < MACHINE_MAX_PARTITIONS; site.partition++) {
		site.kfd_id = machine_kfd_id_at(machine, address, site.partition);
		if (site.partition >= known && !site.kfd_id)
			break;
		add_site(info, &site, page);
	}
}

void job_info_free(struct job_info *info)
{
	job_files_free(&info->files);
	owners_free(&info->owners);
}
