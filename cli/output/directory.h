/* SPDX-License-Identifier: GPL-2.0 */
/* For the formats that write several files.  These report their own failures. */
#ifndef PMCCTL_DIRECTORY_H
#define PMCCTL_DIRECTORY_H

#include <stdio.h>

/* Makes the directory that -o names.  Returns its path with a slash at the end; free it. */
char *directory_prepare(const char *pattern);
/* Makes all that lead to the last part of @path. */
int directory_make_parents(const char *path);

FILE *directory_open_file(const char *path, const char *mode);
int directory_close_file(FILE *file, const char *path);

#endif /* PMCCTL_DIRECTORY_H */
