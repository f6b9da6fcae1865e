// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "reader.h"

static const struct filter no_filter;

struct spec *spec_new(void)
{
	return xcalloc(1, sizeof(struct spec));
}

void spec_free(struct spec *spec)
{
	if (!spec)
		return;
	for (unsigned int i = 0; i < spec->n_filters; i++)
		filter_release(spec->filters[i]);
	map_free(&spec->said);
	pool_free(&spec->pool);
	free(spec);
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

/* Frees @text, which is NULL after an error. */
static int spec_read_text(struct spec *spec, const char *file, char *text)
{
	enum kind kind;
	int err;

	if (!text)
		return -1;
	file = pool_strdup(&spec->pool, file);
	spec->n_inputs++;
	kind = kind_of(text);
	err = kind == KIND_LINES ? lines_read(spec, file, text) :
	      kind == KIND_JOBS ? jobs_read(spec, file, text) : kind_refuse(kind, file);
	free(text);
	return err;
}

int spec_read_bytes(struct spec *spec, const char *file, const void *bytes, size_t len)
{
	return spec_read_text(spec, file, source_clean(file, bytes, len));
}

int spec_read_input(struct spec *spec, const char *input)
{
	struct spec_pass *pass;

	if (*input != '@')
		return spec_read_text(spec, source_name(input), source_read(input));
	spec->n_inputs++;
	pass = spec_add_pass(spec, &(struct place){ .file = pool_strdup(&spec->pool, input) });
	if (pass)
		pass->preset = pass->at.file + 1;
	return pass ? 0 : -1;
}

int spec_read_names(struct spec *spec, const char *names)
{
	static const struct place at = { .file = "-e" };
	char *text = source_clean(at.file, names, strlen(names));
	unsigned int before = spec->n_items;
	int err;

	if (!text)
		return -1;
	if (!spec->names_pass) {
		spec->n_inputs++;
		spec->names_pass = spec_add_pass(spec, &at) ? spec->n_passes : 0;
	}
	err = spec->names_pass ?
	      item_add_list(spec, &spec->passes[spec->names_pass - 1], text, &at) : -1;
	free(text);
	if (!err && spec->n_items == before)
		return diag_error("-e needs a name, as in -e TCC_HIT,TCC_MISS");
	return err;
}

bool spec_has_filter(const struct spec *spec)
{
	for (unsigned int i = 0; i < spec->n_passes; i++)
		if (filter_is_set(spec->passes[i].filter))
			return true;
	return false;
}

bool spec_names_devices(const struct spec *spec)
{
	for (unsigned int p = 0; p < spec->n_passes; p++)
		for (unsigned int i = 0; i < spec->passes[p].n_items; i++)
			if (spec->passes[p].items[i].device >= 0)
				return true;
	return spec->n_gpus;
}

bool spec_wants_device(const struct spec *spec, unsigned int device)
{
	for (unsigned int i = 0; i < spec->n_gpus; i++)
		if (spec->gpus[i] == device)
			return true;
	return !spec->n_gpus;
}
