// SPDX-License-Identifier: GPL-2.0
#include <sanitizer/lsan_interface.h>
#include <string.h>

#include "helpers.h"
#include "lib/text.h"

static unsigned short random_state[3];

void hush(void)
{
	stderr = xcheck(fopen("/dev/null", "w"));
}

bool leaked(void)
{
	return __lsan_do_recoverable_leak_check();
}

/* POSIX fixes nrand48()'s sequence, so a seed means the same everywhere. */
void random_seed(unsigned int seed)
{
	random_state[0] = 0x330e;
	random_state[1] = seed;
	random_state[2] = seed >> 16;
}

unsigned int random_below(unsigned int n)
{
	return (nrand48(random_state) >> 4) % n;
}

struct spec *spec_new(void)
{
	return xcalloc(1, sizeof(struct spec));
}

void spec_free(struct spec *spec)
{
	if (spec)
		spec_release(spec);
	free(spec);
}

struct spec *spec_of(const char *text)
{
	struct spec *spec = spec_new();

	if (!spec_read_bytes(spec, "test", text, strlen(text)))
		return spec;
	spec_free(spec);
	return NULL;
}

char *spec_text(const struct spec *spec)
{
	struct text_stream text;

	text_begin(&text);
	spec_print(spec, text.file);
	return text_end(&text);
}

static bool same_text(const char *a, const char *b)
{
	return !strcmp(a ?: "", b ?: "");
}

static bool pass_equal(const struct spec_pass *a, const struct spec_pass *b)
{
	if (a->n_items != b->n_items || !filter_equal(a->filter, b->filter))
		return false;

	for (unsigned int i = 0; i < a->n_items; i++) {
		const struct spec_item *x = &a->items[i], *y = &b->items[i];

		if (!same_text(x->name, y->name) || x->index != y->index || x->first != y->first ||
		    x->last != y->last || x->selector != y->selector || x->device != y->device)
			return false;
	}
	return true;
}

bool spec_equal(const struct spec *a, const struct spec *b)
{
	bool equal = a->n_passes == b->n_passes && a->n_metrics == b->n_metrics &&
		     a->n_gpus == b->n_gpus;

	for (unsigned int i = 0; equal && i < a->n_passes; i++)
		equal = pass_equal(&a->passes[i], &b->passes[i]);
	for (unsigned int i = 0; equal && i < a->n_gpus; i++)
		equal = a->gpus[i] == b->gpus[i];
	for (unsigned int i = 0; equal && i < a->n_metrics; i++)
		equal = same_text(a->metrics[i].name, b->metrics[i].name) &&
			same_text(a->metrics[i].formula, b->metrics[i].formula) &&
			same_text(a->metrics[i].unit, b->metrics[i].unit) &&
			same_text(a->metrics[i].description, b->metrics[i].description);
	return equal;
}

struct target target_of(const char *name)
{
	struct target target;

	if (target_from_name(&target, name))
		abort();
	return target;
}

const struct plan_value *value_named(const struct plan_pass *pass, const char *name)
{
	for (unsigned int i = 0; i < pass->n_values; i++)
		if (!strcmp(pass->values[i].name, name))
			return &pass->values[i];
	return NULL;
}
