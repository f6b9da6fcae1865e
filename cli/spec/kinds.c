// SPDX-License-Identifier: GPL-2.0
/* What kind of file a text is.  The content decides, since files are renamed and piped. */
#include <string.h>

#include "reader.h"

/* Whether a line is "@key:" with a YAML list or nothing after it. */
static bool opens_list(const char *line, const char *key)
{
	line += *line == '"' || *line == '\'';
	if (!text_skip(&line, key))
		return false;
	line += strspn(line, "\"' \t");
	if (*line != ':')
		return false;
	line += 1 + strspn(line + 1, " \t");
	return !*line || strchr("\n#[&", *line);
}

static bool starts_with(const char *line, const char *prefix)
{
	return text_skip(&line, prefix);
}

/* The first line that tells decides. */
static enum kind kind_of_line(const char *line, bool first)
{
	if (first && (*line == '{' || (*line == '[' && line[1 + strspn(line + 1, " \t\n")] == '{')))
		return KIND_JOBS;
	if (opens_list(line, "jobs") || opens_list(line, "metrics") || starts_with(line, "- pmc"))
		return KIND_JOBS;
	if (opens_list(line, "rocprofiler-sdk") || opens_list(line, "architectures"))
		return KIND_DEFINITIONS_YAML;
	if (starts_with(line, "<gfx") || starts_with(line, "<global"))
		return KIND_DEFINITIONS_XML;
	if (starts_with(line, "<metric"))
		return KIND_ROCPROF_XML;
	if (opens_list(line, "Panel Config"))
		return KIND_PANEL;
	if (first && (starts_with(line, "pass,gpu,") || starts_with(line, "Index,KernelName,") ||
		      starts_with(line, "Dispatch_ID,") ||
		      starts_with(line, "\"Correlation_Id\",")))
		return KIND_RESULTS;
	return KIND_LINES;
}

enum kind kind_of(const char *line)
{
	enum kind kind = KIND_LINES;

	for (bool first = true; *line && !kind; line = strchrnul(line, '\n')) {
		line += strspn(line, " \t\n");
		if (*line == '#')
			continue;
		kind = kind_of_line(line, first);
		first = false;
	}
	return kind;
}

int kind_refuse(enum kind kind, const char *file)
{
	static const char definitions[] = "this file defines counters: give it to --metrics, "
					  "and name those to count with -e";
	static const char * const messages[] = {
		[KIND_LINES] = "this is a spec, not a file of metrics: give it to -i",
		[KIND_JOBS] = "these are rocprofv3's jobs, not a file of metrics: give them to -i",
		[KIND_DEFINITIONS_YAML] = definitions,
		[KIND_DEFINITIONS_XML] = definitions,
		[KIND_ROCPROF_XML] =
			"this is rocprof's XML input: write its <metric name=A,B> as the line \"pmc: A B\"",
		[KIND_PANEL] =
			"this is a panel of rocprofiler-compute's analysis: count the perfmon/*.txt files of its workload instead",
		[KIND_RESULTS] =
			"these are results: to count the same again, name their counters with -e",
	};

	return diag_error_at(&(struct place){ .file = file }, "%s", messages[kind]);
}
