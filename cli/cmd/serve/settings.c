// SPDX-License-Identifier: GPL-2.0
#include "cmd/spec_options.h"
#include "settings.h"

#define DEFAULT_LISTEN		"127.0.0.1:9488"
#define DEFAULT_JOBS		"/run/pmcctl/jobs"
#define DEFAULT_POD_LOGS	"/var/log/pods"
#define DEFAULT_INTERVAL_MS	1000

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

static const char doc[] =
	"Counts all the time, by default @monitor, and serves the totals to Prometheus, with "
	"the energy, memory traffic and throttling that firmware measures.  SIGHUP reads the "
	"spec and the certificates again.";

int settings_read(struct settings *settings, int argc, char **argv)
{
	struct spec *spec = xcalloc(1, sizeof(*spec));
	const char *tls[TLS_PARTS] = { };
	const struct opt opts[] = {
		OPT_STRING(0, "listen", "ADDR:PORT", &settings->listen,
			   "Listen here; :PORT is every IPv4 address; default " DEFAULT_LISTEN),
		OPT_NUMBER('I', "interval", "MS", &settings->interval_ms, 100, 60000,
			   "100 to 60000 milliseconds",
			   "Sample every MS milliseconds: 100 to 60000, by default 1000"),
		OPT_STRING(0, "jobs", "DIR", &settings->jobs_directory,
			   "Read job files, which give jobs more labels, from here; by default "
			   DEFAULT_JOBS),
		OPT_STRING(0, "pod-logs", "DIR", &settings->pod_logs,
			   "Find the names of Kubernetes pods here; by default " DEFAULT_POD_LOGS),
		OPT_FLAG("keep-awake", &settings->counting.keep_awake, "Count on Radeon GPUs too, "
			 "although that keeps them from switching their cores off"),
		OPT_STRING(0, "tls-cert", "FILE", &tls[TLS_CERTIFICATE],
			   "Serve by TLS, with this certificate in PEM format"),
		OPT_STRING(0, "tls-key", "FILE", &tls[TLS_KEY], "The certificate's private key"),
		OPT_STRING(0, "tls-client-ca", "FILE", &tls[TLS_CLIENT_CA],
			   "Let in only clients with a certificate from one of these authorities"),
		OPT_FLAG("trust-force-en", &settings->counting.trust_force_en,
			 "Where the module cannot make per-wave counters see every queue, take its "
			 "force_en to do so; use it once \"pmcctl doctor\" has said that it works"),
		SPEC_OPTIONS(spec),
		DEVICE_OPTIONS(&settings->choice),
		OPT_NO_WORDS("serve runs no command"),
		{ }
	};

	*settings = (struct settings){
		.counting.spec = spec,
		.listen = DEFAULT_LISTEN,
		.jobs_directory = DEFAULT_JOBS,
		.pod_logs = DEFAULT_POD_LOGS,
		.interval_ms = DEFAULT_INTERVAL_MS,
	};
	if (options_parse(argc, argv, opts, NULL, doc) || check_tls(tls) || check_spec(spec) ||
	    tls_read(&settings->tls, tls))
		return EXIT_USAGE;
	return 0;
}

void settings_free(struct settings *settings)
{
	spec_release(settings->counting.spec);
	free(settings->counting.spec);
	tls_free(&settings->tls);
}
