/* SPDX-License-Identifier: GPL-2.0 */
/* What the PM4 interpreter shares with KFD's hardware scheduler. */
#ifndef BOARD_SCHEDULER_H
#define BOARD_SCHEDULER_H

#include "chip/gpu.h"

#define HEADER_TYPE		GENMASK_ULL(31, 30)
#define HEADER_COUNT		GENMASK_ULL(29, 16)
#define HEADER_OPCODE		GENMASK_ULL(15, 8)

/* The opcodes that manage queues (kfd_pm4_opcodes.h) */
enum { SET_RESOURCES = 0xa0, MAP_PROCESS, MAP_QUEUES, UNMAP_QUEUES, QUERY_STATUS, RUN_LIST };

bool scheduler_packet(const struct stream *s, struct hqd *interface, u32 opcode);

#endif /* BOARD_SCHEDULER_H */
