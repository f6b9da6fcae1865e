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
		diag_error("cannot write %s: %s", path, strerror(errno));
	return file;
}

int directory_close_file(FILE *file, const char *path)
{
	bool failed = ferror(file);

	if (fclose(file) || failed)
		return diag_error("cannot write %s: %s", path, strerror(errno));
	return 0;
}

int directory_make_parents(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		int err = 0;

		*slash = '\0';
		if (mkdir(path, 0777) && errno != EEXIST)
			err = diag_error("cannot create the directory %s: %s", path,
					 strerror(errno));
		*slash = '/';
		if (err)
			return err;
	}
	return 0;
}

char *directory_prepare(const char *pattern)
{
	char *path = output_expand_path(pattern), *directory;

	if (!path)
		return NULL;
	directory = xasprintf("%s/", path);
	free(path);

	if (!directory_make_parents(directory)) {
		if (!access(directory, W_OK | X_OK))
			return directory;
		diag_error("cannot write in %s: %s", directory, strerror(errno));
	}
	free(directory);
	return NULL;
}
