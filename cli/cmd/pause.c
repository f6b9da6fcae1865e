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

static int pause_complain(const char *command, const struct machine *machine, const struct gpu *gpu,
			  int err)
{
	if (err != -EPERM)
		return diag_error("cannot %s GPU %u: %s", command, gpu->number,
				  netlink_error(machine->netlink, err));

	diag_error("not permitted to %s: it affects every user, and needs CAP_PERFMON", command);
	return diag_hint("run it as root%s", privilege_is_lent() ?
			 "; pmcctl's file capabilities serve only for counting" : "");
}

/* A resume that leaves a GPU paused, or found nothing to do, should not pass for done. */
static void resume_tell_holders(const struct machine *machine)
{
	for_each_chosen(gpu, machine) {
		char *state __free = NULL;
		struct gpu now;

		if (netlink_get_gpu(machine->netlink, gpu->number, &now) || !now.n_holders)
			continue;
		state = explain_state(&now);
		diag_note("GPU %u is still %s", now.number, state);
	}
}

/* With no @holder, by force. */
static int pause_apply(const struct machine *machine, bool resume, const char *holder)
{
	bool done = false, failed = false;

	for_each_chosen(gpu, machine) {
		int err = netlink_set_pause(machine->netlink, gpu->number, !resume, holder);

		done |= !err;
		if (err && !(resume && err == -ENOENT))
			failed = pause_complain(resume ? "resume" : "pause", machine, gpu, err);
		if (err == -EPERM)
			return EXIT_FAILURE;
	}

	if (!done && !failed)
		failed = diag_error("there is no pause in the name of \"%s\"", holder ?: "anyone");
	if (resume)
		resume_tell_holders(machine);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_pause(int argc, char **argv)
{
	struct machine machine __cleanup(machine_close) = { };
	bool resume = !strcmp(argv[0], "resume"), force = false;
	struct choice choice = { };
	const char *holder = NULL;
	/* pause has all but the first. */
	const struct opt opts[] = {
		OPT_FLAG("force", &force, "End every pause, and take the counters even if another "
			 "profiler left them running"),
		OPT_STRING(0, "holder", "NAME", &holder,
			   "Say whose pause it is; by default the user's"),
		DEVICE_OPTIONS(&choice),
		OPT_NO_WORDS("a GPU follows --gpu"),
		{ }
	};

	if (options_parse(argc, argv, opts + !resume, NULL, resume ?
			  "Ends a pause.  Counting goes on once every holder has resumed." :
			  "Stops all counting, and leaves the registers alone until "
			  "\"pmcctl resume\"."))
		return EXIT_USAGE;
	if (force && holder)
		return diag_usage("--force ends every holder's pause: drop --holder");
	if (!force && !holder)
		holder = default_holder();
	if (holder && !holder_is_valid(holder))
		return diag_usage("--holder takes 1 to %d printable ASCII characters",
				  AMDGPU_PMC_HOLDER_LEN);
	return machine_open(&machine) ?: gpus_choose(&machine, &choice) ?:
	       pause_apply(&machine, resume, holder);
}
