/* SPDX-License-Identifier: GPL-2.0 */
/* Drive a board from the host, through its register BAR, as a driver would. */
#ifndef BOARD_RIG_H
#define BOARD_RIG_H

#include "chip/gpu.h"

/* gfx942 selectors */
enum { GRBM_COUNT = 0, TCC_CYCLE = 1, TCC_REQ = 3, TCC_HIT = 17, TCC_MISS = 19 };
enum { SQ_ACCUM_PREV = 1, SQ_CYCLES = 2, SQ_WAVES = 4, SQ_LEVEL_WAVES = 5, SQ_HIRES = 184 };

/* A board whose cores have been started, and whose clocks move only with work. */
struct gpu *rig_create(const char *part);
void rig_start_cores(struct gpu *gpu);

/* @reg is as the XCC sees itself. */
u32 rig_read(struct gpu *gpu, unsigned int xcc, u32 reg);
void rig_write(struct gpu *gpu, unsigned int xcc, u32 reg, u32 value);
/* On every XCC, if the part has such a register. */
void rig_control(struct gpu *gpu, enum board_control id, u32 value);
void rig_state(struct gpu *gpu, u32 value);
void rig_clock(struct gpu *gpu, bool on);

/* Reset the counters and open the window; then select; then start. */
void rig_prepare(struct gpu *gpu);
void rig_select(struct gpu *gpu, enum block_id id, unsigned int slot, unsigned int selector);
void rig_start(struct gpu *gpu);
/* All three, for one event in slot 0. */
void rig_count(struct gpu *gpu, enum block_id id, unsigned int selector);

void rig_run(struct gpu *gpu, struct board_work work);
void rig_latch(struct gpu *gpu);
/* Steer, read and put the index back.  rig_sample() latches first, and reads slot 0. */
u64 rig_value(struct gpu *gpu, enum block_id id, unsigned int inst, unsigned int slot);
u64 rig_sample(struct gpu *gpu, enum block_id id, unsigned int inst);
/* For one unit of work. */
u64 rig_expect(struct gpu *gpu, enum block_id id, unsigned int selector, int inst);

#define WORK(...)	((struct board_work){ __VA_ARGS__ })

#endif /* BOARD_RIG_H */
