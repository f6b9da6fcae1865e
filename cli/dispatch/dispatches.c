// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "agreement.h"
#include "cycles.h"
#include "dispatches.h"
#include "gpu/kfd.h"
#include "lib/text.h"
#include "remarks.h"

#define CLONE_TAIL	" [clone .kd]"

/* A device's hardware counts one dispatch at a time, whichever process it is from. */
struct turn {
	struct waiting {
		struct server_client *client;
		unsigned int device, kernel;
		bool follows;
	} *queue;				/* the first has it */
	unsigned int n;
	const struct server_client *last;	/* whose dispatch the last sample ended */
	__u64 began;
};

struct process {
	const struct server_process *server;
	__u64 left;				/* when a connection of its last ended */
	struct {
		bool unchosen;			/* some dispatch needs no turn */
		struct chores {
			unsigned int under_way;
			__u64 ended;
		} chores, copies;		/* see hook/chores.h and hook/copies.h */
	} on[];					/* by device */
};

struct clock {
	double top_hz;
	struct cycles past;
};

struct dispatches {
	struct meters *meters;
	struct row_sink *sink;
	const struct dispatch_choice *choice;
	struct pool pool;
	struct clock *clocks;			/* by device */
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

static double read_top_hz(const struct machine *machine, const struct device *device)
{
	unsigned int partition = MAX(device->partition, 0);
	const struct rocm_device *rocm = machine_find_rocm(machine, device->gpu, partition);
	struct kfd_node node;

	if (!rocm || kfd_read_node(rocm->node, &node) <= 0)
		return 0;
	return kfd_property(&node, "max_engine_clk_fcompute") * 1e6;
}

struct dispatches *dispatches_new(struct meters *meters, struct row_sink *sink,
				  const struct dispatch_choice *choice)
{
	struct dispatches *all = xcalloc(1, sizeof(*all));

	all->meters = meters;
	all->sink = sink;
	all->choice = choice;
	all->agreement.rotates = choice->rotate;
	all->clocks = pool_calloc(&all->pool, meters->n, sizeof(*all->clocks));
	for (unsigned int i = 0; i < meters->n; i++)
		all->clocks[i].top_hz = read_top_hz(&meters->machine, &meters->devices[i]);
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
	struct kernel *kernel = map_record(&all->by_symbol, sizeof(*kernel), "%s", symbol);
	size_t len = strlen(demangled);

	if (kernel->name)
		return kernel->id;
	if (text_ends_with(demangled, CLONE_TAIL))
		len -= strlen(CLONE_TAIL);
	else if (text_ends_with(demangled, ".kd"))
		len -= strlen(".kd");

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
	return FIND(node, all->meters->machine.rocm, all->meters->machine.n_rocm,
		    node->domain == where->domain && node->location == where->location);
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

static struct process *find_process(struct dispatches *all, struct server_client *client)
{
	struct process *process = client->process->data;

	if (!process) {
		process = pool_calloc(&all->pass_pool, 1, sizeof(*process) +
				      all->meters->n * sizeof(*process->on));
		process->server = client->process;
		*POOL_PUSH(&all->pass_pool, all->processes, all->n_processes) = process;
		client->process->data = process;
	}
	return process;
}

static bool choose(struct dispatches *all, struct server_client *client,
		   const struct hook_dispatch *dispatch, struct hook_interest *interest)
{
	const struct kernel *kernel = all->kernels[dispatch->kernel];
	int device = find_device(all, dispatch);
	bool chosen;

	remarks_add_kernel(&all->remarks, kernel);
	if (device < 0) {
		all->remarks.elsewhere = true;
		return false;
	}
	chosen = choice_admits(all->choice, all->meters->each[device].pass->filter, kernel,
			       dispatch, interest);
	/* The hook will not tell of those that it now knows to be left out. */
	if (!chosen || interest->first_iteration != dispatch->iteration + 1 ||
	    interest->end_index != FILTER_NO_END)
		find_process(all, client)->on[device].unchosen = true;
	all->remarks.chosen += chosen;
	return chosen;
}

/* After a failure, dispatches only take their turns, so that the command can end. */
static void sample(struct dispatches *all, unsigned int device)
{
	if (!all->failed && meters_read_one(all->meters, device))
		all->failed = true;
}

/* Partitions share their GPU's slots, so in a rotation they share one turn too. */
static struct turn *turn_of(const struct dispatches *all, unsigned int device)
{
	const struct device *devices = all->meters->devices;

	while (all->choice->rotate && all->meters->each[device].plan->n_passes > 1 && device &&
	       devices[device - 1].gpu == devices[device].gpu)
		device--;
	return &all->turns[device];
}

/* Returns whether the meter had to change its pass. */
static bool rotate(struct dispatches *all, const struct waiting *next)
{
	const struct meter *meter = &all->meters->each[next->device];
	const struct plan_pass *before = meter->pass;
	struct row row = {
		.device = meter->device, .plan = meter->plan, .kernel = all->kernels[next->kernel],
	};

	if (!all->failed &&
	    meters_move_one(all->meters, next->device, agreement_next_pass(&all->agreement, &row)))
		all->failed = true;
	return meter->pass != before || !reading_has_counts(&meter->reading);
}

static void start_turn(struct dispatches *all, struct turn *turn)
{
	const struct waiting *next = turn->queue;
	bool moved;

	if (!turn->n)
		return;
	moved = all->choice->rotate && rotate(all, next);
	/* Otherwise the sample that ended the last dispatch begins this one. */
	if (moved || !next->follows || turn->last != next->client) {
		turn->began = clock_now();
		sample(all, next->device);
	}
	turn->last = NULL;
	server_reply(next->client, 0);
}

static void join_turn(struct dispatches *all, unsigned int device, struct server_client *client,
		      const struct hook_dispatch *dispatch)
{
	struct turn *turn = turn_of(all, device);

	*PUSH(turn->queue, turn->n) = (struct waiting){
		client, device, dispatch->kernel, dispatch->flags & HOOK_DISPATCH_FOLLOWS,
	};
	if (turn->n == 1)
		start_turn(all, turn);
}

static void leave_turns(struct dispatches *all, const struct server_client *client)
{
	for_each(turn, all->turns, all->meters->n) {
		bool had_it = turn->n && turn->queue->client == client;

		REMOVE_IF(waiting, turn->queue, turn->n, waiting->client == client);
		if (had_it)
			start_turn(all, turn);
	}
}

static void leave(void *data, struct server_client *client)
{
	struct process *process = client->process->data;

	if (process)
		process->left = clock_now();
	leave_turns(data, client);
}

static bool lived_in_turn(const struct process *process, const struct turn *turn)
{
	return process->server->connections || process->left >= turn->began;
}

/* The hook keeps such dispatches away only from its own process's. */
static pid_t find_unchosen(const struct dispatches *all, unsigned int device, pid_t except)
{
	for (unsigned int i = 0; i < all->n_processes; i++) {
		const struct process *other = all->processes[i];

		if (lived_in_turn(other, turn_of(all, device)) &&
		    other->server->pid != except && other->on[device].unchosen)
			return other->server->pid;
	}
	return 0;
}

/* A process that died in a chore never said that it had ended. */
static bool ran_in_turn(const struct chores *chores, const struct process *process,
			const struct turn *turn)
{
	return (chores->under_way && lived_in_turn(process, turn)) || chores->ended >= turn->began;
}

/* The process whose chore or copy may have run beside the dispatch of @row, or 0. */
static pid_t find_chore(const struct dispatches *all, unsigned int device, const struct row *row)
{
	const struct turn *turn = turn_of(all, device);

	for (unsigned int i = 0; i < all->n_processes; i++) {
		const struct process *process = all->processes[i];
		pid_t pid = process->server->pid;

		if (ran_in_turn(&process->on[device].chores, process, turn) ||
		    (pid != row->pid && ran_in_turn(&process->on[device].copies, process, turn)))
			return pid;
	}
	return row->dispatch->flags & HOOK_DISPATCH_COPIES ? row->pid : 0;
}

static void mark_row(const struct dispatches *all, unsigned int device, struct row *row)
{
	struct marks *marks = &row->reading.marks;
	struct marks chore = { .flags = MARK_SHARED_PROCESS, .strangers.n = 1 };

	chore.strangers.first = find_chore(all, device, row);
	if (chore.strangers.first)
		marks_add(marks, &chore);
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
		.pass = meter->pass - meter->plan->passes,
		.kernel = all->kernels[dispatch->kernel],
		.dispatch = dispatch,
		.node = find_node(all, dispatch)->node,
		.pid = client->process->pid,
		.process = client->process->number,
	};

	sample(all, device);
	if (all->failed)
		return;
	row.time = meter->time;
	row.reading = meter->reading;
	row.reading.seconds = (dispatch->end - MIN(dispatch->begin, dispatch->end)) / NSEC_PER_SEC;
	cycles_fit(&all->clocks[device].past, meter->pass, all->clocks[device].top_hz,
		   &row.reading);
	mark_row(all, device, &row);
	agreement_add(&all->agreement, &row);
	all->remarks.rows++;
	if (all->sink->put(all->sink, &row))
		all->failed = true;
}

static int handle_turn(struct dispatches *all, struct server_client *client,
		       const struct hook_request *request)
{
	int device = find_device(all, &request->dispatch);
	struct turn *turn = device < 0 ? NULL : turn_of(all, device);

	if (turn && request->type == HOOK_BEGIN) {
		join_turn(all, device, client, &request->dispatch);
		return 0;
	}
	if (!turn || request->type != HOOK_END || !turn->n || turn->queue->client != client)
		return -1;

	if (!(request->dispatch.flags & HOOK_DISPATCH_ABANDONED)) {
		turn->last = client;
		put_row(all, client, device, &request->dispatch);
		turn->began = clock_now();
	}
	server_reply(client, 0);
	leave_turns(all, client);
	return 0;
}

static void handle_choice(struct dispatches *all, struct server_client *client,
			  const struct hook_dispatch *dispatch)
{
	struct hook_reply reply = { .value = HOOK_NOT_CHOSEN };

	if (!all->failed && choose(all, client, dispatch, &reply.interest))
		reply.value = HOOK_CHOSEN;
	server_send(client, &reply);
}

static void handle_chore(struct dispatches *all, struct server_client *client,
			 const struct hook_request *request)
{
	struct process *process = find_process(all, client);
	int device = find_device(all, &request->dispatch);

	for (int i = 0; i < (int)all->meters->n; i++) {
		struct chores *chores = request->dispatch.flags & HOOK_DISPATCH_COPIES ?
					&process->on[i].copies : &process->on[i].chores;

		if (i != device && !(request->dispatch.flags & HOOK_DISPATCH_ANYWHERE))
			continue;
		if (request->type == HOOK_CHORE_BEGIN) {
			chores->under_way++;
		} else if (chores->under_way) {
			chores->under_way--;
			chores->ended = clock_now();
		}
	}
	server_reply(client, 0);
}

static int handle(void *data, struct server_client *client, const struct hook_request *request,
		  const char *symbol, const char *demangled)
{
	bool is_chore = request->type == HOOK_CHORE_BEGIN || request->type == HOOK_CHORE_END;
	struct dispatches *all = data;

	client->process->dispatched |= !is_chore;
	if (is_chore)
		handle_chore(all, client, request);
	else if (request->type == HOOK_KERNEL)
		server_reply(client, name_kernel(all, symbol, demangled));
	else if (request->dispatch.kernel >= all->n_kernels)
		return -1;
	else if (request->type == HOOK_CHOOSE)
		handle_choice(all, client, &request->dispatch);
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
	bool several = all->meters->n_passes > 1 && !all->choice->rotate;
	const struct meter *meter = all->meters->each;

	while (!meter->pass)
		meter++;
	if (!all->failed && !quietly)
		remarks_say(&all->remarks, several ? meter->pass->number : 0, meter->pass->filter,
			    all->choice);
	if (!all->failed && all->choice->rotate && !all->choice->any_passes)
		agreement_warn_of_short_rotations(&all->agreement);
	if (!all->failed && agreement_end_pass(&all->agreement, all->pass, ending, all->sink))
		all->failed = true;
	if (all->sink->end_pass)
		all->sink->end_pass(all->sink);

	for (unsigned int i = 0; i < all->meters->n; i++)
		free(all->turns[i].queue);
	pool_free(&all->pass_pool);
	return all->failed ? -1 : 0;
}
