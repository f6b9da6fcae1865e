// SPDX-License-Identifier: GPL-2.0
/* pmcctl pause and resume: leave the counters to another profiler, and take them back. */
#include <errno.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "gpu/explain.h"
#include "lib/privilege.h"
#include "options.h"

enum {
	OPT_HOLDER = 256,
	OPT_FORCE,
};

struct pause_options {
	const char *command;
	struct choice choice;
	const char *holder;		/* NULL by force */
	bool resume, force;
};

static const char *default_holder(void)
{
	const struct passwd *user = getpwuid(getuid());
	static char number[24];

	snprintf(number, sizeof(number), "uid-%u", getuid());
	return user ? user->pw_name : number;
}

static bool holder_is_valid(const char *name)
{
	for (const char *s = name; *s; s++)
		if (*s < ' ' || *s > '~')
			return false;
	return *name && strlen(name) <= AMDGPU_PMC_HOLDER_LEN;
}

static int pause_check(struct pause_options *o)
{
	if (o->force && o->holder)
		return diag_usage("--force ends every holder's pause: drop --holder");

	if (!o->force && !o->holder)
		o->holder = default_holder();
	if (o->holder && !holder_is_valid(o->holder))
		return diag_usage("--holder takes 1 to %d printable ASCII characters",
				  AMDGPU_PMC_HOLDER_LEN);
	return 0;
}

static error_t pause_option(int key, char *arg, struct argp_state *state)
{
	struct pause_options *o = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &o->choice;
	else if (key == OPT_HOLDER)
		o->holder = arg;
	else if (key == OPT_FORCE)
		o->force = true;
	else if (key == ARGP_KEY_ARG)
		return diag_usage("unexpected \"%s\": a GPU follows --gpu", arg);
	else
		return key == ARGP_KEY_END ? pause_check(o) : ARGP_ERR_UNKNOWN;
	return 0;
}

static int pause_complain(const struct pause_options *o, const struct machine *machine,
			  const struct gpu *gpu, int err)
{
	if (err != -EPERM)
		return diag_error("cannot %s GPU %u: %s", o->command, gpu->number,
				  netlink_error(machine->netlink, err));

	diag_error("not permitted to %s: it affects every user, and needs CAP_PERFMON", o->command);
	return diag_hint("run it as root%s", privilege_is_lent() ?
			 "; pmcctl's file capabilities serve only for counting" : "");
}

/* A resume that leaves a GPU paused, or found nothing to do, should not pass for done. */
static void resume_tell_holders(struct machine *machine, const bool *chosen)
{
	struct gpu gpu;
	char *state;

	for (unsigned int i = 0; i < machine->n_gpus; i++) {
		if (!chosen[i] ||
		    netlink_get_gpu(machine->netlink, machine->gpus[i].number, &gpu) ||
		    !gpu.n_holders)
			continue;
		state = explain_state(&gpu);
		diag_note("GPU %u is still %s", gpu.number, state);
		free(state);
	}
}

static int pause_apply(const struct pause_options *o, struct machine *machine, const bool *chosen)
{
	bool done = false, failed = false;

	for (unsigned int i = 0; i < machine->n_gpus; i++) {
		const struct gpu *gpu = &machine->gpus[i];
		int err;

		if (!chosen[i])
			continue;
		err = (o->resume ? netlink_resume : netlink_pause)(machine->netlink, gpu->number,
								 o->holder);
		done |= !err;
		if (err && !(o->resume && err == -ENOENT))
			failed = pause_complain(o, machine, gpu, err);
		if (err == -EPERM)
			return EXIT_FAILURE;
	}

	if (!done && !failed)
		failed = diag_error("there is no pause in the name of \"%s\"", o->holder ?: "anyone");
	if (o->resume)
		resume_tell_holders(machine, chosen);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int pause_command(int argc, char **argv, bool resume)
{
	/* pause has all but the first. */
	static const struct argp_option list[] = {
		{ "force", OPT_FORCE, NULL, 0,
		  "End every pause, and take the counters even if another profiler left them "
		  "running", 0 },
		{ "holder", OPT_HOLDER, "NAME", 0, "Say whose pause it is; by default the user's",
		  0 },
		{ }
	};
	static const struct argp_child children[] = { { .argp = &device_argp }, { } };
	const struct argp argp = {
		.options = list + !resume,
		.parser = pause_option,
		.doc = resume ? "Ends a pause.  Counting goes on once every holder has resumed." :
		       "Stops all counting, and leaves the registers alone until \"pmcctl resume\".",
		.children = children,
	};
	struct pause_options options = { .command = argv[0], .resume = resume };
	struct machine machine;
	bool *chosen;
	int status;

	if (options_parse(&argp, argc, argv, &options))
		return EXIT_USAGE;

	status = machine_open(&machine) ? EXIT_FAILURE : EXIT_SUCCESS;
	chosen = xcalloc(machine.n_gpus + 1, sizeof(*chosen));
	status = status ?: gpus_choose(&machine, &options.choice, chosen) ?:
		 pause_apply(&options, &machine, chosen);
	free(chosen);
	machine_close(&machine);
	return status;
}

int cmd_pause(int argc, char **argv)
{
	return pause_command(argc, argv, false);
}

int cmd_resume(int argc, char **argv)
{
	return pause_command(argc, argv, true);
}
