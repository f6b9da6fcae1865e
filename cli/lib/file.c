// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "file.h"

ssize_t file_read(char *text, size_t size, const char *path, ...)
{
	int fd __cleanup(close_fd) = -1;
	char name[PATH_MAX];
	va_list args;
	ssize_t len;

	va_start(args, path);
	vsnprintf(name, sizeof(name), path, args);
	va_end(args);
	fd = open(name, O_RDONLY | O_CLOEXEC);
	len = fd < 0 ? -1 : read(fd, text, size - 1);
	if (len < 0)
		len = -errno;
	text[MAX(len, 0)] = '\0';
	return len;
}
