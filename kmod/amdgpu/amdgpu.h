/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_AMDGPU_H
#define PMC_AMDGPU_H

#include <linux/types.h>

#include "counters/hardware.h"

#define PMC_MAX_XCCS		8
#define PMC_MAX_SES		8
#define PMC_MAX_SHS		2
#define PMC_MAX_BASES		2
#define PMC_REFUSAL_SIZE	256

/* In the order of borrowing.  The last is needed only for the GPU's clock. */
enum pmc_amdgpu_mutex {
	PMC_MUTEX_SRBM,
	PMC_MUTEX_GRBM,
	PMC_MUTEX_CLOCK,
	PMC_N_MUTEXES
};

struct amdgpu_device;
struct pci_dev;

/* What a GPU is made of.  Events stay valid for as long as it does not change. */
struct pmc_shape {
	const struct pmc_arch_desc *arch;
	u32 gc_version;
	u32 xccs;
	u32 ses;		/* per XCC */
	u32 shs;		/* per SE */
	u32 cu_positions;	/* per SH */
	u32 rbs;		/* per SE */
	u32 channels;		/* per XCC */
	u32 channel_numbers;	/* that the chip has room for */
	u32 absent_channels;	/* a mask, where amdgpu says which they are */
	u32 bus_bits;		/* of the memory */
	u32 rb_mask;
	u32 cu_mask[PMC_MAX_XCCS][PMC_MAX_SES][PMC_MAX_SHS];
};

/* Valid from pmc_amdgpu_open() until amdgpu unbinds. */
struct pmc_amdgpu {
	struct pci_dev *pdev;
	struct amdgpu_device *adev;
	struct mutex *mutexes[PMC_N_MUTEXES];
	void __iomem *mmio;
	size_t mmio_size;
	u32 bases[PMC_MAX_XCCS][PMC_MAX_BASES];		/* by logical XCC */
};

bool pmc_amdgpu_drives(struct pci_dev *pdev);
int pmc_amdgpu_open(struct pmc_amdgpu *amdgpu, struct pci_dev *pdev, struct pmc_shape *shape,
		    char *refusal);
void pmc_amdgpu_close(struct pmc_amdgpu *amdgpu);

struct rw_semaphore *pmc_amdgpu_reset_sem(const struct pmc_amdgpu *amdgpu);
u32 pmc_amdgpu_off_limits(const struct pmc_amdgpu *amdgpu);
bool pmc_amdgpu_limited(const struct pmc_amdgpu *amdgpu);
u32 pmc_amdgpu_resets(const struct pmc_amdgpu *amdgpu);
u32 pmc_amdgpu_partition_xccs(const struct pmc_amdgpu *amdgpu);

u32 pmc_amdgpu_read(const struct pmc_amdgpu *amdgpu, unsigned int xcc, u32 reg);
void pmc_amdgpu_write(const struct pmc_amdgpu *amdgpu, unsigned int xcc, u32 reg, u32 value);

#endif /* PMC_AMDGPU_H */
