// SPDX-License-Identifier: GPL-2.0
/*
 * A block's events/ directory.
 *
 * An architecture has up to a thousand aliases, and sysfs needs about 170 bytes
 * for each.  So every GPU's PMU links to one copy, under the module's directory.
 *
 * perf cannot tell inst=0 from no inst, and ORs an alias's value into what the
 * user typed.  So an indexed block's alias demands inst, and its total is another.
 */
#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "aliases.h"
#include "hw/topology.h"

/* perf has no other way to say that a count sees only some queues. */
#define GATED_UNIT	"opted-in"

enum form { FORM_INSTANCE, FORM_SUM, FORM_TOTAL, FORM_ACCUM, N_FORMS };

static const struct {
	const char *suffix;
	const char *terms;		/* after the selector */
} forms[N_FORMS] = {
	[FORM_INSTANCE]	= { "", "inst=?" },
	[FORM_SUM]	= { "_sum", "sum=1" },
	[FORM_TOTAL]	= { "", "sum=1" },
	[FORM_ACCUM]	= { "_accum", "sum=1,accum=1" },
};

static_assert(AMDGPU_PMC_ACCUM_HIRES == 1);

struct directory {
	struct kobject kobj;
	const struct pmc_block_desc *desc;
};

/*
 * An attribute only has to tell a file from the others in its directory, so all
 * directories use the same ones.  Aliases are in the order of for_each_form().
 */
static struct attribute *alias_attrs;
static struct attribute unit_attr;

static struct kset *directories;
static DEFINE_MUTEX(directories_lock);

static bool has_form(const struct pmc_block_desc *desc, const struct pmc_event_desc *event,
		     enum form form)
{
	/* They are reached through the _accum aliases. */
	if (pmc_is_accumulator(desc, event->selector))
		return false;

	if (form == FORM_ACCUM)
		return (event->flags & PMC_EVENT_LEVEL) && desc->accum[AMDGPU_PMC_ACCUM_HIRES];
	return desc->flags & PMC_BLOCK_INDEXED ? form != FORM_TOTAL : form == FORM_TOTAL;
}

/* The first form from @form on that @event has an alias in, or N_FORMS. */
static enum form next_form(const struct pmc_block_desc *desc, const struct pmc_event_desc *event,
			   enum form form)
{
	while (form < N_FORMS && !has_form(desc, event, form))
		form++;
	return form;
}

#define for_each_form(event, form, desc)							\
	for ((event) = (desc)->events; (event) < (desc)->events + (desc)->n_events; (event)++)	\
		for ((form) = 0; ((form) = next_form(desc, event, form)) < N_FORMS; (form)++)

static ssize_t directory_show(struct kobject *kobj, struct attribute *attr, char *buf)
{
	const struct directory *dir = container_of(kobj, struct directory, kobj);
	const struct attribute *alias = alias_attrs;
	const struct pmc_event_desc *event;
	enum form form;

	for_each_form(event, form, dir->desc)
		if (alias++ == attr)
			return sysfs_emit(buf, "event=0x%x,%s\n", event->selector, forms[form].terms);
	return sysfs_emit(buf, GATED_UNIT "\n");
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
static int add_file(struct directory *dir, struct attribute *attr, const char *alias,
		    enum form form, const char *extension)
{
	char name[NAME_MAX + 1];
	int err;

	snprintf(name, sizeof(name), "%s%s%s", alias, forms[form].suffix, extension);
	sysfs_attr_init(attr);
	attr->mode = 0444;
	attr->name = name;
	err = sysfs_create_file(&dir->kobj, attr);
	attr->name = alias;
	return err;
}

static int add_files(struct directory *dir)
{
	struct attribute *alias = alias_attrs;
	const struct pmc_event_desc *event;
	enum form form;
	int err;

	for_each_form(event, form, dir->desc) {
		err = add_file(dir, alias++, event->alias, form, "");
		if (!err && (event->flags & PMC_EVENT_GATED))
			err = add_file(dir, &unit_attr, event->alias, form, ".unit");
		if (err)
			return err;
	}
	return 0;
}

/* The one reference is the module's, until it exits. */
static struct kobject *make_directory(const struct pmc_block_desc *desc, const char *name)
{
	struct directory *dir = kzalloc(sizeof(*dir), GFP_KERNEL);
	int err;

	if (!dir)
		return ERR_PTR(-ENOMEM);

	dir->desc = desc;
	dir->kobj.kset = directories;
	err = kobject_init_and_add(&dir->kobj, pmc_compat_ktype(&directory_type), NULL, "%s", name) ?:
	      add_files(dir);
	if (err) {
		kobject_put(&dir->kobj);
		return ERR_PTR(err);
	}
	return &dir->kobj;
}

/* Give @pmu_dir the events/ of a block of @arch.  The link goes with @pmu_dir. */
int pmc_aliases_link(struct kobject *pmu_dir, const struct pmc_arch_desc *arch,
		     const struct pmc_block_desc *desc)
{
	struct kobject *dir;
	char name[32];

	snprintf(name, sizeof(name), "%s_%s", arch->name, desc->name);

	mutex_lock(&directories_lock);
	dir = kset_find_obj(directories, name);
	if (dir)
		kobject_put(dir);
	else
		dir = make_directory(desc, name);
	mutex_unlock(&directories_lock);

	return PTR_ERR_OR_ZERO(dir) ?: sysfs_create_link(pmu_dir, dir, "events");
}

static unsigned int count_aliases(const struct pmc_block_desc *desc)
{
	const struct pmc_event_desc *event;
	unsigned int n = 0;
	enum form form;

	for_each_form(event, form, desc)
		n++;
	return n;
}

int pmc_aliases_init(void)
{
	const struct pmc_arch_desc *arch;
	unsigned int most = 0, i;

	for (arch = pmc_archs; arch < pmc_archs + pmc_n_archs; arch++)
		for (i = 0; i < arch->n_blocks; i++)
			most = max(most, count_aliases(&arch->blocks[i]));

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
