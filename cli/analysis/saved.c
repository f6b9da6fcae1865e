// SPDX-License-Identifier: GPL-2.0
/*
 * From rows to results.  The tools differ only in what they call their columns, and in
 * whether a dispatch is one row ("wide") or a row for each counter ("long").
 */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "saved.h"
#include "sheet.h"

enum role {
	/* Rows of the long form that agree in these are one dispatch. */
	ROLE_KERNEL, ROLE_DISPATCH, ROLE_PROCESS, ROLE_GPU, ROLE_PARTITION, ROLE_PASS, ROLE_TIME,
	ROLE_KEYS,

	ROLE_NAME = ROLE_KEYS, ROLE_VALUE, ROLE_NOTE, ROLE_MARKS,
	ROLE_BEGIN, ROLE_END, ROLE_DURATION,
	ROLE_GRID, ROLE_WORKGROUP, ROLE_LDS, ROLE_SCRATCH, ROLE_VGPRS, ROLE_AGPRS,
	ROLE_POWER, ROLE_HEAT,
	ROLE_ARCH, ROLE_PRODUCT, ROLE_CUS, ROLE_XCCS, ROLE_MEMORY_SHARE,
	ROLE_VERSION, ROLE_ROW,
	ROLE_COUNT
};

static const char *const role_names[ROLE_COUNT] = {
	[ROLE_KERNEL] = "kernel kernelname",
	[ROLE_DISPATCH] = "dispatch dispatchid index",
	[ROLE_PROCESS] = "process processid pid",
	[ROLE_GPU] = "gpu gpuid agentid",
	[ROLE_PARTITION] = "partition",
	[ROLE_PASS] = "pass",
	[ROLE_TIME] = "time",
	[ROLE_NAME] = "name countername",
	[ROLE_VALUE] = "value countervalue",
	[ROLE_NOTE] = "note",
	[ROLE_MARKS] = "marks",
	[ROLE_BEGIN] = "beginns starttimestamp",
	[ROLE_END] = "endns endtimestamp",
	[ROLE_DURATION] = "duration",
	[ROLE_GRID] = "grid gridsize grd",
	[ROLE_WORKGROUP] = "workgroup workgroupsize wgr",
	[ROLE_LDS] = "lds ldsperworkgroup ldsblocksize",
	[ROLE_SCRATCH] = "scratch scratchperworkitem scratchsize scr",
	[ROLE_VGPRS] = "vgprs vgpr archvgpr vgprcount",
	[ROLE_AGPRS] = "accumvgpr accumvgprcount",
	[ROLE_POWER] = "throttledpower",
	[ROLE_HEAT] = "throttledheat",
	[ROLE_ARCH] = "arch",
	[ROLE_PRODUCT] = "product",
	[ROLE_CUS] = "cus",
	[ROLE_XCCS] = "xccs",
	[ROLE_MEMORY_SHARE] = "memoryshare",
	[ROLE_VERSION] = "pmcctlprofile",
	[ROLE_ROW] = "row",
};

static const struct {
	enum role role;
	enum pmc_input input;
} plain_inputs[] = {
	{ ROLE_GRID, PMC_INPUT_GRID },
	{ ROLE_WORKGROUP, PMC_INPUT_WORKGROUP },
	{ ROLE_LDS, PMC_INPUT_LDS_BYTES },
	{ ROLE_SCRATCH, PMC_INPUT_SCRATCH_BYTES },
	{ ROLE_VGPRS, PMC_INPUT_VGPRS },
	{ ROLE_AGPRS, PMC_INPUT_VGPRS },
	{ ROLE_POWER, PMC_INPUT_THROTTLED_POWER },
	{ ROLE_HEAT, PMC_INPUT_THROTTLED_HEAT },
};

struct saved {
	const struct saved_reader *reader;
	const struct part_facts *beside;
	struct sheet sheet;
	int cell_of[ROLE_COUNT];	/* or -1 */
	unsigned int n_named;		/* the sheet's names that those are from */

	/* The part's column for each cell of a wide row, or -1. */
	int *column_of;
	unsigned int n_mapped;
	const struct part *mapped;

	struct result result;
	bool pending;			/* it has not been put yet */
	char *keys[ROLE_KEYS], *kernel;

	__u64 untimed;
	bool rounded_times, rounded_counts;
	bool unended;			/* the file's last bytes are the digits of a count */
	bool unfinished;		/* a saved profile whose last row has not come */
};

static bool is_kernel_column(const char *name)
{
	return sheet_name_is(name, role_names[ROLE_KERNEL]);
}

static bool has(const struct saved *saved, enum role role)
{
	return saved->cell_of[role] >= 0;
}

static const char *cell(const struct saved *saved, enum role role)
{
	return has(saved, role) ? saved->sheet.cells[saved->cell_of[role]] : "";
}

static bool is_long(const struct saved *saved)
{
	return has(saved, ROLE_NAME) && has(saved, ROLE_VALUE);
}

static void find_roles(struct saved *saved)
{
	for (; saved->n_named < saved->sheet.n; saved->n_named++)
		for (enum role role = 0; role < ROLE_COUNT; role++)
			if (!has(saved, role) &&
			    sheet_name_is(saved->sheet.names[saved->n_named], role_names[role]))
				saved->cell_of[role] = saved->n_named;
}

/* NaN if there is none.  @rounded may be NULL. */
static int read_number(struct saved *saved, enum role role, long double max, long double *value,
		       bool *rounded)
{
	*value = NAN;
	if (!has(saved, role))
		return 0;
	if (sheet_number(&saved->sheet, saved->cell_of[role], value, rounded))
		return -1;
	if (*value < 0 || *value > max)
		return diag_error_at(&saved->sheet.at, "%.60s cannot be %.40s",
				     saved->sheet.names[saved->cell_of[role]], cell(saved, role));
	return 0;
}

/* -1 if there is none. */
static int read_index(struct saved *saved, enum role role, long long max, long long *index)
{
	long double value;

	if (read_number(saved, role, max, &value, NULL))
		return -1;
	*index = isnan(value) ? -1 : value;
	return 0;
}

/* The columns of a row come first, then the files beside it.  --arch names the product. */
static int read_facts(struct saved *saved, struct part_facts *facts)
{
	long double share;
	const struct part_facts *asked = &saved->reader->asked;
	struct place file = { .file = saved->sheet.at.file };
	const char *arch = cell(saved, ROLE_ARCH);
	long long cus, xccs;

	*facts = *saved->beside;
	if (*arch) {
		if (read_index(saved, ROLE_CUS, PART_MAX_CUS, &cus) ||
		    read_index(saved, ROLE_XCCS, PART_MAX_XCCS, &xccs) ||
		    read_number(saved, ROLE_MEMORY_SHARE, 1, &share, NULL))
			return -1;
		*facts = (struct part_facts){
			.catalog = target_find_catalog(arch),
			.cus = MAX(cus, 0),
			.xccs = MAX(xccs, 0),
			.memory_share = share > 0 ? share : !*cell(saved, ROLE_PARTITION),
		};
		if (!facts->catalog)
			return diag_error_at(&saved->sheet.at, "unknown architecture \"%.40s\"",
					     arch);
		facts->rating = part_find_rating(facts->catalog, cell(saved, ROLE_PRODUCT));
	}

	if (asked->catalog && facts->catalog && asked->catalog != facts->catalog) {
		diag_error_at(&file, "these results are from %s, and --arch says %s",
			      facts->catalog->arch->name, asked->catalog->arch->name);
		return diag_hint("leave --arch out, since %s names the part",
				 *arch ? "the file" : "a file beside it");
	}
	facts->catalog = facts->catalog ?: asked->catalog;
	facts->rating = asked->rating ?: facts->rating;
	if (facts->catalog || !saved->reader->needs_part)
		return 0;
	diag_error_at(&file, "this file does not say which GPU it is from");
	return diag_hint("name it with --arch, as in --arch MI250X or --arch MI300X");
}

/* Without the tails that rocprof gives a name, and the quote that keeps it from a spreadsheet. */
static char *clean_name(const char *name)
{
	static const char *const tails[] = { " [clone .kd]", " (.kd)", ".kd" };
	size_t len;

	if (name[0] == '\'' && name[1] && strchr("=+-@\t\r", name[1]))
		name++;
	len = strlen(name);
	for (size_t i = 0; i < ARRAY_SIZE(tails); i++)
		if (text_ends_with(name, tails[i]) && len > strlen(tails[i]))
			return xcheck(strndup(name, len - strlen(tails[i])));
	return *name ? xstrdup(name) : NULL;
}

/* The marks in the cell: words, or "word:NAME" for one value of a wide row. */
static __u32 read_marks(struct saved *saved, bool of_values)
{
	const char *s = cell(saved, ROLE_MARKS);
	char word[2 * SPEC_MAX_NAME];
	__u32 marks = 0;

	for (size_t len; *s; s += len + strspn(s + len, " ")) {
		char *name;
		__u32 mark;
		int column;

		len = strcspn(s, " ");
		snprintf(word, sizeof(word), "%.*s", (int)len, s);
		name = strchr(word, ':');
		if (name)
			*name++ = '\0';
		if (!!name != of_values)
			continue;
		mark = saved->reader->parse_mark(word) ?: MARK_NOTED;
		column = name ? part_column(saved->result.part, name, false) : -1;
		if (column >= 0)
			result_mark(&saved->result, column, mark);
		marks |= mark;
	}
	return marks;
}

/* The first release had no column of marks, only notes such as "partition 2; blind: ...". */
static __u32 read_old_note(const struct saved *saved)
{
	const char *s = cell(saved, ROLE_NOTE);
	__u32 marks = 0;
	char word[32];

	for (size_t len; *s; s += len + strspn(s + len, "; ")) {
		len = strcspn(s, ";");
		snprintf(word, sizeof(word), "%.*s", (int)strcspn(s, ":; "), s);
		if (strcmp(word, "partition"))
			marks |= saved->reader->parse_mark(word) ?: MARK_NOTED;
	}
	return marks;
}

/* A spreadsheet keeps six digits of a timestamp, and may write the zeros out again. */
static bool look_rounded(long double begin, long double end)
{
	return begin >= 1e13L && !fmodl(begin, 1e8L) && !fmodl(end, 1e8L);
}

static int read_times(struct saved *saved)
{
	long double begin, end, seconds;
	struct result *result = &saved->result;
	bool begin_rounded = false, end_rounded = false, length_rounded = false;

	if (read_number(saved, ROLE_BEGIN, INFINITY, &begin, &begin_rounded) ||
	    read_number(saved, ROLE_END, INFINITY, &end, &end_rounded) ||
	    read_number(saved, ROLE_DURATION, INFINITY, &seconds, &length_rounded) ||
	    read_number(saved, ROLE_TIME, INFINITY, &result->end, NULL))
		return -1;

	if (begin_rounded || end_rounded || look_rounded(begin, end)) {
		saved->rounded_times = true;
		result->seen |= MARK_ROUNDED;
	} else if (end > begin && (begin || end < 1e13L)) {
		seconds = (end - begin) / 1e9L;
		result->end = end / 1e9L;
	} else if (!(seconds > 0) && (has(saved, ROLE_BEGIN) || has(saved, ROLE_DURATION))) {
		saved->untimed++;
	}
	if (length_rounded) {
		saved->rounded_counts = true;
		result->marks |= MARK_ROUNDED;
	}
	if (seconds > 0)
		result_put(result, result->kernel ? PMC_INPUT_DURATION : PMC_INPUT_SPAN, seconds, 0,
			   false);
	return 0;
}

static int read_origin(struct saved *saved)
{
	struct result *result = &saved->result;
	const char *gpu = cell(saved, ROLE_GPU);
	long long partition, pass;
	__u64 number;

	if (read_index(saved, ROLE_DISPATCH, LLONG_MAX, &result->dispatch) ||
	    read_index(saved, ROLE_PROCESS, LLONG_MAX, &result->origin.process) ||
	    read_index(saved, ROLE_PARTITION, INT_MAX, &partition) ||
	    read_index(saved, ROLE_PASS, INT_MAX, &pass))
		return -1;
	result->origin.file = saved->sheet.at.file;
	result->origin.partition = partition;
	result->origin.pass = pass;
	text_skip(&gpu, "Agent ");
	if (text_scan_u64(&gpu, INT_MAX, &number))
		result->origin.gpu = number;
	return 0;
}

static int begin_result(struct saved *saved)
{
	struct result *result = &saved->result;
	struct part *part = result->part;
	struct part_facts facts;

	if (!part || has(saved, ROLE_ARCH)) {
		if (read_facts(saved, &facts))
			return -1;
		part = study_part(saved->reader->study, facts, &saved->sheet.at);
		if (!part)
			return -1;
	}
	result_begin(result, part);
	free(saved->kernel);
	saved->kernel = clean_name(cell(saved, ROLE_KERNEL));
	result->kernel = saved->kernel;
	if (read_origin(saved) || read_times(saved))
		return -1;

	for (size_t i = 0; i < ARRAY_SIZE(plain_inputs); i++) {
		long double value;

		if (read_number(saved, plain_inputs[i].role, INFINITY, &value, NULL))
			return -1;
		result_put(result, plain_inputs[i].input, value, 0, true);
	}
	saved->pending = true;
	return 0;
}

static int end_result(struct saved *saved)
{
	struct result_sink *sink = saved->reader->sink;

	if (!saved->pending)
		return 0;
	saved->pending = false;
	result_end(&saved->result);
	/* A saved profile is one run, whichever counters each dispatch had. */
	if (has(saved, ROLE_VERSION))
		saved->result.layout = 0;
	return sink->put(sink, &saved->result);
}

static int read_value(struct saved *saved, unsigned int i, unsigned int column, __u32 marks)
{
	long double value;
	struct result *result = &saved->result;
	const struct column *about = &result->part->columns[column];
	bool rounded;

	if (sheet_number(&saved->sheet, i, &value, &rounded))
		return -1;
	if (value < 0 && about->symbol && about->symbol->name.kind == NAME_EVENT)
		return diag_error_at(&saved->sheet.at, "%.60s is %.40s, and a count cannot be negative",
				     about->name, saved->sheet.cells[i]);
	if (i == saved->sheet.n - 1 && saved->sheet.unended && !isnan(value)) {
		saved->unended = true;
		marks |= MARK_CUT_SHORT;
	}
	if (rounded) {
		saved->rounded_counts = true;
		marks |= MARK_ROUNDED;
	}
	if (about->symbol && about->symbol->lower_bound)
		marks |= MARK_LOWER_BOUND;
	if (about->list >= 0)
		result_put_instance(result, column, value, marks);
	/*
	 * The wide files have thousands of instances, which nobody wants listed.  Early versions
	 * of rocprofv3 give each instance a row under the event's own name.
	 */
	if (about->list < 0 || is_long(saved))
		result_put(result, column, value, marks, is_long(saved) && !has(saved, ROLE_NOTE));
	return 0;
}

static void map_columns(struct saved *saved)
{
	const struct sheet *sheet = &saved->sheet;
	struct part *part = saved->result.part;

	if (saved->mapped != part)
		saved->n_mapped = 0;
	saved->mapped = part;
	if (saved->n_mapped < sheet->n)
		saved->column_of = xreallocarray(saved->column_of, sheet->n, sizeof(int));
	for (; saved->n_mapped < sheet->n; saved->n_mapped++)
		saved->column_of[saved->n_mapped] =
			part_column(part, sheet->names[saved->n_mapped], false);
}

static int read_wide_row(struct saved *saved)
{
	__u32 marks;

	/* Such as a line of totals that somebody added. */
	if (!has(saved, ROLE_VERSION) &&
	    (!*cell(saved, ROLE_KERNEL) ||
	     (has(saved, ROLE_DISPATCH) && !*cell(saved, ROLE_DISPATCH)))) {
		diag_error_at(&saved->sheet.at,
			      "this row has no kernel, or no number of a dispatch");
		return diag_hint("remove it if it is a total or a comment");
	}
	if (begin_result(saved))
		return -1;
	map_columns(saved);
	marks = read_marks(saved, false);
	saved->result.seen |= marks;
	for (unsigned int i = 0; i < saved->sheet.n; i++)
		if (saved->column_of[i] >= 0 && read_value(saved, i, saved->column_of[i], marks))
			return -1;
	read_marks(saved, true);
	return end_result(saved);
}

/* Returns whether they differ from those of the row before. */
static bool update_keys(struct saved *saved)
{
	bool changed = false;

	for (enum role role = 0; role < ROLE_KEYS; role++) {
		if (saved->keys[role] && !strcmp(saved->keys[role], cell(saved, role)))
			continue;
		free(saved->keys[role]);
		saved->keys[role] = xstrdup(cell(saved, role));
		changed = true;
	}
	return changed;
}

static int read_long_row(struct saved *saved)
{
	const char *name = cell(saved, ROLE_NAME), *kernel = cell(saved, ROLE_KERNEL);
	__u32 marks = has(saved, ROLE_MARKS) ? read_marks(saved, false) : read_old_note(saved);
	int column;

	if (!strcmp(name, "verdict")) {
		diag_error_at(&saved->sheet.at, "this is the output of pmcctl report");
		return diag_hint("give the file that it was made from");
	}
	/* After a pass, pmcctl run says what bears on all of a kernel's dispatches. */
	if (*kernel && has(saved, ROLE_NOTE) && !*cell(saved, ROLE_DISPATCH)) {
		char *clean = clean_name(kernel);
		int err = end_result(saved);

		study_mark(saved->reader->study, clean, marks);
		free(clean);
		return err;
	}
	if (!*name)
		return diag_error_at(&saved->sheet.at, "this row names no counter");

	if ((update_keys(saved) || !saved->pending) && (end_result(saved) || begin_result(saved)))
		return -1;
	column = part_column(saved->result.part, name, true);
	if (column < 0)
		return diag_error_at(&saved->sheet.at, "more than %d different counters, the limit",
				     PART_MAX_COLUMNS);
	return read_value(saved, saved->cell_of[ROLE_VALUE], column, marks);
}

static int read_profile_row(struct saved *saved)
{
	const char *kind = cell(saved, ROLE_ROW);
	long long version;

	if (read_index(saved, ROLE_VERSION, INT_MAX, &version))
		return -1;
	if (version != SAVED_VERSION) {
		diag_error_at(&saved->sheet.at,
			      "this profile has format \"%.20s\", and this pmcctl reads %d",
			      cell(saved, ROLE_VERSION), SAVED_VERSION);
		return diag_hint("read it with the pmcctl that wrote it, or a later one");
	}
	saved->unfinished = strcasecmp(kind, "end");
	if (!strcasecmp(kind, "dispatch") || !strcasecmp(kind, "span"))
		return read_wide_row(saved);
	/* The kind comes last in a row, so anything else is a row that was cut. */
	if (saved->unfinished)
		saved->sheet.cut = true;
	else
		saved->reader->study->marks |= read_marks(saved, false);
	return 0;
}

static int read_row(struct saved *saved)
{
	find_roles(saved);
	if (!has(saved, ROLE_KERNEL))
		return diag_error_at(&saved->sheet.at, "this record has no key \"kernel\"");
	if (has(saved, ROLE_VERSION))
		return read_profile_row(saved);
	return is_long(saved) ? read_long_row(saved) : read_wide_row(saved);
}

static void warn_of_damage(const struct saved *saved)
{
	struct place file = { .file = saved->sheet.at.file };

	if (saved->sheet.cut || saved->unfinished) {
		diag_warn_at(&file, "this file was cut short, and is read up to the cut");
		saved->reader->study->marks |= MARK_CUT_SHORT;
	}
	if (saved->unended) {
		diag_warn_at(&file, "no line break follows its last count, which may have been cut");
		diag_hint("if the file is whole, add one");
	}
	if (saved->rounded_times) {
		diag_warn_at(&file, "its timestamps were rounded, as a spreadsheet does");
		diag_hint("the times are lost; use the file as the profiler wrote it");
	}
	if (saved->rounded_counts)
		diag_warn_at(&file, "some of its numbers were rounded, as a spreadsheet does");
	if (saved->untimed)
		diag_warn_at(&file, "%llu dispatch%s no valid time", saved->untimed,
			     saved->untimed == 1 ? " has" : "es have");
}

int saved_read_file(const struct saved_reader *reader, FILE *file, const char *path,
		    const struct part_facts *beside)
{
	struct saved saved = { .reader = reader, .beside = beside };
	int got;

	memset(saved.cell_of, -1, sizeof(saved.cell_of));
	got = sheet_open(&saved.sheet, file, pool_strdup(&reader->study->pool, path),
			 is_kernel_column, "the kernel's name");
	while (!got) {
		got = sheet_next(&saved.sheet);
		if (got <= 0)
			break;
		got = read_row(&saved);
	}
	got = got ?: end_result(&saved);
	if (!got)
		warn_of_damage(&saved);

	for (enum role role = 0; role < ROLE_KEYS; role++)
		free(saved.keys[role]);
	free(saved.kernel);
	free(saved.column_of);
	result_free(&saved.result);
	sheet_close(&saved.sheet);
	return got;
}
