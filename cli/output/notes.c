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

static void add_causes(char **text, __u32 gaps, const char *separator)
{
	for_each_row(row, causes) {
		if (gaps & row->gap) {
			text_add(text, "%s %s", separator, row->cause);
			separator = " and";
		}
	}
}

static void add_suspects(char **text, const struct suspects *suspects)
{
	text_add(text, "%sprocess %d", suspects->of_host ? "the host's " : "", suspects->first);
	if (suspects->n > 1)
		text_add(text, " and %u more", suspects->n - 1);
}

/* Finishes the sentences below that end in a figure's detail. */
static void add_detail(char **text, enum mark mark, const struct figure *figure)
{
	const struct marks *marks = &figure->marks;

	if (mark == MARK_PARTIAL) {
		/* Rounded down, so that a short gap does not read as 100%. */
		text_add(text, "%.1f%% of the time was counted",
			 MIN(floor(1000 * figure->counted), 999) / 10);
		add_causes(text, marks->gaps, ", as");
	} else if (mark == MARK_UNCOUNTED) {
		add_causes(text, marks->gaps, ":");
	} else if (mark == MARK_FAILED && marks->signal) {
		text_add(text, "was ended by signal %d (%s)", marks->signal,
			 strsignal(marks->signal));
	} else if (mark == MARK_FAILED) {
		text_add(text, "exited with status %d", marks->status);
	} else if (mark == MARK_BLIND_PROCESS) {
		add_suspects(text, &marks->uncovered);
		text_add(text, "; start it under pmcctl run or pmcctl hold");
	} else if (mark == MARK_SHARED_PROCESS && marks->strangers.n) {
		add_suspects(text, &marks->strangers);
	} else if (mark == MARK_SHARED_PROCESS) {
		text_add(text, "the desktop, or of another Vulkan or OpenGL program");
	} else if (mark == MARK_SHARED_FILTERED) {
		text_add(text, "%d has dispatches here that were filtered out", marks->filtered);
	} else if (mark == MARK_SCALED) {
		text_add(text, "%.3g%% of the dispatches", MIN(100 * figure->counted, 99.9));
	}
}

/* The words are an interface. */
static const struct note {
	enum mark mark;
	const char *word, *text;
} notes[] = {
	{ MARK_ESTIMATE, "estimate",
	  "estimate: cycles are the dispatch's time multiplied by the clock rate" },
	{ MARK_INTERRUPTED, "interrupted", "interrupted" },
	{ MARK_FAILED, "failed", "the command " },
	{ MARK_UNFINISHED, "unfinished", "unfinished: the command left processes running" },
	{ MARK_PARTIAL, "partial", "partial: " },
	{ MARK_UNCOUNTED, "uncounted", "not counted" },
	{ MARK_STALE, "stale",
	  "stale: the partition mode has changed since the start, so this may be blind or shared" },
	{ MARK_BLIND_NO_QUEUE, "blind", "blind: no queue that opted in was seen" },
	{ MARK_BLIND_NO_KFD, "blind",
	  "blind: may miss work that is not ROCm's, such as Vulkan's or the desktop's" },
	{ MARK_BLIND_PROCESS, "blind", "blind: may miss the work of " },
	{ MARK_BLIND_UNWATCHED, "blind",
	  "blind: pmcctl could not watch the GPU's queues all the time" },
	{ MARK_SHARED_PROCESS, "shared", "shared: may hold the work of " },
	{ MARK_SHARED_OVERLAP, "shared",
	  "shared: a dispatch that was filtered out ran at the same time" },
	{ MARK_SHARED_FILTERED, "shared", "shared: process " },
	{ MARK_SHARED_PARTITIONS, "shared",
	  "shared: the dispatch had one partition, and --gpu counts them all" },
	{ MARK_WHOLE_GPU, "shared", "shared: firmware measures all partitions together" },
	{ MARK_UNWATCHED, "unwatched",
	  "unwatched: pmcctl could not watch the GPU's queues all the time, so this may be blind or shared" },
	{ MARK_FALSE_ZERO, "false-zero",
	  "may be a false zero: this block may need a command packet to count; pmcctl doctor finds out" },
	{ MARK_PASSES_DIFFER, "passes-differ",
	  "passes differ: they did not run the same dispatches of this kernel" },
	{ MARK_UNSEEN, "unseen",
	  "unseen: the hook missed some of the program's work, which has no rows and may be in this count" },
	{ MARK_ROTATED, "rotated", "rotated: from only some of the kernel's dispatches" },
	{ MARK_NO_FIRMWARE, "no-firmware",
	  "not available: firmware does not give this figure on this GPU and driver, nor for a single dispatch" },
	{ MARK_COARSE, "coarse", "coarse: firmware's figures need at least 100 ms" },

	{ MARK_LOWER_BOUND, "lower-bound", "lower bound: the true value may be larger" },
	{ MARK_UPPER_BOUND, "upper-bound", "upper bound: the true value may be smaller" },
	{ MARK_APPROXIMATE, "approximate", "approximate: it rests on a bound or an estimate" },
	{ MARK_SCALED, "scaled", "scaled: from " },
	{ MARK_JOINED, "joined", "joined: it relates counts from different runs or dispatches" },
	{ MARK_SHORT, "short", "short: starting and draining take much of so short a dispatch" },
	{ MARK_ROUNDED, "rounded", "rounded: a spreadsheet has cut off digits" },
	{ MARK_CUT_SHORT, "cut-short", "cut short: the file lacks the end of the run" },
	{ MARK_NOTED, "noted", "noted: the file has a note on it that this pmcctl does not know" },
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

	for_each_row(note, notes)
		if (flags & note->mark)
			kinds |= notes_parse_word(note->word);
	return kinds;
}

char *notes_text(const struct figure *figure)
{
	const struct marks *marks = &figure->marks;
	__u32 flags = marks->vague ? notes_by_kind(marks->flags) : marks->flags;
	char *text = NULL;

	for_each_row(note, notes) {
		const char *vague;

		if (!(flags & note->mark))
			continue;
		vague = vague_text(note, figure);
		text_add(&text, "%s%s", text ? "; " : "", vague ?: note->text);
		if (!vague)
			add_detail(&text, note->mark, figure);
	}
	if (text && marks->marked && marks->marked < marks->dispatches && flags != MARK_ESTIMATE)
		text_add(&text, " (%llu of %llu dispatches)", marks->marked, marks->dispatches);
	return text;
}

char *notes_words(__u32 flags)
{
	char *text = NULL;

	flags = notes_by_kind(flags);
	for_each_row(note, notes)
		if (flags & note->mark)
			text_add(&text, "%s%s", text ? " " : "", note->word);
	return text;
}

__u32 notes_parse_word(const char *word)
{
	for_each_row(note, notes)
		if (!strcmp(note->word, word))
			return note->mark;
	return 0;
}
