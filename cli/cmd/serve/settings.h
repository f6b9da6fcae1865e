/* SPDX-License-Identifier: GPL-2.0 */
/* The exporter's command line, with the contents of the files that it names. */
#ifndef PMCCTL_SERVE_SETTINGS_H
#define PMCCTL_SERVE_SETTINGS_H

#include "gpu/device.h"
#include "monitor.h"
#include "tls.h"

struct settings {
	struct monitor_options counting;
	struct choice choice;
	const char *listen, *jobs_directory, *pod_logs;
	__u64 interval_ms;
	struct tls tls;
};

/* A reload calls it again.  Returns 0 or EXIT_USAGE; call settings_free() in either case. */
int settings_read(struct settings *settings, int argc, char **argv);
void settings_free(struct settings *settings);

#endif /* PMCCTL_SERVE_SETTINGS_H */
