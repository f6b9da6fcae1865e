// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "link.h"

struct link {
	struct link *next;
	pthread_mutex_t lock;		/* held from a request to its reply */
	int fd;
};

static struct sockaddr_un address = { .sun_family = AF_UNIX };
static unsigned int server_uid;
static struct hook_hello hello = { .protocol = HOOK_PROTOCOL };

static struct link *_Atomic links;
static struct link *own;
static atomic_bool up;
static bool forked;

bool link_is_up(void)
{
	return up;
}

bool link_is_forked(void)
{
	return forked;
}

static long lose_server(void)
{
	if (atomic_exchange(&up, false))
		fprintf(stderr, "pmcctl hook: cannot reach pmcctl; process %d runs on uncounted\n",
			getpid());
	return -1;
}

/* @strings are sent after the request, each with a NUL.  @interest may be NULL. */
static long exchange(struct link *link, struct hook_request *request, const char *const *strings,
		     unsigned int n_strings, struct hook_interest *interest)
{
	struct iovec parts[5] = { { request, sizeof(*request) } };
	struct msghdr message = { .msg_iov = parts, .msg_iovlen = 1 + 2 * n_strings };
	struct hook_reply reply;
	ssize_t n;

	if (!up)
		return -1;
	for (unsigned int i = 0; i < n_strings; i++) {
		parts[1 + 2 * i] = (struct iovec){ (char *)strings[i],
						   strnlen(strings[i], HOOK_MAX_NAME) };
		parts[2 + 2 * i] = (struct iovec){ "", 1 };
	}

	pthread_mutex_lock(&link->lock);
	n = TEMP_FAILURE_RETRY(sendmsg(link->fd, &message, MSG_NOSIGNAL));
	if (n > 0)
		n = TEMP_FAILURE_RETRY(recv(link->fd, &reply, sizeof(reply), 0));
	pthread_mutex_unlock(&link->lock);

	if (n != sizeof(reply))
		return lose_server();
	if (interest)
		*interest = reply.interest;
	return reply.value;
}

/* Anyone can take an abstract name once pmcctl has gone, so check whose it is. */
static int connect_to_server(void)
{
	socklen_t len = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1);
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	struct ucred peer;
	socklen_t peer_len = sizeof(peer);

	if (fd < 0)
		return -1;
	if (TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, len)) ||
	    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &peer_len) ||
	    (peer.uid != server_uid && peer.uid != geteuid())) {
		close(fd);
		return -1;
	}
	return fd;
}

static long open_link(struct link **result)
{
	struct hook_request request = { .type = HOOK_HELLO, .hello = hello };
	struct link *link = calloc(1, sizeof(*link));

	if (!link)
		return lose_server();
	pthread_mutex_init(&link->lock, NULL);
	link->fd = connect_to_server();
	link->next = links;
	while (!atomic_compare_exchange_weak(&links, &link->next, link))
		;
	*result = link;
	return exchange(link, &request, NULL, 0, NULL);
}

struct link *link_open(void)
{
	struct link *link;

	return open_link(&link) < 0 ? NULL : link;
}

static void close_links(void)
{
	up = false;
	for (struct link *link = links; link; link = link->next) {
		if (link->fd >= 0)
			close(link->fd);
		link->fd = -1;
	}
}

/* A child that kept the sockets open would hide its parent's crash from pmcctl. */
static void enter_child(void)
{
	forked = true;
	close_links();
}

static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, enter_child);
}

int link_start(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const char *text = getenv(HOOK_VARIABLE);

	if (!text || sscanf(text, "%64[^:]:%u:%llx", address.sun_path + 1, &server_uid,
			    &hello.token) != 3) {
		fprintf(stderr, "pmcctl hook: %s is missing or damaged; nothing is counted\n",
			HOOK_VARIABLE);
		return -1;
	}
	pthread_once(&once, watch_forks);
	/* A child can start ROCm if its parent had shut it down. */
	forked = false;
	up = true;
	return open_link(&own);
}

void link_stop(void)
{
	struct link *link;

	close_links();
	while ((link = links)) {
		links = link->next;
		free(link);
	}
}

long link_ask(struct link *link, enum hook_request_type type, const struct hook_dispatch *dispatch)
{
	struct hook_request request = { .type = type, .dispatch = *dispatch };

	return exchange(link ?: own, &request, NULL, 0, NULL);
}

bool link_choose(const struct hook_dispatch *dispatch, struct hook_interest *interest)
{
	struct hook_request request = { .type = HOOK_CHOOSE, .dispatch = *dispatch };

	return exchange(own, &request, NULL, 0, interest) == HOOK_CHOSEN;
}

void link_report_census(unsigned int queues)
{
	struct hook_request request = { .type = HOOK_CENSUS, .queues = queues };

	exchange(own, &request, NULL, 0, NULL);
}

long link_name_kernel(const char *symbol, const char *demangled)
{
	struct hook_request request = { .type = HOOK_KERNEL };
	const char *strings[] = { symbol, demangled };

	return exchange(own, &request, strings, ARRAY_SIZE(strings), NULL);
}

void link_report(enum hook_request_type type, const char *fmt, ...)
{
	struct hook_request request = { .type = type };
	char text[256];
	const char *strings[] = { text };
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	exchange(own, &request, strings, ARRAY_SIZE(strings), NULL);
}
