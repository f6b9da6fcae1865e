// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>

#include "http.h"
#include "lib/alloc.h"
#include "lib/file.h"

#define HTTP_MAX_CLIENTS	32
#define HTTP_REQUEST_BYTES	8192
#define HTTP_IDLE_SECONDS	30

#define HTTP_TLS_PRIORITIES	"NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"

#define HTTP_TEXT		"text/plain; charset=utf-8"
#define HTTP_METRICS		"text/plain; version=0.0.4; charset=utf-8"

union http_sockaddr {
	struct sockaddr any;
	struct sockaddr_in in;
	struct sockaddr_in6 in6;
};

struct http_client {
	struct MHD_Connection *connection;
	struct in6_addr peer;
};

struct http {
	struct MHD_Daemon *daemon;
	int fd;
	struct tls tls;			/* it changes only while there is no daemon */
	char address[INET6_ADDRSTRLEN + sizeof("[]:65535")];

	pthread_mutex_t lock;		/* covers page */
	struct MHD_Response *page;

	/* Oldest first.  Only libmicrohttpd's thread uses them. */
	struct http_client clients[HTTP_MAX_CLIENTS];
	unsigned int n_clients;
};

const char *http_parse_address(const char *text, struct sockaddr_storage *address)
{
	const struct addrinfo hints = { .ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM };
	const char *port = strrchr(text, ':');
	char host[INET6_ADDRSTRLEN + 32];
	struct addrinfo *found;
	size_t length;

	if (!port)
		return "it has no port";
	length = port++ - text;
	if (!*port || port[strspn(port, "0123456789")] || strtoul(port, NULL, 10) > 65535)
		return "the port is not a number from 0 to 65535";

	if (length > 2 && text[0] == '[' && text[length - 1] == ']') {
		text++;
		length -= 2;
	} else if (memchr(text, ':', length)) {
		return "an IPv6 address needs brackets";
	}

	snprintf(host, sizeof(host), "%.*s", (int)length, text);
	if (!*host)
		strcpy(host, "0.0.0.0");
	else if (!strcasecmp(host, "localhost"))
		strcpy(host, "127.0.0.1");
	if (getaddrinfo(host, port, &hints, &found))
		return "the address is not a numeric IPv4 or IPv6 one";
	memcpy(address, found->ai_addr, found->ai_addrlen);
	freeaddrinfo(found);
	return NULL;
}

static void http_forget(struct http *http, unsigned int i)
{
	http->n_clients--;
	memmove(&http->clients[i], &http->clients[i + 1],
		(http->n_clients - i) * sizeof(http->clients[0]));
}

/*
 * libmicrohttpd times out only idle connections, so clients that send a byte
 * now and then could fill the table for good.  Make room instead: hang up on
 * the oldest connection of the peer that has the most.
 */
static void http_evict(struct http *http)
{
	const union MHD_ConnectionInfo *info;
	unsigned int victim = 0, most = 0;

	for (unsigned int i = 0; i < http->n_clients; i++) {
		unsigned int n = 0;

		for (unsigned int j = i; j < http->n_clients; j++)
			n += IN6_ARE_ADDR_EQUAL(&http->clients[i].peer, &http->clients[j].peer);
		if (n > most) {
			most = n;
			victim = i;
		}
	}

	info = MHD_get_connection_info(http->clients[victim].connection,
				       MHD_CONNECTION_INFO_CONNECTION_FD);
	shutdown(info->connect_fd, SHUT_RDWR);
	http_forget(http, victim);
}

static struct in6_addr http_peer(struct MHD_Connection *connection)
{
	const union http_sockaddr *peer = (const void *)
		MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
	struct in6_addr address = {};

	if (peer->any.sa_family == AF_INET6)
		return peer->in6.sin6_addr;
	memcpy(&address, &peer->in.sin_addr, sizeof(peer->in.sin_addr));
	return address;
}

static void http_track(void *data, struct MHD_Connection *connection, void **context,
		       enum MHD_ConnectionNotificationCode code)
{
	struct http *http = data;

	if (code == MHD_CONNECTION_NOTIFY_STARTED) {
		if (http->tls.pem[TLS_CLIENT_CA])
			tls_require_client_certificate(MHD_get_connection_info(connection,
					MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session);
		if (http->n_clients == HTTP_MAX_CLIENTS)
			http_evict(http);
		http->clients[http->n_clients++] = (struct http_client) {
			.connection = connection,
			.peer = http_peer(connection),
		};
		return;
	}

	for (unsigned int i = 0; i < http->n_clients; i++)
		if (http->clients[i].connection == connection)
			http_forget(http, i);
}

static enum MHD_Result http_say(struct MHD_Connection *connection, unsigned int status,
				const char *text)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT);
	enum MHD_Result result;

	if (!response)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, HTTP_TEXT);
	MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result http_answer(void *data, struct MHD_Connection *connection, const char *url,
				   const char *method, const char *version, const char *body,
				   size_t *body_size, void **request)
{
	struct http *http = data;
	enum MHD_Result result;

	if (strcmp(method, MHD_HTTP_METHOD_GET) && strcmp(method, MHD_HTTP_METHOD_HEAD))
		return http_say(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET.\n");

	/* An answer to the first call, before any body, would end keep-alive. */
	if (!*request) {
		*request = http;
		return MHD_YES;
	}
	if (*body_size)
		return MHD_NO;

	if (strcmp(url, "/metrics"))
		return http_say(connection, strcmp(url, "/") ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK,
				"AMD GPU performance counters are at /metrics.\n");

	/* The connection takes a reference, so a slow reader keeps the page it began. */
	pthread_mutex_lock(&http->lock);
	result = MHD_queue_response(connection, MHD_HTTP_OK, http->page);
	pthread_mutex_unlock(&http->lock);
	return result;
}

static int http_listen(struct http *http, const struct sockaddr_storage *address)
{
	bool six = address->ss_family == AF_INET6;
	socklen_t size = six ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
	char host[INET6_ADDRSTRLEN];
	union http_sockaddr bound;
	const int on = 1;

	http->fd = socket(address->ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (http->fd < 0 || setsockopt(http->fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) ||
	    bind(http->fd, (const struct sockaddr *)address, size) ||
	    listen(http->fd, SOMAXCONN) || getsockname(http->fd, &bound.any, &size))
		return -errno;

	inet_ntop(address->ss_family, six ? (void *)&bound.in6.sin6_addr : &bound.in.sin_addr,
		  host, sizeof(host));
	snprintf(http->address, sizeof(http->address), six ? "[%s]:%u" : "%s:%u", host,
		 ntohs(six ? bound.in6.sin6_port : bound.in.sin_port));
	return 0;
}

struct http *http_open(const struct sockaddr_storage *address)
{
	struct http *http = xcalloc(1, sizeof(*http));
	int err = http_listen(http, address);

	pthread_mutex_init(&http->lock, NULL);
	if (!err)
		return http;
	http_close(http);
	errno = -err;
	return NULL;
}

const char *http_address(const struct http *http)
{
	return http->address;
}

static int http_start(struct http *http)
{
	char * const *pem = http->tls.pem;
	unsigned int flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
	/* The list ends at the first file that is not there. */
	struct MHD_OptionItem tls[] = {
		{ pem[TLS_KEY] ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, pem[TLS_KEY] },
		{ MHD_OPTION_HTTPS_MEM_CERT, 0, pem[TLS_CERTIFICATE] },
		{ MHD_OPTION_HTTPS_PRIORITIES, 0, HTTP_TLS_PRIORITIES },
		{ pem[TLS_CLIENT_CA] ? MHD_OPTION_HTTPS_MEM_TRUST : MHD_OPTION_END, 0,
		  pem[TLS_CLIENT_CA] },
		{ MHD_OPTION_END, 0, NULL },
	};
	/* The daemon closes its copy.  Ours keeps clients waiting until the next one starts. */
	int fd = fcntl(http->fd, F_DUPFD_CLOEXEC, 0);

	if (fd < 0)
		return -errno;

	/* The library's own limit leaves room for evicted connections to finish closing. */
	errno = 0;
	http->daemon = MHD_start_daemon(flags | (pem[TLS_KEY] ? MHD_USE_TLS : 0), 0, NULL, NULL,
					http_answer, http,
					MHD_OPTION_LISTEN_SOCKET, fd,
					MHD_OPTION_NOTIFY_CONNECTION, http_track, http,
					MHD_OPTION_CONNECTION_LIMIT, 2 * HTTP_MAX_CLIENTS,
					MHD_OPTION_CONNECTION_TIMEOUT, HTTP_IDLE_SECONDS,
					MHD_OPTION_CONNECTION_MEMORY_LIMIT,
					(size_t)HTTP_REQUEST_BYTES,
					MHD_OPTION_ARRAY, tls,
					MHD_OPTION_END);
	return http->daemon ? 0 : -(errno ?: ENOMEM);
}

static void http_stop(struct http *http)
{
	if (http->daemon)
		MHD_stop_daemon(http->daemon);
	http->daemon = NULL;
}

void http_set_tls(struct http *http, struct tls *tls)
{
	if (tls_equal(&http->tls, tls)) {
		tls_free(tls);
		return;
	}
	http_stop(http);
	tls_free(&http->tls);
	http->tls = *tls;
	*tls = (struct tls){ };
}

int http_publish(struct http *http, char *page)
{
	struct MHD_Response *old, *new;

	new = xcheck(MHD_create_response_from_buffer(strlen(page), page, MHD_RESPMEM_MUST_FREE));
	MHD_add_response_header(new, MHD_HTTP_HEADER_CONTENT_TYPE, HTTP_METRICS);

	pthread_mutex_lock(&http->lock);
	old = http->page;
	http->page = new;
	pthread_mutex_unlock(&http->lock);

	if (old)
		MHD_destroy_response(old);
	return http->daemon ? 0 : http_start(http);
}

void http_close(struct http *http)
{
	http_stop(http);
	tls_free(&http->tls);
	close_fd(&http->fd);
	if (http->page)
		MHD_destroy_response(http->page);
	pthread_mutex_destroy(&http->lock);
	free(http);
}
