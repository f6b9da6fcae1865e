// SPDX-License-Identifier: GPL-2.0
/* Version 3.3.0 refuses a column that it does not know, so this has only what it needs. */
#include <string.h>

#include "gpu/kfd.h"
#include "lib/file.h"
#include "sysinfo.h"

/* The names and numbers that rocprofiler-compute gives these parts. */
static const struct model {
	const char *arch, *name;
	unsigned int xccs;		/* 0 matches any */
	unsigned int cus_per_sqc;
	unsigned int hbm_channels;	/* 0 if there is one for each L2 channel */
} models[] = {
	{ "gfx908", "MI100", 0, 3, 0 },
	{ "gfx90a", "MI200", 0, 2, 0 },
	{ "gfx942", "MI300A_A1", 6, 2, 128 },
	{ "gfx942", "MI300X_A1", 0, 2, 128 },
	{ "gfx950", "MI350", 0, 2, 128 },
};

#define FORMAT_VERSION	3
#define PIPES		4
#define LDS_BANKS	32

static const struct model *find_model(const struct device *device)
{
	for_each_row(m, models)
		if (!strcmp(m->arch, device->gpu->arch) &&
		    (!m->xccs || m->xccs == device->target.xccs))
			return m;
	return NULL;
}

bool sysinfo_knows(const struct device *device)
{
	return find_model(device);
}

/* amdgpu's name for a partition mode.  It stays "NA" on a part that has none. */
static void read_mode(const struct device *device, const char *kind, char mode[8])
{
	char text[16];

	file_read(text, sizeof(text), "/sys/bus/pci/devices/%s/current_%s_partition",
		  device->gpu->address, kind);
	if (sscanf(text, "%7[A-Z0-9]", mode) != 1)
		strcpy(mode, "NA");
}

static __u64 constant(const struct target *target, const char *name)
{
	struct target_constant found;

	for (unsigned int i = 0; target_constant(target, i, &found); i++)
		if (!strcmp(found.name, name))
			return found.value;
	return 0;
}

static void write_table(FILE *file, const struct device *device, const struct kfd_node *node,
			const char *compute, const char *memory)
{
	const struct model *model = find_model(device);
	const struct target *target = &device->target;
	__u64 cus = constant(target, "CU_NUM"), ses = constant(target, "SE_NUM");
	__u64 channels = target_present(target, AMDGPU_PMC_BLOCK_TCC, -1);
	__u64 sclk = kfd_property(node, "max_engine_clk_fcompute"), mclk = kfd_memory_mhz(node);
	unsigned int memory_parts = strncmp(memory, "NPS", 3) ? 1 : MAX(atoi(memory + 3), 1);
	const struct {
		const char *name;
		__u64 value;
	} numbers[] = {
		{ "version", FORMAT_VERSION },
		{ "se_per_gpu", ses },
		{ "pipes_per_gpu", PIPES },
		{ "cu_per_gpu", cus },
		{ "simd_per_cu", kfd_property(node, "simd_per_cu") },
		{ "sqc_per_gpu", howmany(cus, ses * model->cus_per_sqc) * ses },
		{ "lds_banks_per_cu", LDS_BANKS },
		{ "cur_sclk", sclk },
		{ "cur_mclk", mclk },
		{ "max_sclk", sclk },
		{ "max_mclk", mclk },
		{ "max_waves_per_cu",
		  kfd_property(node, "simd_per_cu") * kfd_property(node, "max_waves_per_simd") },
		{ "num_hbm_channels",
		  model->hbm_channels ? model->hbm_channels / memory_parts : channels },
		{ "total_l2_chan", channels },
		{ "num_xcd", target->n_xccs },
		{ "wave_size", kfd_property(node, "wave_front_size") },
	};

	fputs("gpu_arch,gpu_model,ip_blocks,compute_partition,memory_partition", file);
	for (unsigned int i = 0; i < ARRAY_SIZE(numbers); i++)
		fprintf(file, ",%s", numbers[i].name);
	fprintf(file, "\n%s,%s,SQ|LDS|SQC|TA|TD|TCP|TCC|SPI|CPC|CPF,%s,%s", model->arch,
		model->name,
		compute, memory);
	for (unsigned int i = 0; i < ARRAY_SIZE(numbers); i++)
		fprintf(file, ",%llu", numbers[i].value);
	fputc('\n', file);
}

void sysinfo_write(FILE *file, const struct device *device, unsigned int number)
{
	struct kfd_node node = { };
	char compute[8], memory[8];

	kfd_read_node(number, &node);
	read_mode(device, "compute", compute);
	read_mode(device, "memory", memory);
	write_table(file, device, &node, compute, memory);
}
