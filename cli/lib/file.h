/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMCCTL_FILE_H
#define PMCCTL_FILE_H

#include <unistd.h>

#include "util.h"

/* For __cleanup(). */
static inline void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

/*
 * For the short files of sysfs and procfs, which one read() gives whole.  The path is
 * formatted.  Returns the length or -errno; @text is a string either way.
 */
ssize_t file_read(char *text, size_t size, const char *path, ...) __printf(3, 4);

#endif /* PMCCTL_FILE_H */
