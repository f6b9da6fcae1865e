// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "cgroup.h"

#define DIGITS		"0123456789"
#define SLUID_LENGTH	14

static bool consists_of(const char *s, const char *characters)
{
	return *s && !s[strspn(s, characters)];
}

/*
 * Below a directory such as slurm_NODE or NODE_slurmstepd.scope, a job is job_ID.  From
 * Slurm 26.05 on it is by default the job's SLUID instead, as in s5K1KKYAYG5D00.
 */
static void find_job(struct cgroup_owner *owner, const char *name)
{
	bool found;

	if (!strncmp(name, "job_", strlen("job_"))) {
		name += strlen("job_");
		found = consists_of(name, DIGITS);
	} else {
		found = *name == 's' && strlen(name) == SLUID_LENGTH &&
			consists_of(name + 1, DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
	}
	if (found && strlen(name) < sizeof(owner->slurm_job))
		strcpy(owner->slurm_job, name);
}

/*
 * A pod is podUID or, under systemd, kubepods-CLASS-podUID.slice with _ for each -.  The
 * directories above it are no help, since a reader in another pod sees them as "..".
 */
static void find_pod(struct cgroup_owner *owner, char *name)
{
	char *uid = name;
	size_t length;

	if (!fnmatch("*kubepods-*.slice", name, 0)) {
		*strrchr(name, '.') = '\0';
		uid = strrchr(name, '-') + 1;
	}
	if (strncmp(uid, "pod", strlen("pod")))
		return;
	uid += strlen("pod");

	/* A UUID, or the hash that a static pod has in its place. */
	length = strlen(uid);
	if ((length != 36 && length != 32) || !consists_of(uid, DIGITS "abcdef-_"))
		return;
	for (size_t i = 0; i <= length; i++)
		owner->pod_uid[i] = uid[i] == '_' ? '-' : uid[i];
}

/* The outermost name counts, since a job may name the cgroups inside its own as it likes. */
static void search_path(struct cgroup_owner *owner, char *path)
{
	bool under_slurm = false;

	for (char *name; (name = strsep(&path, "/\n")) && !*owner->slurm_job;) {
		/* So may any user who has logged in. */
		if (!strcmp(name, "user.slice"))
			return;
		if (under_slurm)
			find_job(owner, name);
		under_slurm |= !!strstr(name, "slurm");
		if (!*owner->pod_uid)
			find_pod(owner, name);
	}
}

struct cgroup_owner cgroup_find_owner(FILE *file)
{
	struct cgroup_owner owner = { };
	char *line = NULL;
	size_t size;

	while (getline(&line, &size, file) > 0)
		search_path(&owner, strchr(line, '/'));
	free(line);
	return owner;
}
