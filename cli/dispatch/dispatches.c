// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "agreement.h"
#include "dispatches.h"
#include "lib/text.h"
#include "remarks.h"

#define CLONE_TAIL	" [clone .kd]"

/* A device's hardware counts one dispatch at a time, whichever process it is from. */
struct turn {
	struct server_client **clients;		/* the first has it */
	unsigned int n_clients;
	__u64 began;
};

/* Of one process on one device, in one pass. */
struct usage {
	__u64 *iterations;			/* by kernel */
	unsigned int n_kernels;
	bool unchosen;				/* some dispatch needed no turn */
};

struct process {
	const struct server_process *server;
	__u64 left;				/* when a connection of its last ended */
	struct usage on[];
};

struct dispatches {
	struct meters *meters;
	struct row_sink *sink;
	struct pool pool;
	struct kernel **kernels;
	unsigned int n_kernels;
	struct map by_symbol;
	struct agreement agreement;

	/* Of the pass. */
	unsigned int pass;
	struct pool pass_pool;
	struct turn *turns;			/* by device */
	struct process **processes;
	unsigned int n_processes;
	struct remarks remarks;
	bool failed;
};

struct dispatches *dispatches_new(struct meters *meters, struct row_sink *sink)
{
	struct dispatches *all = xcalloc(1, sizeof(*all));

	all->meters = meters;
	all->sink = sink;
	return all;
}

void dispatches_free(struct dispatches *all)
{
	agreement_free(&all->agreement);
	map_free(&all->by_symbol);
	pool_free(&all->pool);
	free(all);
}

/* A kernel's symbol ends in .kd, which the demangler takes for a clone's suffix. */
static unsigned int name_kernel(struct dispatches *all, const char *symbol, const char *demangled)
{
	void **slot = map_slot(&all->by_symbol, symbol);
	size_t len = strlen(demangled);
	struct kernel *kernel = *slot;

	if (kernel)
		return kernel->id;
	if (text_ends_with(demangled, CLONE_TAIL))
		len -= strlen(CLONE_TAIL);
	else if (text_ends_with(demangled, ".kd"))
		len -= strlen(".kd");

	*slot = kernel = pool_calloc(&all->pool, 1, sizeof(*kernel));
	kernel->id = all->n_kernels;
	kernel->name = pool_strndup(&all->pool, demangled, len);
	kernel->full_name = pool_strdup(&all->pool, demangled);
	*POOL_PUSH(&all->pool, all->kernels, all->n_kernels) = kernel;
	return kernel->id;
}

/* KFD's node at the address that the hook gives, or NULL. */
static const struct rocm_device *find_node(const struct dispatches *all,
					   const struct hook_dispatch *where)
{
	const struct machine *machine = &all->meters->machine;

	for (const struct rocm_device *node = machine->rocm; node < machine->rocm + machine->n_rocm;
	     node++)
		if (node->domain == where->domain && node->location == where->location)
			return node;
	return NULL;
}

/* -1 if this pass counts nothing there. */
static int find_device(const struct dispatches *all, const struct hook_dispatch *where)
{
	const struct rocm_device *node = find_node(all, where);

	for (unsigned int i = 0; node && i < all->meters->n; i++)
		if (all->meters->each[i].pass &&
		    device_has_kfd_id(&all->meters->devices[i], node->kfd_id))
			return i;
	return -1;
}

static struct usage *find_usage(struct dispatches *all, struct server_client *client,
				unsigned int device)
{
	struct server_process *theirs = server_process(client);
	struct process *process = theirs->data;

	if (!process) {
		process = pool_calloc(&all->pass_pool, 1, sizeof(*process) +
				      all->meters->n * sizeof(*process->on));
		process->server = theirs;
		*POOL_PUSH(&all->pass_pool, all->processes, all->n_processes) = process;
		theirs->data = process;
	}
	return &process->on[device];
}

static enum hook_choice choose(struct dispatches *all, struct server_client *client,
			       const struct hook_dispatch *dispatch)
{
	const struct kernel *kernel = all->kernels[dispatch->kernel];
	int device = find_device(all, dispatch);
	const struct filter *filter;
	struct usage *usage;
	__u64 iteration;

	remarks_add_kernel(&all->remarks, kernel);
	if (device < 0) {
		all->remarks.elsewhere = true;
		return HOOK_NEVER;
	}
	filter = all->meters->each[device].pass->filter;
	usage = find_usage(all, client, device);
	while (usage->n_kernels <= kernel->id)
		*POOL_PUSH(&all->pass_pool, usage->iterations, usage->n_kernels) = 0;
	iteration = ++usage->iterations[kernel->id];

	/* rocprof v1's words see the clone tail, and rocprofv3's expressions do not. */
	if (!filter_admits_name(filter, filter->n_kernels ? kernel->full_name : kernel->name) ||
	    (filter->has_range && dispatch->index >= filter->range_end)) {
		usage->unchosen = true;
		return HOOK_NEVER;
	}
	if (!filter_admits_position(filter, dispatch->index, iteration)) {
		usage->unchosen = true;
		return HOOK_NOT_NOW;
	}
	all->remarks.chosen++;
	return HOOK_CHOSEN;
}

/* After a failure, dispatches only take their turns, so that the command can end. */
static void sample(struct dispatches *all, unsigned int device)
{
	if (!all->failed && meters_read_one(all->meters, device))
		all->failed = true;
}

static void start_turn(struct dispatches *all, unsigned int device)
{
	struct turn *turn = &all->turns[device];

	if (!turn->n_clients)
		return;
	turn->began = clock_now();
	sample(all, device);
	server_reply(turn->clients[0], 0);
}

static void join_turn(struct dispatches *all, unsigned int device, struct server_client *client)
{
	struct turn *turn = &all->turns[device];

	turn->clients = xreallocarray(turn->clients, turn->n_clients + 1, sizeof(client));
	turn->clients[turn->n_clients++] = client;
	if (turn->n_clients == 1)
		start_turn(all, device);
}

static void leave_turns(void *data, struct server_client *client)
{
	struct dispatches *all = data;

	for (unsigned int device = 0; device < all->meters->n; device++) {
		struct turn *turn = &all->turns[device];
		bool had_it = turn->n_clients && turn->clients[0] == client;
		unsigned int kept = 0;

		for (unsigned int i = 0; i < turn->n_clients; i++) {
			if (turn->clients[i] != client)
				turn->clients[kept++] = turn->clients[i];
		}
		turn->n_clients = kept;
		if (had_it)
			start_turn(all, device);
	}
}

static void leave(void *data, struct server_client *client)
{
	struct process *process = server_process(client)->data;

	if (process)
		process->left = clock_now();
	leave_turns(data, client);
}

/* The hook keeps such dispatches away only from its own process's. */
static pid_t find_unchosen(const struct dispatches *all, unsigned int device, pid_t except)
{
	for (unsigned int i = 0; i < all->n_processes; i++) {
		const struct process *other = all->processes[i];

		if ((other->server->connections || other->left >= all->turns[device].began) &&
		    other->server->pid != except && other->on[device].unchosen)
			return other->server->pid;
	}
	return 0;
}

static void mark_row(const struct dispatches *all, unsigned int device, struct row *row)
{
	struct marks *marks = &row->reading.marks;

	if (row->dispatch->flags & HOOK_DISPATCH_OVERLAPPED)
		marks->flags |= MARK_SHARED_OVERLAP;
	/* The hook keeps dispatches apart only within a partition. */
	if (row->device->n_kfd_ids > 1)
		marks->flags |= MARK_SHARED_PARTITIONS;
	marks->filtered = find_unchosen(all, device, row->pid);
	if (marks->filtered)
		marks->flags |= MARK_SHARED_FILTERED;
}

static void put_row(struct dispatches *all, struct server_client *client, unsigned int device,
		    const struct hook_dispatch *dispatch)
{
	const struct meter *meter = &all->meters->each[device];
	struct row row = {
		.device = meter->device,
		.plan = meter->plan,
		.pass = all->pass,
		.kernel = all->kernels[dispatch->kernel],
		.dispatch = dispatch,
		.node = find_node(all, dispatch)->node,
		.pid = server_process(client)->pid,
		.process = server_process(client)->number,
	};

	sample(all, device);
	if (all->failed)
		return;
	row.time = meter->time;
	row.reading = meter->reading;
	row.reading.seconds = (dispatch->end - MIN(dispatch->begin, dispatch->end)) / NSEC_PER_SEC;
	mark_row(all, device, &row);
	agreement_add(&all->agreement, &row);
	remarks_add_row(&all->remarks, &row);
	if (all->sink->put(all->sink, &row))
		all->failed = true;
}

static int handle_turn(struct dispatches *all, struct server_client *client,
		       const struct hook_request *request)
{
	int device = find_device(all, &request->dispatch);
	const struct turn *turn = device < 0 ? NULL : &all->turns[device];

	if (turn && request->type == HOOK_BEGIN) {
		join_turn(all, device, client);
		return 0;
	}
	if (!turn || request->type != HOOK_END || !turn->n_clients || turn->clients[0] != client)
		return -1;

	if (!(request->dispatch.flags & HOOK_DISPATCH_ABANDONED))
		put_row(all, client, device, &request->dispatch);
	server_reply(client, 0);
	leave_turns(all, client);
	return 0;
}

static int handle(void *data, struct server_client *client, const struct hook_request *request,
		  const char *symbol, const char *demangled)
{
	struct dispatches *all = data;

	if (request->type == HOOK_KERNEL)
		server_reply(client, name_kernel(all, symbol, demangled));
	else if (request->dispatch.kernel >= all->n_kernels)
		return -1;
	else if (request->type == HOOK_CHOOSE)
		server_reply(client, all->failed ? HOOK_NEVER : choose(all, client, &request->dispatch));
	else
		return handle_turn(all, client, request);
	return 0;
}

struct server_handler dispatches_begin_pass(struct dispatches *all, unsigned int pass)
{
	all->pass = pass;
	all->turns = pool_calloc(&all->pass_pool, all->meters->n, sizeof(*all->turns));
	all->processes = NULL;
	all->n_processes = 0;
	all->remarks = (struct remarks){ };
	return (struct server_handler){ handle, leave, all };
}

int dispatches_end_pass(struct dispatches *all, const struct marks *ending, bool quietly)
{
	const struct meter *meter = all->meters->each;

	while (!meter->pass)
		meter++;
	if (!all->failed && !quietly)
		remarks_say(&all->remarks, all->meters->n_passes > 1 ? meter->pass->number : 0,
			    meter->pass->filter);
	if (!all->failed && agreement_end_pass(&all->agreement, all->pass, ending, all->sink))
		all->failed = true;
	if (all->sink->end_pass)
		all->sink->end_pass(all->sink);

	for (unsigned int i = 0; i < all->meters->n; i++)
		free(all->turns[i].clients);
	pool_free(&all->pass_pool);
	return all->failed ? -1 : 0;
}
