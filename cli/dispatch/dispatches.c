// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <time.h>

#include "dispatches.h"
#include "gpu/kfd.h"
#include "lib/text.h"
#include "remarks.h"

#define CLONE_TAIL	" [clone .kd]"
#define OVERLAP_NOTE	"shared: a dispatch that was filtered out ran at the same time"
#define WHOLE_GPU_NOTE	"shared: the dispatch had one partition, and --gpu counts them all"

/* A KFD node of a device, by the address that the hook knows it by. */
struct node {
	__u32 domain, location;
	unsigned int number, device;
};

/* A device's hardware counts one dispatch at a time, whichever process it is from. */
struct turn {
	struct server_client **clients;		/* the first has it */
	unsigned int n_clients;
	double began;
};

/* Of one process on one device, in one pass. */
struct usage {
	__u64 *iterations;			/* by kernel */
	unsigned int n_kernels;
	bool unchosen;				/* some dispatch needed no turn */
};

struct process {
	const struct server_process *server;
	double left;				/* when a connection of its last ended */
	struct usage on[];
};

struct dispatches {
	const struct session_setup *setup;
	struct results_setup results_setup;
	struct results *results;
	struct pool pool;
	struct node *nodes;
	struct kernel **kernels;
	unsigned int n_nodes, n_kernels;
	struct map by_symbol;

	/* Of the pass. */
	unsigned int pass;
	struct coverage *coverage;
	struct pool pass_pool;
	struct turn *turns;
	struct process **processes;
	unsigned int n_processes;
	struct remarks remarks;
	double began;
	bool failed;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_BOOTTIME, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static void add_node(struct dispatches *all, const struct kfdfs_node *node)
{
	for (unsigned int i = 0; i < all->setup->n_devices; i++) {
		for (unsigned int j = 0; j < all->setup->devices[i].n_kfd_ids; j++) {
			if (all->setup->devices[i].kfd_ids[j] != node->id)
				continue;
			*POOL_PUSH(&all->pool, all->nodes, all->n_nodes) = (struct node){
				.domain = kfdfs_property(node, "domain"),
				.location = kfdfs_property(node, "location_id"),
				.number = node->number,
				.device = i,
			};
		}
	}
}

static struct results *open_results(struct dispatches *all)
{
	const struct session_setup *setup = all->setup;
	struct results_device *devices = pool_calloc(&all->pool, setup->n_devices, sizeof(*devices));
	struct results_setup *results = &all->results_setup;

	for (unsigned int i = 0; i < setup->n_devices; i++) {
		const struct session_device *device = &setup->devices[i];

		devices[i] = (struct results_device){ device->plan, i, device->gpu, device->partition };
		results->n_passes = MAX(results->n_passes, devices[i].plan->n_passes);
	}
	results->devices = devices;
	results->n_devices = setup->n_devices;
	results->format = setup->format;
	results->path = setup->path;
	results->roofline = setup->preset && strcasestr(setup->preset, "roofline");
	return results_open(results);
}

struct dispatches *dispatches_new(const struct session_setup *setup)
{
	struct dispatches *all = xcalloc(1, sizeof(*all));
	struct kfdfs_node node;

	all->setup = setup;
	for (unsigned int i = 0; kfdfs_read_node(i, &node); i++)
		add_node(all, &node);
	if (!all->n_nodes) {
		diag_error("counts per kernel need ROCm, and KFD has none of the chosen GPUs");
		diag_hint("count the whole command instead: no --per-kernel, filter or rocprof format");
	} else {
		all->results = open_results(all);
	}
	if (all->results)
		return all;
	dispatches_close(all, false);
	return NULL;
}

int dispatches_close(struct dispatches *all, bool complete)
{
	int err = all->results ? all->results->close(all->results, complete) : 0;

	map_free(&all->by_symbol);
	pool_free(&all->pool);
	free(all);
	return err;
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

/* NULL if this pass counts nothing there. */
static const struct node *find_node(const struct dispatches *all, const struct hook_dispatch *where)
{
	for (const struct node *node = all->nodes; node < all->nodes + all->n_nodes; node++) {
		if (node->domain == where->domain && node->location == where->location &&
		    all->pass < all->setup->devices[node->device].plan->n_passes)
			return node;
	}
	return NULL;
}

static struct usage *find_usage(struct dispatches *all, struct server_client *client,
				unsigned int device)
{
	struct server_process *theirs = server_process(client);
	struct process *process = theirs->data;

	if (!process) {
		process = pool_calloc(&all->pass_pool, 1, sizeof(*process) +
				      all->setup->n_devices * sizeof(*process->on));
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
	const struct node *node = find_node(all, dispatch);
	const struct filter *filter;
	struct usage *usage;
	__u64 iteration;

	remarks_add_kernel(&all->remarks, kernel);
	if (!node) {
		all->remarks.elsewhere = true;
		return HOOK_NEVER;
	}
	filter = all->setup->devices[node->device].plan->passes[all->pass].filter;
	usage = find_usage(all, client, node->device);
	while (usage->n_kernels <= kernel->id)
		*POOL_PUSH(&all->pass_pool, usage->iterations, usage->n_kernels) = 0;
	iteration = ++usage->iterations[kernel->id];

	/* rocprof v1's words see the clone tail, and rocprofv3's expressions do not. */
	if (!filter_passes_name(filter, filter->n_kernels ? kernel->full_name : kernel->name) ||
	    (filter->has_range && dispatch->index >= filter->range_end)) {
		usage->unchosen = true;
		return HOOK_NEVER;
	}
	if (!filter_passes_position(filter, dispatch->index, iteration)) {
		usage->unchosen = true;
		return HOOK_NOT_NOW;
	}
	all->remarks.chosen++;
	return HOOK_CHOSEN;
}

/* After a failure, dispatches only take their turns, so that the command can end. */
static void sample(struct dispatches *all, unsigned int device, struct session_sample *result)
{
	if (!all->failed && all->setup->sample(all->setup->data, device, result))
		all->failed = true;
}

static void start_turn(struct dispatches *all, unsigned int device)
{
	struct turn *turn = &all->turns[device];
	struct session_sample baseline;

	if (!turn->n_clients)
		return;
	coverage_restart_device(all->coverage, device);
	turn->began = now();
	sample(all, device, &baseline);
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

	for (unsigned int device = 0; device < all->setup->n_devices; device++) {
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
		process->left = now();
	leave_turns(data, client);
}

/* The hook keeps such dispatches away only from its own process's. */
static pid_t find_unchosen(const struct dispatches *all, const struct row *row)
{
	double began = all->turns[row->device->number].began;

	for (unsigned int i = 0; i < all->n_processes; i++) {
		const struct process *other = all->processes[i];

		if ((other->server->connections || other->left >= began) &&
		    other->server->pid != row->pid && other->on[row->device->number].unchosen)
			return other->server->pid;
	}
	return 0;
}

static char *compose_note(struct dispatches *all, const struct row *row, const char *gap)
{
	const char *shared = coverage_note(all->coverage, row->device->number, false);
	pid_t other = find_unchosen(all, row);
	const char *separator = gap ? "; " : "";

	if (row->dispatch->flags & HOOK_DISPATCH_OVERLAPPED)
		shared = OVERLAP_NOTE;
	/* The hook keeps dispatches apart only within a partition. */
	if (!shared && all->setup->devices[row->device->number].n_kfd_ids > 1)
		shared = WHOLE_GPU_NOTE;
	if (shared)
		return xasprintf("%s%s%s", gap ?: "", separator, shared);
	if (other)
		return xasprintf("%s%sshared: process %d has dispatches here that were filtered out",
				 gap ?: "", separator, other);
	return gap ? xstrdup(gap) : NULL;
}

static void put_row(struct dispatches *all, struct server_client *client, const struct node *node,
		    const struct hook_dispatch *dispatch)
{
	struct session_sample counted;
	struct row row = {
		.pass = all->pass,
		.device = &all->results_setup.devices[node->device],
		.node = node->number,
		.kernel = all->kernels[dispatch->kernel],
		.dispatch = dispatch,
		.pid = server_process(client)->pid,
		.process = server_process(client)->number,
		.time = now() - all->began,
		.seconds = dispatch->end > dispatch->begin ? (dispatch->end - dispatch->begin) / 1e9 : 0,
	};
	char *note;

	sample(all, node->device, &counted);
	if (all->failed)
		return;
	row.counts = counted.counts;
	row.note = note = compose_note(all, &row, counted.note);
	remarks_add_row(&all->remarks, &row, all->began + row.time - all->turns[node->device].began,
			all->results->drops_notes);
	if (all->results->put(all->results, &row))
		all->failed = true;
	free(note);
}

static int handle_turn(struct dispatches *all, struct server_client *client,
		       const struct hook_request *request)
{
	const struct node *node = find_node(all, &request->dispatch);
	const struct turn *turn = node ? &all->turns[node->device] : NULL;

	if (turn && request->type == HOOK_BEGIN) {
		join_turn(all, node->device, client);
		return 0;
	}
	if (!turn || request->type != HOOK_END || !turn->n_clients || turn->clients[0] != client)
		return -1;

	if (!(request->dispatch.flags & HOOK_DISPATCH_ABANDONED))
		put_row(all, client, node, &request->dispatch);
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

struct server_handler dispatches_begin_pass(struct dispatches *all, unsigned int pass,
					    struct coverage *coverage)
{
	all->pass = pass;
	all->coverage = coverage;
	all->turns = pool_calloc(&all->pass_pool, all->setup->n_devices, sizeof(*all->turns));
	all->processes = NULL;
	all->n_processes = 0;
	all->began = now();
	return (struct server_handler){ handle, leave, all };
}

int dispatches_end_pass(struct dispatches *all, bool quietly)
{
	const struct session_device *device = all->setup->devices;

	while (all->pass >= device->plan->n_passes)
		device++;
	if (!all->failed && !quietly)
		remarks_say(&all->remarks, all->results_setup.n_passes > 1 ? all->pass + 1 : 0,
			    device->plan->passes[all->pass].filter);
	remarks_clear(&all->remarks);

	for (unsigned int i = 0; i < all->setup->n_devices; i++)
		free(all->turns[i].clients);
	pool_free(&all->pass_pool);
	return all->failed ? -1 : 0;
}
