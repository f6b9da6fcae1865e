#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# TLS, client certificates and their reload, on loopback.  No GPU is needed.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

# certificate NAME [AUTHORITY PURPOSE]: makes NAME.crt and NAME.key
certificate() {
	local signed=()

	[ $# = 1 ] || signed=(-CA "$2.crt" -CAkey "$2.key" -addext basicConstraints=CA:FALSE
		-addext "extendedKeyUsage=$3" -addext subjectAltName=IP:127.0.0.1)
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=$1" \
		-keyout "$1.key" -out "$1.crt" "${signed[@]}" 2>/dev/null
}

# fetch AUTHORITY [CLIENT [OPTION...]]: sets $page
fetch() {
	page=$(curl -sf --noproxy '*' --cacert "$1.crt" ${2:+--cert "$2.crt" --key "$2.key"} "${@:3}" \
		"https://127.0.0.1:$port/metrics")
}

fails() {
	! "$@"
}

start() {
	: >serve.log
	pmcctl serve --listen 127.0.0.1:0 -I 100 --tls-cert node.crt --tls-key node.key "$@" 2>serve.log &
	server=$!
	wait_for $patience knows_port
}

reload_gave() {
	fetch "${@:2}" && [ "$(value reload_successful)" = "$1" ]
}

certificate first
certificate second
certificate node first serverAuth
certificate client first clientAuth
certificate stranger second clientAuth
certificate other-node first serverAuth

start
check "it serves by TLS" fetch first
check "and not in the clear" fails curl -sf --noproxy '*' "http://127.0.0.1:$port/metrics"
check "nor by TLS 1.1" fails fetch first '' --tls-max 1.1 --ciphers DEFAULT@SECLEVEL=0
stop "$server"

cp first.crt clients.crt
start --tls-client-ca clients.crt
for version in 1.2 1.3; do
	check "TLS $version: a client with a good certificate gets in" fetch first client --tls-max $version
	check "one with none does not" fails fetch first '' --tls-max $version
	check "nor one from another authority" fails fetch first stranger --tls-max $version
	check "nor one with a server's" fails fetch first other-node --tls-max $version
done

cp stranger.key node.key
cp second.crt clients.crt
kill -HUP "$server"
check "a reload with a wrong key keeps everything as it was" wait_for $patience reload_gave 0 first client
like "and says why" "$(<serve.log)" 'cannot use the certificate node.crt with the key node.key'

certificate node second serverAuth
kill -HUP "$server"
check "a good one takes the new certificates" wait_for $patience reload_gave 1 second stranger
check "and shuts the old clients out" fails fetch second client
stop "$server"
is "it was one process throughout" "$status" 0

sed -i 's/$/\r/; 1i Bag Attributes\r' node.crt node.key
start
check "files with CRLF and a title are read" fetch second
stop "$server"

# refuses REGEX OPTION...
refuses() {
	run timeout $patience pmcctl serve --listen 127.0.0.1:0 "${@:2}"
	like "${*:2}" "$status $err" "^2 pmcctl: .*$1"
}
refuses 'go together' --tls-cert node.crt
refuses 'needs --tls-cert' --tls-client-ca first.crt
refuses 'cannot read none' --tls-cert node.crt --tls-key none
refuses 'node.key has no certificate' --tls-cert node.crt --tls-key node.key --tls-client-ca node.key

tap_done
