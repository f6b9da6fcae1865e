// SPDX-License-Identifier: GPL-2.0
#include <time.h>

#include "dispatches.h"

struct session {
	struct session_setup setup;
	struct coverage *coverage;
	struct dispatches *dispatches;	/* if per kernel */
	struct server *server;		/* if this pass uses the hook */
	__u64 next_look_ms;
};

struct session *session_new(const struct session_setup *setup)
{
	struct session *session = xcalloc(1, sizeof(*session));

	session->setup = *setup;
	session->coverage = coverage_new(setup->per_kernel ? COVERAGE_DISPATCH :
					 setup->has_command ? COVERAGE_COMMAND : COVERAGE_EVERYONE);
	for (unsigned int i = 0; i < setup->n_devices; i++)
		coverage_add(session->coverage, setup->devices[i].kfd_ids, setup->devices[i].n_kfd_ids);

	if (setup->per_kernel) {
		session->dispatches = dispatches_new(&session->setup);
		if (!session->dispatches) {
			session_close(session, false);
			return NULL;
		}
	}
	return session;
}

int session_close(struct session *session, bool complete)
{
	int err = 0;

	if (session->server)
		session_end_pass(session);
	if (session->dispatches)
		err = dispatches_close(session->dispatches, complete);
	coverage_free(session->coverage);
	free(session);
	return err;
}

/* A device with no plan is being held for another program, which may count anything. */
static bool needs_opting_in(const struct session_setup *setup, unsigned int pass)
{
	for (unsigned int i = 0; i < setup->n_devices; i++) {
		const struct plan *plan = setup->devices[i].plan;

		if (setup->devices[i].n_kfd_ids &&
		    (!plan || (pass < plan->n_passes && plan->passes[pass].flags & PLAN_GATED)))
			return true;
	}
	return false;
}

int session_begin_pass(struct session *session, unsigned int pass)
{
	struct server_handler handler;

	coverage_begin_command(session->coverage);
	if (session->dispatches) {
		handler = dispatches_begin_pass(session->dispatches, pass, session->coverage);
		session->server = server_new(session->coverage, &handler);
		if (!session->server)
			dispatches_end_pass(session->dispatches, true);
	} else if (needs_opting_in(&session->setup, pass) &&
		   coverage_take_profiler(session->coverage) && session->setup.has_command) {
		session->server = server_new(session->coverage, NULL);
	} else {
		return 0;
	}
	return session->server ? 0 : -1;
}

int session_end_pass(struct session *session)
{
	bool failed, hooked;
	int err;

	if (!session->server)
		return 0;
	failed = server_saw_failure(session->server);
	hooked = server_count_processes(session->server);
	server_free(session->server);
	session->server = NULL;
	/* The counts of a whole run have notes to say what they miss. */
	if (!session->dispatches)
		return 0;

	err = dispatches_end_pass(session->dispatches, !hooked);
	if (!hooked) {
		diag_warn("no process of the command loaded the dispatch hook, so there are no rows");
		diag_hint("it must use ROCm, keep HSA_TOOLS_LIB and PMCCTL_HOOK, and stay in this network namespace");
	}
	return failed ? diag_error("not every dispatch could be counted") : err;
}

bool session_variable(const struct session *session, unsigned int i, const char **name,
		      const char **value)
{
	return session->server && server_variable(session->server, i, name, value);
}

int session_fd(const struct session *session)
{
	return session->server ? server_fd(session->server) : -1;
}

void session_serve(struct session *session)
{
	struct timespec time;
	__u64 now;

	clock_gettime(CLOCK_MONOTONIC, &time);
	now = time.tv_sec * 1000ULL + time.tv_nsec / 1000000;
	/* Half the period, so that a caller who wakes just on time is never too early. */
	if (now >= session->next_look_ms) {
		coverage_look(session->coverage);
		session->next_look_ms = now + COVERAGE_LOOK_MS / 2;
	}
	if (session->server)
		server_serve(session->server);
}

const char *session_note(struct session *session, unsigned int device, bool gated)
{
	return coverage_note(session->coverage, device, gated);
}

void session_restart_notes(struct session *session)
{
	coverage_restart(session->coverage);
}
