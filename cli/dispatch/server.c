// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/queue.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "environment.h"
#include "lib/alloc.h"
#include "lib/diag.h"
#include "server.h"

/* Anyone may connect, so only this many may wait without having shown the token. */
#define MAX_STRANGERS	256

struct process {
	LIST_ENTRY(process) next;
	struct server_process public;
};

struct server_client {
	TAILQ_ENTRY(server_client) next;
	int fd;
	pid_t pid;
	struct process *process;	/* NULL before its hello */
};

struct server {
	TAILQ_HEAD(, server_client) clients;
	LIST_HEAD(, process) processes;
	struct coverage *coverage;
	struct server_handler handler;
	int listener, epoll;
	__u64 token;
	struct pool pool;
	char *address, **variables;
	unsigned int n_processes, n_strangers;
	bool saw_failure;
	struct {
		struct hook_request request;
		char strings[2 * (HOOK_MAX_NAME + 1) + 2];
	} message;
};

static int watch(struct server *server, int fd, struct server_client *client)
{
	struct epoll_event event = { .events = EPOLLIN, .data.ptr = client };

	return epoll_ctl(server->epoll, EPOLL_CTL_ADD, fd, &event);
}

/* An abstract name leaves nothing behind when pmcctl is killed. */
static int start_listening(struct server *server)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	__u64 random[2];
	int len;

	server->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	server->epoll = epoll_create1(EPOLL_CLOEXEC);
	if (server->listener < 0 || server->epoll < 0 ||
	    getrandom(random, sizeof(random), 0) != sizeof(random))
		return -1;

	len = 1 + sprintf(address.sun_path + 1, "pmcctl-%016llx", random[0]);
	server->token = random[1];
	server->address = pool_printf(&server->pool, "%s:%u:%llx", address.sun_path + 1, geteuid(),
				      server->token);
	return bind(server->listener, (struct sockaddr *)&address,
		    offsetof(struct sockaddr_un, sun_path) + len) ||
	       listen(server->listener, SOMAXCONN) || watch(server, server->listener, NULL);
}

struct server *server_new(struct coverage *coverage, const struct server_handler *handler,
			  const struct dispatch_choice *choice)
{
	struct server *server = xcalloc(1, sizeof(*server));

	server->coverage = coverage;
	if (handler)
		server->handler = *handler;
	TAILQ_INIT(&server->clients);

	if (start_listening(server))
		diag_error("cannot listen for the dispatch hook: %s", strerror(errno));
	else
		server->variables = environment_make(&server->pool, server->address, choice);
	if (server->variables)
		return server;
	server_free(server);
	return NULL;
}

static void drop(struct server *server, struct server_client *client)
{
	if (!client->process) {
		server->n_strangers--;
	} else {
		if (!--client->process->public.connections)
			coverage_tell(server->coverage, client->pid, COVERAGE_UNHOOKED);
		if (server->handler.leave)
			server->handler.leave(server->handler.data, client);
	}
	TAILQ_REMOVE(&server->clients, client, next);
	epoll_ctl(server->epoll, EPOLL_CTL_DEL, client->fd, NULL);
	close(client->fd);
	free(client);
}

void server_free(struct server *server)
{
	struct process *process;

	if (!server)
		return;
	while (!TAILQ_EMPTY(&server->clients))
		drop(server, TAILQ_FIRST(&server->clients));
	while ((process = LIST_FIRST(&server->processes))) {
		LIST_REMOVE(process, next);
		free(process);
	}
	close(server->listener);
	close(server->epoll);
	pool_free(&server->pool);
	free(server);
}

char * const *server_variables(const struct server *server)
{
	return server->variables;
}

static void drop_oldest_stranger(struct server *server)
{
	struct server_client *client;

	TAILQ_FOREACH(client, &server->clients, next) {
		if (!client->process) {
			drop(server, client);
			return;
		}
	}
}

static void admit(struct server *server)
{
	int fd = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
	struct server_client *client;
	struct ucred peer;
	socklen_t len = sizeof(peer);

	if (fd < 0) {
		if (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED)
			return;
		/* Closing turns away those who wait, who would otherwise wait for ever. */
		diag_error("cannot take more connections from the dispatch hook: %s",
			   strerror(errno));
		server->saw_failure = true;
		close(server->listener);
		server->listener = -1;
		return;
	}

	client = xcalloc(1, sizeof(*client));
	client->fd = fd;
	TAILQ_INSERT_TAIL(&server->clients, client, next);
	server->n_strangers++;
	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &len) || watch(server, fd, client)) {
		drop(server, client);
		return;
	}
	client->pid = peer.pid;
	if (server->n_strangers > MAX_STRANGERS)
		drop_oldest_stranger(server);
}

static struct process *find_process(struct server *server, pid_t pid)
{
	struct process *process;

	LIST_FOREACH(process, &server->processes, next) {
		if (process->public.pid == pid)
			return process;
	}
	process = xcalloc(1, sizeof(*process));
	process->public.pid = pid;
	process->public.number = server->n_processes++;
	LIST_INSERT_HEAD(&server->processes, process, next);
	return process;
}

static int greet(struct server *server, struct server_client *client,
		 const struct hook_request *request)
{
	if (request->type != HOOK_HELLO || request->hello.token != server->token)
		return -1;
	if (request->hello.protocol != HOOK_PROTOCOL) {
		server->saw_failure = true;
		return diag_error("process %d loaded the dispatch hook of another version of pmcctl",
				  client->pid);
	}
	server->n_strangers--;
	client->process = find_process(server, client->pid);
	if (!client->process->public.connections++)
		coverage_tell(server->coverage, client->pid, COVERAGE_HOOKED);
	server_reply(client, server->handler.request ? HOOK_MODE_DISPATCHES : HOOK_MODE_OPT_IN);
	return 0;
}

static int answer(struct server *server, struct server_client *client)
{
	const struct hook_request *request = &server->message.request;
	const char *first = server->message.strings;

	if (!client->process)
		return greet(server, client, request);

	switch (request->type) {
	case HOOK_FAILED:
		diag_warn("process %d: %s", client->pid, first);
		server->saw_failure = true;
		coverage_tell(server->coverage, client->pid, COVERAGE_FAILED);
		break;
	case HOOK_UNSEEN:
		diag_warn("process %d submits %s, which the hook does not know; any kernels in them have no rows",
			  client->pid, first);
		coverage_tell(server->coverage, client->pid, COVERAGE_ODD_PACKETS);
		break;
	case HOOK_CENSUS:
		coverage_tell_census(server->coverage, client->pid, request->queues);
		break;
	case HOOK_QUEUE:
		coverage_tell(server->coverage, client->pid, COVERAGE_OPTED_IN);
		break;
	default:
		if (!server->handler.request)
			return -1;
		if (request->type != HOOK_CHORE_BEGIN && request->type != HOOK_CHORE_END)
			client->process->public.dispatched = true;
		return server->handler.request(server->handler.data, client, request, first,
					       first + strlen(first) + 1);
	}
	server_reply(client, 0);
	return 0;
}

static void receive(struct server *server, struct server_client *client)
{
	size_t room = offsetof(typeof(server->message), strings) + 2 * (HOOK_MAX_NAME + 1);
	char *bytes = (char *)&server->message;
	ssize_t n = recv(client->fd, bytes, room, 0);

	if (n < 0 && (errno == EAGAIN || errno == EINTR))
		return;
	if (n >= (ssize_t)sizeof(struct hook_request)) {
		/* Whatever was sent, two strings follow the request. */
		bytes[n] = bytes[n + 1] = '\0';
		if (!answer(server, client))
			return;
	}
	drop(server, client);
}

int server_fd(const struct server *server)
{
	return server->epoll;
}

/* One event at a time, since handling one may free the client of another. */
void server_serve(struct server *server)
{
	struct epoll_event event;

	if (epoll_wait(server->epoll, &event, 1, 0) != 1)
		return;
	if (event.data.ptr)
		receive(server, event.data.ptr);
	else
		admit(server);
}

/* A client that cannot take it has gone, and its socket will say so. */
void server_send(struct server_client *client, const struct hook_reply *reply)
{
	if (send(client->fd, reply, sizeof(*reply), MSG_NOSIGNAL) < 0)
		shutdown(client->fd, SHUT_RDWR);
}

void server_reply(struct server_client *client, __u32 value)
{
	server_send(client, &(struct hook_reply){ .value = value });
}

struct server_process *server_process(const struct server_client *client)
{
	return &client->process->public;
}

unsigned int server_count_processes(const struct server *server)
{
	return server->n_processes;
}

bool server_check_rows(const struct server *server, struct marks *marks)
{
	pid_t missed = coverage_find_missed(server->coverage);
	bool whole = !server->saw_failure && !missed;
	const struct process *process;

	if (missed && !server->saw_failure) {
		diag_warn("process %d used the GPU without the dispatch hook, so it has no rows",
			  missed);
		diag_hint(SERVER_HOOK_HINT);
	}
	LIST_FOREACH(process, &server->processes, next) {
		pid_t pid = process->public.pid;

		if (coverage_has_unseen_queue(server->coverage, pid))
			diag_warn("process %d had a queue that the hook did not see; any dispatches there have no rows",
				  pid);
		if (coverage_has_unseen(server->coverage, pid)) {
			marks->flags |= MARK_UNSEEN;
			whole &= process->public.dispatched;
		}
	}
	if (!whole)
		marks->flags |= MARK_UNSEEN;
	return whole;
}
