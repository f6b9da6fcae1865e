// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "directory.h"
#include "output.h"

FILE *directory_open_file(const char *path, const char *mode)
{
	FILE *file = fopen(path, mode);

	if (!file)
		diag_error("cannot write %s: %m", path);
	return file;
}

int directory_close_file(FILE *file, const char *path)
{
	bool failed = ferror(file);

	if (fclose(file) || failed)
		return diag_error("cannot write %s: %m", path);
	return 0;
}

int directory_make_parents(const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		char *parent __free = xasprintf("%.*s", (int)(slash - path), path);

		if (mkdir(parent, 0777) && errno != EEXIST)
			return diag_error("cannot create the directory %s: %m", parent);
	}
	return 0;
}

char *directory_prepare(const char *pattern)
{
	char *path __free = output_expand_path(pattern);
	char *directory __free = path ? xasprintf("%s/", path) : NULL;

	if (!path || directory_make_parents(directory))
		return NULL;
	if (!access(directory, W_OK | X_OK))
		return xstrdup(directory);
	diag_error("cannot write in %s: %m", directory);
	return NULL;
}
