// SPDX-License-Identifier: GPL-2.0
#include "dispatches.h"
#include "session.h"

struct session {
	struct meters *meters;
	const struct dispatch_choice *choice;
	struct dispatches *dispatches;	/* if per kernel */
	struct server *server;		/* if this pass uses the hook */
};

int session_check_per_kernel(const struct meters *meters)
{
	for (unsigned int i = 0; i < meters->n; i++)
		if (meters->devices[i].n_kfd_ids)
			return 0;
	diag_error("counts per kernel need ROCm, and KFD has none of the chosen GPUs");
	return diag_hint("count the whole command instead: no --per-kernel, filter or rocprof "
			 "format");
}

struct session *session_new(struct meters *meters, struct row_sink *sink,
			    const struct dispatch_choice *choice)
{
	struct session *session = xcalloc(1, sizeof(*session));

	session->meters = meters;
	session->choice = choice;
	session->dispatches = sink ? dispatches_new(meters, sink, choice) : NULL;
	return session;
}

void session_free(struct session *session)
{
	if (session->dispatches)
		dispatches_free(session->dispatches);
	free(session);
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

static bool needs_hook(const struct meters *meters)
{
	return (meters->subject == COVERAGE_COMMAND && needs_opting_in(meters)) ||
	       coverage_needs_hook(meters->coverage);
}

int session_begin_pass(struct session *session, unsigned int pass)
{
	struct coverage *coverage = session->meters->coverage;
	struct server_handler handler;

	if (session->dispatches) {
		handler = dispatches_begin_pass(session->dispatches, pass);
		session->server = server_new(coverage, &handler, session->choice);
		if (!session->server)
			dispatches_end_pass(session->dispatches, &(struct marks){ }, true);
	} else if (needs_hook(session->meters)) {
		session->server = server_new(coverage, NULL, NULL);
	} else {
		return 0;
	}
	return session->server ? 0 : -1;
}

int session_end_pass(struct session *session, const struct marks *ending)
{
	struct marks marks = *ending;
	bool failed, hooked;
	int err;

	if (!session->server)
		return 0;
	failed = session->dispatches && !server_check_rows(session->server, &marks);
	hooked = server_count_processes(session->server);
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

char * const *session_variables(const struct session *session)
{
	return session->server ? server_variables(session->server) : NULL;
}

static void session_serve(void *data)
{
	struct session *session = data;

	meters_poll(session->meters);
	if (session->server)
		server_serve(session->server);
}

struct waiter session_waiter(struct session *session)
{
	return (struct waiter){ session->server ? server_fd(session->server) : -1, session_serve,
				session };
}
