// SPDX-License-Identifier: GPL-2.0
/*
 * Where the hook finds its functions in each release's table.  The sizes and slots
 * are counted from hsa_api_trace.h at that release's tag in ROCr's repository.
 */
#include <kselftest_harness.h>

#include "cli/hook/runtime.h"

#define REFUSED	0

FIXTURE(release) {
	struct rocr_root root;
};

FIXTURE_VARIANT(release) {
	unsigned int root, tables, ext_slots;
	unsigned int intercept_create;
	bool has_descriptors;
};

FIXTURE_VARIANT_ADD(release, rocm_5_2) { 1, 1, 48, 35, false };
FIXTURE_VARIANT_ADD(release, rocm_5_5) { 1, 1, 51, 35, false };
FIXTURE_VARIANT_ADD(release, rocm_5_6) { 1, 1, 55, 37, false };
FIXTURE_VARIANT_ADD(release, rocm_6_0) { 2, 2, 67, 37, false };
FIXTURE_VARIANT_ADD(release, rocm_6_1) { 3, 2, 68, 37, false };
FIXTURE_VARIANT_ADD(release, rocm_6_2) { 3, 2, 70, 37, false };
FIXTURE_VARIANT_ADD(release, with_counted_queues) { 3, 2, 78, 37, false };
FIXTURE_VARIANT_ADD(release, rocm_10) { 3, 2, 87, 37, true };
FIXTURE_VARIANT_ADD(release, between_two_layouts) { 1, 1, 53, REFUSED, false };
FIXTURE_VARIANT_ADD(release, too_small) { 3, 2, 20, REFUSED, false };
FIXTURE_VARIANT_ADD(release, unknown_root) { 4, 2, 70, REFUSED, false };
FIXTURE_VARIANT_ADD(release, unknown_tables) { 3, 3, 70, REFUSED, false };

static int get_loader(uint16_t extension __attribute__((unused)),
		      uint16_t major __attribute__((unused)), size_t size, void *table)
{
	memset(table, 0, size);
	return ROCR_OK;
}

/* Each slot holds its own number. */
static struct rocr_table *new_table(unsigned int major, unsigned int slots)
{
	size_t size = sizeof(struct rocr_table) + slots * sizeof(void *);
	struct rocr_table *table = calloc(1, size);

	table->version = (struct rocr_version){ .major = major, .size = size };
	for (uintptr_t i = 0; i < slots; i++)
		table->slots[i] = (void *)i;
	return table;
}

FIXTURE_SETUP(release)
{
	self->root.version.major = variant->root;
	self->root.core = new_table(variant->tables, 125);
	self->root.core->slots[98] = get_loader;
	self->root.ext = new_table(variant->tables, variant->ext_slots);
}

FIXTURE_TEARDOWN(release)
{
	free(self->root.core);
	free(self->root.ext);
}

TEST_F(release, is_bound_or_refused)
{
	ASSERT_EQ(variant->intercept_create != REFUSED, runtime_bind(&self->root));
	if (variant->intercept_create == REFUSED)
		return;
	EXPECT_EQ(variant->intercept_create, (uintptr_t)rocr.queue_intercept_create);
	EXPECT_EQ(13U, (uintptr_t)rocr.memory_pool_allocate);
	EXPECT_EQ(variant->ext_slots >= 55 ? 16U : 0, (uintptr_t)rocr.copy_on_engine);
	EXPECT_EQ(variant->has_descriptors ? 86U : 0, (uintptr_t)rocr.queue_create_many);
}

TEST_HARNESS_MAIN
