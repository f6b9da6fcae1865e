/* SPDX-License-Identifier: GPL-2.0 */
/* pmcctl's end of the hook's connections.  See hook/protocol.h. */
#ifndef PMCCTL_SERVER_H
#define PMCCTL_SERVER_H

#include "choice.h"
#include "count/coverage.h"
#include "hook/protocol.h"

#define SERVER_HOOK_HINT \
	"it must keep PMCCTL_HOOK, and HSA_TOOLS_LIB or LD_PRELOAD, and stay in this network namespace"

/* A program that has loaded the hook.  One that execs or restarts ROCm stays the same. */
struct server_process {
	pid_t pid;
	unsigned int number;		/* from 0, in the order of their first hello */
	unsigned int connections;
	bool dispatched;		/* the hook has seen a dispatch of its */
	void *data;			/* the handler's */
};

/* One connection. */
struct server_client {
	int fd;
	pid_t pid;
	struct server_process *process;	/* NULL before its hello */
};

/* For HOOK_MODE_DISPATCHES. */
struct server_handler {
	/* Must see that server_reply() is called, now or later.  -1 drops the client. */
	int (*request)(void *data, struct server_client *client, const struct hook_request *request,
		       const char *first, const char *second);
	/* The client is about to be freed. */
	void (*leave)(void *data, struct server_client *client);
	void *data;
};

struct server {
	char **variables;		/* that make a ROCm program load the hook */
	int epoll;			/* readable when server_serve() has something to do */
	struct server_process **processes;
	unsigned int n_processes;

	/* Private. */
	struct server_client **clients;	/* the oldest first */
	unsigned int n_clients;
	struct coverage *coverage;
	struct server_handler handler;
	int listener;
	__u64 token;
	struct pool pool;
	bool saw_failure;
};

/* With an empty @handler and no @choice, the hook only opts queues in.  @coverage learns of it. */
struct server *server_new(struct coverage *coverage, struct server_handler handler,
			  const struct dispatch_choice *choice);
/* Programs that are still running go on uncounted. */
void server_free(struct server *server);

/* Never waits for a client. */
void server_serve(struct server *server);

void server_send(struct server_client *client, const struct hook_reply *reply);
/* The same, for a reply that is only a value. */
void server_reply(struct server_client *client, __u32 value);

/*
 * When a per-kernel pass has ended, warns of the work that the hook missed, and adds the
 * mark for it.  Returns false if that work is known to have run, or is all that a process did.
 */
bool server_check_rows(const struct server *server, struct marks *marks);

#endif /* PMCCTL_SERVER_H */
