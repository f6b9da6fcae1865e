// SPDX-License-Identifier: GPL-2.0
/*
 * From a kernel's sums to its figures.  Each set of counters is evaluated by itself, so that
 * a ratio stays inside the dispatches that counted both its sides.  Only a figure that no
 * set can give is worked out across sets, and it is marked as joined.
 */
#include <math.h>
#include <string.h>

#include "assess.h"

/*
 * Travels through formulas like a mark, to tell figures that rest on counters from the rest.
 * It borrows the bit of one that only verdicts get.
 */
#define FROM_COUNTS	MARK_SHORT

/* Some of a kernel's dispatches. */
struct view {
	struct scope scope;
	double dispatches;
	unsigned int units;		/* that it can judge */
	bool marked, joined;
};

struct work {
	struct study *study;
	const struct model *model;
	const struct part *part;
	struct assessment *result;
	struct pool scratch;
	bool *repeats;			/* for each pass: it ran the program again */
	struct view *views;		/* of the sets, the one for the verdict first */
	unsigned int n_views;
	struct view all;		/* every column, scaled to all the dispatches */
	double *shares;			/* of the dispatches that counted each column */
};

int assess_find(const struct pmc_analysis *analysis, const char *name)
{
	for (unsigned int i = 0; i < analysis->n_figures; i++)
		if (!strcmp(analysis->figures[i].name, name))
			return i;
	return -1;
}

double figure_value(const struct figure *figure)
{
	return number_exact(figure->number);
}

double assess_value(const struct assessment *assessment, const char *name)
{
	int i = assess_find(assessment->analysis, name);

	return i < 0 ? NAN : figure_value(&assessment->figures[i]);
}

static struct figure make_figure(const struct work *work, struct quantity q, double counted)
{
	struct figure figure = { .number = number_whole_or_real(q.value),
				 .counted = MIN(counted, 1) };

	if ((q.marks & MARKS_BOUNDS) == MARKS_BOUNDS)
		q.marks = (q.marks & ~MARKS_BOUNDS) | MARK_APPROXIMATE;
	figure.marks.flags = (q.marks & ~FROM_COUNTS) | work->result->kernel->marks |
			     work->study->marks;
	figure.marks.vague = true;
	return figure;
}

static void add_rank(struct assessment *a, const struct rank *rank)
{
	if (!a->n_ranks++ || rank->seconds < a->fastest.seconds)
		a->fastest = *rank;
	if (a->n_ranks == 1 || rank->seconds > a->slowest.seconds)
		a->slowest = *rank;
}

static void count_dispatches(struct work *work)
{
	struct assessment *a = work->result;
	const struct study_kernel *kernel = a->kernel;
	struct rank *ranks = pool_calloc(&work->scratch, kernel->n_tallies, sizeof(*ranks));
	struct quantity time = { };
	unsigned int n_ranks = 0;
	__u64 timed = 0;

	work->repeats = pool_calloc(&work->scratch, kernel->n_passes, sizeof(*work->repeats));
	for (unsigned int i = 0; i < kernel->n_passes; i++)
		work->repeats[i] = study_pass_repeats(kernel, i);
	for_each(t, kernel->tallies, kernel->n_tallies) {
		unsigned int r = 0;

		if (work->repeats[t->pass])
			continue;
		a->dispatches += t->dispatches;
		timed += t->timed;
		time.value += t->seconds;
		while (r < n_ranks && (ranks[r].origin->file != t->origin.file ||
				       ranks[r].origin->process != t->origin.process))
			r++;
		n_ranks = MAX(n_ranks, r + 1);
		ranks[r] = (struct rank){ &t->origin, ranks[r].seconds + t->seconds };
	}
	for (unsigned int r = 0; r < n_ranks; r++)
		if (ranks[r].seconds)
			add_rank(a, &ranks[r]);

	a->timed = timed;
	time.value = timed ? time.value * ((long double)a->dispatches / timed) : NAN;
	time.marks = timed && timed < a->dispatches ? MARK_SCALED : 0;
	a->time = make_figure(work, time, (double)timed / a->dispatches);
}

static struct quantity *unknowns(struct work *work, unsigned int n)
{
	struct quantity *all = pool_calloc(&work->scratch, n, sizeof(*all));

	for (unsigned int i = 0; i < n; i++)
		all[i].value = NAN;
	return all;
}

static void view_init(struct work *work, struct view *view, double dispatches)
{
	const struct part *part = work->part;
	struct quantity *columns = unknowns(work, part->n_columns);

	columns[PMC_INPUT_TOP_CLOCK].value = part->top_clock;
	columns[PMC_INPUT_MEMORY_PEAK].value = part->memory_peak;
	columns[PMC_INPUT_DISPATCHES].value = work->result->kernel->name ? dispatches : NAN;
	view->scope = (struct scope){ columns, unknowns(work, part->analysis->n_figures) };
	view->dispatches = dispatches;
}

/* AMD's tools join passes into one row.  That shows where no pass could hold all its events. */
static bool is_joined(struct work *work, const struct study_set *set)
{
	const struct target *target = &work->part->target;
	struct need need = { };

	for (unsigned int i = 0; i < set->n; i++) {
		const struct symbol *symbol = work->part->columns[set->sums[i].column].symbol;

		for (unsigned int c = 0; symbol && c < symbol->need.n; c++)
			*POOL_PUSH(&work->scratch, need.counters, need.n) =
				symbol->need.counters[c];
	}
	if (need.n)
		need_normalize(&need);
	for (unsigned int block = 0; block < ARRAY_SIZE(target->blocks); block++)
		if (need_slots(&need, block) > target->blocks[block].slots)
			return true;
	return false;
}

static void view_evaluate(struct work *work, struct view *view, bool joined)
{
	const struct pmc_analysis *analysis = work->part->analysis;

	view->joined = joined;
	model_evaluate(work->model, &view->scope);
	for (unsigned int i = 0; i < analysis->n_figures; i++) {
		struct quantity *figure = &view->scope.figures[i];
		unsigned int flags = analysis->figures[i].flags;

		if (joined && !(flags & (PMC_FIGURE_TOTAL | PMC_FIGURE_HIDDEN)) &&
		    figure->marks & FROM_COUNTS)
			figure->marks |= MARK_JOINED;
		figure->marks &= ~FROM_COUNTS;
		view->units += flags & (PMC_FIGURE_COMPUTE | PMC_FIGURE_MEMORY) &&
			       !isnan(figure->value);
	}
}

static int best_view_first(const void *a, const void *b)
{
	const struct view *x = a, *y = b;

	if (x->units != y->units)
		return x->units > y->units ? -1 : 1;
	if (x->marked != y->marked)
		return x->marked ? 1 : -1;
	return (x->dispatches < y->dispatches) - (x->dispatches > y->dispatches);
}

static void view_sets(struct work *work)
{
	const struct study_kernel *kernel = work->result->kernel;
	const struct study_pass *main_pass = &kernel->passes[study_main_pass(kernel)];

	work->n_views = kernel->n_sets;
	work->views = pool_calloc(&work->scratch, kernel->n_sets, sizeof(*work->views));
	for (unsigned int s = 0; s < kernel->n_sets; s++) {
		const struct study_set *set = &kernel->sets[s];
		const struct study_pass *pass = &kernel->passes[set->pass];
		struct view *view = &work->views[s];
		double dispatches = set->dispatches;
		__u32 marks = FROM_COUNTS;

		/* A pass over a whole run has all its work, in however many intervals. */
		if (!kernel->name &&
		    (pass->number != main_pass->number || pass->file != main_pass->file))
			dispatches = dispatches * work->result->dispatches / pass->dispatches;
		if (work->repeats[set->pass] && pass->first != main_pass->first)
			marks |= MARK_PASSES_DIFFER;
		view_init(work, view, dispatches);
		view->marked = set->marked;
		for_each(sum, set->sums, set->n) {
			bool total = work->part->columns[sum->column].total;

			/* A mean of equal values must come out as that value. */
			view->scope.columns[sum->column] = (struct quantity){
				.value = total ? sum->value :
						 round(sum->value / set->weight * 1e6) / 1e6,
				.marks = sum->marks | (sum->column >= PMC_INPUT_COUNT ? marks : 0),
			};
		}
		view_evaluate(work, view, is_joined(work, set));
	}
	qsort(work->views, work->n_views, sizeof(*work->views), best_view_first);
}

/* Makes @sum, which is of @counted dispatches, one of all of them. */
static void scale(const struct work *work, struct quantity *sum, double counted)
{
	__u64 all = work->result->dispatches;

	if (fabs(counted - all) < 1e-6)
		return;
	sum->value = sum->value * all / counted;
	if (counted < all)
		sum->marks |= MARK_SCALED;
}

static void view_all(struct work *work)
{
	const struct part *part = work->part;

	view_init(work, &work->all, work->result->dispatches);
	work->shares = pool_calloc(&work->scratch, part->n_columns, sizeof(*work->shares));
	for (unsigned int i = PMC_INPUT_DURATION; i < part->n_columns; i++) {
		bool total = part->columns[i].total;
		struct quantity sum = { };
		double counted = 0;

		for_each(view, work->views, work->n_views) {
			const struct quantity *own = &view->scope.columns[i];

			if (isnan(own->value))
				continue;
			sum.value += own->value * (total ? 1 : view->dispatches);
			sum.marks |= own->marks;
			counted += view->dispatches;
		}
		if (!counted)
			continue;
		if (total)
			scale(work, &sum, counted);
		else
			sum.value /= counted;
		work->all.scope.columns[i] = sum;
		work->shares[i] = counted / work->result->dispatches;
	}
	view_evaluate(work, &work->all, true);
}

static const struct view *view_with(const struct work *work, unsigned int figure)
{
	for_each(view, work->views, work->n_views)
		if (!isnan(view->scope.figures[figure].value))
			return view;
	return &work->all;
}

static struct quantity choose_figure(const struct work *work, unsigned int i, double *counted)
{
	const struct view *best = view_with(work, i), *end = work->views + work->n_views;
	struct quantity result = best->scope.figures[i];

	*counted = best->dispatches;
	if (best == &work->all || !(work->part->analysis->figures[i].flags & PMC_FIGURE_TOTAL))
		return result;

	for (const struct view *view = best + 1; view < end; view++) {
		const struct quantity *own = &view->scope.figures[i];

		if (isnan(own->value) || own->formula != result.formula)
			continue;
		result.value += own->value;
		result.marks |= own->marks;
		*counted += view->dispatches;
	}
	scale(work, &result, *counted);
	return result;
}

static struct quantity view_figure(const struct work *work, const struct view *view,
				   const char *name)
{
	int i = assess_find(work->part->analysis, name);

	return i < 0 ? (struct quantity){ .value = NAN } : view->scope.figures[i];
}

static struct quantity quotient(struct quantity a, struct quantity b)
{
	return (struct quantity){
		.value = formula_operate(OP_DIVIDE, a.value, b.value),
		.marks = model_quotient_marks(a.marks, b.marks),
	};
}

static void place_on_roofline(struct work *work)
{
	const struct pmc_analysis *analysis = work->part->analysis;
	struct roofline *roofline = &work->result->roofline;
	double nearest = 0;

	for (unsigned int i = 0; i < analysis->n_figures; i++) {
		const struct view *view = view_with(work, i);
		struct quantity operations = view->scope.figures[i], rate, intensity;
		double share = view->dispatches / work->result->dispatches, peak;

		if (!analysis->figures[i].peak)
			continue;
		peak = model_peak(work->model, &view->scope, i);
		operations.marks |= view->joined ? MARK_JOINED : 0;
		rate = quotient(operations, view_figure(work, view, "run_seconds"));
		if (!(rate.value / peak > nearest))
			continue;
		intensity = quotient(operations, view_figure(work, view, "moved_bytes"));
		if (isnan(intensity.value)) {
			intensity = quotient(work->all.scope.figures[i],
					     view_figure(work, &work->all, "moved_bytes"));
			intensity.marks |= MARK_JOINED;
		}
		nearest = rate.value / peak;
		*roofline = (struct roofline){
			.type = &analysis->figures[i],
			.rate = make_figure(work, rate, share),
			.intensity = make_figure(work, intensity, share),
			.peak = peak,
		};
	}
}

static void add_entry(struct work *work, const char *name, const char *unit, struct figure figure)
{
	struct assessment *a = work->result;

	if (figure.number.kind != NUMBER_NONE)
		*POOL_PUSH(&work->study->pool, a->entries, a->n_entries) =
			(struct entry){ name, unit, figure };
}

static void add_like_time(struct work *work, const char *name, double seconds)
{
	struct figure figure = work->result->time;

	figure.number = number_real(seconds);
	add_entry(work, name, "s", figure);
}

static void list_entries(struct work *work)
{
	const struct part *part = work->part;
	struct assessment *a = work->result;

	add_entry(work, "time", "s", a->time);
	if (a->kernel->name) {
		add_entry(work, "dispatches", NULL,
			  make_figure(work, (struct quantity){ .value = a->dispatches }, 1));
		add_like_time(work, "mean_time", figure_value(&a->time) / a->dispatches);
	}
	if (a->n_ranks > 1) {
		add_entry(work, "ranks", NULL,
			  make_figure(work, (struct quantity){ .value = a->n_ranks }, 1));
		add_like_time(work, "least_rank_time", a->fastest.seconds);
		add_like_time(work, "most_rank_time", a->slowest.seconds);
	}
	if (a->limit >= 0)
		add_entry(work, "limit_share", "percent", a->figures[a->limit]);

	for (unsigned int i = 0; i < a->analysis->n_figures; i++)
		if (!(a->analysis->figures[i].flags & PMC_FIGURE_HIDDEN))
			add_entry(work, a->analysis->figures[i].name, a->analysis->figures[i].unit,
				  a->figures[i]);
	add_entry(work, "roofline_rate", "operations/s", a->roofline.rate);
	add_entry(work, "roofline_intensity", "operations/byte", a->roofline.intensity);

	a->first_count = a->n_entries;
	for (unsigned int i = PMC_INPUT_COUNT; i < part->n_columns; i++)
		add_entry(work, part->columns[i].name, part->columns[i].unit,
			  make_figure(work, work->all.scope.columns[i], work->shares[i]));
}

/* When the cycles may be mostly the profiler's own, what is worked out from them misleads. */
static void forget_rates(struct assessment *a)
{
	a->time.number = (struct number){ };
	a->time.marks.flags &= ~MARK_APPROXIMATE;
	a->roofline = (struct roofline){ };
	for (unsigned int i = 0; i < a->analysis->n_figures; i++)
		if (a->figures[i].marks.flags & MARK_APPROXIMATE ||
		    a->analysis->figures[i].flags & (PMC_FIGURE_COMPUTE | PMC_FIGURE_MEMORY))
			a->figures[i].number = (struct number){ };
}

static void assess_kernel(struct work *work)
{
	const struct pmc_analysis *analysis = work->part->analysis;
	struct assessment *a = work->result;
	struct scope chosen;

	a->analysis = analysis;
	a->marks = a->kernel->marks | work->study->marks;
	count_dispatches(work);
	view_sets(work);
	view_all(work);

	chosen = (struct scope){ work->all.scope.columns, unknowns(work, analysis->n_figures) };
	a->figures = pool_calloc(&work->study->pool, analysis->n_figures, sizeof(*a->figures));
	for (unsigned int i = 0; i < analysis->n_figures; i++) {
		double counted;

		chosen.figures[i] = choose_figure(work, i, &counted);
		a->figures[i] = make_figure(work, chosen.figures[i], counted / a->dispatches);
	}
	if (!a->timed)
		a->time = make_figure(work, view_figure(work, &work->all, "run_seconds"), 1);

	place_on_roofline(work);
	verdict_give(a, work->model, &chosen);
	if (a->doubt == DOUBT_TIME)
		forget_rates(a);
	list_entries(work);
}

static int longest_first(const void *a, const void *b)
{
	const struct assessment *x = a, *y = b;
	double x_time = fmax(figure_value(&x->time), 0), y_time = fmax(figure_value(&y->time), 0);

	return (x_time < y_time) - (x_time > y_time) ?:
	       strcmp(x->kernel->name ?: "", y->kernel->name ?: "");
}

struct assessment *assess(struct study *study)
{
	struct assessment *all = pool_calloc(&study->pool, study->n_kernels, sizeof(*all));

	for (unsigned int p = 0; p < study->n_parts; p++) {
		const struct model *model = model_new(study->parts[p]);

		for (unsigned int k = 0; k < study->n_kernels; k++) {
			struct work work = {
				.study = study,
				.model = model,
				.part = study->parts[p],
				.result = &all[k],
			};

			if (study->kernels[k]->part != work.part)
				continue;
			all[k].kernel = study->kernels[k];
			assess_kernel(&work);
			pool_free(&work.scratch);
		}
	}
	qsort(all, study->n_kernels, sizeof(*all), longest_first);
	return all;
}
