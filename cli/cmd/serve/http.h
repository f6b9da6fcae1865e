/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The exporter's HTTP side.  It runs in a thread of its own and only hands out
 * the page last published, so nothing that a client does reaches a GPU.
 */
#ifndef PMCCTL_SERVE_HTTP_H
#define PMCCTL_SERVE_HTTP_H

#include <sys/socket.h>

#include "tls.h"

struct http;

/* Parses ADDR:PORT, [ADDR]:PORT or :PORT.  Returns NULL, or what is wrong with it. */
const char *http_parse_address(const char *text, struct sockaddr_storage *address);

/* Binds, but answers nobody before the first page.  NULL and errno on failure. */
struct http *http_open(const struct sockaddr_storage *address);

/* The address in use, as in a URL, with the port that the kernel chose for port 0. */
const char *http_address(const struct http *http);

/*
 * Takes what @tls holds, and leaves it empty.  If that differs from what is in use, all
 * connections are closed, and new ones wait for the next page.
 */
void http_set_tls(struct http *http, struct tls *tls);

/* Replaces /metrics with page, which is from malloc() and is taken over.  0 or -errno. */
int http_publish(struct http *http, char *page);

void http_close(struct http *http);

#endif /* PMCCTL_SERVE_HTTP_H */
