// SPDX-License-Identifier: GPL-2.0
/* Finds the files of results, and those beside them in which AMD's tools describe the device. */
#include <glob.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/text.h"
#include "saved.h"
#include "sheet.h"

#define COUNTERS_TAIL	"counter_collection.csv"	/* rocprofv3's */
#define AGENTS_TAIL	"agent_info.csv"
#define SYSINFO		"sysinfo.csv"			/* rocprofiler-compute's */

static bool is_arch_column(const char *name)
{
	return sheet_name_is(name, "gpuarch gpusoc name");
}

static const char *cell_of(const struct sheet *sheet, const char *names)
{
	for (unsigned int i = 0; i < sheet->n; i++)
		if (sheet_name_is(sheet->names[i], names))
			return sheet->cells[i];
	return "";
}

/* 0 if it is missing or out of range, as the clock of an early MI350 is. */
static unsigned int figure_of(const struct sheet *sheet, const char *names, unsigned int max)
{
	__u64 value;

	return text_to_u64(cell_of(sheet, names), max, &value) ? value : 0;
}

static struct part_facts facts_of_row(const struct sheet *sheet)
{
	struct part_facts facts = {
		.catalog = target_find_catalog(cell_of(sheet, "gpuarch gpusoc name")),
		.pci_id = figure_of(sheet, "gpuchipid deviceid", UINT16_MAX),
		.cus = figure_of(sheet, "cupergpu numcu cucount", PART_MAX_CUS),
		.xccs = figure_of(sheet, "numxcd numxcc", PART_MAX_XCCS),
		.mhz = figure_of(sheet, "maxsclk sclk maxengineclkfcompute", PART_MAX_MHZ),
		.memory_share = !strcasecmp(cell_of(sheet, "computepartition"), "SPX"),
	};

	if (facts.catalog)
		facts.rating = part_find_rating(facts.catalog, cell_of(sheet, "gpumodel"));
	return facts;
}

/* Leaves @facts empty if there is no such file, or if its GPUs are not all alike. */
static void read_description(const char *path, struct part_facts *facts)
{
	FILE *file = fopen(path, "re");
	struct sheet sheet;

	if (!file)
		return;
	if (!sheet_open(&sheet, file, path, is_arch_column, "the architecture")) {
		while (sheet_next(&sheet) > 0) {
			struct part_facts row = facts_of_row(&sheet);

			if (!facts->catalog) {
				*facts = row;
			} else if (row.catalog &&
				   (row.catalog != facts->catalog || row.cus != facts->cus)) {
				diag_warn("%s lists different GPUs, so it is not used", path);
				*facts = (struct part_facts){ };
				break;
			}
		}
	}
	sheet_close(&sheet);
	fclose(file);
}

/* The file that would describe the device of the results in @path.  Free it. */
static char *name_beside(const char *path)
{
	if (text_ends_with(path, COUNTERS_TAIL))
		return xasprintf("%.*s" AGENTS_TAIL, (int)(strlen(path) - strlen(COUNTERS_TAIL)),
				 path);
	return xasprintf("%.*s" SYSINFO, (int)(basename(path) - path), path);
}

static struct part_facts read_beside(const char *path)
{
	char *beside = name_beside(path);
	struct part_facts facts = { };

	read_description(beside, &facts);
	free(beside);
	return facts;
}

static int read_named(const struct saved_reader *reader, const char *path)
{
	FILE *file = fopen(path, "re");
	struct part_facts beside;
	int err;

	if (!file)
		return diag_error("cannot read %s: %m", path);
	beside = read_beside(path);
	err = saved_read_file(reader, file, path, &beside);
	fclose(file);
	return err;
}

/* The files of results in a directory.  Give it to globfree(). */
static glob_t find_results(const char *path)
{
	static const char *const patterns[] = {
		"pmc_perf.csv", "results_pmc_perf*.csv", ("{,*/,*/*/}*" COUNTERS_TAIL),
	};
	struct text_stream escaped;
	glob_t found = { };

	text_begin(&escaped);
	for (const char *c = path; *c; c++)
		fprintf(escaped.file, strchr("\\*?[{},", *c) ? "\\%c" : "%c", *c);
	text_end(&escaped);
	for (size_t i = 0; i < ARRAY_SIZE(patterns) && !found.gl_pathc; i++) {
		char *pattern = xasprintf("%s%s%s", escaped.text,
					  text_ends_with(path, "/") ? "" : "/", patterns[i]);

		globfree(&found);
		glob(pattern, GLOB_BRACE, NULL, &found);
		free(pattern);
	}
	free(escaped.text);
	return found;
}

static int read_directory(const struct saved_reader *reader, const char *path)
{
	glob_t found = find_results(path);
	int err = 0;

	if (!found.gl_pathc) {
		diag_error("%s has no pmc_perf.csv and no *" COUNTERS_TAIL, path);
		err = diag_hint("name the files of results themselves");
	}
	for (size_t i = 0; i < found.gl_pathc && !err; i++)
		err = read_named(reader, found.gl_pathv[i]);
	globfree(&found);
	return err;
}

int saved_read(const struct saved_reader *reader, const char *path)
{
	struct stat st;

	if (!strcmp(path, "-"))
		return saved_read_file(reader, stdin, "standard input", &(struct part_facts){ });
	if (!stat(path, &st) && S_ISDIR(st.st_mode))
		return read_directory(reader, path);
	/* A wildcard brings these along.  They are read with the results beside them. */
	if (text_ends_with(path, AGENTS_TAIL) || !strcmp(basename(path), SYSINFO))
		return 0;
	return read_named(reader, path);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool reads_named(const char *path, const struct stat *file)
{
	char *beside = name_beside(path);
	struct stat st;
	bool reads = (!stat(path, &st) && is_same_file(&st, file)) ||
		     (!stat(beside, &st) && is_same_file(&st, file));

	free(beside);
	return reads;
}

bool saved_reads(const char *path, const struct stat *file)
{
	bool reads = false;
	struct stat st;
	glob_t found;

	if (!strcmp(path, "-"))
		return !fstat(fileno(stdin), &st) && is_same_file(&st, file);
	if (stat(path, &st) || !S_ISDIR(st.st_mode))
		return reads_named(path, file);
	found = find_results(path);
	for (size_t i = 0; i < found.gl_pathc && !reads; i++)
		reads = reads_named(found.gl_pathv[i], file);
	globfree(&found);
	return reads;
}
