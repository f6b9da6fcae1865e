// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "compare.h"

static double time_of(const struct assessment *assessment)
{
	return assessment ? fmax(figure_value(&assessment->time), 0) : 0;
}

static int largest_change_first(const void *a, const void *b)
{
	const struct pair *x = a, *y = b;
	double x_change = fabs(time_of(x->new) - time_of(x->old));
	double y_change = fabs(time_of(y->new) - time_of(y->old));

	return (x_change < y_change) - (x_change > y_change) ?:
	       strcmp(pair_either(x)->kernel->name ?: "", pair_either(y)->kernel->name ?: "");
}

/* A kernel goes by its name, and by its part too if either study has it on several. */
static char *key_of(const struct study_kernel *kernel, struct study *old, struct study *new)
{
	const struct part_facts *facts = &kernel->part->facts;
	const char *name = kernel->name ?: "";
	const struct study_kernel *before = map_get(&old->by_name, name);
	const struct study_kernel *after = map_get(&new->by_name, name);

	if (!(before && before->next) && !(after && after->next))
		return xstrdup(name);
	if (!kernel->name)
		return xasprintf("\n%d %d", kernel->gpu, kernel->partition);
	return xasprintf("%s\n%p %p %u", name, facts->catalog, facts->rating, facts->cus);
}

struct comparison compare(struct study *old, struct study *new)
{
	const struct assessment *before = assess(old), *after = assess(new);
	struct comparison result = {
		.pairs = pool_calloc(&new->pool, old->n_kernels + new->n_kernels,
				     sizeof(struct pair)),
	};
	struct map by_key = { };

	for (unsigned int i = 0; i < old->n_kernels; i++) {
		char *key = key_of(before[i].kernel, old, new);

		result.pairs[result.n].old = &before[i];
		*map_slot(&by_key, key) = &result.pairs[result.n++];
		free(key);
	}
	for (unsigned int i = 0; i < new->n_kernels; i++) {
		char *key = key_of(after[i].kernel, old, new);
		struct pair *pair = map_get(&by_key, key);

		if (!pair || pair->new)
			pair = &result.pairs[result.n++];
		pair->new = &after[i];
		free(key);
	}
	map_free(&by_key);
	qsort(result.pairs, result.n, sizeof(*result.pairs), largest_change_first);
	return result;
}

const struct entry *compare_find(const struct assessment *assessment, const char *name)
{
	const struct entry *loose = NULL;

	for (unsigned int i = 0; assessment && i < assessment->n_entries; i++) {
		const struct entry *entry = &assessment->entries[i];

		if (!strcmp(entry->name, name))
			return entry;
		if (!loose && !strcasecmp(entry->name, name))
			loose = entry;
	}
	return loose;
}

double compare_change(double old, double new)
{
	if (old == new)
		return 0;
	/* Without the rounding, a rise from 100 us to 105 us could be more than 5%. */
	return old ? round(1e11 * (new - old) / fabs(old)) / 1e9 : copysign(INFINITY, new);
}

static int refuse(const char *text, const char *why)
{
	diag_error("--fail-if '%s': %s", text, why);
	return diag_hint("write 'time>+5%%' for a change in percent, 'dispatches>+10' for a "
			 "difference, or 'l2_hit<50' for the new value");
}

int condition_parse(struct condition *condition, const char *text)
{
	const char *name = text + strspn(text, " "), *s = strpbrk(name, "<>");
	size_t len = strcspn(name, " <>");
	bool has_sign;
	char *end;

	if (!s)
		return refuse(text,
			      "it has no < or >; the shell takes those unless they are in quotes");
	if (!len || len > SPEC_MAX_NAME || name + len + strspn(name + len, " ") != s)
		return refuse(text, "it must start with the name of a value");
	*condition =
		(struct condition){ .text = text, .above = *s == '>', .or_equal = s[1] == '=' };
	memcpy(condition->name, name, len);

	s += 1 + condition->or_equal;
	s += strspn(s, " ");
	has_sign = *s == '+' || *s == '-';
	condition->bound = strtod(s, &end);
	if (end == s || !isfinite(condition->bound))
		return refuse(text, "a number must follow the < or >");
	end += strspn(end, " ");
	if (*end == '%' && !has_sign)
		return refuse(text, "a change needs its sign, and a value takes no %");
	condition->subject = *end == '%' ? OF_PERCENT : has_sign ? OF_DIFFERENCE : OF_VALUE;
	end += *end == '%';
	if (end[strspn(end, " ")])
		return refuse(text, "only % may follow the number; times are in seconds");
	return 0;
}

enum outcome condition_test(const struct condition *condition, const struct pair *pair,
			    const struct entry **old, const struct entry **new)
{
	long double value;
	bool needs_old = condition->subject != OF_VALUE;

	*old = needs_old ? compare_find(pair->old, condition->name) : NULL;
	*new = compare_find(pair->new, condition->name);
	if (!*new || (needs_old && !*old))
		return OUTCOME_MISSING;
	if ((*new)->figure.marks.flags || (needs_old && (*old)->figure.marks.flags))
		return OUTCOME_MARKED;

	value = number_exact((*new)->figure.number);
	if (condition->subject == OF_DIFFERENCE)
		value -= number_exact((*old)->figure.number);
	else if (condition->subject == OF_PERCENT)
		value = compare_change(number_exact((*old)->figure.number), value);
	if (value == condition->bound)
		return condition->or_equal;
	return (value > condition->bound) == condition->above;
}
