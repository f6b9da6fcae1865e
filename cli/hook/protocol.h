/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Between the hook and pmcctl, which are built and installed together.
 *
 * The hook connects to an abstract SOCK_SEQPACKET socket: once when it is loaded,
 * and once more for each GPU that it counts on.  Every request gets one reply.  A
 * connection that ends tells either side that the other has gone.
 */
#ifndef PMCCTL_HOOK_PROTOCOL_H
#define PMCCTL_HOOK_PROTOCOL_H

#include <linux/types.h>

#define HOOK_PROTOCOL		3

/* "NAME:UID:TOKEN": the socket's name, pmcctl's user, and a secret in hexadecimal. */
#define HOOK_VARIABLE		"PMCCTL_HOOK"
/* If this is set, only dispatches inside a roctx range of that name may be chosen. */
#define HOOK_REGION_VARIABLE	"PMCCTL_REGION"

/* Longer kernel names are cut. */
#define HOOK_MAX_NAME		32767

enum hook_request_type {
	HOOK_HELLO,	/* first on each connection.  Reply: an enum hook_mode */
	HOOK_FAILED,	/* work will be missed; the reason follows as a string */
	HOOK_UNSEEN,	/* packets that may be dispatches went by; their kind follows */
	HOOK_CENSUS,	/* how many compute queues the process may have from now on */
	HOOK_KERNEL,	/* the symbol and its demangled form follow.  Reply: an id */
	HOOK_QUEUE,	/* a queue has been opted in */
	HOOK_CHOOSE,	/* a dispatch is being submitted.  Reply: an enum hook_choice */
	HOOK_BEGIN,	/* it is ready.  The reply waits for its turn and the first sample */
	HOOK_END,	/* it has ended.  The reply waits for the second sample */
	HOOK_CHORE_BEGIN,	/* ROCr may now run a kernel of its own; see chores.h */
	HOOK_CHORE_END,
};

enum hook_mode {
	HOOK_MODE_OPT_IN,	/* only set COMPUTE_PERFCOUNT_ENABLE */
	HOOK_MODE_DISPATCHES,
};

enum hook_choice {
	HOOK_CHOSEN,
	HOOK_NOT_CHOSEN,
};

struct hook_hello {
	__u32 protocol;
	__u32 reserved;
	__u64 token;
};

/* Other dispatches of the process ran at the same time. */
#define HOOK_DISPATCH_OVERLAPPED	0x1
/* Its queue was destroyed before it ended. */
#define HOOK_DISPATCH_ABANDONED		0x2
/* Nothing has run since the last dispatch on this connection, so one sample can serve both. */
#define HOOK_DISPATCH_FOLLOWS		0x4
/* It is outside the region.  Only a kernel's first such dispatch is reported. */
#define HOOK_DISPATCH_OUTSIDE		0x8
/* Its waves have 32 lanes, and not 64. */
#define HOOK_DISPATCH_WAVE32		0x10
/* Of a chore, which has only this and its GPU: the GPU is not known. */
#define HOOK_DISPATCH_ANYWHERE		0x20
/*
 * Of a dispatch: one of the process's asynchronous copies may have run beside it.  Of a chore:
 * it stands for such copies, even those that still wait, and so bears only on other processes.
 */
#define HOOK_DISPATCH_COPIES		0x40

/* Times are nanoseconds on the runtime's clock, which is CLOCK_BOOTTIME. */
struct hook_dispatch {
	__u64 index;		/* among all of the process's, from 0 */
	__u64 iteration;	/* among its kernel's on this GPU and in the region, from 1 */
	__u64 queue_index;	/* of its packet */
	__u64 object, signal;
	__u64 grid;		/* work-items */
	__u64 submitted, begin, end, completed;
	__u32 kernel;		/* from HOOK_KERNEL */
	__u32 domain, location;	/* the GPU, as in KFD's topology */
	__u32 queue;		/* from 0, in order of creation */
	__u32 tid;
	__u32 workgroup;
	__u32 lds, scratch;	/* bytes per workgroup and per work-item */
	__u32 rsrc1, rsrc3;	/* COMPUTE_PGM_RSRC*, from the kernel's descriptor */
	__u32 flags;
};

struct hook_request {
	__u32 type;
	union {
		struct hook_hello hello;
		struct hook_dispatch dispatch;
		__u32 queues;		/* for HOOK_CENSUS */
	};
};

/* The later dispatches of a kernel on a GPU that are worth a request.  All zeros is none. */
struct hook_interest {
	__u64 first_index, end_index;
	__u64 first_iteration;
};

struct hook_reply {
	__u64 value;
	struct hook_interest interest;	/* for HOOK_CHOOSE */
};

#endif /* PMCCTL_HOOK_PROTOCOL_H */
