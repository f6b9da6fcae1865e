/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model of a GPU's counter hardware.  The build generates its rows from the
 * text files beside this one, for the module and for pmcctl alike.
 */
#ifndef PMC_COUNTERS_HARDWARE_H
#define PMC_COUNTERS_HARDWARE_H

#include <linux/types.h>

#include "../uapi/amdgpu_pmc.h"

#define PMC_MAX_SLOTS		8
#define PMC_MAX_DOMAINS		8

/*
 * A register is a __u32: a dword offset, and above it which of the XCC's bases
 * it counts from.  0 is no register.
 */
#define PMC_REG_ABSOLUTE	0xfu
#define PMC_REG(base, offset)	((__u32)(base) << 28 | (offset))
#define PMC_REG_BASE(reg)	((reg) >> 28)
#define PMC_REG_OFFSET(reg)	((reg) & 0x0fffffff)

/* As amdgpu's IP_VERSION_FULL() with the variant shifted out. */
#define PMC_IP_VERSION(major, minor, rev)	((major) << 16 | (minor) << 8 | (rev))

enum pmc_setup_kind {
	PMC_SETUP_WRITE,	/* write value, between reset and start */
	PMC_SETUP_STAGES,	/* the same, with the stage mask ORed in */
	PMC_SETUP_FORCE_EN,	/* the same, but 0 without the force_en parameter */
	PMC_SETUP_HOLD,		/* set value's bits before the first reset; restore them last */
	PMC_SETUP_LEND,		/* write value between reset and start, and rest at the end */
};

struct pmc_setup_desc {
	__u32 reg;
	__u32 value;
	__u32 rest;
	__u8 kind;
};

/* The counter never stops or clears, and the register only takes latch. */
#define PMC_DOMAIN_FREE_RUNNING	0x1
/* amdgpu latches it too, under gfx.gpu_clock_mutex. */
#define PMC_DOMAIN_CLOCK_LOCK	0x2
/* It counts from power-on, so that is no sign of another profiler, and is how to leave it. */
#define PMC_DOMAIN_RESTS_RUNNING 0x4

/* One run, reset and latch switch per XCC, shared by all the blocks behind it. */
struct pmc_domain_desc {
	const char *name;
	const struct pmc_setup_desc *setup;
	__u32 reg;
	__u32 state_mask;	/* the bits of reg that equal start while it counts */
	__u32 stream_mask;	/* the bits that hold the state of streaming counters, if any */
	__u32 reset;
	__u32 start;
	__u32 latch;		/* and keep counting */
	__u8 n_setup;
	__u8 flags;
};

/* A selector's low bits fill one field and the rest a second.  Slots may share registers. */
struct pmc_slot_desc {
	__u32 select;		/* 0 if the event is fixed */
	__u32 select_mask;
	__u32 select_or;	/* constant bits of select */
	__u32 select_high;	/* 0 if the first field is wide enough */
	__u32 select_high_mask;
	__u32 lo;
	__u32 hi;		/* 0 if width is 32 or less */
};

/*
 * Several copies of a block's registers at the same addresses, with a field
 * outside GRBM_GFX_INDEX to say which one answers reads.  Writes reach them all.
 */
struct pmc_bank_desc {
	__u32 reg;
	__u32 mask;
	__u8 units;		/* only for parts with this many instances; 0 is any */
};

/* How many units of a block one chip has, where amdgpu does not say and chips differ. */
struct pmc_chip_desc {
	__u32 gc_version;
	__u8 units;
};

/* What owns an instance. */
enum pmc_scope {
	PMC_SCOPE_DEVICE,	/* units in the whole GPU, reached through its first XCC */
	PMC_SCOPE_XCC,		/* units per XCC */
	PMC_SCOPE_CHANNEL,	/* units per XCC; 0 is the device's number of L2 channels */
	PMC_SCOPE_SE,		/* units per engine */
	PMC_SCOPE_SH,		/* units per array */
	PMC_SCOPE_WGP,		/* one for each pair of CUs */
	PMC_SCOPE_CU,
	PMC_SCOPE_RB,
};

/* rocprof indexes it: an alias that does not end in _sum demands inst. */
#define PMC_BLOCK_INDEXED	0x01
/*
 * No steering: instance i of an XCC has rows i * n_slots and up of slots[].
 * With n banks it is in bank i % n, and has the rows of instance i / n.
 */
#define PMC_BLOCK_OWN_REGS	0x02
/* Takes the stage field. */
#define PMC_BLOCK_STAGES	0x04
/* Counts per wave, so the stage mask may narrow it. */
#define PMC_BLOCK_WINDOWED	0x08
/* May stay at zero without a command packet, which the module cannot send. */
#define PMC_BLOCK_NEEDS_PACKET	0x10
/* An instance is 32 bits of the memory bus.  A card with a narrower bus has none. */
#define PMC_BLOCK_WHOLE_BUS	0x20
/* Its events are PMC_EVENT_GATED unless known not to be, and so are its unnamed selectors. */
#define PMC_BLOCK_GATED		0x40
/* Its FORCE_EN is set, and is known to show it the waves of queues outside KFD. */
#define PMC_BLOCK_FORCED	0x80

/* Sees only queues that have COMPUTE_PERFCOUNT_ENABLE. */
#define PMC_EVENT_GATED		0x1
/* A level that can fall, and that the next slot can integrate. */
#define PMC_EVENT_LEVEL		0x2
/* perf has an event of its own by this alias, so sysfs has it only with a prefix or a suffix. */
#define PMC_EVENT_NAME_TAKEN	0x80

struct pmc_event_desc {
	const char *alias;	/* "miss" */
#ifndef __KERNEL__
	const char *name;	/* "TCC_MISS" */
	const char *description;
#endif
	__u16 selector;
	__u8 flags;
	__u8 per_cycle;		/* the most that one instance adds in a cycle; 0 is unknown */
};

struct pmc_block_desc {
	const char *name;			/* "tcc" */
	const struct pmc_slot_desc *slots;
	const struct pmc_event_desc *events;
	const struct pmc_bank_desc *banks;	/* the first that fits the part applies */
	const struct pmc_chip_desc *chips;	/* if there are any, other chips lack the block */
	__u16 n_events;
	__u16 max_selector;			/* the greatest that every slot can count */
	__u16 accum[3];				/* selector by enum amdgpu_pmc_accum; 0 if none */
	__u16 clock;				/* a selector that counts every cycle */
	__u8 has_clock;				/* the self-test and the witness may use it */
	__u8 unproven;				/* last slots, that no source shows at work */
	__u8 id;				/* enum amdgpu_pmc_block */
	__u8 domain;				/* index into the architecture's */
	__u8 scope;
	__u8 units;				/* see enum pmc_scope */
	__u8 n_banks;				/* rows of banks[] */
	__u8 n_chips;
	__u8 per_cycle;				/* of a selector that has no name; 0 is unknown */
	__u8 n_slots;
	__u8 n_rows;				/* of slots[] */
	__u8 width;				/* bits that a counter is trusted to have */
	__u8 flags;
};

/* How amdgpu lays out cu_info.bitmap[xcc][4][4]. */
enum pmc_cu_map {
	PMC_CU_MAP_PLAIN,	/* [xcc][se][sh] */
	PMC_CU_MAP_FOLDED,	/* [0][se % 4][sh + se / 4] */
	PMC_CU_MAP_WGP,		/* [0][se % 4][sh + se / 4 * 2], and CUs are steered by their WGP */
};

/* The bit that keeps the counters' clock running, where amdgpu changes it too. */
struct pmc_clock_desc {
	__u32 reg;		/* 0 if there is none */
	__u32 mask;
	__u32 safe_mode;	/* RLC_SAFE_MODE, if the bit may change only in that mode */
	__u8 in_profile;	/* what amdgpu sets it to for a profile level */
	__u8 either_sense;	/* it is not known to be 1 that keeps the clock running */
};

/* Firmware switches the core off when it is idle, and then no register may be touched. */
#define PMC_ARCH_GFXOFF		0x1
/* The index steers the control registers too, and amdgpu may leave it anywhere. */
#define PMC_ARCH_STRICT_INDEX	0x2
/* amdgpu's kernel queue can reach the registers. */
#define PMC_ARCH_QUEUE		0x4

struct pmc_arch_desc {
	const char *name;			/* "gfx942" */
	const __u32 *gc_versions;		/* PMC_IP_VERSION()s, ending in 0 */
	const struct pmc_domain_desc *domains;
	const struct pmc_block_desc *blocks;
	struct pmc_clock_desc clock;
	__u32 family;				/* AMDGPU_FAMILY_*, if it has no IP versions */
	__u32 index_reg;			/* GRBM_GFX_INDEX */
	__u32 write_only;			/* a setup register that must not be read */
	__u16 max_mhz;				/* above any clock that these parts reach */
	__u8 stages;				/* the AMDGPU_PMC_STAGE_* that it has */
	__u8 simds;				/* in a CU */
	__u8 lanes;				/* in a wave, unless a kernel asks for more */
	__u8 channel_bits;			/* of the memory bus for each L2 channel; or 0 */
	__u8 flags;
	__u8 cu_map;
	__u8 n_domains;
	__u8 n_blocks;
};

/* What decides the number of a block's instances. */
struct pmc_geometry {
	__u32 gc_version;	/* 0 if the chip is not known */
	__u32 shs;		/* per engine */
	__u32 cu_positions;	/* per array */
	__u32 rbs;		/* per engine */
	__u32 channels;		/* per XCC */
};

/* A block's instances in each engine or, if it lies outside them, in each XCC. */
static inline unsigned int pmc_block_units(const struct pmc_block_desc *desc,
					   const struct pmc_geometry *of)
{
	unsigned int i;

	for (i = 0; i < desc->n_chips; i++)
		if (desc->chips[i].gc_version == of->gc_version)
			return desc->chips[i].units;
	if (desc->n_chips && of->gc_version)
		return 0;

	switch (desc->scope) {
	case PMC_SCOPE_CHANNEL:
		return desc->units ?: of->channels;
	case PMC_SCOPE_SH:
		return of->shs * desc->units;
	case PMC_SCOPE_WGP:
		return of->shs * (of->cu_positions / 2);
	case PMC_SCOPE_CU:
		return of->shs * of->cu_positions;
	case PMC_SCOPE_RB:
		return of->rbs / of->shs * of->shs;
	default:
		return desc->units ?: 1;
	}
}

extern const struct pmc_arch_desc pmc_archs[];
extern const unsigned int pmc_n_archs;

#endif /* PMC_COUNTERS_HARDWARE_H */
