/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a run does about the programs on its GPUs: it opts their queues in, finds out
 * whose work the counts hold, and, per kernel, takes the samples and writes the rows.
 *
 *	session_new()
 *	for each pass:
 *		session_begin_pass(); put session_variable()s in the command's environment
 *		until the command ends: wait up to COVERAGE_LOOK_MS for session_fd();
 *			session_serve()
 *		session_note() for each value, unless per kernel
 *		session_end_pass()
 *	session_close()
 */
#ifndef PMCCTL_SESSION_H
#define PMCCTL_SESSION_H

#include "count/coverage.h"
#include "output/output.h"

/* A GPU or a partition. */
struct session_device {
	const struct plan *plan;	/* it sits out the passes that this lacks */
	unsigned int gpu;		/* in the PMUs' names */
	int partition;			/* -1 for a whole GPU */
	const __u32 *kfd_ids;
	unsigned int n_kfd_ids;
};

/* What happened on a device between its last two samples. */
struct session_sample {
	const __u64 *counts;		/* of the pass's events; NULL if nothing was counted */
	const char *note;		/* why part of the time is missing, or NULL */
};

/* It is copied, but what it points to must outlive the session. */
struct session_setup {
	const struct session_device *devices;
	unsigned int n_devices;
	bool has_command;

	/* The rest is for per-kernel runs, in which the session opens the output. */
	bool per_kernel;
	enum output_format format;
	const char *path;
	const char *preset;
	int (*sample)(void *data, unsigned int device, struct session_sample *sample);
	void *data;
};

struct session;

struct session *session_new(const struct session_setup *setup);
/* @complete: every pass ran.  Fails if results could not be written or joined. */
int session_close(struct session *session, bool complete);

/* Passes count from 0. */
int session_begin_pass(struct session *session, unsigned int pass);
/* May still sample.  Fails if the rows are not all that was asked for. */
int session_end_pass(struct session *session);

/* False once @i is past the last. */
bool session_variable(const struct session *session, unsigned int i, const char **name,
		      const char **value);

/* -1 if there is nothing to wait for. */
int session_fd(const struct session *session);
/* Never waits.  Failures are kept for session_end_pass(), and the command runs on. */
void session_serve(struct session *session);

/* As coverage_note(), for the time since the pass began or since the last restart. */
const char *session_note(struct session *session, unsigned int device, bool gated);
void session_restart_notes(struct session *session);

#endif /* PMCCTL_SESSION_H */
