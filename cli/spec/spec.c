// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "reader.h"

static const struct filter no_filter;

void spec_release(struct spec *spec)
{
	for_each(filter, spec->filters, spec->n_filters)
		filter_release(*filter);
	map_free(&spec->said);
	pool_free(&spec->pool);
}

int spec_too_large(const struct place *at, unsigned long limit, const char *what)
{
	diag_error_at(at, "more than %lu %s, the limit for a spec", limit, what);
	return diag_hint("divide it between several files");
}

struct spec_pass *spec_add_pass(struct spec *spec, const struct place *at)
{
	struct spec_pass *pass;

	if (spec->n_passes == SPEC_MAX_PASSES) {
		spec_too_large(at, SPEC_MAX_PASSES, "passes");
		return NULL;
	}
	pass = POOL_PUSH(&spec->pool, spec->passes, spec->n_passes);
	*pass = (struct spec_pass){ .at = *at, .filter = &no_filter, .input = spec->n_inputs };
	return pass;
}

struct filter *spec_add_filter(struct spec *spec)
{
	struct filter *filter = pool_calloc(&spec->pool, 1, sizeof(*filter));

	*POOL_PUSH(&spec->pool, spec->filters, spec->n_filters) = filter;
	return filter;
}

const struct filter *spec_share_filter(struct spec *spec, const struct filter *filter)
{
	if (!filter_is_set(filter))
		return &no_filter;
	for (unsigned int i = 0; i < spec->n_passes; i++)
		if (filter_equal(spec->passes[i].filter, filter))
			return spec->passes[i].filter;
	return filter;
}

int spec_read_bytes(struct spec *spec, const char *file, const void *bytes, size_t len)
{
	char *text __free = source_clean(file, bytes, len);
	enum kind kind;

	if (!text)
		return -1;
	file = pool_strdup(&spec->pool, file);
	spec->n_inputs++;
	kind = kind_of(text);
	return kind == KIND_LINES ? lines_read(spec, file, text) :
	       kind == KIND_JOBS ? jobs_read(spec, file, text) : kind_refuse(kind, file);
}

int spec_read_input(struct spec *spec, const char *input)
{
	struct spec_pass *pass;

	if (*input != '@')
		return source_read(spec, input, spec_read_bytes);
	spec->n_inputs++;
	pass = spec_add_pass(spec, &(struct place){ .file = pool_strdup(&spec->pool, input) });
	if (pass)
		pass->preset = pass->at.file + 1;
	return pass ? 0 : -1;
}

int spec_read_names(struct spec *spec, const char *names)
{
	char *text __free = source_clean("-e", names, strlen(names));
	static const struct place at = { .file = "-e" };
	unsigned int before = spec->n_items;

	if (!text)
		return -1;
	if (!spec->names_pass) {
		spec->n_inputs++;
		spec->names_pass = spec_add_pass(spec, &at) ? spec->n_passes : 0;
	}
	if (!spec->names_pass ||
	    item_add_list(spec, &spec->passes[spec->names_pass - 1], text, &at))
		return -1;
	if (spec->n_items == before)
		return diag_error("-e needs a name, as in -e TCC_HIT,TCC_MISS");
	return 0;
}

bool spec_has_filter(const struct spec *spec)
{
	return FIND(pass, spec->passes, spec->n_passes, filter_is_set(pass->filter));
}

bool spec_names_devices(const struct spec *spec)
{
	for_each(pass, spec->passes, spec->n_passes)
		if (FIND(item, pass->items, pass->n_items, item->device >= 0))
			return true;
	return spec->n_gpus;
}

bool spec_wants_device(const struct spec *spec, unsigned int device)
{
	return !spec->n_gpus || FIND(number, spec->gpus, spec->n_gpus, *number == device);
}
