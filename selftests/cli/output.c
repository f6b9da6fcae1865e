// SPDX-License-Identifier: GPL-2.0
/* Records as CSV, JSON, a table and a heat map, and the file that they go to. */
#include <fcntl.h>
#include <limits.h>
#include <pty.h>
#include <string.h>

#include "helpers.h"
#include "lib/text.h"
#include "output/table.h"

#include "kselftest_harness.h"

#define HEADER	"pass,gpu,time,dispatch,kernel,name,value,note," \
		"partition,process,duration,grid,workgroup,counted,unit,marks,arch,cus,xccs\n"
#define BLIND	"blind: no queue that opted in was seen"
#define NOTES	"interrupted; " BLIND

FIXTURE(file) {
	char path[32];
};

FIXTURE_SETUP(file)
{
	int fd;

	snprintf(self->path, sizeof(self->path), "/tmp/pmcctl-output-XXXXXX");
	fd = mkstemp(self->path);
	ASSERT_EQ(1000, dprintf(fd, "%1000s", "earlier results"));
	close(fd);
	unsetenv("COLUMNS");
	hush();
}

FIXTURE_TEARDOWN(file)
{
	unlink(self->path);
}

/* What a shell command prints, with @path as its input. */
static char *through(const char *command, const char *path)
{
	FILE *pipe = xcheck(popen(xasprintf("%s < %s", command, path), "r"));
	char *text = xcalloc(4096, 1);

	text[fread(text, 1, 4095, pipe)] = '\0';
	pclose(pipe);
	return text;
}

static struct record record_of(const char *name, struct number value)
{
	struct record record = RECORD_INIT;

	record.name = name;
	record.value.number = value;
	return record;
}

static void write_records(enum output_format format, const char *path, const char *kernel)
{
	struct output *output = xcheck(output_open(format, path));
	struct record records[] = {
		{
			.pass = 1, .gpu = 0, .partition = -1, .time = 0.25, .dispatch = 7,
			.kernel = kernel, .name = "TCC_MISS[73]",
			.value = { number_integer(~0ULL),
				   { MARK_INTERRUPTED | MARK_BLIND_NO_QUEUE }, 1 },
			.process = 42, .duration = 1e-5, .grid = 4096, .workgroup = 64,
			.unit = "KiB", .arch = "gfx942", .cus = 304, .xccs = 8,
		},
		record_of("Ratio", number_real(-1.0 / 3)),
		record_of("Rate", (struct number){ .kind = NUMBER_NONE }),
	};

	for (size_t i = 0; i < ARRAY_SIZE(records); i++)
		output_put(output, &records[i]);
	if (output_close(output))
		abort();
}

TEST_F(file, csv_has_a_row_per_value_and_replaces_what_was_there)
{
	write_records(OUTPUT_DEFAULT, self->path, "f<a, \"b\">\nc");
	EXPECT_STREQ(HEADER
		     "1,0,0.250000,7,\"f<a, \"\"b\"\">\nc\",TCC_MISS[73],18446744073709551615,"
		     NOTES ",,42,1e-05,4096,64,1,KiB,interrupted blind,gfx942,304,8\n"
		     ",,,,,Ratio,-0.333333333333333,,,,,,,,,,,,\n"
		     ",,,,,Rate,,not available,,,,,,,,,,,\n", through("cat", self->path));
}

TEST_F(file, csv_gives_a_spreadsheet_no_formula)
{
	write_records(OUTPUT_CSV, self->path, "=1+1");
	EXPECT_HAS(through("cat", self->path), ",7,\"'=1+1\",");
}

/* From version 1.7 jq prints a number as it was written, unless it has computed with it. */
#define JQ_BY_VALUE	"jq -c '(.. | numbers) += 0 | "

TEST_F(file, json_reads_back_in_jq)
{
	write_records(OUTPUT_JSON, self->path, "a\"\\\n\x1b é\xff");
	EXPECT_STREQ("a\"\\\n\x1b é\ufffd", through("jq -j '.[0].kernel'", self->path));
	EXPECT_STREQ("[1,0,0.25,7,\"" NOTES "\"]\n",
		     through(JQ_BY_VALUE ".[0] | [.pass, .gpu, .time, .dispatch, .note]'", self->path));
	EXPECT_STREQ("[null,null,null,null,null,\"Rate\",null,\"not available\"]\n",
		     through("jq -c '[.[2][]][:8]'", self->path));
	EXPECT_STREQ("[null,42,1e-05,4096,64,1,\"KiB\",\"interrupted blind\"]\n",
		     through(JQ_BY_VALUE "[.[0][]][8:16]'", self->path));
	EXPECT_HAS(through("cat", self->path), "\"value\":18446744073709551615,");
}

static void write_partition(enum output_format format, const char *path)
{
	struct output *output = xcheck(output_open(format, path));
	struct record record = record_of("A", number_integer(1));

	record.gpu = 0;
	record.partition = 3;
	record.value.marks.flags = MARK_BLIND_NO_QUEUE;
	output_put(output, &record);
	output_close(output);
}

TEST_F(file, every_format_tells_partitions_apart)
{
	write_partition(OUTPUT_CSV, self->path);
	EXPECT_STREQ(HEADER ",0,,,,A,1,partition 3; " BLIND ",3,,,,,,,blind,,,\n",
		     through("cat", self->path));
	write_partition(OUTPUT_JSON, self->path);
	EXPECT_STREQ("3" BLIND, through("jq -j '.[0] | .partition, .note'", self->path));
	write_partition(OUTPUT_TABLE, self->path);
	EXPECT_STREQ("GPU 0, partition 3\n  1  A (" BLIND ")\n", through("cat", self->path));
}

TEST_F(file, json_is_whole_after_every_flush)
{
	struct output *output = output_open(OUTPUT_JSON, self->path);
	struct record record = record_of("A", number_integer(1));

	for (unsigned int n = 0; n < 3; n++) {
		ASSERT_EQ(0, output_flush(output));
		EXPECT_EQ(n, atoi(through("jq 'length + 10'", self->path)) - 10);
		output_put(output, &record);
	}
	ASSERT_EQ(0, output_close(output));
	EXPECT_STREQ("3\n", through("jq length", self->path));
}

TEST_F(file, a_table_shows_no_control_character)
{
	setenv("COLUMNS", "200", 1);
	write_records(OUTPUT_TABLE, self->path, "k\x1b[2J");
	EXPECT_STREQ("pass 1, GPU 0, 0.250 s, dispatch 7, k\\x1b[2J\n"
		     "  18,446,744,073,709,551,615  TCC_MISS[73] [KiB] (" NOTES ")\n"
		     "\n"
		     "  -0.333  Ratio\n"
		     "     n/a  Rate\n", through("cat", self->path));
}

TEST_F(file, stays_as_it_was_if_nothing_is_counted)
{
	EXPECT_EQ(0, output_close(output_open(OUTPUT_CSV, self->path)));
	EXPECT_EQ(1000, strlen(through("cat", self->path)));

	unlink(self->path);
	EXPECT_EQ(0, output_close(output_open(OUTPUT_CSV, self->path)));
	EXPECT_NE(0, access(self->path, F_OK));
}

TEST_F(file, that_is_also_a_log_keeps_what_the_command_wrote)
{
	int saved = dup(STDERR_FILENO);

	dup2(open(self->path, O_WRONLY | O_TRUNC), STDERR_FILENO);
	dprintf(STDERR_FILENO, "before\n");
	write_partition(OUTPUT_CSV, "/dev/stderr");
	dprintf(STDERR_FILENO, "after\n");
	dup2(saved, STDERR_FILENO);
	EXPECT_STREQ("before\n" HEADER ",0,,,,A,1,partition 3; " BLIND ",3,,,,,,,blind,,,\nafter\n",
		     through("cat", self->path));
}

TEST_F(file, that_cannot_be_written_is_refused_at_once)
{
	EXPECT_EQ(NULL, output_open(OUTPUT_CSV, xasprintf("%s/below", self->path)));
	EXPECT_EQ(NULL, output_open(OUTPUT_CSV, "/"));
}

TEST_F(file, that_has_a_writer_is_refused_to_a_second)
{
	struct output *first = output_open(OUTPUT_CSV, self->path);

	ASSERT_EQ(0, output_flush(first));
	EXPECT_EQ(NULL, output_open(OUTPUT_CSV, self->path));
	EXPECT_EQ(0, output_close(first));
	EXPECT_STREQ(HEADER, through("cat", self->path));
	EXPECT_NE(NULL, output_open(OUTPUT_CSV, self->path));
}

TEST_F(file, whose_name_ends_in_json_is_json_unless_told_otherwise)
{
	char *path = xasprintf("%s.JSON", self->path);
	struct output *output = output_open(OUTPUT_DEFAULT, path);

	EXPECT_EQ(OUTPUT_JSON, output_format(output));
	output_close(output);
	output = output_open(OUTPUT_CSV, path);
	EXPECT_EQ(OUTPUT_CSV, output_format(output));
	output_close(output);
}

TEST_F(file, names_take_the_rank_of_the_innermost_launcher)
{
	clearenv();
	EXPECT_STREQ("r0", output_expand_path("r%rank%"));
	setenv("SLURM_PROCID", "1", 1);
	EXPECT_STREQ("r1", output_expand_path("r%rank%"));
	setenv("OMPI_COMM_WORLD_RANK", "12", 1);
	setenv("RANK", "../first", 1);
	EXPECT_STREQ("r12", output_expand_path("r%rank%"));
}

TEST_F(file, that_fills_up_is_an_error)
{
	struct output *output = output_open(OUTPUT_CSV, "/dev/full");

	ASSERT_NE(NULL, output);
	EXPECT_EQ(-1, output_flush(output));
	EXPECT_EQ(-1, output_close(output));
}

TEST_F(file, names_take_host_process_and_variables)
{
	char host[HOST_NAME_MAX + 1], *expected;

	ASSERT_EQ(0, gethostname(host, sizeof(host)));
	setenv("RANK", "%p3", 1);
	unsetenv("UNSET");
	expected = xasprintf("%s-%d-%%p3-%%.csv", host, getpid());

	EXPECT_STREQ(expected, output_expand_path("%h-%p-%q{RANK}-%%.csv"));
	EXPECT_STREQ(expected, output_expand_path("%hostname%-%pid%-%env{RANK}%-%%.csv"));
	EXPECT_EQ(NULL, output_expand_path("%q{UNSET}"));
	EXPECT_EQ(NULL, output_expand_path("%q{RANK"));
	EXPECT_EQ(NULL, output_expand_path("100%"));
}

/* A table of @names, in which every count is 1000 but that of event @hot. */
static char *draw(const char *product, const char *names, unsigned int hot,
		  struct table_style style)
{
	struct target target = target_of(product);
	struct plan *plan = xcheck(plan_new(spec_of(xasprintf("pmc: %s", names)), &target));
	const struct plan_pass *pass = plan->passes;
	struct record *records = xcalloc(pass->n_values, sizeof(*records));
	__u64 *counts = xcalloc(pass->n_events, sizeof(*counts));
	struct text_stream text;

	for (unsigned int i = 0; i < pass->n_events; i++)
		counts[i] = i == hot ? 5000 : 1000;
	for (unsigned int i = 0; i < pass->n_values; i++) {
		records[i] = record_of(pass->values[i].name,
				       plan_evaluate(&pass->values[i], counts, 1, NULL));
		records[i].source = &pass->values[i];
	}
	text_begin(&text);
	table_write(text.file, &style, records, pass->n_values);
	return text_end(&text);
}

TEST(one_hot_channel_of_128_stands_out)
{
	EXPECT_STREQ("  TCC_REQ: total 132,000, mean 1.03k, max/mean 4.85\n"
		     "        0  1  2  3  4  5  6  7  8  9  10 11 12 13 14 15   max/mean\n"
		     "  XCC 0 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- --       1.00\n"
		     "  XCC 1 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- --       1.00\n"
		     "  XCC 2 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- --       1.00\n"
		     "  XCC 3 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- --       1.00\n"
		     "  XCC 4 -- -- -- -- -- -- -- -- -- ## -- -- -- -- -- --       4.00\n"
		     "  XCC 5 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- --       1.00\n"
		     "  XCC 6 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- --       1.00\n"
		     "  XCC 7 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- --       1.00\n"
		     "  between XCCs: max/mean 1.21\n"
		     "  hottest [73] XCC 4 channel 9: 5,000, 4.85 x mean\n"
		     "\n"
		     "  x mean:  0 none  . <0.75  - <1.25  + <1.5  * <2  # more\n",
		     draw("MI300X", "TCC_REQ[*]", 73, (struct table_style){ .width = 80 }));
}

TEST(a_few_instances_stay_numbers)
{
	EXPECT_STREQ("  1,000  TCC_REQ[0]\n  5,000  TCC_REQ[1]\n",
		     draw("MI100", "TCC_REQ[0-1]", 1, (struct table_style){ .width = 80 }));
}

TEST(a_heat_map_fits_any_terminal_and_keeps_its_hot_cell)
{
	static const char * const cases[][2] = {
		{ "MI300X", "TCC_REQ[*]" }, { "MI300X", "TA_TA_BUSY[*]" }, { "MI100", "TCC_REQ[*]" },
		{ "MI100", "TA_TA_BUSY[*]" }, { "MI300X", "SQ_WAVES[*]" }, { "MI300X", "GRBM_COUNT[*]" },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(cases) * 30; i++) {
		struct table_style style = { .width = 20 + 3 * (i / ARRAY_SIZE(cases)) };
		const char * const *c = cases[i % ARRAY_SIZE(cases)];
		char *text = draw(c[0], c[1], 7, style);

		ASSERT_LT(strchr(text, '#'), strstr(text, "hottest [7]")) TH_LOG("%s", text);
		for (const char *line = text; *line; line = strchr(line, '\n') + 1)
			ASSERT_LE(strcspn(line, "\n"), style.width) TH_LOG("%s", text);
	}
}

TEST(colour_and_shades_are_used_where_they_are_wanted)
{
	struct table_style style = { .width = 80, .color = true, .unicode = true, .rates = true };
	char *text = draw("MI300X", "TCC_REQ[*] GRBM_COUNT", 73, style);

	EXPECT_HAS(text, "\033[1;31m██\033[0m");
	EXPECT_HAS(text, "total 132k/s");
	EXPECT_HAS(text, "GRBM_COUNT [/s]");
}

TEST(the_style_follows_the_terminal_and_no_color)
{
	struct winsize size = { .ws_row = 24, .ws_col = 57 };
	int master, slave;
	FILE *terminal;

	ASSERT_EQ(0, openpty(&master, &slave, NULL, NULL, &size));
	terminal = fdopen(slave, "w");
	clearenv();
	setenv("TERM", "xterm", 1);
	EXPECT_EQ(57, table_style(terminal).width);
	EXPECT_TRUE(table_style(terminal).color);
	EXPECT_FALSE(table_style(terminal).unicode);
	EXPECT_FALSE(table_style(tmpfile()).color);
	EXPECT_EQ(OUTPUT_TABLE, output_format(output_open(OUTPUT_DEFAULT, ttyname(slave))));

	setenv("NO_COLOR", "1", 1);
	setenv("LANG", "C.UTF-8", 1);
	setenv("COLUMNS", "40", 1);
	EXPECT_EQ(40, table_style(terminal).width);
	EXPECT_FALSE(table_style(terminal).color);
	EXPECT_TRUE(table_style(terminal).unicode);
}

TEST_HARNESS_MAIN
