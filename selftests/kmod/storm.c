// SPDX-License-Identifier: GPL-2.0
/*
 * kmod_storm [OPERATIONS [SEED [UPSETS]]]
 *
 * 64 clients open, enable, read and close random events, good and bad, and send
 * random netlink messages.  Meanwhile amdgpu makes steered reads, and is upset
 * now and then: reset and rebound by turns.  The seed fixes each client's
 * choices, though not how the clients interleave.
 */
#include <errno.h>
#include <kselftest.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "lib/background.h"
#include "lib/system.h"

#define CLIENTS		64
#define MAX_COMPLAINTS	20
#define UPSET_RUSH_MS	1000
#define UPSET_NAP_MS	4000

struct actor {
	struct rig rig;
	struct client *client;
	pthread_t thread;
	unsigned short random[3];
	bool started;		/* enabled, or sampled once */
	uint64_t mark;		/* the work done, when owed was last brought up to date */
	uint64_t owed;		/* the work done while started, since the last read */
	uint64_t backlog;	/* and in the marked intervals just before; a read may catch up */
};

static struct rig rig;
static unsigned long operations = 1500;
static atomic_ulong operations_begun;
static _Atomic uint64_t upset_since;
static atomic_ulong exact, marked, wrong, surprises, refusals, messages;

/* No work runs during an enable, a disable or a read, so each client knows what it is owed. */
static pthread_rwlock_t work_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static uint64_t work_done;

/* On a slow kernel the first clients could otherwise finish before the last had started. */
static pthread_barrier_t all_ready;

static unsigned int pick(struct actor *a, unsigned int n)
{
	return nrand48(a->random) % n;
}

static void surprise(const char *what, int err)
{
	if (surprises++ < MAX_COMPLAINTS)
		ksft_print_msg("%s: %s\n", what, strerror(-err));
}

static void settle(struct actor *a)
{
	if (a->started)
		a->owed += work_done - a->mark;
	a->mark = work_done;
}

/* The first sample of a group is its baseline, and so starts it. */
static void read_and_judge(struct actor *a)
{
	struct client *c = a->client;
	int err;

	settle(a);
	err = client_read(c);
	a->backlog = c->lost ? a->backlog + a->owed : 0;
	if (err)
		surprise("read", err);
	else if (!client_exact_or_marked(c, c->lost ? a->backlog : a->owed) ||
		 (!c->covered && !client_rose(c, 0)))
		wrong++;
	else if (c->lost)
		marked++;
	else if (a->owed)
		exact++;
	a->owed = 0;
	a->started |= c->flags & CLIENT_ON_REQUEST;
}

static void toggle(struct actor *a)
{
	struct group *group = &a->client->group;
	int err;

	settle(a);
	err = a->started ? group_disable(group) : group_enable(group);
	if (err)
		surprise("ioctl", err);
	if (!(a->client->flags & CLIENT_ON_REQUEST))
		a->started = !a->started;
}

/* Mostly from a few selectors, so that groups share and are on the hardware often. */
static struct board_event random_event(struct actor *a)
{
	static const char * const blocks[] = { "TCC", "TCC", "SQ", "SQ", "TCP", "SPI", "GRBM" };
	const char *block = blocks[pick(a, ARRAY_SIZE(blocks))];
	struct board_shape shape = board_shape(rig.board, block);
	unsigned int selector = plain(pick(a, pick(a, 16) ? 2 : shape.slots + 1)), inst;

	if (!strcmp(block, "SQ") && !pick(a, 8))
		return SUM(block, 5, .xcc_mask = 1, .accum = BOARD_ACCUM_LORES);
	if (!pick(a, 3))
		return SUM(block, selector, .xcc_mask = 1 << pick(a, shape.xccs),
			   .unit_mask = shape.units > 1 ? 0x7 : 0);
	do
		inst = pick(a, shape.instances);
	while (!board_present(rig.board, block, inst));
	return ONE(block, selector, inst);
}

static void open_group(struct actor *a)
{
	static const unsigned int classes[8] = { CLIENT_PINNED, CLIENT_BACKGROUND };
	struct client *c = a->client;

	c->flags = classes[pick(a, ARRAY_SIZE(classes))] | (pick(a, 3) ? 0 : CLIENT_ON_REQUEST);
	a->started = false;
	a->owed = 0;
	a->backlog = 0;
	for (unsigned int n = 1 + pick(a, 3); n; n--) {
		int err = client_add(c, random_event(a));

		/* Unbound; or pinned and out of slots; or GRBM's two slots are too few. */
		if (err && err != -ENOENT && err != -ENODEV &&
		    (err != -EBUSY || !(c->flags & CLIENT_PINNED)) &&
		    (err != -EINVAL || c->group.n < 2))
			surprise("open", err);
	}
}

/* A good event with a few bits flipped.  Some are still good. */
static void open_garbled(struct actor *a)
{
	struct event event;
	__u64 *words[] = { &event.attr.config, &event.attr.config1, &event.attr.config2 };
	int fd;

	if (event_parse(&event, "%s/block=%u,event=3,sum=%u/", rig_pmu(&rig, "PMC"),
			pick(a, __AMDGPU_PMC_BLOCK_COUNT), pick(a, 2)))
		return;
	for (unsigned int n = 1 + pick(a, 3); n; n--)
		*words[pick(a, ARRAY_SIZE(words))] ^= 1ull << pick(a, pick(a, 2) ? 32 : 64);
	event.attr.pinned = !pick(a, 8);
	event.attr.exclude_user = !pick(a, 16);
	event.attr.sample_period = !pick(a, 16);

	fd = event_open(&event, -1);
	refusals += fd < 0;
	if (fd >= 0)
		close(fd);
	else if (fd != -EINVAL && fd != -ENXIO && fd != -E2BIG && fd != -EBUSY && fd != -ENODEV)
		surprise("open of a garbled event", fd);
}

static void put_random_attr(struct actor *a, struct nl_msg *msg)
{
	static const unsigned int likely[] = {
		AMDGPU_PMC_A_GPU, AMDGPU_PMC_A_HOLDER, AMDGPU_PMC_A_FORCE, AMDGPU_PMC_A_FD,
	};
	unsigned int type = pick(a, 4) ? likely[pick(a, ARRAY_SIZE(likely))] : pick(a, 64);
	unsigned char data[96];

	/* With no zero byte, no descriptor is another client's. */
	for (size_t i = 0; i < sizeof(data); i++)
		data[i] = pick(a, 32) ? 'a' + pick(a, 26) : 1 + pick(a, 255);
	if (type == AMDGPU_PMC_A_HOLDER && pick(a, 2))
		data[3] = '\0';
	nla_put(msg, type | (pick(a, 16) ? 0 : NLA_F_NESTED),
		pick(a, 2) ? 4 : pick(a, sizeof(data)), data);
}

static void send_garbled(struct actor *a)
{
	unsigned int cmd = pick(a, AMDGPU_PMC_CMD_RESUME + 3);
	struct genl *nl = &a->rig.nl;
	struct nl_msg *msg = genl_message(nl, cmd, pick(a, 8) ? 0 : NLM_F_DUMP);
	int err;

	if (pick(a, 4))
		nla_put_u32(msg, AMDGPU_PMC_A_GPU, pick(a, 8) ? rig.gpu : pick(a, 100));
	for (unsigned int n = pick(a, 3); n; n--)
		put_random_attr(a, msg);

	messages++;
	err = genl_request(nl, msg, NULL, NULL);
	if (err == -EBADMSG || (err && err != -EOPNOTSUPP && !nl->ack[0]))
		surprise("a bad reply, or a refusal with no extended ack", err);
	for (unsigned int gpu = 0; !err && cmd == AMDGPU_PMC_CMD_PAUSE && gpu < board_count(); gpu++)
		gpu_resume(nl, gpu, NULL);
}

/* A short interval has a good chance to be unmarked, even in this crowd. */
static void work_between_reads(struct actor *a)
{
	unsigned int units = 1 + pick(a, 9);

	pthread_rwlock_wrlock(&work_lock);
	if (!a->started)
		toggle(a);
	read_and_judge(a);
	board_work(rig.board, units);
	work_done += units;
	read_and_judge(a);
	pthread_rwlock_unlock(&work_lock);
}

static void operate(struct actor *a)
{
	unsigned int choice = pick(a, 100);

	if (choice < 10) {
		open_garbled(a);
	} else if (choice < 25) {
		send_garbled(a);
	} else if (!a->client->group.n) {
		open_group(a);
	} else if (choice < 37) {
		client_close(a->client);
	} else if (choice < 55) {
		work_between_reads(a);
	} else {
		pthread_rwlock_rdlock(&work_lock);
		if (choice < 70)
			toggle(a);
		else
			read_and_judge(a);
		pthread_rwlock_unlock(&work_lock);
	}
}

/*
 * Operations during an upset are extra, or most would find no GPU.  After its
 * start they are few, since amdgpu takes minutes to bind in a crowd.
 */
static bool next_operation(void)
{
	uint64_t since = upset_since;

	if (!since)
		return operations_begun++ < operations;
	if (now_ns() - since > UPSET_RUSH_MS * NSEC_PER_MSEC)
		sleep_ms(UPSET_NAP_MS);
	return true;
}

static void *act(void *arg)
{
	struct actor *a = arg;

	pthread_barrier_wait(&all_ready);
	while (next_operation())
		operate(a);
	client_close(a->client);
	return NULL;
}

static void start_actor(struct actor *a, unsigned int number, unsigned int seed)
{
	*a = (struct actor){ .rig = rig, .random = { seed, seed >> 16, number * 1021 } };
	a->client = client_new(&a->rig, 0);
	if (genl_open(&a->rig.nl) || pthread_create(&a->thread, NULL, act, a))
		ksft_exit_fail_msg("cannot start client %u\n", number);
}

static void upset(unsigned int n)
{
	const char *address = rig.info->address;
	int err;

	upset_since = now_ns();
	err = n % 2 ? amdgpu_unbind(address) ?: amdgpu_bind(address) : amdgpu_reset(address);
	upset_since = 0;
	if (err)
		surprise(n % 2 ? "rebind" : "reset", err);
}

/* debugfs takes no care of resets, so amdgpu's reads stop for each upset. */
static void steer_until(struct steerer *steerer, unsigned long operation)
{
	struct loop loop = { .step = steerer_step, .arg = steerer, .cpu = -1, .rest_us = 100000 };

	if (steerer_open(steerer, rig.info))
		ksft_exit_fail_msg("cannot open amdgpu_regs2\n");
	loop_start(&loop);
	while (operations_begun < operation)
		sleep_ms(100);
	loop_stop(&loop);
	steerer_close(steerer);
}

static bool counts_again(void)
{
	struct client *c = client_simple(&rig, 0, 0);
	bool counts = c && client_wait_counts(c);

	if (c)
		client_close(c);
	return counts;
}

static void report(const struct steerer *steerer)
{
	static struct claim claims[AMDGPU_PMC_MAX_CLAIMS];
	char violation[512] = "";

	ksft_print_msg("%lu bad events refused, %lu netlink messages\n", refusals + 0, messages + 0);
	ksft_print_msg("intervals: %lu exact, %lu marked, %lu wrong\n", exact + 0, marked + 0,
		       wrong + 0);
	ksft_print_msg("amdgpu: %lu steered reads, %lu wrong\n", steerer->reads + 0,
		       steerer->wrong + 0);

	ksft_test_result(exact && !wrong, "every unmarked count is exact\n");
	ksft_test_result(steerer->reads && !steerer->wrong && !steerer->errors,
			 "amdgpu reads what it steered to\n");
	ksft_test_result(!surprises, "every error is a documented one\n");
	ksft_test_result(gpu_wait_state(&rig.nl, rig.gpu, AMDGPU_PMC_STATE_IDLE) &&
			 !gpu_get_claims(&rig.nl, rig.gpu, claims) &&
			 !file_read_long("/sys/module/amdgpu_pmc/refcnt"),
			 "nothing is held afterwards\n");
	ksft_test_result(counts_again(), "the GPU still counts\n");
	ksft_test_result(!board_violations(rig.board, violation, sizeof(violation)),
			 "the board saw no violation %s\n", violation);
}

static unsigned long argument(int argc, char **argv, int i, unsigned long otherwise)
{
	unsigned long value;
	char *end;

	if (i >= argc)
		return otherwise;
	value = strtoul(argv[i], &end, 0);
	if (*end || end == argv[i] || argv[i][0] == '-' || argc > 4)
		ksft_exit_fail_msg("usage: kmod_storm [OPERATIONS [SEED [UPSETS]]]\n");
	return value;
}

int main(int argc, char **argv)
{
	unsigned long seed = argument(argc, argv, 2, 1), upsets = argument(argc, argv, 3, 2);
	struct steerer steerer = { .locks = STEER_GRBM | STEER_SRBM, .dwords = 4 };
	static struct actor actors[CLIENTS];

	operations = argument(argc, argv, 1, operations);
	ksft_print_header();
	ksft_set_plan(6);
	if (rig_open(&rig, 0))
		ksft_exit_fail_msg("no board, or no module\n");
	ksft_print_msg("%lu operations, seed %lu, %lu upsets\n", operations, seed, upsets);

	pthread_barrier_init(&all_ready, NULL, CLIENTS + 1);
	for (unsigned int i = 0; i < CLIENTS; i++)
		start_actor(&actors[i], i, seed);
	/* This thread, and amdgpu's reads after it, are one against many. */
	if (setpriority(PRIO_PROCESS, 0, PRIO_MIN))
		ksft_exit_fail_msg("cannot raise the priority: %m\n");
	pthread_barrier_wait(&all_ready);
	for (unsigned long n = 0; n <= upsets; n++) {
		steer_until(&steerer, operations * (n + 1) / (upsets + 1));
		if (n == upsets)
			break;
		ksft_print_msg("upset %lu, after %lu exact and %lu wrong intervals\n", n + 1, exact + 0,
			       wrong + 0);
		upset(n);
	}
	for (unsigned int i = 0; i < CLIENTS; i++)
		pthread_join(actors[i].thread, NULL);

	report(&steerer);
	board_defaults(rig.board);
	ksft_finished();
}
