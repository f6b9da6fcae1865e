// SPDX-License-Identifier: GPL-2.0
/* The least ATOM video BIOS that amdgpu accepts (atom.h, atomfirmware.h, atombios.h). */
#include <string.h>

#include "chip/chip.h"

/* Fixed places in the image, and in its ROM header */
#define ROM_SIGNATURE		0xaa55
#define ROM_SIZE		0x02	/* in blocks of 512 bytes */
#define ATI_MAGIC		0x30
#define ROM_HEADER_POINTER	0x48
#define PART_NUMBER		0x80
#define HEADER_MAGIC		0x04
#define HEADER_COMMAND_LIST	0x1e
#define HEADER_DATA_LIST	0x20

/* Where this image puts things */
enum {
	ROM_HEADER	= 0x200,
	COMMAND_LIST	= 0x300,
	DATA_LIST	= 0x400,
	FIRMWARE_INFO	= 0x500,
	INDIRECT_IO	= 0x600,
	ASIC_INIT	= 0x700,
	GFX_INFO	= 0x800,
	UMC_INFO	= 0x900,
	SMC_DPM_INFO	= 0x1000,
	POWERPLAY_INFO	= 0x2000,
	IMAGE_END	= 0x3000,
};

/* Places in the two lists */
enum { COMMAND_ASIC_INIT };
enum {
	DATA_SMC_DPM = 2, DATA_FIRMWARE = 4, DATA_GFX = 14, DATA_POWERPLAY, DATA_INDIRECT_IO = 23,
	DATA_UMC,
};

#define OPCODE_END		91
#define POWERPLAY_THERMAL	21
#define POWERPLAY_CAPS		17
#define PLATFORM_CAP_BACO	0x8

struct table_header {
	u16 size;
	u8 format_revision, content_revision;
};

struct command_table {
	struct table_header header;
	u8 workspace, parameters;
	u8 opcode;
};

struct firmware_info {
	struct table_header header;
	u32 revision;
	u32 engine_clock, memory_clock;	/* in 10 kHz */
};

struct gfx_info {
	struct table_header header;
	u8 ip_minor, ip_major;
	u8 ses, reserved, cus_per_sh, shs_per_se, rbs_per_se, tccs;
	u32 unused[9];
	u16 gprs, gsprim_buffer_depth, parameter_cache_depth, wave_size;
	u16 waves_per_simd, lds_kib;
	u8 gs_threads, gs_table_depth, double_offchip_lds, scratch_slots_per_cu;
};

/* Version 4.0, from which amdgpu takes the width of a gfx12 part's memory bus. */
struct umc_info {
	struct table_header header;
	u32 unused[15];
	u8 channels, log2_channel_bits;
};

static void put16(u8 *rom, unsigned int offset, u16 value)
{
	memcpy(rom + offset, &value, sizeof(value));
}

static void list_table(u8 *rom, unsigned int list, unsigned int index, unsigned int table)
{
	put16(rom, list + sizeof(struct table_header) + index * sizeof(u16), table);
}

#define put_table(rom, list, index, at, type, ...) do {			\
	memcpy((rom) + (at), &(type) { __VA_ARGS__ }, sizeof(type));	\
	list_table(rom, list, index, at);				\
} while (0)

/* Only the SMU block reads these, and zeros will do for nearly all of them. */
static void add_power_tables(const struct part *part, u8 *rom)
{
	put_table(rom, DATA_LIST, DATA_SMC_DPM, SMC_DPM_INFO, struct table_header,
		  0, 4, part_chip(part)->smc_dpm_revision);
	put_table(rom, DATA_LIST, DATA_POWERPLAY, POWERPLAY_INFO, struct table_header,
		  IMAGE_END - POWERPLAY_INFO);
	/* Without a thermal controller, an MI100's reset warns in amdgpu_irq_put(). */
	rom[POWERPLAY_INFO + POWERPLAY_THERMAL] = 1;
	if (part->runtime_pm)
		rom[POWERPLAY_INFO + POWERPLAY_CAPS] = PLATFORM_CAP_BACO;
}

void vbios_build(const struct part *part, u8 *rom)
{
	const struct chip *chip = part_chip(part);

	put16(rom, 0, ROM_SIGNATURE);
	rom[ROM_SIZE] = IMAGE_END / 512;
	strcpy((char *)rom + ATI_MAGIC, " 761295520");
	strcpy((char *)rom + PART_NUMBER, "SIMULATED");
	put16(rom, ROM_HEADER_POINTER, ROM_HEADER);
	strcpy((char *)rom + ROM_HEADER + HEADER_MAGIC, "ATOM");
	put16(rom, ROM_HEADER + HEADER_COMMAND_LIST, COMMAND_LIST);
	put16(rom, ROM_HEADER + HEADER_DATA_LIST, DATA_LIST);

	/* amdgpu runs this after a reset, and only if the boot clocks are not 0. */
	put_table(rom, COMMAND_LIST, COMMAND_ASIC_INIT, ASIC_INIT, struct command_table,
		  { offsetof(struct command_table, opcode) + 1, 2, 1 }, .opcode = OPCODE_END);
	put_table(rom, DATA_LIST, DATA_FIRMWARE, FIRMWARE_INFO, struct firmware_info,
		  { 0, chip->family == FAMILY_SI ? 2 : 3, 1 },
		  .engine_clock = 80000, .memory_clock = 120000);
	list_table(rom, DATA_LIST, DATA_INDIRECT_IO, INDIRECT_IO);

	if (chip->smu)
		add_power_tables(part, rom);
	/* A Navi 48 has 32 L2 channels and 256 bits, and a Navi 44 half of both. */
	if (chip->gc.major >= 12)
		put_table(rom, DATA_LIST, DATA_UMC, UMC_INFO, struct umc_info, { 0, 4, 0 },
			  .channels = (part->channels -
				       __builtin_popcount(part->absent_channels)) / 2,
			  .log2_channel_bits = 4);
	if (chip->has_gfx_info)
		put_table(rom, DATA_LIST, DATA_GFX, GFX_INFO, struct gfx_info,
			  { 0, 2, 4 }, .ses = part->ses, .cus_per_sh = part->cus,
			  .shs_per_se = part->shs, .rbs_per_se = part->rbs, .tccs = REPORTED_TCCS,
			  .gprs = 512, .wave_size = 64, .waves_per_simd = 8, .lds_kib = 64,
			  .scratch_slots_per_cu = 32);
}
