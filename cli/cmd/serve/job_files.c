// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "gpu/machine.h"
#include "job_files.h"
#include "lib/diag.h"
#include "lib/file.h"
#include "lib/text.h"

#define UTF8_BOM	"\xef\xbb\xbf"
#define GPU_SEPARATORS	",; \t"

/* Ours, and those that Prometheus gives every series. */
static const char * const reserved_labels[] = {
	"pci_address", "partition", "job_id", "job", "instance",
};

static void job_files_complain(struct jobs *jobs, const struct place *at, const char *problem)
{
	const char *line = at->line ? pool_printf(&jobs->pool, ":%u", at->line) : "";
	const char *text = pool_printf(&jobs->pool, "%s%s: ignored: %s", at->file, line, problem);

	jobs->errors++;
	/* diag_warn_at() stops after a screenful, and this is said only once. */
	if (map_add(&jobs->said, "%s", text) && !map_get(&jobs->said_before, text))
		diag_warn("%s", text);
}

static bool job_parse_gpu(struct job_gpu *gpu, char *text)
{
	const char *name = strsep(&text, "/");
	__u64 n;

	if (text && !text_to_u64(text, 255, &n))
		return false;
	gpu->partition = text ? (int)n : -1;

	gpu->by_number = text_to_u64(name, UINT_MAX, &gpu->id);
	return gpu->by_number || machine_parse_address(name, &gpu->id);
}

/* These return NULL, or what is wrong. */
static const char *job_parse_gpus(struct pool *pool, struct job *job, char *list)
{
	for_each_word(word, list, GPU_SEPARATORS)
		if (!job_parse_gpu(POOL_PUSH(pool, job->gpus, job->n_gpus), word))
			return "a GPU is a number or a PCI address, and may end in /PARTITION";
	return NULL;
}

bool job_has_label(const struct job *job, const char *name)
{
	return FIND(label, job->labels, job->n_labels, !strcmp(name, label->name));
}

static const char *job_add_label(struct job *job, const char *name, char *value)
{
	if (!isalpha((unsigned char)*name) ||
	    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
		return "a key is a letter and then letters, digits or _";
	if (text_is_among(name, reserved_labels))
		return "that label is taken; choose another key";
	if (job_has_label(job, name))
		return "that key has been given already";
	if (job->n_labels == JOB_MAX_LABELS)
		return "a job has 8 labels at most";

	value[strnlen(value, JOB_MAX_VALUE)] = '\0';
	job->labels[job->n_labels].name = name;
	job->labels[job->n_labels++].value = value;
	return NULL;
}

static const char *job_parse_line(struct pool *pool, struct job *job, char *line)
{
	char *key, *value = text_trim(line);

	if (!*value || *value == '#')
		return NULL;
	key = text_lower(text_trim(strsep(&value, "=")));
	if (!value)
		return "expected KEY=VALUE";

	if (!strcmp(key, "gpus"))
		return job_parse_gpus(pool, job, value);
	return job_add_label(job, key, text_trim(value));
}

static const char *job_parse(struct pool *pool, struct job *job, char *text, struct place *at)
{
	text_skip((const char **)&text, UTF8_BOM);
	for (at->line = 1; text; at->line++) {
		const char *problem = job_parse_line(pool, job, strsep(&text, "\n"));

		if (problem)
			return problem;
	}
	at->line = 0;
	return job->n_gpus || job->n_labels ? NULL : "it needs a line such as gpus=0,1";
}

/* A link could make us publish a file that its maker may not read, and a pipe could stall us. */
static const char *job_load(const char *path, char text[JOB_MAX_BYTES + 1])
{
	int fd __cleanup(close_fd) = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;
	ssize_t len = -1;

	if (fd < 0 && errno != ELOOP)
		return strerror(errno);
	if (fd >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode))
		len = read(fd, text, JOB_MAX_BYTES + 1);
	if (len < 0)
		return "it is not a regular file";
	if (len > JOB_MAX_BYTES)
		return "it is larger than 4 KiB";
	text[len] = '\0';
	return strlen(text) == (size_t)len ? NULL : "it is not text";
}

/* Two ids that differ only in malformed bytes would give one series twice. */
static bool is_utf8(const char *s)
{
	while (*s && text_char(s).valid)
		s += text_char(s).len;
	return !*s;
}

static void job_files_add(struct jobs *jobs, const char *directory, const char *name)
{
	struct place at = { .file = pool_printf(&jobs->pool, "%s/%s", directory, name) };
	struct job job = { .id = pool_strdup(&jobs->pool, name) };
	char text[JOB_MAX_BYTES + 1];
	const char *problem;

	problem = is_utf8(name) ? job_load(at.file, text) : "its name is not UTF-8";
	if (!problem)
		problem = job_parse(&jobs->pool, &job, pool_strdup(&jobs->pool, text), &at);

	if (!problem)
		*POOL_PUSH(&jobs->pool, jobs->all, jobs->n) = job;
	else if (!faccessat(AT_FDCWD, at.file, F_OK, AT_SYMLINK_NOFOLLOW) || errno != ENOENT)
		job_files_complain(jobs, &at, problem);	/* and not just ended */
}

void job_files_read(struct jobs *jobs, const char *directory)
{
	struct place at = { .file = directory };
	struct map said = jobs->said;
	struct dirent *entry;
	DIR *dir;

	jobs->said = (struct map){ };
	job_files_free(jobs);
	jobs->said_before = said;

	dir = opendir(directory);
	if (!dir) {
		if (errno != ENOENT)
			job_files_complain(jobs, &at, strerror(errno));
		return;
	}

	while ((entry = readdir(dir))) {
		if (entry->d_name[0] == '.')
			continue;
		if (jobs->n + jobs->errors == JOBS_MAX) {
			job_files_complain(jobs, &at,
					   "files past the first 256; does the epilog remove them?");
			break;
		}
		job_files_add(jobs, directory, entry->d_name);
	}
	closedir(dir);
}

void job_files_free(struct jobs *jobs)
{
	pool_free(&jobs->pool);
	map_free(&jobs->said);
	map_free(&jobs->said_before);
	*jobs = (struct jobs){ };
}

bool job_has(const struct job *job, int gpu, const char *address, unsigned int partition)
{
	__u64 location = 0;

	machine_parse_address(address, &location);
	return FIND(g, job->gpus, job->n_gpus, g->id == (g->by_number ? (__u64)gpu : location) &&
		    (g->partition < 0 || (unsigned int)g->partition == partition));
}
