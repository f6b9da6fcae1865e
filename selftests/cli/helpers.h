/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of pmcctl's core share. */
#ifndef SELFTESTS_CLI_HELPERS_H
#define SELFTESTS_CLI_HELPERS_H

#include <stdint.h>

#include "plan/plan.h"

/* The harness reports here, which leaves stderr to pmcctl's diagnostics. */
#define TH_LOG_STREAM stdout

#define EXPECT_HAS(text, part) \
	EXPECT_NE(NULL, strstr(text, part)) TH_LOG("no \"%s\" in\n%s", part, text)

/* Drops diagnostics from here on.  The sanitizers' reports still get through. */
void hush(void);
/* The harness ends a test with _exit(), which skips LeakSanitizer. */
bool leaked(void);

void random_seed(unsigned int seed);
/* From 0 to @n - 1. */
unsigned int random_below(unsigned int n);

struct spec *spec_new(void);
/* Takes NULL. */
void spec_free(struct spec *spec);
/* NULL if @text is refused. */
struct spec *spec_of(const char *text);
/* Free the result. */
char *spec_text(const struct spec *spec);
/* In all but where things stood. */
bool spec_equal(const struct spec *a, const struct spec *b);

struct target target_of(const char *name);
const struct plan_value *value_named(const struct plan_pass *pass, const char *name);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif /* SELFTESTS_CLI_HELPERS_H */
