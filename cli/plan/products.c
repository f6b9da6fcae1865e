// SPDX-License-Identifier: GPL-2.0
/* The names that people give to architectures and products. */
#include <ctype.h>
#include <string.h>

#include "lib/diag.h"
#include "lib/text.h"
#include "target.h"

#define NAME_SIZE	64

/* Code names, LLVM's targets, and cards that are built like one of the catalog's. */
static const char * const synonyms[][2] = {
	{ "SouthernIslands", "gfx6" }, { "gfx600", "Tahiti" }, { "gfx601", "Pitcairn" },
	{ "gfx602", "Oland" }, { "CapeVerde", "Verde" }, { "HD7970", "Tahiti" },
	{ "Vega64", "Vega10" }, { "MI25", "Vega10" }, { "Vega20", "gfx906" }, { "VII", "MI50" },
	{ "CDNA", "gfx908" }, { "CDNA1", "gfx908" }, { "Arcturus", "gfx908" },
	{ "CDNA2", "gfx90a" }, { "Aldebaran", "gfx90a" },
	{ "CDNA3", "gfx942" }, { "AquaVanjaram", "gfx942" }, { "CDNA4", "gfx950" },
	{ "RDNA2", "gfx1030" }, { "Navi21", "gfx1030" }, { "SiennaCichlid", "gfx1030" },
	{ "RDNA3", "gfx1100" }, { "Navi31", "gfx1100" }, { "RDNA35", "gfx1151" },
	{ "StrixHalo", "gfx1151" }, { "RDNA4", "gfx1201" }, { "Navi48", "gfx1201" },
	{ "6700XT", "gfx1031" }, { "6600XT", "gfx1032" }, { "680M", "gfx1035" },
	{ "7800XT", "gfx1101" }, { "7600", "gfx1102" }, { "780M", "gfx1103" },
	{ "890M", "gfx1150" }, { "9060XT", "gfx1200" },
};

/* "AMD Instinct MI-300X" becomes "MI300X", and "gfx90a:xnack-" becomes "gfx90a". */
static const char *bare_name(const char *name, char text[NAME_SIZE])
{
	static const char * const brands[] = { "AMD", "Radeon", "Instinct", "RX" };
	const char *bare = text;
	size_t len = 0;

	for (; *name && *name != ':' && len < NAME_SIZE - 1; name++)
		if (isalnum((unsigned char)*name))
			text[len++] = *name;
	text[len] = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(brands); i++)
		text_skip(&bare, brands[i]);
	return bare;
}

static bool find_product(struct target *target, const char *name, const char *ending)
{
	char whole[NAME_SIZE + 1], text[NAME_SIZE];

	snprintf(whole, sizeof(whole), "%s%s", name, ending);
	for_each(c, pmc_catalogs, pmc_n_archs) {
		for (unsigned int i = 0; i < c->n_products; i++) {
			if (strcasecmp(whole, c->arch->name) &&
			    strcasecmp(whole, bare_name(c->products[i].name, text)))
				continue;
			target_from_product(target, c, &c->products[i]);
			return true;
		}
	}
	return false;
}

int target_from_name(struct target *target, const char *name)
{
	char text[NAME_SIZE];
	const char *bare = bare_name(name, text);

	for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++)
		if (!strcasecmp(bare, synonyms[i][0]))
			bare = synonyms[i][1];
	/* A series is named without the X of its first product, as MI300 and MI350 are. */
	if (find_product(target, bare, "") || find_product(target, bare, "X"))
		return 0;

	diag_error("unknown architecture \"%s\"; these are supported:", name);
	for_each(catalog, pmc_catalogs, pmc_n_archs) {
		char *names __free = NULL;

		for_each(product, catalog->products, catalog->n_products)
			text_add(&names, " %s", product->name);
		diag_hint("%-7s%s", catalog->arch->name, names);
	}
	return -1;
}
