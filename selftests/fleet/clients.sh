#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Slow, greedy and malformed clients, on the loopback of a guest.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

# answer FORMAT [ARGUMENT...]: the status that this request gets, or "closed"
answer() {
	local line

	# shellcheck disable=SC2059
	line=$(printf "$@" | fleet_client "$port" send)
	line=${line#HTTP/1.? }
	echo "${line%% *}"
}

gpuwork exact
serve -e 'TCC_MISS[*],GRBM_COUNT'

is "an unknown path is not found" "$(answer 'GET /../etc/passwd HTTP/1.0\r\n\r\n')" 404
is "only GET and HEAD are served" \
	"$(answer 'POST /metrics HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999\r\n\r\n')" 405
is "a GET with a body is cut off" \
	"$(answer 'GET /metrics HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n123456789')" closed
like "so is a long URL" "$(answer 'GET /%0100000d HTTP/1.1\r\n\r\n' 0)" '^(414|closed)$'
like "or a long header" "$(answer 'GET / HTTP/1.1\r\nA: %0100000d\r\n\r\n' 0)" '^(431|closed)$'
like "or a negative length" "$(answer 'GET / HTTP/1.1\r\nContent-Length: -1\r\n\r\n')" '^(4..|closed)$'
like "or what is not HTTP" "$(answer '\x16\x03\x01\x00\xff\r\n\x00\r\n\r\n')" '^(4..|closed)$'

fleet_client "$port" stay >steady.out &
steady=$!
wait_for $patience test -s steady.out
fleet_client "$port" drip 70 >slow.out &
slow=$!
fleet_client "$port" hoard 70 >deaf.out &
deaf=$!
wait_for $patience test -s slow.out -a -s deaf.out
gpuwork 13
settle
is "140 slow and deaf connections keep out neither a scrape nor a sample" \
	"$(value tcc_miss_total)" "$(expect tcc miss_sum sum 13)"
check "and they are still trying" kill -0 "$slow" "$deaf"
stop "$steady"
is "another peer keeps its connection, though that is the oldest" "$status" 143
sockets=$(find "/proc/$server/fd" -lname 'socket:*' | wc -l)
check "at most 64 connections stay open" test "$sockets" -le $((64 + 2))
stop "$slow"
stop "$deaf"
stop "$server"

# The module also reads by itself, against a wrap, so the board's count of reads would not do.
samples() {
	pmcctl status --gpu 0 --stats | awk '/sample requests/ { print $1 }'
}

serve -e GRBM_COUNT -I 60000
before=$(samples) tables=$(gpuwork stat metrics_tables) began=$SECONDS
greedy=()
for i in 1 2 3 4; do
	fleet_client "$port" scrape 100 &
	greedy+=($!)
done
failed=0
for i in "${greedy[@]}"; do
	wait "$i" || failed=1
done
is "four greedy clients get 400 whole pages" $failed 0
check "and cause no sample of the GPU" \
	test "$before" -gt 0 -a $(($(samples) - before)) -le $(((SECONDS - began + 1) / 50))
check "nor of its firmware" test $(($(gpuwork stat metrics_tables) - tables)) -le $(((SECONDS - began + 1) / 50))

tap_done
