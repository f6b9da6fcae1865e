// SPDX-License-Identifier: GPL-2.0
/*
 * pmcctl-serve.  It samples on its own clock and publishes a page each time, so
 * the rate of GPU reads is the same with no client as with a thousand.
 */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "http.h"
#include "job_info.h"
#include "lib/privilege.h"
#include "lib/wait.h"
#include "page.h"
#include "sensors.h"
#include "settings.h"

struct server {
	struct settings settings;
	int argc;
	char **argv;

	struct http *http;
	struct job_info jobs;
	struct sensors sensors;
	struct pool pool;
	struct monitor *monitors;	/* one for each address that has been seen */
	unsigned int n_monitors;
	bool closed_list;		/* --gpu or --pid has said which */
	bool reloaded, reload_failed;
	int module_error;
};

static bool reload_wanted;

static int open_http(struct server *server)
{
	struct sockaddr_storage address;
	const char *problem = http_parse_address(server->settings.listen, &address);

	if (problem)
		return diag_usage("cannot listen on \"%s\": %s", server->settings.listen, problem);

	server->http = http_open(&address);
	if (!server->http) {
		diag_error("cannot listen on %s: %m", server->settings.listen);
		diag_hint("choose another address or port with --listen");
		return EXIT_FAILURE;
	}
	diag_note("serving %s://%s/metrics", server->settings.tls.pem[TLS_KEY] ? "https" : "http",
		  http_address(server->http));
	http_set_tls(server->http, &server->settings.tls);
	return 0;
}

static int read_machine(struct server *server, struct machine *machine)
{
	int err = machine_read_if_loaded(machine);

	if (err == -ENOENT && err != server->module_error)
		diag_warn("the amdgpu_pmc module is not loaded; until it is, only firmware's figures are served");
	else if (err && err != server->module_error)
		diag_warn("cannot ask the amdgpu_pmc module: %s", strerror(-err));
	server->module_error = err;
	return err;
}

static const struct gpu *find_gpu(const struct machine *machine, const char *address)
{
	return FIND(gpu, machine->gpus, machine->n_gpus, !strcmp(gpu->address, address));
}

static struct monitor *find_monitor(const struct server *server, const char *address)
{
	return FIND(m, server->monitors, server->n_monitors, !strcmp(m->gpu.address, address));
}

/* A choice is resolved once, when the module first answers.  Without one, any GPU may join. */
static int adopt_gpus(struct server *server, struct machine *machine)
{
	const struct choice *choice = &server->settings.choice;
	int status;

	if (server->closed_list || !machine->n_gpus)
		return 0;
	server->closed_list = choice->n_gpus || choice->pid;
	status = gpus_choose(machine, choice);
	for_each_chosen(gpu, machine)
		if (!status && !find_monitor(server, gpu->address))
			POOL_PUSH(&server->pool, server->monitors, server->n_monitors)->gpu = *gpu;
	return status;
}

/* On a mixed machine a spec may suit some GPUs.  One that suits none is a mistake. */
static bool spec_suits_none(const struct server *server)
{
	return server->n_monitors && !FIND(m, server->monitors, server->n_monitors, !m->unplanned);
}

/* Until the module has numbered the GPUs, --gpu can name one only by its address. */
static bool is_chosen(const struct server *server, const char *address)
{
	const struct choice *choice = &server->settings.choice;

	if (server->closed_list)
		return find_monitor(server, address);
	for (unsigned int i = 0; i < choice->n_gpus; i++)
		if (strcasestr(choice->gpus[i], strchr(address, ':') + 1) ||
		    strcasestr(choice->gpus[i], "all"))
			return true;
	return !choice->n_gpus && !choice->pid;
}

/* The series that need no module. */
static void add_firmware_and_jobs(struct server *server, const struct machine *machine,
				  struct metrics *page)
{
	struct sensors *sensors = &server->sensors;

	sensors_find(sensors);
	job_info_read(&server->jobs, server->settings.jobs_directory, server->settings.pod_logs,
		      machine, page);

	for_each(f, sensors->all, sensors->n) {
		const struct gpu *gpu = find_gpu(machine, f->address);

		if (!is_chosen(server, f->address))
			continue;
		sensors_sample(f, gpu && gpu->state == AMDGPU_PMC_STATE_COUNTING, page);
		job_info_add(&server->jobs, machine, f->address, gpu, page);
	}
}

static int publish(struct server *server, const struct machine *machine)
{
	struct metrics page = { };
	int err;

	page_add_exporter(&page, !server->module_error, !server->reload_failed);
	for (unsigned int i = 0; i < server->n_monitors; i++)
		if (server->monitors[i].present)
			page_add_gpu(&page, &server->monitors[i]);
	add_firmware_and_jobs(server, machine, &page);

	err = http_publish(server->http, metrics_end(&page));
	if (err)
		diag_error("cannot serve: %s", strerror(-err));
	return err ? EXIT_FAILURE : 0;
}

static int sample(struct server *server)
{
	struct machine machine __cleanup(machine_close) = { };
	int status = read_machine(server, &machine) ? 0 : adopt_gpus(server, &machine);

	for_each(m, server->monitors, server->n_monitors)
		monitor_update(m, &server->settings.counting, &machine,
			       find_gpu(&machine, m->gpu.address));

	/* A reload never ends the exporter, even one whose spec had no GPU to be tried on. */
	if (!status && !server->reloaded && spec_suits_none(server))
		status = EXIT_USAGE;
	return status ?: publish(server, &machine);
}

static bool spec_is_acceptable(const struct server *server, struct spec *spec)
{
	bool tried = false;

	for (unsigned int i = 0; i < server->n_monitors; i++) {
		if (!server->monitors[i].n_partitions)
			continue;
		if (monitor_suits(&server->monitors[i], spec))
			return true;
		tried = true;
	}
	return !tried;
}

/* Nothing changes until all that is new has been found good. */
static void reload(struct server *server)
{
	struct settings new;

	server->reload_failed = settings_read(&new, server->argc, server->argv) ||
				!spec_is_acceptable(server, new.counting.spec);
	if (server->reload_failed) {
		diag_warn("the reload failed; going on with the old spec and certificates");
		settings_free(&new);
		return;
	}

	for (unsigned int i = 0; i < server->n_monitors; i++)
		monitor_change_spec(&server->monitors[i], new.counting.spec);
	http_set_tls(server->http, &new.tls);
	settings_free(&server->settings);
	server->settings = new;
	server->reloaded = true;
	diag_note("reloaded");
}

static void on_hangup(int signal)
{
	__atomic_store_n(&reload_wanted, true, __ATOMIC_SEQ_CST);
}

static void look(void *data)
{
	struct server *server = data;

	for (unsigned int i = 0; i < server->n_monitors; i++)
		monitor_look(&server->monitors[i]);
}

/* From the end of a sample, so that a slow one does not run into the next. */
static void wait_for_next_sample(struct server *server)
{
	__u64 deadline = clock_now() + server->settings.interval_ms * NSEC_PER_MSEC;
	__u64 tick = WAIT_TICK_MS * NSEC_PER_MSEC;
	struct waiter waiter = { -1, look, server };

	while (clock_now() < deadline &&
	       wait_until(MIN(deadline, clock_now() + tick), &waiter, NULL)) {
		if (__atomic_exchange_n(&reload_wanted, false, __ATOMIC_SEQ_CST)) {
			reload(server);
			return;
		}
	}
}

static int serve(struct server *server)
{
	int status;

	if (signals_catch() < 0)
		return EXIT_FAILURE;
	signal(SIGHUP, on_hangup);
	status = open_http(server);
	if (status)
		return status;

	while (!status && !signals_stop()) {
		status = sample(server);
		if (!status)
			wait_for_next_sample(server);
	}

	http_close(server->http);
	for (unsigned int i = 0; i < server->n_monitors; i++)
		monitor_free(&server->monitors[i]);
	pool_free(&server->pool);
	job_info_free(&server->jobs);
	free(server->sensors.all);
	return status;
}

int main(int argc, char **argv)
{
	struct server server = { .argc = argc, .argv = argv };
	int status;

	if (privilege_init(argc, argv))
		return EXIT_FAILURE;
	argv[0] = "serve";
	status = settings_read(&server.settings, argc, argv) ?: serve(&server);
	settings_free(&server.settings);
	return status;
}
