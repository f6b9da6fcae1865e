/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What user space knows about an architecture beyond its hardware: metrics,
 * other spellings, presets and products.  Generated like hardware.h's rows.
 */
#ifndef PMC_COUNTERS_CATALOG_H
#define PMC_COUNTERS_CATALOG_H

#include "hardware.h"

/*
 * A formula is
 *
 *	expr   = term { ("+" | "-") term }
 *	term   = factor { ("*" | "/") factor }
 *	factor = number | CONSTANT | METRIC | "(" expr ")" | fold "(" input [ "," count ] ")"
 *	fold   = "sum" | "avr" | "max" | "min"
 *	input  = EVENT | "accum_hi(" EVENT ")" | "accum_lo(" EVENT ")"
 *
 * with the constants CU_NUM, SIMD_NUM, SE_NUM (of the whole device), XCC_NUM and
 * MAX_WAVE_SIZE, and SECONDS for the time counted.  The generator has checked that
 * each name is the architecture's own, and that no metric refers to itself.
 *
 * EVENT_sum, _avr, _max, _min and LEVEL_ACCUM follow a rule, and have no rows.
 * Names may differ only in case: LdsBankConflict is not LDSBankConflict.
 */
struct pmc_metric_desc {
	const char *name;		/* "FETCH_SIZE" */
	const char *formula;
	const char *unit;		/* "KiB", "percent", "cycles", ... */
	const char *description;
	const char *note;		/* a limit, or how AMD's definition differs; or NULL */
	/* The truth may be larger, and so it may for whatever is computed from this. */
	unsigned int lower_bound;
};

/* Another name of an event.  It takes the same suffixes and indices. */
struct pmc_spelling_desc {
	const char *name;		/* "TCC_EA_RDREQ" */
	const char *event;		/* "TCC_EA0_RDREQ" */
	const char *warning;		/* for whoever uses this name; or NULL */
};

struct pmc_preset_desc {
	const char *name;		/* "roofline" */
	const char *description;	/* the comment on its first line */
	const char *text;		/* the whole spec file */
};

/* A part as it is sold, for planning without one.  A device reports its own. */
struct pmc_product_desc {
	const char *name;		/* "MI300X" */
	__u32 clock_khz;		/* of TIMER_CLOCK; 0 if each board's firmware says */
	__u16 cus;			/* active in the whole GPU */
	__u8 xccs;
	__u8 ses;			/* per XCC */
	__u8 shs;			/* per engine */
	__u8 cu_positions;		/* per array, harvested ones included */
	__u8 rbs;			/* per engine */
	__u8 channels;			/* of the L2, per XCC */
};

/* A block that AMD's tools list, and that cannot be counted. */
struct pmc_unsupported_desc {
	const char *name;		/* "VM_MD" */
	const char *missing;		/* what would have to be published */
};

/* Metrics, spellings and presets are in strcmp() order of their names. */
struct pmc_catalog {
	const struct pmc_arch_desc *arch;
	const char *description;			/* "Instinct MI300 series (CDNA 3)" */
	const struct pmc_product_desc *products;	/* the first is the one to plan for */
	const struct pmc_metric_desc *metrics;
	const struct pmc_spelling_desc *spellings;
	const struct pmc_preset_desc *presets;
	const struct pmc_unsupported_desc *unsupported;
	/* By enum amdgpu_pmc_block; NULL if the architecture has no such block. */
	const char *block_descriptions[__AMDGPU_PMC_BLOCK_COUNT];
	unsigned int n_products;
	unsigned int n_metrics;
	unsigned int n_spellings;
	unsigned int n_presets;
	unsigned int n_unsupported;
};

/* pmc_catalogs[i].arch is &pmc_archs[i]. */
extern const struct pmc_catalog pmc_catalogs[];

#endif /* PMC_COUNTERS_CATALOG_H */
