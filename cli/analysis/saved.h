/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads results from files: those of pmcctl profile and run, rocprof, rocprofv3 and
 * rocprofiler-compute.  Documentation/profile.rst describes the format of a saved profile.
 */
#ifndef PMCCTL_SAVED_H
#define PMCCTL_SAVED_H

#include <stdio.h>
#include <sys/stat.h>

#include "study.h"

/* A saved profile has a column of this name, which holds the version of its format. */
#define SAVED_MAGIC	"pmcctl_profile"
#define SAVED_VERSION	1

struct saved_reader {
	struct study *study;		/* has the parts, and takes the marks of a whole file */
	struct result_sink *sink;
	struct part_facts asked;	/* by --arch; it may have no catalog */
	bool needs_part;		/* refuse a file if nothing says what it was counted on */
	__u32 (*parse_mark)(const char *word);		/* 0 if it is none */
};

/* @path is a file, "-", or a directory that another profiler wrote. */
int saved_read(const struct saved_reader *reader, const char *path);

/* Whether @file is among those that saved_read() would read for @path. */
bool saved_reads(const char *path, const struct stat *file);

/* Reads one file.  @beside is what the files beside it say of the device. */
int saved_read_file(const struct saved_reader *reader, FILE *file, const char *path,
		    const struct part_facts *beside);

#endif /* PMCCTL_SAVED_H */
