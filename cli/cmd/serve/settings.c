// SPDX-License-Identifier: GPL-2.0
#include "cmd/spec_options.h"
#include "lib/text.h"
#include "settings.h"

#define DEFAULT_LISTEN		"127.0.0.1:9488"
#define DEFAULT_JOBS		"/run/pmcctl/jobs"
#define DEFAULT_POD_LOGS	"/var/log/pods"
#define DEFAULT_INTERVAL_MS	1000
#define MIN_INTERVAL_MS		100
#define MAX_INTERVAL_MS		60000

enum { OPT_LISTEN = 0x100, OPT_JOBS, OPT_POD_LOGS, OPT_KEEP_AWAKE, OPT_TRUST_FORCE_EN, OPT_TLS };

static const struct argp_option options[] = {
	{ "listen", OPT_LISTEN, "ADDR:PORT", 0,
	  "Listen here; :PORT is every IPv4 address; default " DEFAULT_LISTEN, 0 },
	{ "interval", 'I', "MS", 0,
	  "Sample every MS milliseconds: 100 to 60000, by default 1000", 0 },
	{ "jobs", OPT_JOBS, "DIR", 0,
	  "Read job files, which give jobs more labels, from here; by default " DEFAULT_JOBS, 0 },
	{ "pod-logs", OPT_POD_LOGS, "DIR", 0,
	  "Find the names of Kubernetes pods here; by default " DEFAULT_POD_LOGS, 0 },
	{ "keep-awake", OPT_KEEP_AWAKE, NULL, 0,
	  "Count on Radeon GPUs too, although that keeps them from switching their cores off", 0 },
	{ "tls-cert", OPT_TLS + TLS_CERTIFICATE, "FILE", 0,
	  "Serve by TLS, with this certificate in PEM format", 0 },
	{ "tls-key", OPT_TLS + TLS_KEY, "FILE", 0, "The certificate's private key", 0 },
	{ "tls-client-ca", OPT_TLS + TLS_CLIENT_CA, "FILE", 0,
	  "Let in only clients with a certificate from one of these authorities", 0 },
	{ "trust-force-en", OPT_TRUST_FORCE_EN, NULL, 0,
	  "Where the module cannot make per-wave counters see every queue, take its force_en "
	  "to do so; use it once \"pmcctl doctor\" has said that it works", 0 },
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

static int check_tls(const char * const *paths)
{
	if (!paths[TLS_CERTIFICATE] != !paths[TLS_KEY])
		return diag_usage("--tls-cert and --tls-key go together");
	if (paths[TLS_CLIENT_CA] && !paths[TLS_CERTIFICATE])
		return diag_usage("--tls-client-ca needs --tls-cert and --tls-key");
	return 0;
}

static error_t serve_option(int key, char *arg, struct argp_state *state)
{
	struct settings *settings = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = settings->counting.spec;
		state->child_inputs[1] = &settings->choice;
		return 0;
	case 'I':
		if (!text_to_u64(arg, MAX_INTERVAL_MS, &settings->interval_ms) ||
		    settings->interval_ms < MIN_INTERVAL_MS)
			return diag_usage("-I takes %d to %d milliseconds, not \"%s\"",
					  MIN_INTERVAL_MS, MAX_INTERVAL_MS, arg);
		return 0;
	case OPT_LISTEN:
		settings->listen = arg;
		return 0;
	case OPT_JOBS:
		settings->jobs_directory = arg;
		return 0;
	case OPT_POD_LOGS:
		settings->pod_logs = arg;
		return 0;
	case OPT_KEEP_AWAKE:
		settings->counting.keep_awake = true;
		return 0;
	case OPT_TLS ... OPT_TLS + TLS_PARTS - 1:
		settings->tls_paths[key - OPT_TLS] = arg;
		return 0;
	case OPT_TRUST_FORCE_EN:
		settings->counting.trust_force_en = true;
		return 0;
	case ARGP_KEY_ARG:
		return diag_usage("unexpected argument \"%s\"", arg);
	case ARGP_KEY_END:
		return check_tls(settings->tls_paths) ?: check_spec(settings->counting.spec);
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
	.doc = "Counts all the time, by default @monitor, and serves the totals to Prometheus, "
	       "with the energy, memory traffic and throttling that firmware measures.  SIGHUP "
	       "reads the spec and the certificates again.",
	.children = children,
};

int settings_read(struct settings *settings, int argc, char **argv)
{
	*settings = (struct settings){
		.counting.spec = spec_new(),
		.listen = DEFAULT_LISTEN,
		.jobs_directory = DEFAULT_JOBS,
		.pod_logs = DEFAULT_POD_LOGS,
		.interval_ms = DEFAULT_INTERVAL_MS,
	};
	if (options_parse(&serve_argp, argc, argv, settings) ||
	    tls_read(&settings->tls, settings->tls_paths))
		return EXIT_USAGE;
	return 0;
}

void settings_free(struct settings *settings)
{
	spec_free(settings->counting.spec);
	tls_free(&settings->tls);
}
