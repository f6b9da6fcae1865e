// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "parameter.h"

#define PARAMETERS	"/sys/module/amdgpu_pmc/parameters/"
#define VALUE_SIZE	16

static struct {
	const char *path;
	char found[VALUE_SIZE];
	bool changed;
} parameters[PARAMETER_COUNT] = {
	[PARAMETER_FORCE_EN] = { .path = PARAMETERS "force_en" },
	[PARAMETER_ALL_QUEUES] = { .path = PARAMETERS "all_queues" },
};

static bool parameter_write(enum parameter which, const char *text)
{
	int fd = open(parameters[which].path, O_WRONLY | O_CLOEXEC);
	bool done;

	if (fd < 0)
		return false;
	done = write(fd, text, strlen(text)) > 0;
	close(fd);
	return done;
}

unsigned int parameter_get(enum parameter which)
{
	char text[VALUE_SIZE];

	file_read(text, VALUE_SIZE, "%s", parameters[which].path);
	return *text == 'Y' ? 1 : strtoul(text, NULL, 10);
}

bool parameter_set(enum parameter which, unsigned int value)
{
	char text[VALUE_SIZE];

	if (value == parameter_get(which))
		return true;
	if (!parameters[which].changed)
		file_read(parameters[which].found, VALUE_SIZE, "%s", parameters[which].path);
	parameters[which].changed = true;

	snprintf(text, sizeof(text), "%u", value);
	return parameter_write(which, text);
}

void parameter_restore(enum parameter which)
{
	if (parameters[which].changed)
		parameter_write(which, parameters[which].found);
	parameters[which].changed = false;
}

void parameters_restore(void)
{
	for (enum parameter which = 0; which < PARAMETER_COUNT; which++)
		parameter_restore(which);
}
