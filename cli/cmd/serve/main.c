// SPDX-License-Identifier: GPL-2.0
/*
 * pmcctl-serve.  It samples on its own clock and publishes a page each time, so
 * the rate of GPU reads is the same with no client as with a thousand.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cmd/spec_options.h"
#include "http.h"
#include "lib/privilege.h"
#include "lib/wait.h"
#include "page.h"

#define DEFAULT_LISTEN		"127.0.0.1:9488"
#define DEFAULT_JOBS		"/run/pmcctl/jobs"
#define DEFAULT_INTERVAL_MS	1000
#define MIN_INTERVAL_MS		100
#define MAX_INTERVAL_MS		60000

struct server {
	struct monitor_options options;
	struct choice choice;
	const char *listen, *jobs_directory;
	__u64 interval_ms;

	struct http *http;
	struct jobs jobs;
	struct pool pool;
	struct monitor *monitors;	/* one for each address that has been seen */
	unsigned int n_monitors;
	bool closed_list;		/* --gpu or --pid has said which */
	int module_error;
};

enum { OPT_LISTEN = 0x100, OPT_JOBS, OPT_ALL_QUEUES, OPT_TRUST_FORCE_EN };

static const struct argp_option options[] = {
	{ "listen", OPT_LISTEN, "ADDR:PORT", 0,
	  "Listen here; :PORT is every IPv4 address; default " DEFAULT_LISTEN, 0 },
	{ "interval", 'I', "MS", 0, "Sample every MS milliseconds: 100 to 60000, by default 1000",
	  0 },
	{ "jobs", OPT_JOBS, "DIR", 0,
	  "Read which job has which GPUs from here; by default " DEFAULT_JOBS, 0 },
	{ "all-queues", OPT_ALL_QUEUES, NULL, 0,
	  "Hold KFD's profiler lock, so that per-wave counters see every process; ROCm's device "
	  "profilers then cannot", 0 },
	{ "trust-force-en", OPT_TRUST_FORCE_EN, NULL, 0,
	  "Take the module's force_en to do the same; use it once \"pmcctl doctor\" has said "
	  "that it works", 0 },
	{ }
};

static int check_spec(struct spec *spec)
{
	if (spec_options_finish(spec, "@monitor"))
		return EXIT_USAGE;
	if (!spec_has_filter(spec))
		return 0;
	diag_error("the spec picks kernels or dispatches, and serve counts whole GPUs");
	return diag_hint("remove its kernel: and range: lines, or use \"pmcctl run\"");
}

static error_t serve_option(int key, char *arg, struct argp_state *state)
{
	struct server *server = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = server->options.spec;
		state->child_inputs[1] = &server->choice;
		return 0;
	case 'I':
		if (!text_to_u64(arg, MAX_INTERVAL_MS, &server->interval_ms) ||
		    server->interval_ms < MIN_INTERVAL_MS)
			return diag_usage("-I takes %d to %d milliseconds, not \"%s\"",
					  MIN_INTERVAL_MS, MAX_INTERVAL_MS, arg);
		return 0;
	case OPT_LISTEN:
		server->listen = arg;
		return 0;
	case OPT_JOBS:
		server->jobs_directory = arg;
		return 0;
	case OPT_ALL_QUEUES:
		server->options.all_queues = true;
		return 0;
	case OPT_TRUST_FORCE_EN:
		server->options.trust_force_en = true;
		return 0;
	case ARGP_KEY_ARG:
		return diag_usage("unexpected argument \"%s\"", arg);
	case ARGP_KEY_END:
		return check_spec(server->options.spec);
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_child children[] = {
	{ .argp = &spec_argp }, { .argp = &device_argp }, { }
};

static const struct argp serve_argp = {
	.options = options,
	.parser = serve_option,
	.doc = "Counts all the time, by default @monitor, and serves the totals to Prometheus.",
	.children = children,
};

static int open_http(struct server *server)
{
	struct sockaddr_storage address;
	const char *problem = http_parse_address(server->listen, &address);

	if (problem)
		return diag_usage("cannot listen on \"%s\": %s", server->listen, problem);

	server->http = http_open(&address);
	if (!server->http) {
		diag_error("cannot listen on %s: %m", server->listen);
		diag_hint("choose another address or port with --listen");
		return EXIT_FAILURE;
	}
	diag_note("serving http://%s/metrics", http_address(server->http));
	return 0;
}

static int read_machine(struct server *server, struct machine *machine)
{
	int err = -ENOENT;

	/* Asking for a netlink family that is not there makes the kernel run modprobe. */
	*machine = (struct machine){ };
	if (!access("/sys/module/amdgpu_pmc", F_OK))
		err = machine_read(machine);

	if (err == -ENOENT && err != server->module_error)
		diag_warn("the amdgpu_pmc module is not loaded; waiting for it");
	else if (err && err != server->module_error)
		diag_warn("cannot ask the amdgpu_pmc module: %s", strerror(-err));
	server->module_error = err;
	return err;
}

static const struct gpu *find_gpu(const struct machine *machine, const char *address)
{
	for (unsigned int i = 0; i < machine->n_gpus; i++)
		if (!strcmp(machine->gpus[i].address, address))
			return &machine->gpus[i];
	return NULL;
}

static void adopt_gpu(struct server *server, const struct gpu *gpu)
{
	for (unsigned int i = 0; i < server->n_monitors; i++)
		if (!strcmp(server->monitors[i].gpu.address, gpu->address))
			return;
	POOL_PUSH(&server->pool, server->monitors, server->n_monitors)->gpu = *gpu;
}

/* A choice is resolved once, when the module first answers.  Without one, any GPU may join. */
static int adopt_gpus(struct server *server, const struct machine *machine)
{
	bool *chosen;
	int status;

	if (server->closed_list || !machine->n_gpus)
		return 0;

	chosen = xcalloc(machine->n_gpus, sizeof(*chosen));
	status = gpus_choose(machine, &server->choice, chosen);
	for (unsigned int i = 0; i < machine->n_gpus && !status; i++)
		if (chosen[i])
			adopt_gpu(server, &machine->gpus[i]);
	server->closed_list = server->choice.n_gpus || server->choice.pid;
	free(chosen);
	return status;
}

/* On a mixed machine a spec may suit some GPUs.  One that suits none is a mistake. */
static bool spec_suits_none(const struct server *server)
{
	for (unsigned int i = 0; i < server->n_monitors; i++)
		if (!server->monitors[i].unplanned)
			return false;
	return server->n_monitors;
}

static int publish(struct server *server)
{
	struct metrics page = { };
	size_t size;
	char *text;
	int err;

	job_files_read(&server->jobs, server->jobs_directory);
	page_add_exporter(&page, !server->module_error, &server->jobs);
	for (unsigned int i = 0; i < server->n_monitors; i++)
		if (server->monitors[i].present)
			page_add_gpu(&page, &server->monitors[i], &server->jobs);

	text = metrics_end(&page, &size);
	err = http_publish(server->http, text, size);
	if (err)
		diag_error("cannot serve: %s", strerror(-err));
	return err ? EXIT_FAILURE : 0;
}

static int sample(struct server *server)
{
	struct machine machine;
	int status = 0;

	if (!read_machine(server, &machine))
		status = adopt_gpus(server, &machine);
	for (struct monitor *m = server->monitors; m < server->monitors + server->n_monitors; m++)
		monitor_update(m, &server->options, &machine, find_gpu(&machine, m->gpu.address));
	machine_close(&machine);

	if (status)
		return status;
	return spec_suits_none(server) ? EXIT_USAGE : publish(server);
}

static void look(void *data)
{
	struct server *server = data;

	for (unsigned int i = 0; i < server->n_monitors; i++)
		monitor_look(&server->monitors[i]);
}

static int serve(struct server *server)
{
	struct waiter waiter = { -1, look, server };
	int status;

	if (signals_catch() < 0)
		return EXIT_FAILURE;
	status = open_http(server);
	if (status)
		return status;

	/* From the end of a sample, so that a slow one does not run into the next. */
	while (!status && !signals_stop()) {
		status = sample(server);
		if (!status)
			wait_until(clock_now() + server->interval_ms * NSEC_PER_MSEC, &waiter,
				   NULL);
	}

	http_close(server->http);
	for (unsigned int i = 0; i < server->n_monitors; i++)
		monitor_free(&server->monitors[i]);
	pool_free(&server->pool);
	job_files_free(&server->jobs);
	return status;
}

int main(int argc, char **argv)
{
	struct server server = {
		.options.spec = spec_new(),
		.listen = DEFAULT_LISTEN,
		.jobs_directory = DEFAULT_JOBS,
		.interval_ms = DEFAULT_INTERVAL_MS,
	};
	int status;

	if (privilege_init(argc, argv))
		return EXIT_FAILURE;
	argv[0] = "serve";
	status = options_parse(&serve_argp, argc, argv, &server) ?: serve(&server);
	spec_free(server.options.spec);
	return status;
}
