// SPDX-License-Identifier: GPL-2.0
/*
 * The only code that knows amdgpu's insides.  amdgpu exports nothing, so the
 * build finds the offsets of amdgpu.fields in one amdgpu.ko, and nothing is
 * dereferenced until the loaded driver has proved to be that one.
 */
#include <linux/elf.h>
#include <linux/io.h>
#include <linux/kernfs.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/rwsem.h>

#include "amdgpu.h"
#include "fields.h"
#include "gfxoff.h"

/* So that a package's scripts can tell when the module needs rebuilding. */
MODULE_INFO(amdgpu_build_id, LAYOUT_BUILD_ID_HEX);
MODULE_INFO(amdgpu_layout, LAYOUT_SOURCE);

#define SRIOV_CAPS_IS_VF	BIT(2)	/* amdgpu_virt.h */
#define CU_BITMAP_ROWS		4	/* cu_info.bitmap is [xcc][4][4] */

/* amdgpu's exact prototypes, which kCFI and FineIBT check. */
typedef u32 (*amdgpu_rreg_t)(struct amdgpu_device *adev, u32 byte_offset);
typedef void (*amdgpu_wreg_t)(struct amdgpu_device *adev, u32 byte_offset, u32 value);

/* The GC's row of an array [MAX_HWIP][instances], which BTF shows flattened. */
#define GC_ROW(adev, name, type) \
	(ARRAY(adev, name, type) + \
	 LAYOUT_##name##_SIZE / sizeof(type) / LAYOUT_MAX_HWIP * LAYOUT_GC_HWIP)

static __printf(2, 3) int refuse(char *refusal, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vscnprintf(refusal, PMC_REFUSAL_SIZE, fmt, args);
	va_end(args);
	return -ENODEV;
}

/* The caller holds the device lock. */
bool pmc_amdgpu_drives(struct pci_dev *pdev)
{
	return pdev->dev.driver && !strcmp(pdev->dev.driver->name, "amdgpu");
}

/*
 * Distributions build struct module without build_id, and notes_attrs is
 * private.  But the note's sysfs file points at it: see add_notes_attrs().
 */
static bool build_id_matches(struct module *module)
{
	static const u8 expected[] = { LAYOUT_BUILD_ID };
	const size_t header = sizeof(struct elf_note) + sizeof("GNU");
	struct kernfs_node *notes, *note;
	const struct bin_attribute *attr;
	bool matches;

	notes = kernfs_find_and_get(module->mkobj.kobj.sd, "notes");
	if (!notes)
		return false;
	note = kernfs_find_and_get(notes, ".note.gnu.build-id");
	kernfs_put(notes);
	if (!note)
		return false;

	attr = container_of((struct attribute *)note->priv, struct bin_attribute, attr);
	matches = attr->size == header + ALIGN(sizeof(expected), 4) &&
		  !memcmp(attr->private + header, expected, sizeof(expected));
	kernfs_put(note);
	return matches;
}

static int identify(struct pmc_amdgpu *amdgpu, struct pci_dev *pdev, char *refusal)
{
	struct module *owner = pdev->dev.driver->owner;
	void *drm = pci_get_drvdata(pdev);

	if (!owner)
		return refuse(refusal, "amdgpu is built into the kernel; use it as a module");
	if (!build_id_matches(owner))
		return refuse(refusal, "this module was built for another amdgpu; rebuild it with `%s`",
			      PMC_REBUILD);

	amdgpu->pdev = pdev;
	amdgpu->adev = drm - LAYOUT_DDEV_OFFSET;
	if (!drm || FIELD(amdgpu->adev, PDEV, struct pci_dev *) != pdev)
		return refuse(refusal, "amdgpu's structures are not laid out as its %s says",
			      LAYOUT_SOURCE);

	if (pdev->is_virtfn || (FIELD(amdgpu->adev, VIRT_CAPS, u32) & SRIOV_CAPS_IS_VF))
		return refuse(refusal, "it is an SR-IOV virtual function; count on the host");
	return 0;
}

static u32 gc_version(struct amdgpu_device *adev)
{
	/* Before Linux 5.16 amdgpu knows a part only by its name. */
	static const struct {
		u32 asic_type;
		u32 version;
	} named[] = {
		{ LAYOUT_CHIP_VEGA10, PMC_IP_VERSION(9, 0, 1) },
		{ LAYOUT_CHIP_VEGA20, PMC_IP_VERSION(9, 4, 0) },
		{ LAYOUT_CHIP_ARCTURUS, PMC_IP_VERSION(9, 4, 1) },
		{ LAYOUT_CHIP_ALDEBARAN, PMC_IP_VERSION(9, 4, 2) },
	};
	unsigned int i;

	if (HAS(IP_VERSIONS)) {
		u32 version = *GC_ROW(adev, IP_VERSIONS, u32);

		/* Linux 6.7 put a variant and a subrevision below the three numbers. */
		return version >> 24 ? version >> 8 : version;
	}

	for (i = 0; i < ARRAY_SIZE(named); i++)
		if (named[i].asic_type == FIELD(adev, ASIC_TYPE, u32))
			return named[i].version;
	return 0;
}

static const struct pmc_arch_desc *find_arch(u32 version, u32 family)
{
	const struct pmc_arch_desc *arch;
	const u32 *known;

	for (arch = pmc_archs; arch < pmc_archs + pmc_n_archs; arch++) {
		if (arch->family && arch->family == family)
			return arch;
		for (known = arch->gc_versions; known && *known; known++)
			if (*known == version)
				return arch;
	}
	return NULL;
}

static u32 cu_mask(struct amdgpu_device *adev, const struct pmc_arch_desc *arch,
		   unsigned int xcc, unsigned int se, unsigned int sh)
{
	size_t i;

	if (arch->cu_map != PMC_CU_MAP_PLAIN) {
		sh += se / CU_BITMAP_ROWS * (arch->cu_map == PMC_CU_MAP_WGP ? 2 : 1);
		se %= CU_BITMAP_ROWS;
	}
	i = (xcc * CU_BITMAP_ROWS + se) * CU_BITMAP_ROWS + sh;
	return i < LAYOUT_CU_BITMAP_SIZE / sizeof(u32) ? ARRAY(adev, CU_BITMAP, u32)[i] : 0;
}

/* Bit n is physical XCC n.  Parts and kernels from before XCCs have just one. */
static unsigned long xcc_mask(struct amdgpu_device *adev)
{
	return FIELD(adev, XCC_MASK, u16) ?: 1;
}

/*
 * When a hive has to be reset at load, amdgpu binds to each GPU with its graphics
 * core not set up, and finishes once it has them all.  It leaves the first two
 * states before it does that, and the number of CUs is the last thing that it stores.
 */
static bool still_starting(struct amdgpu_device *adev)
{
	void *state = FIELD(adev, INIT_STATE, void *);

	return FIELD(adev, PENDING_RESET, bool) ||
	       (state && FIELD(state, INIT_LEVEL, int) == LAYOUT_INIT_MINIMAL) ||
	       !FIELD(adev, CU_NUMBER, u32);
}

static void read_channels(struct amdgpu_device *adev, struct pmc_shape *shape)
{
	unsigned int bits = shape->arch->channel_bits;

	shape->channels = FIELD(adev, CHANNELS, u32);
	shape->channel_numbers = min_t(u32, shape->channels, BITS_PER_TYPE(shape->absent_channels));
	shape->bus_bits = FIELD(adev, BUS_BITS, u32);
	if (shape->channel_numbers)
		shape->absent_channels = FIELD(adev, ABSENT_CHANNELS, u64) &
					 GENMASK(shape->channel_numbers - 1, 0);
	if (bits && shape->bus_bits)
		shape->channels = min(shape->channels, shape->bus_bits / bits);
}

static int read_shape(struct amdgpu_device *adev, struct pmc_shape *shape, char *refusal)
{
	u32 version = gc_version(adev), family = FIELD(adev, FAMILY, u32);
	unsigned int xcc, se, sh;

	memset(shape, 0, sizeof(*shape));
	shape->arch = find_arch(version, family);
	if (!shape->arch)
		return refuse(refusal, "unsupported GPU: no counter tables for GC %u.%u.%u (family %u)",
			      version >> 16, version >> 8 & 0xff, version & 0xff, family);

	if ((shape->arch->flags & PMC_ARCH_GFXOFF) && !pmc_gfxoff_can_hold())
		return refuse(refusal, "unsupported GPU: %s",
			      "the module knows no way to keep it out of GFXOFF with this amdgpu");

	if (still_starting(adev)) {
		refuse(refusal, "amdgpu has not finished setting it up, %s",
		       "as when a hive waits for its reset; the module attaches when it has");
		return -EAGAIN;
	}

	shape->gc_version = version;
	shape->xccs = hweight_long(xcc_mask(adev));
	shape->ses = FIELD(adev, SES, u32);
	shape->shs = FIELD(adev, SHS, u32);
	shape->cu_positions = FIELD(adev, CU_POSITIONS, u32);
	shape->rbs = FIELD(adev, RBS, u32);
	shape->rb_mask = FIELD(adev, RB_MASK, u32);
	read_channels(adev, shape);
	if (xcc_mask(adev) >> PMC_MAX_XCCS || !shape->ses || shape->ses > PMC_MAX_SES ||
	    !shape->shs || shape->shs > PMC_MAX_SHS)
		return refuse(refusal, "unsupported GPU: XCC mask %#lx, %u engines of %u arrays",
			      xcc_mask(adev), shape->ses, shape->shs);

	for (xcc = 0; xcc < shape->xccs; xcc++)
		for (se = 0; se < shape->ses; se++)
			for (sh = 0; sh < shape->shs; sh++)
				shape->cu_mask[xcc][se][sh] = cu_mask(adev, shape->arch, xcc, se, sh);
	return 0;
}

/* Logical XCC n is the nth bit of the mask: see aqua_vanjaram_populate_ip_map(). */
static int read_bases(struct pmc_amdgpu *amdgpu, const struct pmc_arch_desc *arch, char *refusal)
{
	u32 **bases = GC_ROW(amdgpu->adev, REG_OFFSET, u32 *);
	unsigned long mask = xcc_mask(amdgpu->adev);
	unsigned int physical, logical = 0;

	if (PMC_REG_BASE(arch->index_reg) == PMC_REG_ABSOLUTE)
		return 0;

	for_each_set_bit(physical, &mask, PMC_MAX_XCCS) {
		if (!bases[physical])
			return refuse(refusal, "amdgpu has no register base for XCC %u", physical);
		memcpy(amdgpu->bases[logical++], bases[physical], sizeof(amdgpu->bases[0]));
	}
	return 0;
}

/**
 * pmc_amdgpu_open() - find amdgpu's state for a device that it drives
 * @amdgpu: filled in
 * @pdev: the device, locked
 * @shape: filled in
 * @refusal: PMC_REFUSAL_SIZE bytes, for the reason of a failure
 *
 * Touches no register.
 *
 * Return: 0, -ENODEV, or -EAGAIN if it is too early to tell.
 */
int pmc_amdgpu_open(struct pmc_amdgpu *amdgpu, struct pci_dev *pdev, struct pmc_shape *shape,
		    char *refusal)
{
	struct amdgpu_device *adev;
	int err;

	err = identify(amdgpu, pdev, refusal);
	if (err)
		return err;
	adev = amdgpu->adev;

	err = read_shape(adev, shape, refusal);
	if (err)
		return err;

	err = read_bases(amdgpu, shape->arch, refusal);
	if (err)
		return err;

	amdgpu->mutexes[PMC_MUTEX_SRBM] = FIELD_AT(adev, SRBM_MUTEX, struct mutex);
	amdgpu->mutexes[PMC_MUTEX_GRBM] = FIELD_AT(adev, GRBM_MUTEX, struct mutex);
	amdgpu->mutexes[PMC_MUTEX_CLOCK] = FIELD_AT(adev, CLOCK_MUTEX, struct mutex);

	/* A mapping of our own, since amdgpu_device_halt() drops amdgpu's with no unbind. */
	amdgpu->mmio_size = FIELD(adev, RMMIO_SIZE, resource_size_t);
	amdgpu->mmio = ioremap(FIELD(adev, RMMIO_BASE, resource_size_t), amdgpu->mmio_size);
	if (!amdgpu->mmio)
		return refuse(refusal, "its registers could not be mapped");
	return 0;
}

void pmc_amdgpu_close(struct pmc_amdgpu *amdgpu)
{
	iounmap(amdgpu->mmio);
	memset(amdgpu, 0, sizeof(*amdgpu));
}

/* Not cached: a GPU changes its reset domain when it joins a hive. */
struct rw_semaphore *pmc_amdgpu_reset_sem(const struct pmc_amdgpu *amdgpu)
{
	void *holder = FIELD(amdgpu->adev, RESET_DOMAIN, void *) ?: amdgpu->adev;

	return FIELD_AT(holder, RESET_SEM, struct rw_semaphore);
}

/* The AMDGPU_PMC_GAP_* that forbids access although the reset semaphore is held, or 0. */
u32 pmc_amdgpu_off_limits(const struct pmc_amdgpu *amdgpu)
{
	if (FIELD(amdgpu->adev, IN_SUSPEND, bool))
		return AMDGPU_PMC_GAP_SUSPEND;
	if (FIELD(amdgpu->adev, NO_HW_ACCESS, bool) || FIELD(amdgpu->adev, PENDING_RESET, bool))
		return AMDGPU_PMC_GAP_RESET;
	if (pci_channel_offline(amdgpu->pdev))
		return AMDGPU_PMC_GAP_FAULT;
	return pmc_amdgpu_limited(amdgpu) ? AMDGPU_PMC_GAP_LIMITER : 0;
}

/* Some counters do not work under the Peak TOPS Limiter, and AMD does not say which. */
bool pmc_amdgpu_limited(const struct pmc_amdgpu *amdgpu)
{
	return FIELD(amdgpu->adev, LIMITER, bool);
}

u32 pmc_amdgpu_resets(const struct pmc_amdgpu *amdgpu)
{
	return atomic_read(FIELD_AT(amdgpu->adev, RESET_COUNTER, atomic_t));
}

u32 pmc_amdgpu_partition_xccs(const struct pmc_amdgpu *amdgpu)
{
	return FIELD(amdgpu->adev, PARTITION_XCCS, u32) ?: hweight_long(xcc_mask(amdgpu->adev));
}

static u32 byte_offset(const struct pmc_amdgpu *amdgpu, unsigned int xcc, u32 reg)
{
	u32 base = PMC_REG_BASE(reg);

	return (PMC_REG_OFFSET(reg) + (base < PMC_MAX_BASES ? amdgpu->bases[xcc][base] : 0)) * 4;
}

/*
 * Beyond the BAR, amdgpu's accessors take a spinlock_t, and we call them under
 * raw spinlocks.  That is sound without PREEMPT_RT, which the build refuses.
 */
static DEFINE_WAIT_OVERRIDE_MAP(indirect_access, LD_WAIT_CONFIG);

u32 pmc_amdgpu_read(const struct pmc_amdgpu *amdgpu, unsigned int xcc, u32 reg)
{
	u32 offset = byte_offset(amdgpu, xcc, reg);
	u32 value;

	if (offset < amdgpu->mmio_size)
		return readl(amdgpu->mmio + offset);

	lock_map_acquire_try(&indirect_access);
	value = (*FIELD_AT(amdgpu->adev, PCIE_RREG, amdgpu_rreg_t))(amdgpu->adev, offset);
	lock_map_release(&indirect_access);
	return value;
}

void pmc_amdgpu_write(const struct pmc_amdgpu *amdgpu, unsigned int xcc, u32 reg, u32 value)
{
	u32 offset = byte_offset(amdgpu, xcc, reg);

	if (offset < amdgpu->mmio_size) {
		writel(value, amdgpu->mmio + offset);
		return;
	}

	lock_map_acquire_try(&indirect_access);
	(*FIELD_AT(amdgpu->adev, PCIE_WREG, amdgpu_wreg_t))(amdgpu->adev, offset, value);
	lock_map_release(&indirect_access);
}
