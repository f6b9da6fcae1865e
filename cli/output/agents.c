// SPDX-License-Identifier: GPL-2.0
#include "agents.h"
#include "gpu/kfd.h"
#include "lib/file.h"
#include "lib/text.h"

#define FAMILY_GFX9	141		/* AMDGPU_FAMILY_AI */

/* The numbers, in order.  Unless computed below, each is KFD's property of that name. */
static const char *const columns[] = {
	"Cpu_Cores_Count", "Simd_Count", "Cpu_Core_Id_Base", "Simd_Id_Base", "Max_Waves_Per_Simd",
	"Lds_Size_In_Kb", "Gds_Size_In_Kb", "Num_Gws", "Wave_Front_Size", "Num_Xcc", "Cu_Count",
	"Array_Count", "Num_Shader_Banks", "Simd_Arrays_Per_Engine", "Cu_Per_Simd_Array",
	"Simd_Per_Cu", "Max_Slots_Scratch_Cu", "Gfx_Target_Version", "Vendor_Id", "Device_Id",
	"Location_Id", "Domain", "Drm_Render_Minor", "Num_Sdma_Engines", "Num_Sdma_Xgmi_Engines",
	"Num_Sdma_Queues_Per_Engine", "Num_Cp_Queues", "Max_Engine_Clk_Ccompute",
	"Max_Engine_Clk_Fcompute", "Sdma_Fw_Version", "Fw_Version", "Capability", "Cu_Per_Engine",
	"Max_Waves_Per_Cu", "Family_Id", "Workgroup_Max_Size", "Grid_Max_Size", "Local_Mem_Size",
	"Hive_Id", "Gpu_Id", "Workgroup_Max_Dim_X", "Workgroup_Max_Dim_Y", "Workgroup_Max_Dim_Z",
	"Grid_Max_Dim_X", "Grid_Max_Dim_Y", "Grid_Max_Dim_Z",
};

/* The value of @key's first line in @cpuinfo, or "".  Free it. */
static char *describe_cpu(const char *cpuinfo, const char *key)
{
	const char *line = strstr(cpuinfo, key) ?: "";
	char value[256] = "";

	sscanf(line, "%*[^:]:%255[^\n]", value);
	return xstrdup(text_trim(value));
}

static __u64 ratio(__u64 a, __u64 b)
{
	return b ? a / b : 0;
}

static __u64 column_value(const struct kfd_node *node, const char *column, __u64 cpu_family)
{
	__u64 simds = kfd_property(node, "simd_per_cu");
	__u64 cus = ratio(kfd_property(node, "simd_count"), simds);
	__u64 engines = ratio(kfd_property(node, "array_count"),
			      kfd_property(node, "simd_arrays_per_engine"));
	const struct {
		const char *column;
		__u64 gpu, cpu;
	} computed[] = {
		{ "Num_Xcc", kfd_property(node, "num_xcc") ?: 1, 1 },
		{ "Cu_Count", cus, kfd_property(node, "cpu_cores_count") },
		{ "Num_Shader_Banks", engines, 0 },
		{ "Cu_Per_Engine", ratio(cus, engines), 0 },
		{ "Max_Waves_Per_Cu", simds * kfd_property(node, "max_waves_per_simd"), 0 },
		{ "Family_Id", kfd_property(node, "gfx_target_version") / 10000 == 9 ?
			       FAMILY_GFX9 : 0, cpu_family },
		{ "Gpu_Id", node->id, 0 },
		/* The same in every GPU's line that rocprofv3 writes. */
		{ "Workgroup_Max_Size", 1024, 0 },
		{ "Workgroup_Max_Dim_X", 1024, 0 },
		{ "Workgroup_Max_Dim_Y", 1024, 0 },
		{ "Workgroup_Max_Dim_Z", 1024, 0 },
		{ "Grid_Max_Size", 0xffffffff, 0 },
		{ "Grid_Max_Dim_X", 0x7fffffff, 0 },
		{ "Grid_Max_Dim_Y", 0xffff, 0 },
		{ "Grid_Max_Dim_Z", 0xffff, 0 },
	};
	char *property __free = text_lower(xstrdup(column));

	for_each_row(row, computed)
		if (!strcmp(row->column, column))
			return node->id ? row->gpu : row->cpu;
	return kfd_property(node, property);
}

static void write_names(FILE *file, const struct kfd_node *node, const char *cpu)
{
	unsigned int version = kfd_property(node, "gfx_target_version");

	if (node->id) {
		fprintf(file, "\"gfx%u%x%x\",\"AMD\",\"unknown\",", version / 10000,
			version / 100 % 100, version % 100);
	} else {
		text_put_csv(file, cpu, true);
		fputs(",\"CPU\",", file);
		text_put_csv(file, cpu, true);
		fputc(',', file);
	}
	text_put_csv(file, node->name, true);
}

void agents_write(FILE *file)
{
	char cpuinfo[1024], *cpu __free = NULL, *family __free = NULL;
	struct kfd_node node;

	file_read(cpuinfo, sizeof(cpuinfo), "/proc/cpuinfo");
	cpu = describe_cpu(cpuinfo, "\nmodel name");
	family = describe_cpu(cpuinfo, "\ncpu family");
	fputs("\"Node_Id\",\"Logical_Node_Id\",\"Agent_Type\",", file);
	for (unsigned int i = 0; i < ARRAY_SIZE(columns); i++)
		fprintf(file, "\"%s\",", columns[i]);
	fputs("\"Name\",\"Vendor_Name\",\"Product_Name\",\"Model_Name\"\n", file);

	for (unsigned int n = 0; kfd_read_node(n, &node) > 0; n++) {
		if (!node.properties[0])
			continue;
		fprintf(file, "%u,%u,\"%s\",", n, n, node.id ? "GPU" : "CPU");
		for (unsigned int i = 0; i < ARRAY_SIZE(columns); i++)
			fprintf(file, "%llu,", column_value(&node, columns[i], atoi(family)));
		write_names(file, &node, cpu);
		fputc('\n', file);
	}
}
