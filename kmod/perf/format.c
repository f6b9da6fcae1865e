// SPDX-License-Identifier: GPL-2.0
/* The format/ directory, which tells perf the fields.  All fronts link to one copy. */
#include <linux/device.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "config.h"
#include "format.h"

struct format {
	struct device_attribute attr;
	const char *word;
	u8 low;
	u8 high;
};

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct format *format = container_of(attr, struct format, attr);

	if (format->low == format->high)
		return sysfs_emit(buf, "%s:%u\n", format->word, format->low);
	return sysfs_emit(buf, "%s:%u-%u\n", format->word, format->low, format->high);
}

#define FORMAT(name, config_word, NAME)				\
	&(&(struct format){					\
		.attr = __ATTR(name, 0444, format_show, NULL),	\
		.word = #config_word,				\
		.low = PMC_FIELD_LOW(NAME),			\
		.high = PMC_FIELD_HIGH(NAME),			\
	})->attr.attr,

static struct attribute *format_attrs[] = {
	PMC_FIELDS(FORMAT)
	NULL
};

const struct attribute_group pmc_format_group = {
	.name = "format",
	.attrs = format_attrs,
};

/* A front fills in the first field, the block, itself. */
static const struct attribute_group shared_group = {
	.attrs = &format_attrs[1],
};

static ssize_t shared_show(struct kobject *kobj, struct attribute *attr, char *buf)
{
	return format_show(NULL, container_of(attr, struct device_attribute, attr), buf);
}

static void shared_release(struct kobject *kobj)
{
	kfree(kobj);
}

static const struct sysfs_ops shared_ops = {
	.show = shared_show,
};

static const struct kobj_type shared_type = {
	.release = shared_release,
	.sysfs_ops = &shared_ops,
};

static struct kobject *shared;

/* The link goes with @front_dir. */
int pmc_format_link(struct kobject *front_dir)
{
	return sysfs_create_link(front_dir, shared, "format");
}

int pmc_format_init(void)
{
	int err;

	shared = kzalloc(sizeof(*shared), GFP_KERNEL);
	if (!shared)
		return -ENOMEM;

	err = kobject_init_and_add(shared, pmc_compat_ktype(&shared_type), &THIS_MODULE->mkobj.kobj,
				   "format") ?:
	      sysfs_create_group(shared, &shared_group);
	if (err)
		kobject_put(shared);
	return err;
}

void pmc_format_exit(void)
{
	kobject_put(shared);
}
