// SPDX-License-Identifier: GPL-2.0
/*
 * HTTP clients for the exporter's tests.  They talk only to 127.0.0.1.
 *
 *	fleet_client PORT scrape N	get /metrics N times, and check each page's length
 *	fleet_client PORT drip N	hold N connections, sending a byte a second on each
 *	fleet_client PORT hoard N	on N connections, ask for many pages and read none
 *	fleet_client PORT stay		as another peer, 127.0.0.2, scrape on one connection
 *	fleet_client PORT send		send standard input, and print the answer's first line
 *
 * drip, hoard and stay print "ready", and go on until they are killed or time is up.
 */
#include <arpa/inet.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_CONNECTIONS	200
#define HOLD_SECONDS	120
#define HOARDED_PAGES	5

#define REQUEST_START	"GET /metrics HTTP/1.1\r\nHost: localhost\r\n"
#define REQUEST		REQUEST_START "\r\n"

static int port;
static struct sockaddr_in source = { .sin_family = AF_INET };

static int dial(int receive_buffer)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_port = htons(port),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	struct timeval patience = { .tv_sec = HOLD_SECONDS };
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (receive_buffer)
		setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &receive_buffer, sizeof(receive_buffer));
	if ((source.sin_addr.s_addr && bind(fd, (struct sockaddr *)&source, sizeof(source))) ||
	    connect(fd, (struct sockaddr *)&address, sizeof(address)))
		err(1, "connect");
	return fd;
}

/* The server is free to hang up on these clients. */
static void say(int fd, const char *text)
{
	send(fd, text, strlen(text), MSG_DONTWAIT);
}

static void read_page(FILE *in)
{
	char line[4096];
	long left = 0;
	size_t got;

	if (!fgets(line, sizeof(line), in) || strcmp(line, "HTTP/1.1 200 OK\r\n"))
		errx(1, "no page");
	while (fgets(line, sizeof(line), in) && strcmp(line, "\r\n"))
		if (!strncmp(line, "Content-Length:", 15))
			left = atol(line + 15);
	if (!left)
		errx(1, "an empty page");

	for (; left; left -= got) {
		got = fread(line, 1, (size_t)left < sizeof(line) ? (size_t)left : sizeof(line), in);
		if (!got)
			errx(1, "a page ended %ld bytes early", left);
	}
}

/* Ten to a connection, so that both keeping and making connections are exercised. */
static void scrape(int n)
{
	while (n) {
		FILE *in = fdopen(dial(0), "r");

		for (int i = 0; i < 10 && n; i++, n--) {
			say(fileno(in), REQUEST);
			read_page(in);
		}
		fclose(in);
	}
}

static void hold(int n, const char *first, int repeats, const char *then)
{
	int fds[MAX_CONNECTIONS];

	if (n > MAX_CONNECTIONS)
		errx(2, "at most %d connections", MAX_CONNECTIONS);
	for (int i = 0; i < n; i++) {
		fds[i] = dial(1024);
		for (int j = 0; j < repeats; j++)
			say(fds[i], first);
	}
	puts("ready");
	fflush(stdout);

	for (int second = 0; second < HOLD_SECONDS; second++) {
		sleep(1);
		for (int i = 0; i < n; i++)
			say(fds[i], then);
	}
}

static void stay(void)
{
	FILE *in;

	source.sin_addr.s_addr = htonl(INADDR_LOOPBACK + 1);
	in = fdopen(dial(0), "r");
	puts("ready");
	fflush(stdout);

	for (int i = 0; i < 5 * HOLD_SECONDS; i++) {
		say(fileno(in), REQUEST);
		read_page(in);
		usleep(200000);
	}
	fclose(in);
}

static void send_input(void)
{
	FILE *in = fdopen(dial(0), "r");
	char text[4096];
	size_t n;

	while ((n = fread(text, 1, sizeof(text), stdin)) && send(fileno(in), text, n, 0) > 0)
		;
	shutdown(fileno(in), SHUT_WR);
	if (fgets(text, sizeof(text), in))
		printf("%.*s\n", (int)strcspn(text, "\r\n"), text);
	else
		puts("closed");
	fclose(in);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 2 ? argv[2] : "";
	int n = argc > 3 ? atoi(argv[3]) : 0;

	signal(SIGPIPE, SIG_IGN);
	port = argc > 1 ? atoi(argv[1]) : 0;

	if (!strcmp(mode, "scrape") && n > 0)
		scrape(n);
	else if (!strcmp(mode, "drip") && n > 0)
		hold(n, REQUEST_START "X-Slow: ", 1, "z");
	else if (!strcmp(mode, "hoard") && n > 0)
		hold(n, REQUEST, HOARDED_PAGES, "");
	else if (!strcmp(mode, "stay"))
		stay();
	else if (!strcmp(mode, "send"))
		send_input();
	else
		errx(2, "usage: fleet_client PORT scrape N | drip N | hoard N | stay | send");
	return 0;
}
