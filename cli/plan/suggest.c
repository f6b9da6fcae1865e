// SPDX-License-Identifier: GPL-2.0
/* Help with a name that a target does not have. */
#include <ctype.h>
#include <string.h>

#include "counterpart.h"
#include "lib/text.h"
#include "names.h"

#define SUGGEST_MAX	3

struct suggestions {
	const char *text;	/* the unknown name */
	char *stem;		/* the same, less any suffix */
	const char *suffix;
	struct suggestion {
		const char *name, *suffix;
		unsigned int distance;
	} best[SUGGEST_MAX];
	unsigned int n;
};

static void suggest_offer(struct suggestions *s, const char *name, bool is_event)
{
	const char *text = is_event ? s->stem : s->text;
	unsigned int limit = 1 + strlen(text) / 4, i;
	struct suggestion offer = {
		.name = name,
		.suffix = is_event ? s->suffix : "",
		.distance = text_distance(text, name, limit),
	};

	/* Someone who leaves out the block, or the end of a name, is near it too. */
	if (offer.distance > limit) {
		if (strlen(text) < 4 || strlen(name) <= strlen(text) || !strcasestr(name, text))
			return;
		offer.distance = limit + strlen(name) - strlen(text);
	}

	for (i = s->n; i && s->best[i - 1].distance > offer.distance; i--)
		if (i < SUGGEST_MAX)
			s->best[i] = s->best[i - 1];
	if (i < SUGGEST_MAX)
		s->best[i] = offer;
	s->n = MIN(s->n + 1, SUGGEST_MAX);
}

static void suggest_gather(struct suggestions *s, const struct target *target,
			   const struct spec *spec)
{
	const struct pmc_catalog *catalog = target->catalog;
	const struct pmc_arch_desc *arch = catalog->arch;
	struct target_constant constant;

	for (unsigned int i = 0; spec && i < spec->n_metrics; i++)
		if (spec_metric_is_for(&spec->metrics[i], arch->name))
			suggest_offer(s, spec->metrics[i].name, false);
	for (unsigned int b = 0; b < arch->n_blocks; b++)
		for (unsigned int i = 0; i < arch->blocks[b].n_events; i++)
			suggest_offer(s, arch->blocks[b].events[i].name, true);
	for (unsigned int i = 0; i < catalog->n_metrics; i++)
		suggest_offer(s, catalog->metrics[i].name, false);
	for_each(metric, name_clock_metrics, name_count_clock_metrics(target))
		suggest_offer(s, metric->name, false);
	for (unsigned int i = 0; i < FIRMWARE_NAMES; i++)
		suggest_offer(s, firmware_names[i].name, false);
	for (unsigned int i = 0; target_constant(target, i, &constant); i++)
		suggest_offer(s, constant.name, false);
}

static bool suggest_near(const struct target *target, const struct spec *spec, const char *text)
{
	char *stem __free = xstrdup(text), *list __free = NULL;
	struct suggestions s = { .text = text, .stem = stem, .suffix = "" };
	const char *last = strrchr(text, '_');

	if (last && name_fold(last + 1) != FOLD_COUNT) {
		stem[last - text] = '\0';
		s.suffix = last;
	}
	suggest_gather(&s, target, spec);
	for (unsigned int i = 0; i < s.n; i++)
		text_add(&list, "%s%s%s", !i ? "" : i + 1 < s.n ? ", " : " or ", s.best[i].name,
			 s.best[i].suffix);
	if (list)
		diag_hint("did you mean %s?", list);
	return s.n;
}

static bool suggest_elsewhere(const char *text, bool raw)
{
	char *list __free = NULL;
	struct target other;
	struct name name;

	for_each(catalog, pmc_catalogs, pmc_n_archs) {
		target_from_product(&other, catalog, catalog->products);
		if (raw ? name_find_raw(&other, text, 0, &name) :
		    name_find(&other, NULL, text, &name))
			text_add(&list, "%s%s", list ? ", " : "", catalog->arch->name);
	}
	if (list)
		diag_hint("it exists on %s", list);
	return list;
}

/* The longest match, since VM_MD begins with VM. */
static bool suggest_unsupported(const struct pmc_catalog *catalog, const char *text,
				const struct place *at)
{
	const struct pmc_unsupported_desc *found = NULL;

	for_each(block, catalog->unsupported, catalog->n_unsupported) {
		const char *rest = text;

		if (text_skip(&rest, block->name) && !isalpha((unsigned char)*rest) &&
		    (!found || strlen(block->name) > strlen(found->name)))
			found = block;
	}
	if (found) {
		diag_error_at(at, "%s: block %s of %s cannot be counted", text, found->name,
			      catalog->arch->name);
		diag_hint("%s", found->missing);
	}
	return found;
}

int name_complain(const struct target *target, const struct spec *spec, const char *text,
		  const struct place *at)
{
	const struct spec_metric *own = name_own(target, spec, text, false);
	const char *arch = target->catalog->arch->name;
	bool helped;

	if (suggest_unsupported(target->catalog, text, at))
		return -1;

	if (own)
		return diag_error_at(&own->at, "%s is %s:%u, which %s does not have", text,
				     own->block, own->selector, arch);
	for (unsigned int i = 0; spec && i < spec->n_metrics; i++)
		if (!strcasecmp(text, spec->metrics[i].name))
			return diag_error_at(at,
					     "%s defines %s only for other architectures than %s",
					     spec->metrics[i].at.file, text, arch);

	diag_error_at(at, "%s has no event or metric %s", arch, text);
	helped = counterpart_hint_name(target, text) || suggest_near(target, spec, text);
	helped |= suggest_elsewhere(text, false);
	if (!helped)
		diag_hint("\"pmcctl list --arch %s\" shows those that it has", arch);
	return -1;
}

int name_complain_raw(const struct target *target, const char *block, const struct place *at)
{
	char *list __free = NULL;

	if (suggest_unsupported(target->catalog, block, at))
		return -1;

	diag_error_at(at, "%s has no block %s", target->catalog->arch->name, block);
	counterpart_hint_block(target, block);
	for_each_block(other, target)
		text_add(&list, " %s", text_upper(other->name).text);
	diag_hint("a selector follows one of%s", list);
	suggest_elsewhere(block, true);
	return -1;
}
