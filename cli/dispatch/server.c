// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "environment.h"
#include "server.h"

/* Anyone may connect, so only this many may wait without having shown the token. */
#define MAX_STRANGERS	256

/* Whatever was sent, two strings follow the request. */
struct message {
	struct hook_request request;
	char strings[2 * (HOOK_MAX_NAME + 1) + 2];
};

static int watch(struct server *server, int fd, struct server_client *client)
{
	struct epoll_event event = { .events = EPOLLIN, .data.ptr = client };

	return epoll_ctl(server->epoll, EPOLL_CTL_ADD, fd, &event);
}

/* Returns the value of HOOK_VARIABLE.  An abstract name leaves nothing behind after a kill. */
static char *start_listening(struct server *server)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	__u64 random[2];
	int len;

	server->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	server->epoll = epoll_create1(EPOLL_CLOEXEC);
	if (server->listener < 0 || server->epoll < 0 ||
	    getrandom(random, sizeof(random), 0) != sizeof(random))
		return NULL;

	len = 1 + sprintf(address.sun_path + 1, "pmcctl-%016llx", random[0]);
	server->token = random[1];
	if (bind(server->listener, (struct sockaddr *)&address,
		 offsetof(struct sockaddr_un, sun_path) + len) ||
	    listen(server->listener, SOMAXCONN) || watch(server, server->listener, NULL))
		return NULL;
	return xasprintf("%s:%u:%llx", address.sun_path + 1, geteuid(), server->token);
}

struct server *server_new(struct coverage *coverage, struct server_handler handler,
			  const struct dispatch_choice *choice)
{
	char *address __free = NULL;
	struct server *server = xcalloc(1, sizeof(*server));

	server->coverage = coverage;
	server->handler = handler;
	address = start_listening(server);
	if (address)
		server->variables = environment_make(&server->pool, address, choice);
	else
		diag_error("cannot listen for the dispatch hook: %m");
	if (server->variables)
		return server;
	server_free(server);
	return NULL;
}

static void drop(struct server *server, struct server_client *client)
{
	if (client->process && !--client->process->connections)
		coverage_tell(server->coverage, client->pid, COVERAGE_UNHOOKED);
	if (client->process && server->handler.leave)
		server->handler.leave(server->handler.data, client);
	REMOVE_IF(other, server->clients, server->n_clients, *other == client);
	epoll_ctl(server->epoll, EPOLL_CTL_DEL, client->fd, NULL);
	close(client->fd);
	free(client);
}

void server_free(struct server *server)
{
	while (server->n_clients)
		drop(server, *server->clients);
	free(server->clients);
	close(server->listener);
	close(server->epoll);
	pool_free(&server->pool);
	free(server);
}

static void limit_strangers(struct server *server)
{
	unsigned int strangers = 0;

	for (unsigned int i = server->n_clients; i--;)
		if (!server->clients[i]->process && ++strangers > MAX_STRANGERS)
			drop(server, server->clients[i]);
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
		diag_error("cannot take more connections from the dispatch hook: %m");
		server->saw_failure = true;
		close(server->listener);
		server->listener = -1;
		return;
	}

	client = xcalloc(1, sizeof(*client));
	client->fd = fd;
	*PUSH(server->clients, server->n_clients) = client;
	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &len) || watch(server, fd, client))
		drop(server, client);
	else
		client->pid = peer.pid;
	limit_strangers(server);
}

static struct server_process *find_process(struct server *server, pid_t pid)
{
	struct server_process *process;

	for_each(known, server->processes, server->n_processes)
		if ((*known)->pid == pid)
			return *known;
	process = pool_calloc(&server->pool, 1, sizeof(*process));
	*process = (struct server_process){ .pid = pid, .number = server->n_processes };
	*POOL_PUSH(&server->pool, server->processes, server->n_processes) = process;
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
	client->process = find_process(server, client->pid);
	if (!client->process->connections++)
		coverage_tell(server->coverage, client->pid, COVERAGE_HOOKED);
	server_reply(client, server->handler.request ? HOOK_MODE_DISPATCHES : HOOK_MODE_OPT_IN);
	return 0;
}

static int answer(struct server *server, struct server_client *client,
		  const struct hook_request *request, const char *first)
{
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
		return server->handler.request(server->handler.data, client, request, first,
					       first + strlen(first) + 1);
	}
	server_reply(client, 0);
	return 0;
}

static void receive(struct server *server, struct server_client *client)
{
	struct message message;
	char *bytes = (char *)&message;
	size_t room = sizeof(message.request) + sizeof(message.strings) - 2;
	ssize_t n = recv(client->fd, bytes, room, 0);

	if (n < 0 && (errno == EAGAIN || errno == EINTR))
		return;
	if (n >= (ssize_t)sizeof(message.request)) {
		bytes[n] = bytes[n + 1] = '\0';
		if (!answer(server, client, &message.request, message.strings))
			return;
	}
	drop(server, client);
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

bool server_check_rows(const struct server *server, struct marks *marks)
{
	pid_t missed = coverage_find_missed(server->coverage);
	bool whole = !server->saw_failure && !missed;

	if (missed && !server->saw_failure) {
		diag_warn("process %d used the GPU without the dispatch hook, so it has no rows",
			  missed);
		diag_hint(SERVER_HOOK_HINT);
	}
	for_each(process, server->processes, server->n_processes) {
		pid_t pid = (*process)->pid;

		if (coverage_has_unseen_queue(server->coverage, pid))
			diag_warn("process %d had a queue that the hook did not see; any dispatches there have no rows",
				  pid);
		if (coverage_has_unseen(server->coverage, pid)) {
			marks->flags |= MARK_UNSEEN;
			whole &= (*process)->dispatched;
		}
	}
	if (!whole)
		marks->flags |= MARK_UNSEEN;
	return whole;
}
