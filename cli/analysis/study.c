// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "study.h"

struct part *study_part(struct study *study, struct part_facts facts, const struct place *at)
{
	bool assumed = part_complete_facts(&facts);
	struct part *part;

	for (unsigned int i = 0; i < study->n_parts; i++) {
		const struct part_facts *known = &study->parts[i]->facts;

		if (known->catalog == facts.catalog && known->rating == facts.rating &&
		    known->cus == facts.cus && known->xccs == facts.xccs &&
		    known->mhz == facts.mhz &&
		    fabs(known->memory_share - facts.memory_share) < 1e-4)
			return study->parts[i];
	}
	if (study->n_parts == STUDY_MAX_PARTS) {
		diag_error_at(at, "more than %d kinds of device, the limit", STUDY_MAX_PARTS);
		return NULL;
	}
	part = part_new(&facts);
	part->assumed = assumed;
	*POOL_PUSH(&study->pool, study->parts, study->n_parts) = part;
	return part;
}

/* A kernel is added up over the devices of one part.  A stretch of time belongs to its device. */
static struct study_kernel *find_kernel(struct study *study, const struct result *result)
{
	const char *name = result->kernel ?: "";
	struct study_kernel *first = map_get(&study->by_name, name), *kernel;

	for (kernel = first; kernel; kernel = kernel->next)
		if (kernel->part == result->part &&
		    (result->kernel || (kernel->gpu == result->origin.gpu &&
					kernel->partition == result->origin.partition)))
			return kernel;
	if (study->n_kernels == STUDY_MAX_KERNELS) {
		diag_error("more than %d different kernels, the limit", STUDY_MAX_KERNELS);
		diag_hint("choose some with -k");
		return NULL;
	}

	kernel = pool_calloc(&study->pool, 1, sizeof(*kernel));
	*kernel = (struct study_kernel){
		.name = result->kernel ? pool_strdup(&study->pool, name) : NULL,
		.part = result->part,
		.gpu = result->origin.gpu,
		.partition = result->origin.partition,
		.next = first,
	};
	*map_slot(&study->by_name, name) = kernel;
	*POOL_PUSH(&study->pool, study->kernels, study->n_kernels) = kernel;
	return kernel;
}

/* Every pass has a set, so the limit on those holds for these too. */
static unsigned int find_pass(struct study *study, struct study_kernel *kernel,
			      const struct result *result)
{
	for (unsigned int i = 0; i < kernel->n_passes; i++)
		if (kernel->passes[i].layout == result->layout &&
		    kernel->passes[i].number == result->origin.pass)
			return i;
	*POOL_PUSH(&study->pool, kernel->passes, kernel->n_passes) = (struct study_pass){
		.file = result->origin.file,
		.layout = result->layout,
		.number = result->origin.pass,
		.first = result->dispatch,
	};
	return kernel->n_passes - 1;
}

static struct study_set *find_set(struct study *study, struct study_kernel *kernel,
				  unsigned int pass, const struct result *result)
{
	bool marked = result->seen & MARKS_MISSED;
	struct study_set *set;

	for (unsigned int s = 0; s < kernel->n_sets; s++) {
		unsigned int i = 0;

		set = &kernel->sets[s];
		if (set->pass != pass || set->n != result->n || set->marked != marked)
			continue;
		while (i < set->n && set->sums[i].column == result->values[i].column)
			i++;
		if (i == set->n)
			return set;
	}
	if (kernel->n_sets == STUDY_MAX_SETS) {
		diag_error("%.200s has more than %d different sets of counters, the limit",
			   kernel->name ?: "the run", STUDY_MAX_SETS);
		return NULL;
	}

	set = POOL_PUSH(&study->pool, kernel->sets, kernel->n_sets);
	set->sums = pool_calloc(&study->pool, result->n + 1, sizeof(*set->sums));
	set->n = result->n;
	set->pass = pass;
	set->marked = marked;
	for (unsigned int i = 0; i < set->n; i++)
		set->sums[i].column = result->values[i].column;
	return set;
}

/* Files are read one after another, so only the last tallies can be of this one. */
static struct study_tally *find_tally(struct study *study, struct study_kernel *kernel,
				      unsigned int pass, const struct result *result)
{
	const struct origin *origin = &result->origin;
	struct study_tally *tally;

	for (unsigned int i = kernel->n_tallies; i--;) {
		tally = &kernel->tallies[i];
		if (tally->origin.file != origin->file)
			break;
		if (tally->origin.process != origin->process || tally->pass != pass)
			continue;
		/* A process comes back to a pass only in a rotation. */
		kernel->rotated |= origin->process >= 0 && origin->pass != kernel->last_pass;
		return tally;
	}
	tally = POOL_PUSH(&study->pool, kernel->tallies, kernel->n_tallies);
	tally->origin = *origin;
	tally->pass = pass;
	tally->first = result->dispatch;
	return tally;
}

int study_put(struct result_sink *sink, const struct result *result)
{
	long double seconds = result_seconds(result);
	long double weight = seconds > 0 ? seconds : 1;
	struct study *study = (struct study *)sink;
	struct study_kernel *kernel = find_kernel(study, result);
	unsigned int pass = kernel ? find_pass(study, kernel, result) : 0;
	struct study_set *set = kernel ? find_set(study, kernel, pass, result) : NULL;
	struct study_tally *tally;

	if (!set)
		return -1;
	set->dispatches++;
	set->weight += weight;
	for (unsigned int i = 0; i < set->n; i++) {
		const struct result_value *value = &result->values[i];
		bool total = result->part->columns[value->column].total;

		set->sums[i].value += total ? value->value : value->value * weight;
		set->sums[i].marks |= value->marks;
	}

	kernel->passes[pass].first = MIN(kernel->passes[pass].first, result->dispatch);
	kernel->passes[pass].dispatches++;
	tally = find_tally(study, kernel, pass, result);
	kernel->last_pass = result->origin.pass;
	tally->first = MIN(tally->first, result->dispatch);
	tally->dispatches++;
	if (!isnan(seconds)) {
		tally->timed++;
		tally->seconds += seconds;
	}

	kernel->marks |= result->marks;
	kernel->seen |= result->seen;
	if (kernel->gpu != result->origin.gpu)
		kernel->gpu = -1;
	if (kernel->gpu < 0 || kernel->partition != result->origin.partition)
		kernel->partition = -1;
	return 0;
}

void study_mark(struct study *study, const char *name, __u32 marks)
{
	for (struct study_kernel *kernel = map_get(&study->by_name, name); kernel;
	     kernel = kernel->next) {
		/* A report scales what was rotated, and marks that itself. */
		kernel->rotated |= !!(marks & MARK_ROTATED);
		kernel->marks |= marks & ~MARK_ROTATED;
	}
}

unsigned int study_main_pass(const struct study_kernel *kernel)
{
	unsigned int most = 0;

	for (unsigned int i = 1; i < kernel->n_passes; i++)
		if (kernel->passes[i].dispatches > kernel->passes[most].dispatches)
			most = i;
	return most;
}

/* Whether they are different dispatches of one process. */
static bool took_turns(const struct study_tally *a, const struct study_tally *b)
{
	return a->origin.file == b->origin.file && a->origin.process == b->origin.process &&
	       (a->origin.process >= 0 || a->origin.pass == b->origin.pass) && a->first != b->first;
}

bool study_pass_repeats(const struct study_kernel *kernel, unsigned int pass)
{
	const struct study_tally *end = kernel->tallies + kernel->n_tallies;
	unsigned int main_pass = study_main_pass(kernel);

	if (kernel->rotated || pass == main_pass)
		return false;
	for (const struct study_tally *a = kernel->tallies; a < end; a++)
		for (const struct study_tally *b = kernel->tallies; a->pass == pass && b < end; b++)
			if (b->pass == main_pass && took_turns(a, b))
				return false;
	return true;
}

void study_free(struct study *study)
{
	for (unsigned int i = 0; i < study->n_parts; i++)
		part_free(study->parts[i]);
	map_free(&study->by_name);
	pool_free(&study->pool);
}
