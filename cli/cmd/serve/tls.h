/* SPDX-License-Identifier: GPL-2.0 */
/* The exporter's certificate and key, and the authorities whose clients it lets in. */
#ifndef PMCCTL_SERVE_TLS_H
#define PMCCTL_SERVE_TLS_H

#include "lib/util.h"

enum tls_part { TLS_CERTIFICATE, TLS_KEY, TLS_CLIENT_CA, TLS_PARTS };

/* Each is PEM text, or NULL.  With no certificate, the exporter serves plain HTTP. */
struct tls {
	char *pem[TLS_PARTS];
};

/* Reads and checks those of @paths that are not NULL.  After a failure, @tls is empty. */
int tls_read(struct tls *tls, const char * const paths[TLS_PARTS]);
bool tls_equal(const struct tls *a, const struct tls *b);
void tls_free(struct tls *tls);

/* Makes the handshake of a gnutls_session_t fail unless the client has a good certificate. */
void tls_require_client_certificate(void *session);

#endif /* PMCCTL_SERVE_TLS_H */
