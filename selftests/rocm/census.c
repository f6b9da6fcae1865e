// SPDX-License-Identifier: GPL-2.0
/*
 * What the hook tells pmcctl of a process's queues.  The real library is loaded into a
 * runtime with no GPU behind it, which makes and announces queues as ROCm 10 does.
 */
#include <kselftest_harness.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "hook/hsa.h"
#include "hook/protocol.h"

#define GPU		1
#define ENGINE_SDMA	1
#define CORE_SLOTS	125
#define EXT_SLOTS	87
#define AGENT_GET_INFO	6
#define QUEUE_DESTROY	9
#define REGISTER	41

bool OnLoad(const struct rocr_root *root, uint64_t version, uint64_t n_failed,
	    const char *const *failed);
void OnUnload(void);

static int listener;
static atomic_uint census, unseen;

static struct rocr_root root;
static rocr_notifier notifier;
static struct rocr_queue utility_queue;
static bool needs_utility_queue;

static void *play_pmcctl(void *data)
{
	const struct hook_reply reply = { .value = HOOK_MODE_OPT_IN };
	struct hook_request request;
	int fd;

	while ((fd = accept(listener, NULL, NULL)) >= 0) {
		while (recv(fd, &request, sizeof(request), 0) > 0) {
			if (request.type == HOOK_CENSUS)
				census = request.queues;
			unseen += request.type == HOOK_UNSEEN;
			send(fd, &reply, sizeof(reply), MSG_NOSIGNAL);
		}
		close(fd);
	}
	return data;
}

/* Given no name, the kernel picks an abstract one that is free. */
static bool start_pmcctl(void)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t len = sizeof(address);
	char variable[160];
	pthread_t thread;

	listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
	if (bind(listener, (void *)&address, sizeof(address.sun_family)) || listen(listener, 1) ||
	    getsockname(listener, (void *)&address, &len))
		return false;
	snprintf(variable, sizeof(variable), "%s:%u:0", address.sun_path + 1, geteuid());
	return !setenv(HOOK_VARIABLE, variable, 1) &&
	       !pthread_create(&thread, NULL, play_pmcctl, NULL);
}

static int succeed(void)
{
	return ROCR_OK;
}

static int describe_agent(uint64_t agent, int what, uint32_t *value)
{
	*value = what == ROCR_AGENT_DEVICE && agent == GPU ? ROCR_DEVICE_GPU : 0;
	return ROCR_OK;
}

static int keep_notifier(rocr_notifier new)
{
	notifier = new;
	return ROCR_OK;
}

static int make_queue(uint64_t agent, struct rocr_queue_request *request)
{
	static struct rocr_queue queues[4], *next = queues;

	if (needs_utility_queue)
		notifier(&utility_queue, agent, NULL);
	request->queue = next++;
	notifier(request->queue, agent, NULL);
	return ROCR_OK;
}

static struct rocr_table *new_table(unsigned int slots)
{
	size_t size = sizeof(struct rocr_table) + slots * sizeof(void *);
	struct rocr_table *table = calloc(1, size);

	table->version = (struct rocr_version){ .major = 2, .size = size };
	for (unsigned int i = 0; i < slots; i++)
		table->slots[i] = succeed;
	return table;
}

static bool start_runtime(void)
{
	root = (struct rocr_root){ { .major = 3 }, new_table(CORE_SLOTS), new_table(EXT_SLOTS) };
	root.core->slots[AGENT_GET_INFO] = describe_agent;
	root.ext->slots[REGISTER] = keep_notifier;
	root.ext->slots[ROCR_QUEUE_CREATE_SLOT] = make_queue;
	return OnLoad(&root, 0, 0, NULL);
}

static struct rocr_queue *create(uint16_t version, uint8_t engine)
{
	struct rocr_queue_request request = {
		.version = version, .engine = engine, .bytes = 4096,
		.priority = ROCR_PRIORITY_NORMAL,
	};
	int (*call)(uint64_t agent, struct rocr_queue_request *requests, uint32_t n);

	call = root.ext->slots[ROCR_QUEUE_CREATE_SLOT];
	return call(GPU, &request, 1) ? NULL : request.queue;
}

static void destroy(struct rocr_queue *queue)
{
	typeof(destroy) *call = root.core->slots[QUEUE_DESTROY];

	call(queue);
}

FIXTURE(hook) { };

FIXTURE_SETUP(hook)
{
	ASSERT_TRUE(start_pmcctl());
	ASSERT_TRUE(start_runtime());
}

FIXTURE_TEARDOWN(hook)
{
	OnUnload();
}

TEST_F(hook, counts_a_queue_from_a_descriptor_once)
{
	struct rocr_queue *queue = create(1, ROCR_ENGINE_COMPUTE);

	EXPECT_EQ(1U, (unsigned int)census);
	destroy(queue);
	EXPECT_EQ(0U, (unsigned int)census);
}

TEST_F(hook, counts_a_queue_that_the_runtime_makes_on_the_way)
{
	needs_utility_queue = true;
	create(1, ROCR_ENGINE_COMPUTE);
	EXPECT_EQ(2U, (unsigned int)census);
}

TEST_F(hook, does_not_count_a_copy_queue)
{
	ASSERT_NE(NULL, create(1, ENGINE_SDMA));
	EXPECT_EQ(0U, (unsigned int)census);
	EXPECT_EQ(0U, (unsigned int)unseen);
}

TEST_F(hook, reports_a_descriptor_of_a_later_version)
{
	ASSERT_NE(NULL, create(2, ROCR_ENGINE_COMPUTE));
	EXPECT_EQ(1U, (unsigned int)unseen);
}

TEST_F(hook, works_in_a_child_whose_parent_had_shut_the_runtime_down)
{
	int status;

	create(1, ROCR_ENGINE_COMPUTE);
	OnUnload();
	if (!fork()) {
		if (start_runtime())
			destroy(create(1, ROCR_ENGINE_COMPUTE));
		_exit(0);
	}
	ASSERT_LT(0, wait(&status));
	EXPECT_EQ(0, status);
	EXPECT_EQ(0U, (unsigned int)census);
}

TEST_HARNESS_MAIN
