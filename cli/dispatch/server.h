/* SPDX-License-Identifier: GPL-2.0 */
/* pmcctl's end of the hook's connections.  See hook/protocol.h. */
#ifndef PMCCTL_SERVER_H
#define PMCCTL_SERVER_H

#include <sys/types.h>

#include "count/coverage.h"
#include "hook/protocol.h"

/* A program that has loaded the hook.  One that execs or restarts ROCm stays the same. */
struct server_process {
	pid_t pid;
	unsigned int number;		/* from 0, in the order of their first hello */
	unsigned int connections;
	void *data;			/* the handler's */
};

struct server_client;

/* For HOOK_MODE_DISPATCHES. */
struct server_handler {
	/* Must see that server_reply() is called, now or later.  -1 drops the client. */
	int (*request)(void *data, struct server_client *client, const struct hook_request *request,
		       const char *first, const char *second);
	/* The client is about to be freed. */
	void (*leave)(void *data, struct server_client *client);
	void *data;
};

struct server;

/* With no @handler, the hook only opts queues in.  @coverage learns who is covered. */
struct server *server_new(struct coverage *coverage, const struct server_handler *handler);
/* Takes NULL.  Programs that are still running go on uncounted. */
void server_free(struct server *server);

/* The variables that make a ROCm program load the hook, as child_start() takes them. */
char * const *server_variables(const struct server *server);

/* Readable when server_serve() has something to do.  That never waits for a client. */
int server_fd(const struct server *server);
void server_serve(struct server *server);

void server_reply(struct server_client *client, __u32 value);
struct server_process *server_process(const struct server_client *client);

unsigned int server_count_processes(const struct server *server);
/* Whether some process has reported that its work is being missed. */
bool server_saw_failure(const struct server *server);

#endif /* PMCCTL_SERVER_H */
