// SPDX-License-Identifier: GPL-2.0
/*
 * The events/ directories.  A block's PMU has its events under their short names.
 * A GPU's own PMU has the total of every event under its full name, because perf
 * keeps a group together only if all its members name one PMU.
 *
 * An architecture has thousands of aliases, and sysfs needs about 170 bytes for
 * each.  So every GPU's PMU links to one copy, under the module's directory.
 *
 * perf cannot tell inst=0 from no inst, and ORs an alias's value into what the
 * user typed.  So an indexed block's alias demands inst, and its total is another.
 */
#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "aliases.h"
#include "amdgpu/queues.h"
#include "hw/topology.h"

/* perf has no other way to say that a count sees only some queues. */
#define GATED_UNIT	"opted-in"

enum form { FORM_INSTANCE, FORM_TOTAL, FORM_ACCUM, FORM_SUM, FORM_ACCUM_SUM, N_FORMS };

static const struct {
	const char *suffix;
	const char *terms;		/* after the selector */
} forms[N_FORMS] = {
	/* The bare word has to be last: see needs_inst in the uapi header. */
	[FORM_INSTANCE]		= { "", "inst=?,needs_inst=1,has_inst" },
	[FORM_TOTAL]		= { "", "sum=1" },
	[FORM_ACCUM]		= { "_accum", "sum=1,accum=1" },
	[FORM_SUM]		= { "_sum", "sum=1" },
	[FORM_ACCUM_SUM]	= { "_accum_sum", "sum=1,accum=1" },
};

static_assert(AMDGPU_PMC_ACCUM_HIRES == 1);

struct directory {
	struct kobject kobj;
	const struct pmc_block_desc *blocks;
	unsigned int n_blocks;
	bool whole_gpu;
};

/* A place in the walk over a directory's aliases. */
struct alias {
	const struct pmc_block_desc *desc;
	const struct pmc_event_desc *event;
	enum form form;
};

/*
 * An attribute only has to tell a file from the others in its directory, so all
 * directories use the same ones.  Aliases are in the order of walk_aliases().
 */
static struct attribute *alias_attrs;
static struct attribute unit_attr;

static struct kset *directories;
static DEFINE_MUTEX(directories_lock);

static bool exists(const struct directory *dir, const struct alias *alias)
{
	const struct pmc_block_desc *desc = alias->desc;
	bool indexed = desc->flags & PMC_BLOCK_INDEXED;
	bool level = (alias->event->flags & PMC_EVENT_LEVEL) && desc->accum[AMDGPU_PMC_ACCUM_HIRES];

	/* They are reached through the _accum aliases. */
	if (pmc_is_accumulator(desc, alias->event->selector))
		return false;

	switch (alias->form) {
	case FORM_INSTANCE:
		return !dir->whole_gpu && indexed;
	case FORM_TOTAL:
		return !dir->whole_gpu && !indexed;
	case FORM_ACCUM:
		return !dir->whole_gpu && level;
	case FORM_ACCUM_SUM:
		return level;
	default:
		return true;
	}
}

/* Move @alias on to one that exists, unless it is at one.  Returns false at the end. */
static bool seek(const struct directory *dir, struct alias *alias)
{
	for (; alias->desc < dir->blocks + dir->n_blocks; alias->desc++, alias->event = NULL) {
		const struct pmc_event_desc *events = alias->desc->events;

		for (alias->event = alias->event ?: events;
		     alias->event < events + alias->desc->n_events; alias->event++, alias->form = 0)
			for (; alias->form < N_FORMS; alias->form++)
				if (exists(dir, alias))
					return true;
	}
	return false;
}

#define walk_aliases(at, dir) \
	for (*(at) = (struct alias){ .desc = (dir)->blocks }; seek(dir, at); (at)->form++)

static ssize_t directory_show(struct kobject *kobj, struct attribute *attr, char *buf)
{
	const struct directory *dir = container_of(kobj, struct directory, kobj);
	const struct attribute *next = alias_attrs;
	struct alias at;
	int n;

	if (attr == &unit_attr)
		return sysfs_emit(buf, GATED_UNIT "\n");

	walk_aliases(&at, dir)
		if (next++ == attr)
			break;

	/* Numbers are in hexadecimal, which is all that some programs read here. */
	n = sysfs_emit(buf, "event=0x%x,%s", at.event->selector, forms[at.form].terms);
	if (dir->whole_gpu)
		n += sysfs_emit_at(buf, n, ",block=0x%x", at.desc->id);
	return n + sysfs_emit_at(buf, n, "\n");
}

static void directory_release(struct kobject *kobj)
{
	kfree(container_of(kobj, struct directory, kobj));
}

static const struct sysfs_ops directory_ops = {
	.show = directory_show,
};

static const struct kobj_type directory_type = {
	.release = directory_release,
	.sysfs_ops = &directory_ops,
};

/* sysfs copies the name, and we never remove a file but with its directory. */
static int add_file(struct directory *dir, struct attribute *attr, const struct alias *alias,
		    const char *extension)
{
	const char *suffix = forms[alias->form].suffix;
	bool full = dir->whole_gpu || (!*suffix && (alias->event->flags & PMC_EVENT_NAME_TAKEN));
	char name[NAME_MAX + 1];
	int err;

	snprintf(name, sizeof(name), "%s%s%s%s%s", full ? alias->desc->name : "", full ? "_" : "",
		 alias->event->alias, suffix, extension);
	sysfs_attr_init(attr);
	attr->mode = 0444;
	attr->name = name;
	err = sysfs_create_file(&dir->kobj, attr);
	attr->name = alias->event->alias;
	return err;
}

static int add_files(struct directory *dir, bool marked)
{
	struct attribute *attr = alias_attrs;
	struct alias at;
	int err;

	walk_aliases(&at, dir) {
		err = add_file(dir, attr++, &at, "");
		if (!err && marked && (at.event->flags & PMC_EVENT_GATED))
			err = add_file(dir, &unit_attr, &at, ".unit");
		if (err)
			return err;
	}
	return 0;
}

static void set_scope(struct directory *dir, const struct pmc_arch_desc *arch,
		      const struct pmc_block_desc *desc)
{
	dir->whole_gpu = !desc;
	dir->blocks = desc ?: arch->blocks;
	dir->n_blocks = desc ? 1 : arch->n_blocks;
}

/* The one reference is the module's, until it exits. */
static struct kobject *make_directory(const struct pmc_arch_desc *arch,
				      const struct pmc_block_desc *desc, const char *name)
{
	struct directory *dir = kzalloc(sizeof(*dir), GFP_KERNEL);
	int err;

	if (!dir)
		return ERR_PTR(-ENOMEM);

	set_scope(dir, arch, desc);
	dir->kobj.kset = directories;
	err = kobject_init_and_add(&dir->kobj, pmc_compat_ktype(&directory_type), NULL, "%s", name) ?:
	      add_files(dir, !pmc_queues_all(arch));
	if (err) {
		kobject_put(&dir->kobj);
		return ERR_PTR(err);
	}
	return &dir->kobj;
}

/*
 * Give @pmu_dir the events/ of a block of @arch, or with no @desc those of a whole
 * GPU.  The link goes with @pmu_dir, or by pmc_aliases_unlink().
 */
int pmc_aliases_link(struct kobject *pmu_dir, const struct pmc_arch_desc *arch,
		     const struct pmc_block_desc *desc)
{
	struct kobject *dir;
	char name[32];

	snprintf(name, sizeof(name), "%s_%s", arch->name, desc ? desc->name : "pmc");

	mutex_lock(&directories_lock);
	dir = kset_find_obj(directories, name);
	if (dir)
		kobject_put(dir);
	else
		dir = make_directory(arch, desc, name);
	mutex_unlock(&directories_lock);

	return PTR_ERR_OR_ZERO(dir) ?: sysfs_create_link(pmu_dir, dir, "events");
}

void pmc_aliases_unlink(struct kobject *pmu_dir)
{
	sysfs_remove_link(pmu_dir, "events");
}

static unsigned int count_aliases(const struct pmc_arch_desc *arch,
				  const struct pmc_block_desc *desc)
{
	struct directory dir;
	unsigned int n = 0;
	struct alias at;

	set_scope(&dir, arch, desc);
	walk_aliases(&at, &dir)
		n++;
	return n;
}

int pmc_aliases_init(void)
{
	const struct pmc_arch_desc *arch;
	unsigned int most = 0, i;

	for (arch = pmc_archs; arch < pmc_archs + pmc_n_archs; arch++) {
		most = max(most, count_aliases(arch, NULL));
		for (i = 0; i < arch->n_blocks; i++)
			most = max(most, count_aliases(arch, &arch->blocks[i]));
	}

	alias_attrs = kcalloc(most, sizeof(*alias_attrs), GFP_KERNEL);
	if (!alias_attrs)
		return -ENOMEM;

	directories = kset_create_and_add("events", NULL, &THIS_MODULE->mkobj.kobj);
	if (!directories) {
		kfree(alias_attrs);
		return -ENOMEM;
	}
	return 0;
}

/* No PMU is left. */
void pmc_aliases_exit(void)
{
	struct kobject *dir, *next;

	list_for_each_entry_safe(dir, next, &directories->list, entry)
		kobject_put(dir);
	kset_unregister(directories);
	kfree(alias_attrs);
}
