/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Diagnostics.  They go to stderr as "pmcctl: file:line: text", with control
 * characters escaped.  A function that fails has said why, and returns -1 or
 * NULL; its callers pass that on in silence.
 */
#ifndef PMCCTL_DIAG_H
#define PMCCTL_DIAG_H

#include "util.h"

/* Beside EXIT_SUCCESS and EXIT_FAILURE: bad usage, or a bad spec. */
#define EXIT_USAGE	2

/* Where in the user's input something stands.  Line 0 is the whole file. */
struct place {
	const char *file;
	unsigned int line;
};

/* @at may be NULL.  Of those that have it, only a screenful is shown.  The errors return -1. */
int diag_error_at(const struct place *at, const char *fmt, ...) __printf(2, 3);
void diag_warn_at(const struct place *at, const char *fmt, ...) __printf(2, 3);
void diag_note_at(const struct place *at, const char *fmt, ...) __printf(2, 3);

#define diag_error(...)	diag_error_at(NULL, __VA_ARGS__)
#define diag_warn(...)	diag_warn_at(NULL, __VA_ARGS__)
#define diag_note(...)	diag_note_at(NULL, __VA_ARGS__)

/* The way out, indented under the message before it.  Returns -1. */
int diag_hint(const char *fmt, ...) __printf(1, 2);

/* An error that points to the --help of diag_command, such as "pmcctl run".  Returns EXIT_USAGE. */
int diag_usage(const char *fmt, ...) __printf(1, 2);
extern const char *diag_command;

#endif /* PMCCTL_DIAG_H */
