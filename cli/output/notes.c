// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "lib/text.h"
#include "notes.h"

static const struct {
	__u32 gap;
	const char *cause;
} causes[] = {
	{ AMDGPU_PMC_GAP_RESET, "the GPU was reset" },
	{ AMDGPU_PMC_GAP_SUSPEND, "the GPU was suspended" },
	{ AMDGPU_PMC_GAP_UNBOUND, "amdgpu was unbound" },
	{ AMDGPU_PMC_GAP_PARTITION, "the partition mode changed" },
	{ AMDGPU_PMC_GAP_PAUSE, "counting was paused" },
	{ AMDGPU_PMC_GAP_FOREIGN, "another profiler had the counters" },
	{ AMDGPU_PMC_GAP_LIMITER, "the Peak TOPS Limiter was on" },
	{ AMDGPU_PMC_GAP_POWER, "a change of power level stopped the counters' clock" },
	{ AMDGPU_PMC_GAP_FAULT, "the GPU gave impossible values" },
	{ AMDGPU_PMC_GAP_QUEUES, "a program's queue could not be made to count" },
	{ AMDGPU_PMC_GAP_UNPROVEN, "nothing showed that a counter was running" },
	{ AMDGPU_PMC_GAP_SLOTS, "other clients had the slots" },
	{ AMDGPU_PMC_GAP_REPROGRAM, "counters were set up for another client" },
	{ AMDGPU_PMC_GAP_LOCK, "amdgpu held its locks" },
};

static void put_causes(FILE *file, __u32 gaps, const char *separator)
{
	for (size_t i = 0; i < ARRAY_SIZE(causes); i++) {
		if (!(gaps & causes[i].gap))
			continue;
		fprintf(file, "%s %s", separator, causes[i].cause);
		separator = " and";
	}
}

static void put_partial(FILE *file, const struct figure *figure)
{
	/* Rounded down, so that a short gap does not read as 100%. */
	fprintf(file, "%.1f%% of the time was counted",
		MIN(floor(1000 * figure->counted), 999) / 10);
	put_causes(file, figure->marks.gaps, ", as");
}

static void put_uncounted(FILE *file, const struct figure *figure)
{
	put_causes(file, figure->marks.gaps, ":");
}

static void put_failure(FILE *file, const struct figure *figure)
{
	int signal = figure->marks.signal;

	if (signal)
		fprintf(file, "was ended by signal %d (%s)", signal, strsignal(signal));
	else
		fprintf(file, "exited with status %d", figure->marks.status);
}

static void put_suspects(FILE *file, const struct suspects *suspects)
{
	fprintf(file, "%sprocess %d", suspects->of_host ? "the host's " : "", suspects->first);
	if (suspects->n > 1)
		fprintf(file, " and %u more", suspects->n - 1);
}

static void put_uncovered(FILE *file, const struct figure *figure)
{
	put_suspects(file, &figure->marks.uncovered);
	fputs("; start it under pmcctl run or pmcctl hold", file);
}

static void put_strangers(FILE *file, const struct figure *figure)
{
	if (figure->marks.strangers.n)
		put_suspects(file, &figure->marks.strangers);
	else
		fputs("the desktop, or of another Vulkan or OpenGL program", file);
}

static void put_filtered(FILE *file, const struct figure *figure)
{
	fprintf(file, "%d has dispatches here that were filtered out", figure->marks.filtered);
}

static void put_share(FILE *file, const struct figure *figure)
{
	fprintf(file, "%.3g%% of the dispatches", MIN(100 * figure->counted, 99.9));
}

/* The words are an interface.  Rows that share one stay together. */
static const struct note {
	enum mark mark;
	const char *word, *text;
	void (*put_rest)(FILE *file, const struct figure *figure);
} notes[] = {
	{ MARK_ESTIMATE, "estimate",
	  "estimate: cycles are the dispatch's time multiplied by the clock rate", NULL },
	{ MARK_INTERRUPTED, "interrupted", "interrupted", NULL },
	{ MARK_FAILED, "failed", "the command ", put_failure },
	{ MARK_UNFINISHED, "unfinished", "unfinished: the command left processes running", NULL },
	{ MARK_PARTIAL, "partial", "partial: ", put_partial },
	{ MARK_UNCOUNTED, "uncounted", "not counted", put_uncounted },
	{ MARK_STALE, "stale",
	  "stale: the partition mode has changed since the start, so this may be blind or shared",
	  NULL },
	{ MARK_BLIND_NO_QUEUE, "blind", "blind: no queue that opted in was seen", NULL },
	{ MARK_BLIND_NO_KFD, "blind",
	  "blind: may miss work that is not ROCm's, such as Vulkan's or the desktop's", NULL },
	{ MARK_BLIND_PROCESS, "blind", "blind: may miss the work of ", put_uncovered },
	{ MARK_BLIND_UNWATCHED, "blind",
	  "blind: pmcctl could not watch the GPU's queues all the time", NULL },
	{ MARK_SHARED_PROCESS, "shared", "shared: may hold the work of ", put_strangers },
	{ MARK_SHARED_OVERLAP, "shared",
	  "shared: a dispatch that was filtered out ran at the same time", NULL },
	{ MARK_SHARED_FILTERED, "shared", "shared: process ", put_filtered },
	{ MARK_SHARED_PARTITIONS, "shared",
	  "shared: the dispatch had one partition, and --gpu counts them all", NULL },
	{ MARK_WHOLE_GPU, "shared", "shared: firmware measures all partitions together", NULL },
	{ MARK_UNWATCHED, "unwatched",
	  "unwatched: pmcctl could not watch the GPU's queues all the time, so this may be blind or shared",
	  NULL },
	{ MARK_FALSE_ZERO, "false-zero",
	  "may be a false zero: this block may need a command packet to count; pmcctl doctor finds out",
	  NULL },
	{ MARK_PASSES_DIFFER, "passes-differ",
	  "passes differ: they did not run the same dispatches of this kernel", NULL },
	{ MARK_UNSEEN, "unseen",
	  "unseen: the hook missed some of the program's work, which has no rows and may be in this count",
	  NULL },
	{ MARK_ROTATED, "rotated", "rotated: from only some of the kernel's dispatches", NULL },
	{ MARK_NO_FIRMWARE, "no-firmware",
	  "not available: firmware does not give this figure on this GPU and driver, nor for a single dispatch",
	  NULL },
	{ MARK_COARSE, "coarse", "coarse: firmware's figures need at least 100 ms", NULL },

	{ MARK_LOWER_BOUND, "lower-bound", "lower bound: the true value may be larger", NULL },
	{ MARK_UPPER_BOUND, "upper-bound", "upper bound: the true value may be smaller", NULL },
	{ MARK_APPROXIMATE, "approximate", "approximate: it rests on a bound or an estimate",
	  NULL },
	{ MARK_SCALED, "scaled", "scaled: from ", put_share },
	{ MARK_JOINED, "joined", "joined: it relates counts from different runs or dispatches",
	  NULL },
	{ MARK_SHORT, "short", "short: starting and draining take much of so short a dispatch",
	  NULL },
	{ MARK_ROUNDED, "rounded", "rounded: a spreadsheet has cut off digits", NULL },
	{ MARK_CUT_SHORT, "cut-short", "cut short: the file lacks the end of the run", NULL },
	{ MARK_NOTED, "noted", "noted: the file has a note on it that this pmcctl does not know",
	  NULL },
};

/* For marks whose detail is lost, where the sentences above would claim too much. */
static const char *vague_text(const struct note *note, const struct figure *figure)
{
	static const struct {
		const char *word, *text;
	} texts[] = {
		{ "failed", "failed: the command did not succeed" },
		{ "partial", "partial: some of the time was not counted" },
		{ "blind", "blind: per-wave counters may have missed work" },
		{ "shared", "shared: other work may have run at the same time" },
	};

	if (note->mark == MARK_SCALED &&
	    !(figure->marks.vague && figure->counted > 0 && figure->counted < 1))
		return "scaled: from some of the dispatches";
	for (size_t i = 0; figure->marks.vague && i < ARRAY_SIZE(texts); i++)
		if (!strcmp(note->word, texts[i].word))
			return texts[i].text;
	return NULL;
}

__u32 notes_by_kind(__u32 flags)
{
	__u32 kinds = 0;

	for (const struct note *note = notes; note < notes + ARRAY_SIZE(notes); note++)
		if (flags & note->mark)
			kinds |= notes_parse_word(note->word);
	return kinds;
}

char *notes_text(const struct figure *figure)
{
	const struct marks *marks = &figure->marks;
	__u32 flags = marks->vague ? notes_by_kind(marks->flags) : marks->flags;
	struct text_stream text;

	if (!marks->flags)
		return NULL;

	text_begin(&text);
	for (const struct note *note = notes; note < notes + ARRAY_SIZE(notes); note++) {
		const char *vague = flags & note->mark ? vague_text(note, figure) : NULL;

		if (!(flags & note->mark))
			continue;
		fprintf(text.file, "%s%s", ftell(text.file) ? "; " : "", vague ?: note->text);
		if (note->put_rest && !vague)
			note->put_rest(text.file, figure);
	}
	if (marks->marked && marks->marked < marks->dispatches && marks->flags != MARK_ESTIMATE)
		fprintf(text.file, " (%llu of %llu dispatches)", marks->marked, marks->dispatches);
	return text_end(&text);
}

char *notes_words(__u32 flags)
{
	const char *last = "";
	struct text_stream text;

	if (!flags)
		return NULL;

	text_begin(&text);
	for (const struct note *note = notes; note < notes + ARRAY_SIZE(notes); note++) {
		if (!(flags & note->mark) || !strcmp(note->word, last))
			continue;
		fprintf(text.file, "%s%s", *last ? " " : "", note->word);
		last = note->word;
	}
	return text_end(&text);
}

__u32 notes_parse_word(const char *word)
{
	for (const struct note *note = notes; note < notes + ARRAY_SIZE(notes); note++)
		if (!strcmp(note->word, word))
			return note->mark;
	return 0;
}
