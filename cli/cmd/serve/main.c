// SPDX-License-Identifier: GPL-2.0
/*
 * pmcctl-serve.  It samples on its own clock and publishes a page each time, so
 * the rate of GPU reads is the same with no client as with a thousand.
 */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cmd/spec_options.h"
#include "count/coverage.h"
#include "gpu/device.h"
#include "http.h"
#include "lib/privilege.h"
#include "lib/signals.h"
#include "page.h"

#define DEFAULT_LISTEN		"127.0.0.1:9488"
#define DEFAULT_JOBS		"/run/pmcctl/jobs"
#define DEFAULT_INTERVAL_MS	1000
#define MIN_INTERVAL_MS		100
#define MAX_INTERVAL_MS		60000
#define NSEC_PER_MSEC		1000000ULL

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

static const struct option long_options[] = {
	WHAT_LONG_OPTIONS,
	SELECT_LONG_OPTIONS,
	{ "listen", required_argument, NULL, OPT_LISTEN },
	{ "interval", required_argument, NULL, 'I' },
	{ "jobs", required_argument, NULL, OPT_JOBS },
	{ "all-queues", no_argument, NULL, OPT_ALL_QUEUES },
	{ "trust-force-en", no_argument, NULL, OPT_TRUST_FORCE_EN },
	{ "help", no_argument, NULL, 'h' },
	{ }
};

static void usage(void)
{
	printf("usage: pmcctl serve [-i SPEC | -e NAME,...] [OPTION]...\n\n"
	       "Counts all the time, by default @monitor, and serves the totals to Prometheus.\n\n"
	       "%s%s"
	       "      --listen ADDR:PORT\n"
	       "                       default " DEFAULT_LISTEN "; :PORT is every IPv4 address\n"
	       "  -I, --interval MS    between samples: 100 to 60000, default 1000\n"
	       "      --jobs DIR       where prologs say which job has which GPUs;\n"
	       "                       default " DEFAULT_JOBS "\n"
	       "      --all-queues     hold KFD's profiler lock, so that per-wave counters see\n"
	       "                       every process; ROCm's device profilers then cannot\n"
	       "      --trust-force-en take the module's force_en to do the same; use it once\n"
	       "                       \"pmcctl doctor\" has said that it works\n",
	       what_help, select_help);
}

/* Returns an exit status, or -1 to go on. */
static int parse_options(struct server *server, int argc, char **argv)
{
	struct what what = { };
	int opt;

	while ((opt = getopt_long(argc, argv, "+:hI:" WHAT_SHORT_OPTIONS, long_options, NULL)) != -1)
		switch (opt) {
		case 'h':
			usage();
			return EXIT_SUCCESS;
		case 'I':
			if (!text_to_u64(optarg, MAX_INTERVAL_MS, &server->interval_ms) ||
			    server->interval_ms < MIN_INTERVAL_MS)
				return diag_usage("serve", "-I takes %d to %d milliseconds, not \"%s\"",
						  MIN_INTERVAL_MS, MAX_INTERVAL_MS, optarg);
			break;
		case OPT_LISTEN:
			server->listen = optarg;
			break;
		case OPT_JOBS:
			server->jobs_directory = optarg;
			break;
		case OPT_ALL_QUEUES:
			server->options.all_queues = true;
			break;
		case OPT_TRUST_FORCE_EN:
			server->options.trust_force_en = true;
			break;
		default:
			if (!select_option(&server->choice, opt) &&
			    what_option(&what, "serve", opt, argv))
				return EXIT_USAGE;
		}
	if (optind < argc)
		return diag_usage("serve", "unexpected argument \"%s\"", argv[optind]);

	server->options.spec = what_load(&what, "serve", "@monitor");
	if (!server->options.spec)
		return EXIT_USAGE;
	if (spec_has_filter(server->options.spec)) {
		diag_error("the spec picks kernels or dispatches, and serve counts whole GPUs");
		diag_hint("remove its kernel: and range: lines, or use \"pmcctl run\"");
		return EXIT_USAGE;
	}
	return -1;
}

static int open_http(struct server *server)
{
	struct sockaddr_storage address;
	const char *problem = http_parse_address(server->listen, &address);

	if (problem)
		return diag_usage("serve", "cannot listen on \"%s\": %s", server->listen, problem);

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
	status = select_gpus(machine, &server->choice, chosen);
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

static void wait_until(struct server *server, __u64 deadline)
{
	struct pollfd signals = { .fd = signals_catch(), .events = POLLIN };
	struct signalfd_siginfo info;

	for (;;) {
		__u64 now;

		while (signals_next(&info))
			;
		now = group_now();
		if (signals_stop() || now >= deadline)
			return;

		poll(&signals, 1, MIN(howmany(deadline - now, NSEC_PER_MSEC), COVERAGE_LOOK_MS));
		for (unsigned int i = 0; i < server->n_monitors; i++)
			monitor_look(&server->monitors[i]);
	}
}

static int serve(struct server *server)
{
	int status;

	/* Before the HTTP thread starts, which must inherit the blocked signals. */
	if (signals_catch() < 0)
		return EXIT_FAILURE;
	status = open_http(server);
	if (status)
		return status;

	/* From the end of a sample, so that a slow one does not run into the next. */
	while (!status && !signals_stop()) {
		status = sample(server);
		if (!status)
			wait_until(server, group_now() + server->interval_ms * NSEC_PER_MSEC);
	}

	http_close(server->http);
	for (unsigned int i = 0; i < server->n_monitors; i++)
		monitor_free(&server->monitors[i]);
	pool_free(&server->pool);
	jobs_free(&server->jobs);
	return status;
}

int main(int argc, char **argv)
{
	struct server server = {
		.listen = DEFAULT_LISTEN,
		.jobs_directory = DEFAULT_JOBS,
		.interval_ms = DEFAULT_INTERVAL_MS,
	};
	int status;

	if (privilege_init(argc, argv))
		return EXIT_FAILURE;
	status = parse_options(&server, argc, argv);
	if (status < 0)
		status = serve(&server);
	if (server.options.spec)
		spec_free(server.options.spec);
	return status;
}
