// SPDX-License-Identifier: GPL-2.0
/*
 * Change one field of a driver's state for as long as this module is loaded.
 *
 * It puts amdgpu in states that a board cannot lead it into, such as waiting for
 * the other GPUs of a hive.  Offsets are from the device's driver data.
 */
#include <linux/module.h>
#include <linux/pci.h>

static char *device = "";
module_param(device, charp, 0);
MODULE_PARM_DESC(device, "Its PCI address");

static long offset;
module_param(offset, long, 0);
MODULE_PARM_DESC(offset, "Of the field, or of a pointer to the structure that has it");

static long inner = -1;
module_param(inner, long, 0);
MODULE_PARM_DESC(inner, "Of the field in that structure");

static unsigned int size = 1;
module_param(size, uint, 0);
MODULE_PARM_DESC(size, "Of the field, in bytes");

static unsigned long value;
module_param(value, ulong, 0);
MODULE_PARM_DESC(value, "What it is to hold");

static void *field;
static unsigned long saved;

static int __init poke_init(void)
{
	struct device *dev = bus_find_device_by_name(&pci_bus_type, NULL, device);
	void *data = dev ? dev_get_drvdata(dev) : NULL;

	put_device(dev);
	if (!data || size > sizeof(value))
		return -EINVAL;

	field = data + offset;
	if (inner >= 0)
		field = *(void **)field + inner;
	memcpy(&saved, field, size);
	memcpy(field, &value, size);
	return 0;
}
module_init(poke_init);

static void __exit poke_exit(void)
{
	memcpy(field, &saved, size);
}
module_exit(poke_exit);

MODULE_DESCRIPTION("Change one field of a driver's state, for tests");
MODULE_LICENSE("GPL");
