/* SPDX-License-Identifier: GPL-2.0 */
/* A client of the module's netlink family.  Errors are negative errno values. */
#ifndef KMOD_TEST_NETLINK_H
#define KMOD_TEST_NETLINK_H

#include <netlink/attr.h>
#include <netlink/msg.h>

#include "../../../uapi/amdgpu_pmc.h"
#include "event.h"

#define GPU_MAX_INSTANCES	1024

/* One for each process or thread. */
struct genl {
	struct nl_sock *sock;
	int family;
	char ack[256];		/* the extended ack of the last request, or "" */
};

int genl_open(struct genl *nl);
void genl_close(struct genl *nl);

/* Takes the attributes of one reply, by type and as a list. */
typedef int genl_reply_fn(struct nlattr **attrs, struct nlmsghdr *reply, void *arg);

struct nl_msg *genl_message(struct genl *nl, unsigned int cmd, unsigned int flags);
/* Sends and frees msg, and returns the kernel's answer.  on_reply may be NULL. */
int genl_request(struct genl *nl, struct nl_msg *msg, genl_reply_fn *on_reply, void *arg);

struct block_info {
	uint32_t slots, xccs, ses, units;	/* all 0 if the GPU has no such block */
	uint32_t present[GPU_MAX_INSTANCES / 32];
};

struct gpu_info {
	uint32_t gpu, state, pmu_type, pmu_cpu, features, latch_time;
	uint32_t xccs, partition_xccs, ses, shs, cu_positions, cus;
	char address[16], arch[16], reason[256], self_test[256];
	unsigned int n_holders;
	char holder[AMDGPU_PMC_MAX_HOLDERS][AMDGPU_PMC_HOLDER_LEN + 1];
	struct block_info block[__AMDGPU_PMC_BLOCK_COUNT];
};

static inline bool block_info_present(const struct block_info *block, unsigned int inst)
{
	return block->present[inst / 32] >> inst % 32 & 1;
}

int gpu_get(struct genl *nl, unsigned int gpu, struct gpu_info *info);
/* Returns how many there are. */
int gpu_dump(struct genl *nl, struct gpu_info *infos, unsigned int max);
/* Returns an enum amdgpu_pmc_state. */
int gpu_state(struct genl *nl, unsigned int gpu);
bool gpu_wait_state(struct genl *nl, unsigned int gpu, enum amdgpu_pmc_state state);

struct gpu_stats {
	uint64_t stat[__AMDGPU_PMC_STAT_COUNT];
};

int gpu_get_stats(struct genl *nl, unsigned int gpu, struct gpu_stats *stats);
/* One of them, or UINT64_MAX. */
uint64_t gpu_stat(struct genl *nl, unsigned int gpu, enum amdgpu_pmc_stat stat);

struct claim {
	uint32_t pid, class, block, event, accum;
	int slot;		/* -1 while it is off the hardware */
	char comm[16];
};

/* Fills up to AMDGPU_PMC_MAX_CLAIMS, and returns how many there are. */
int gpu_get_claims(struct genl *nl, unsigned int gpu, struct claim *claims);

int gpu_pause(struct genl *nl, unsigned int gpu, const char *holder);
/* A NULL holder forces it. */
int gpu_resume(struct genl *nl, unsigned int gpu, const char *holder);

struct sample {
	uint32_t gpu, state, gaps;
	uint64_t latch_first, latch_last, elapsed, covered;
	unsigned int n;
	uint64_t value[GROUP_MAX];
};

/* fd is the leader of an on_request group. */
int gpu_sample(struct genl *nl, int fd, struct sample *sample);

#endif
