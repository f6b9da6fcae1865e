// SPDX-License-Identifier: GPL-2.0
#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/diag.h"
#include "tls.h"

#define TLS_MAX_BYTES	(1 << 20)

static int tls_read_file(const char *path, char **pem)
{
	gnutls_datum_t file;
	struct stat status;

	if (stat(path, &status) || access(path, R_OK))
		return diag_error("cannot read %s: %m", path);
	if (!S_ISREG(status.st_mode) || status.st_size > TLS_MAX_BYTES)
		return diag_error("%s is not a regular file of at most 1 MiB", path);
	if (gnutls_load_file(path, &file))
		return diag_error("cannot read %s", path);

	*pem = xstrdup((char *)file.data);
	gnutls_memset(file.data, 0, file.size);
	gnutls_free(file.data);
	return 0;
}

static gnutls_datum_t *tls_datum(gnutls_datum_t *datum, char *pem)
{
	*datum = (gnutls_datum_t){ (unsigned char *)pem, strlen(pem) };
	return datum;
}

/* libmicrohttpd would only say that it failed, and takes a file with no authority in it. */
static int tls_check(const struct tls *tls, const char * const paths[TLS_PARTS])
{
	gnutls_certificate_credentials_t trial;
	gnutls_datum_t first, second;
	int authorities = 1, err;

	if (gnutls_certificate_allocate_credentials(&trial))
		return diag_error("cannot set TLS up");
	err = gnutls_certificate_set_x509_key_mem(trial,
						  tls_datum(&first, tls->pem[TLS_CERTIFICATE]),
						  tls_datum(&second, tls->pem[TLS_KEY]),
						  GNUTLS_X509_FMT_PEM);
	if (tls->pem[TLS_CLIENT_CA])
		authorities = gnutls_certificate_set_x509_trust_mem(trial,
				tls_datum(&first, tls->pem[TLS_CLIENT_CA]), GNUTLS_X509_FMT_PEM);
	gnutls_certificate_free_credentials(trial);

	if (err < 0) {
		diag_error("cannot use the certificate %s with the key %s: %s",
			   paths[TLS_CERTIFICATE], paths[TLS_KEY], gnutls_strerror(err));
		return diag_hint("both must be in PEM format, and the key must have no password");
	}
	if (authorities <= 0)
		return diag_error("%s has no certificate in PEM format", paths[TLS_CLIENT_CA]);
	return 0;
}

int tls_read(struct tls *tls, const char * const paths[TLS_PARTS])
{
	int err = 0;

	*tls = (struct tls){ };
	for (enum tls_part part = 0; part < TLS_PARTS && !err; part++)
		if (paths[part])
			err = tls_read_file(paths[part], &tls->pem[part]);
	if (!err && paths[TLS_CERTIFICATE])
		err = tls_check(tls, paths);
	if (err)
		tls_free(tls);
	return err;
}

bool tls_equal(const struct tls *a, const struct tls *b)
{
	for (enum tls_part part = 0; part < TLS_PARTS; part++)
		if (strcmp(a->pem[part] ?: "", b->pem[part] ?: ""))
			return false;
	return true;
}

void tls_free(struct tls *tls)
{
	if (tls->pem[TLS_KEY])
		explicit_bzero(tls->pem[TLS_KEY], strlen(tls->pem[TLS_KEY]));
	for (enum tls_part part = 0; part < TLS_PARTS; part++)
		free(tls->pem[part]);
	*tls = (struct tls){ };
}

/* By itself, libmicrohttpd asks for a certificate, but neither insists on one nor checks it. */
void tls_require_client_certificate(void *session)
{
	static gnutls_typed_vdata_st purpose = {
		.type = GNUTLS_DT_KEY_PURPOSE_OID,
		.data = (unsigned char *)GNUTLS_KP_TLS_WWW_CLIENT,
	};

	gnutls_certificate_server_set_request(session, GNUTLS_CERT_REQUIRE);
	gnutls_session_set_verify_cert2(session, &purpose, 1, 0);
}
