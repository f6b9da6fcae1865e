// SPDX-License-Identifier: GPL-2.0
#include "dispatches.h"
#include "session.h"

int session_check_per_kernel(const struct meters *meters)
{
	if (FIND(device, meters->devices, meters->n, device->n_kfd_ids))
		return 0;
	diag_error("counts per kernel need ROCm, and KFD has none of the chosen GPUs");
	return diag_hint("count the whole command instead: no --per-kernel, filter or rocprof "
			 "format");
}

void session_count_dispatches(struct session *session, struct row_sink *sink,
			      const struct dispatch_choice *choice)
{
	session->choice = choice;
	session->dispatches = dispatches_new(session->meters, sink, choice);
}

void session_release(struct session *session)
{
	if (session->dispatches)
		dispatches_free(session->dispatches);
}

/* A device with no plan is being held for another program, which may count anything. */
static bool needs_opting_in(const struct meters *meters)
{
	for (unsigned int i = 0; i < meters->n; i++) {
		const struct meter *meter = &meters->each[i];

		if (meters->devices[i].n_kfd_ids && !meters->devices[i].all_queues &&
		    (!meter->plan || (meter->pass && meter->pass->flags & PLAN_GATED)))
			return true;
	}
	return false;
}

static void session_serve(void *data)
{
	struct session *session = data;

	meters_poll(session->meters);
	if (session->server)
		server_serve(session->server);
}

int session_begin_pass(struct session *session, unsigned int pass)
{
	const struct meters *meters = session->meters;
	struct server_handler handler = { };

	session->variables = NULL;
	session->waiter = (struct waiter){ -1, session_serve, session };
	if (session->dispatches)
		handler = dispatches_begin_pass(session->dispatches, pass);
	else if (!(meters->subject == COVERAGE_COMMAND && needs_opting_in(meters)) &&
		 !coverage_needs_hook(meters->coverage))
		return 0;

	session->server = server_new(meters->coverage, handler, session->choice);
	if (!session->server) {
		if (session->dispatches)
			dispatches_end_pass(session->dispatches, &(struct marks){ }, true);
		return -1;
	}
	session->variables = session->server->variables;
	session->waiter.fd = session->server->epoll;
	return 0;
}

int session_end_pass(struct session *session, const struct marks *ending)
{
	struct marks marks = *ending;
	bool failed, hooked;
	int err;

	if (!session->server)
		return 0;
	failed = session->dispatches && !server_check_rows(session->server, &marks);
	hooked = session->server->n_processes;
	server_free(session->server);
	session->server = NULL;
	/* The counts of a whole run have marks to say what they miss. */
	if (!session->dispatches)
		return 0;

	err = dispatches_end_pass(session->dispatches, &marks, !hooked || failed);
	if (!hooked && !failed) {
		diag_warn("no process of the command loaded the dispatch hook, so there are no rows");
		diag_hint("if it uses ROCm, " SERVER_HOOK_HINT);
	}
	if (ending->flags & MARK_UNFINISHED)
		diag_warn("unfinished: the command left processes running, whose later dispatches have no rows");
	return failed ? diag_error("not every dispatch could be counted") : err;
}
