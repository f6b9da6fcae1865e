# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For the tests that run ROCm in a guest.  With ROCM=old, aqlwork is the one on ROCm 5.2.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
cd "$scratch" || exit 1

tools=$O/selftests/rocm
[ "${ROCM:-}" != old ] || PATH=$tools/old:$PATH

await=$TOP/selftests/rocm/await.sh
# A step of aqlwork that ends once pmcctl has seen its queues.
linger="sh=$await looks"

# Followed by another tool, or '', and a command: runs that as if on ROCm 10.  See rocm10.c.
# shellcheck disable=SC2016 # That shell expands them.
with_rocm10=(sh -c 'tool=$1; shift
	HSA_TOOLS_LIB="$0 $tool $HSA_TOOLS_LIB" LD_PRELOAD="$LD_PRELOAD:$0" exec "$@"' "$tools/rocm10.so")

# Ends what a test left waiting for this file.
cleanup() {
	touch finish
	wait
	gpuwork -g all defaults
}

# As tap.sh's, less what Debian's ROCr says of the board and of programs that just exit.
run() {
	status=0
	out=$("$@" 2>.stderr) || status=$?
	err=$(grep -v -e xnack -e SharedSignalPool .stderr)
}

# expect GPU BLOCK ALIAS INSTANCE|sum|each GRID WORKGROUP: the board's count for a dispatch
expect() {
	local config

	config=$(<"/sys/bus/event_source/devices/amdgpu_$2_$1/events/$3")
	config=${config#*event=}
	gpuwork -g "$1" expect "$2" "${config%%,*}" "$4" --grid "$5" --group "$6"
}

# near GOT WANT: for times, and rates that follow from them.  The runtime converts the GPU's ticks
# at a rate that it measures, so neither is exact.  GOT may have a prefix, as in 1.05G.
near() {
	local got=$1

	[[ $got == *[0-9] ]] || got=$(numfmt --from=si "${got^^}")
	awk -v got="$got" -v want="$2" 'BEGIN { exit !(got > 0.95 * want && got < 1.05 * want) }'
}

# spec LINE...: writes spec.txt
spec() {
	printf '%s\n' "$@" >spec.txt
}

# columns NAME... <CSV: those columns of each row, between blanks.
columns() {
	awk -v names="$*" -f "$TOP/selftests/rocm/columns.awk"
}

# named REGEX COLUMN...: those columns of the lines of rows.csv that match.
named() {
	grep -E "^pass,|$1" rows.csv | columns "${@:2}"
}

# lines LINE...
lines() {
	printf '%s\n' "$@"
}

# has_lines N FILE
has_lines() {
	[ -e "$2" ] && [ "$(wc -l <"$2")" -ge "$1" ]
}
