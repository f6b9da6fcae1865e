// SPDX-License-Identifier: GPL-2.0
/* Finding the group that is sampled on request, from its leader's file. */
#include <linux/fs.h>
#include <linux/magic.h>

#include "event.h"
#include "leaders.h"

/* Groups that can be sampled.  Not per GPU, so that a request waits only for its own. */
static LIST_HEAD(leaders);
static DEFINE_SPINLOCK(leaders_lock);

void pmc_leaders_add(struct pmc_perf_group *group, const struct perf_event *leader)
{
	spin_lock(&leaders_lock);
	WRITE_ONCE(group->leader, leader);
	list_add(&group->leader_node, &leaders);
	spin_unlock(&leaders_lock);
}

void pmc_leaders_remove(struct pmc_perf_group *group)
{
	spin_lock(&leaders_lock);
	WRITE_ONCE(group->leader, NULL);
	list_del(&group->leader_node);
	spin_unlock(&leaders_lock);
}

/*
 * perf_get_event() is not exported, so the pointer is only compared.  The name
 * keeps out files whose private_data their owner can choose.
 */
struct pmc_perf_group *pmc_leaders_find(const struct file *file)
{
	const struct dentry *dentry = file->f_path.dentry;
	struct pmc_perf_group *group, *found = NULL;

	if (dentry->d_sb->s_magic != ANON_INODE_FS_MAGIC ||
	    strcmp(dentry->d_name.name, "[perf_event]"))
		return NULL;

	spin_lock(&leaders_lock);
	list_for_each_entry(group, &leaders, leader_node) {
		if (group->leader == file->private_data) {
			found = group;
			break;
		}
	}
	spin_unlock(&leaders_lock);
	return found;
}
