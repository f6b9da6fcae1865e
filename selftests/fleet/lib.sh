# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For the tests of the exporter and of doctor.  Starting a program is slow in a
# guest, so bash does what it can by itself.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
here=$TOP/selftests/fleet
cd "$scratch" || exit 1

# The simulated board has no interrupts, and its SDMA engines take no user queues.
export HSA_ENABLE_INTERRUPT=0 HSA_ENABLE_SDMA=0

gpu0=0000:00:10.0
driver=/sys/bus/pci/drivers/amdgpu
parameters=/sys/module/amdgpu_pmc/parameters
nobody=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
patience=240

# As tap.sh's, but starts no program.
mkfifo .silence
wait_for() {
	local deadline=$((SECONDS + $1))

	until "${@:2}"; do
		((SECONDS < deadline)) || return 1
		read -r -t 0.1 <>"$scratch/.silence"
	done
	return 0
}

cleanup() {
	local pid

	for pid in $(jobs -p); do
		kill "$pid"
	done 2>/dev/null
	wait
	[ -z "${BOARD:-}" ] || gpuwork -g all defaults
}

# stop PID: sets $status
stop() {
	kill "$1"
	status=0
	wait "$1" || status=$?
}

knows_port() {
	[[ $(<serve.log) =~ ://127.0.0.1:([0-9]+)/ ]] && port=${BASH_REMATCH[1]}
}

# serve [OPTION...]: starts the exporter, behind the words in $as, and sets $server and $port
serve() {
	: >serve.log
	"${as[@]}" pmcctl serve --listen 127.0.0.1:0 --jobs "$scratch/jobs" -I 200 "$@" 2>serve.log &
	server=$!
	if ! wait_for $patience knows_port || ! scrape; then
		fail "the exporter starts" "$(<serve.log)"
		tap_done
	fi
}
as=()

# Sets $page.
scrape() {
	local socket

	exec {socket}<>"/dev/tcp/127.0.0.1/$port" || return
	page=
	printf 'GET /metrics HTTP/1.0\r\n\r\n' >&"$socket"
	read -r -N 10000000 -t $patience page <&"$socket"
	exec {socket}>&-
	[[ $page == 'HTTP/1.'?' 200 '* ]] && page=${page#*$'\r\n\r\n'}
}

# value NAME [LABEL=VALUE...]: those series of $page, on one line
value() {
	local name=amdgpu_pmc_$1 line label values=()

	shift
	while read -r line; do
		[[ $line == "$name"[\ \{]* ]] || continue
		for label; do
			[[ $line == *[\{,]"${label%%=*}=\"${label#*=}\""* ]] || continue 2
		done
		values+=("${line##* }")
	done <<<"$page"
	echo "${values[*]}"
}

# shows PATTERN NAME [LABEL=VALUE...]: whether a new page has such values
shows() {
	# shellcheck disable=SC2053
	scrape && [[ $(value "${@:2}") == $1 ]]
}

# comes TEST PATTERN NAME [LABEL=VALUE...]: passes once it has
comes() {
	if wait_for $patience shows "${@:2}"; then
		pass "$1"
	else
		fail "$1" "got: $(value "${@:3}")" "expected: $2" "$(<serve.log)"
	fi
}

changes() {
	! shows "$@"
}

# Gets a page whose sample began after this call.
settle() {
	local i

	scrape
	for i in 1 2; do
		wait_for $patience changes "$(value sample_timestamp_seconds)" sample_timestamp_seconds
	done
}

# counting GROUP: waits until GPU 0 counts it
counting() {
	local key=(counted_seconds_total "pci_address=$gpu0" "group=$1")

	settle
	wait_for $patience changes "$(value "${key[@]}")" "${key[@]}"
}

# expect BLOCK ALIAS INSTANCE|sum|each UNITS [OPTION...]: the count on GPU ${gpu:-0}
expect() {
	local config

	config=$(<"/sys/bus/event_source/devices/amdgpu_$1_${gpu:-0}/events/$2")
	config=${config#*event=}
	gpuwork -g "${gpu:-0}" expect "$1" "${config%%,*}" "${@:3}"
}

# doctor ARGUMENT...: sets $out, with single spaces, and $status
doctor() {
	run "${as[@]}" pmcctl doctor "$@"
	out=$(tr -s ' ' <<<"$out")
}

# verdict TEST STATUS REGEX: doctor ended so, and its report, as one line, matches
verdict() {
	# shellcheck disable=SC2053
	if [[ $status == $2 && ${out//$'\n'/} =~ $3 ]]; then
		pass "$1"
	else
		fail "$1" "status $status, expected $2 and: $3" "$out" "$err"
	fi
}
