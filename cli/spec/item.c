// SPDX-License-Identifier: GPL-2.0
/*
 * Lists of names, which are the same in every format:
 *
 *	item  = NAME [ "[" index "]" ] [ ":" selector ] [ ":device=" number ]
 *	index = number | number "-" number | "*"
 */
#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "lib/text.h"
#include "reader.h"

#define ITEM_SEPARATORS	" \t\n,;|\\\"'"

size_t item_name_len(const char *s)
{
	return isdigit((unsigned char)*s) ? 0 : text_word_len(s);
}

void item_squeeze(char *s, const char *before, const char *after)
{
	char *start = s, *to = s;

	while (*s) {
		size_t blanks = strspn(s, " \t");

		if (!blanks) {
			*to++ = *s++;
			continue;
		}
		s += blanks;
		if (*s && to > start && !strchr(before, *s) && !strchr(after, to[-1]))
			*to++ = ' ';
	}
	*to = '\0';
}

static bool item_parse_index(struct spec_item *item, const char **s)
{
	__u64 first = 0, last = 0;

	if (**s == '*') {
		item->index = SPEC_INDEX_ALL;
		++*s;
	} else if (text_scan_u64(s, SPEC_MAX_INDEX, &first)) {
		item->index = SPEC_INDEX_ONE;
		last = first;
	} else {
		return false;
	}

	if (item->index == SPEC_INDEX_ONE && **s == '-') {
		item->index = SPEC_INDEX_RANGE;
		++*s;
		if (!text_scan_u64(s, SPEC_MAX_INDEX, &last) || last < first)
			return false;
	}
	item->first = first;
	item->last = last;
	return *(*s)++ == ']';
}

/* PAPI and the tools that are built on it put a component before the name. */
static const char *item_skip_component(const char *word)
{
	static const char * const components[] = { "rocm::", "rocp_sdk::" };
	const char *s = word;

	text_skip(&s, "PAPI_NATIVE_");
	for (size_t i = 0; i < ARRAY_SIZE(components); i++)
		if (text_skip(&s, components[i]))
			return s + (*s == ':');
	return word;
}

/* Other tools' spellings, whose instances have numbers of their own.  False if it is none. */
static bool item_refuse_spelling(const char *word, const struct place *at)
{
	const char *name = item_skip_component(word), *s = strcasestr(word, ":instance=");
	char block[16], alias[SPEC_MAX_NAME + 1];
	int len = item_name_len(name);

	if (s)
		diag_error_at(at, "\"%.200s\" is PAPI's name: write %.*s[%d], with --index=unit",
			      word, len, name, (int)strtol(strchr(s, '=') + 1, NULL, 10));
	else if (strcasestr(word, "DIMENSION_"))
		diag_error_at(at, "\"%.200s\" has dimensions: write %.*s[*] for every instance",
			      word, len, name);
	else if (sscanf(word, "amdgpu_%15[a-z0-9]%*[_0-9]/%127[a-z0-9_]", block, alias) == 2 ||
		 sscanf(word, "amdgpu_%15[a-z0-9]/%127[a-z0-9_]", block, alias) == 2)
		diag_error_at(at, "\"%.200s\" is perf's spelling: write %s_%s", word, block, alias);
	else
		return false;
	return true;
}

/* Fills in all but the name.  Returns NULL, or what is wrong. */
static const char *item_parse(struct spec_item *item, const char *word)
{
	size_t len = item_name_len(word);
	const char *s = word + len;
	__u64 n;

	*item = (struct spec_item){ .selector = -1, .device = -1 };
	if (!len)
		return "a name starts with a letter";
	if (len > SPEC_MAX_NAME)
		return "no name is that long";

	if (*s == '[') {
		s++;
		if (!item_parse_index(item, &s))
			return "an index is written as [3], [0-15] or [*]";
	}
	if (*s == ':' && isdigit((unsigned char)s[1])) {
		s++;
		if (!text_scan_u64(&s, USHRT_MAX, &n))
			return "no selector is that large";
		item->selector = n;
	}
	if (text_skip(&s, ":device=")) {
		if (!text_scan_u64(&s, INT_MAX, &n))
			return "a device is chosen by its number, as in :device=0";
		item->device = n;
	}
	return *s ? "write NAME, NAME[index], NAME:device=N or BLOCK[index]:selector" : NULL;
}

static char *item_prepare(const char *list)
{
	char *copy = xstrdup(list);

	item_squeeze(copy, ":=[]-", ":=[-");
	return copy;
}

bool item_is_list(const char *list)
{
	char *copy __free = item_prepare(list);
	struct spec_item item;

	for_each_word(word, copy, ITEM_SEPARATORS)
		if (item_parse(&item, item_skip_component(word)))
			return false;
	return true;
}

static int item_add(struct spec *spec, struct spec_pass *pass, const char *word,
		    const struct place *at)
{
	struct spec_item item;
	const char *name = item_skip_component(word), *fault = item_parse(&item, name);

	if (fault && item_refuse_spelling(word, at))
		return -1;
	if (fault) {
		diag_error_at(at, "\"%.200s\" is not a counter", word);
		return diag_hint("%s", fault);
	}
	if (++spec->n_items > SPEC_MAX_ITEMS)
		return spec_too_large(at, SPEC_MAX_ITEMS, "names");

	item.name = pool_strndup(&spec->pool, name, item_name_len(name));
	item.at = *at;
	*POOL_PUSH(&spec->pool, pass->items, pass->n_items) = item;
	return 0;
}

int item_add_list(struct spec *spec, struct spec_pass *pass, const char *list,
		  const struct place *at)
{
	char *copy __free = item_prepare(list);

	for_each_word(word, copy, ITEM_SEPARATORS)
		if (item_add(spec, pass ?: &spec->passes[spec->n_passes - 1], word, at))
			return -1;
	return 0;
}
