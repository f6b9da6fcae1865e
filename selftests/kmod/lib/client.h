/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A group of events beside what the simulated board says they should count.
 * Functions that return bool explain a false on stderr, as a TAP comment.
 */
#ifndef KMOD_TEST_CLIENT_H
#define KMOD_TEST_CLIENT_H

#include "../../tools/board.h"
#include "netlink.h"

/* A board, and the module's GPU of the same number. */
struct rig {
	unsigned int gpu;
	struct board *board;
	const struct board_info *info;
	struct genl nl;
};

/* Makes every count a function of the work, with board_exact(). */
int rig_open(struct rig *rig, unsigned int gpu);
/* Sets $GPU to the first board of this part, if the guest has one. */
bool rig_choose_part(const char *name);
/* The register reads and writes that the board has seen. */
uint64_t rig_accesses(const struct rig *rig);
/* As amdgpu_tcc_0 for "TCC".  The next call overwrites it. */
const char *rig_pmu(const struct rig *rig, const char *block);
/* The enum amdgpu_pmc_block of a name, or 0. */
unsigned int block_id(const char *block);
const char *block_name(unsigned int id);

/* The nth of some selectors that are ordinary events in every block of every part. */
#define N_PLAIN		12
unsigned int plain(unsigned int n);

#define ONE(name, sel, i)	((struct board_event){ .block = name, .selector = sel, .inst = i })
#define SUM(name, sel, ...)	\
	((struct board_event){ .block = name, .selector = sel, .inst = BOARD_SUM, __VA_ARGS__ })

enum {
	CLIENT_ON_REQUEST	= 0x1,
	CLIENT_PINNED		= 0x2,
	CLIENT_BACKGROUND	= 0x4,
};

struct client {
	struct rig *rig;
	unsigned int flags;
	unsigned int stage;		/* for its SQ events */
	/* On request, the times are the sample's: elapsed and covered. */
	struct group group;
	struct board_event event[GROUP_MAX];
	uint32_t gaps;			/* on request: every reason given so far */
	/* Between the last two reads. */
	uint64_t rise[GROUP_MAX];
	uint64_t covered;
	int64_t lost;			/* negative if a read made up for a refused one */
};

/* Is freed when the test's process ends. */
struct client *client_new(struct rig *rig, unsigned int flags);
int client_add(struct client *c, struct board_event event);
/* Adds the totals of n plain selectors, from plain(first) on. */
int client_add_sums(struct client *c, const char *block, unsigned int first, unsigned int n);
/* Enables it, or takes the baseline. */
int client_start(struct client *c);
/* Reads or samples it.  -EPROTO if a time fell, or more ran than was enabled. */
int client_read(struct client *c);
/* Disables it first. */
int client_stop(struct client *c);
void client_close(struct client *c);

/* A started client with one instance and one total of TCC's plain(n), or NULL. */
struct client *client_simple(struct rig *rig, unsigned int flags, unsigned int n);

/* Did each count rise by exactly this work between the last two reads? */
bool client_rose_by(const struct client *c, const struct board_work *work);
bool client_rose(const struct client *c, uint64_t units);
/* The same, with no time lost. */
bool client_exact(const struct client *c, uint64_t units);
/* Either that; or time was lost, and no count rose by more than the work. */
bool client_exact_or_marked(const struct client *c, uint64_t units);

/* Reads, runs some work, reads, and is true if that was exact. */
bool client_counts(struct client *c);
/* The same, true if no count moved and no time was covered. */
bool client_stalls(struct client *c);
/* Wait for an interval that is wholly covered, or wholly lost; then check as above. */
bool client_wait_counts(struct client *c);
bool client_wait_stalls(struct client *c);
/* Takes its one event, an instance, past 2^33.  True if every read without a gap was exact. */
bool client_passes_32_bits(struct client *c);

#endif
