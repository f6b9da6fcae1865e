#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Per-wave counters never read a silent zero, and others' work is never silently in a count.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

count() {
	run pmcctl run --gpu 0 --format csv -e SQ_WAVES,TCC_HIT "$@"
	# The stand-in for ROCm 10 prints lines too.
	out=$(grep , <<<"$out")
	waves=$(grep -v TCC_HIT <<<"$out" | columns value note)
	hits=$(grep -v SQ_WAVES <<<"$out" | columns value note)
}
# Over a whole run, they include those of the kernel with which ROCr loads code.
some='[1-9][0-9]*'

count -- bash -c "aqlwork run=plain:7 '$linger'; true"
like "a whole run sees the waves of the command's child" "$waves, $hits" "^7 , $some \$"

count -- env -u HSA_TOOLS_LIB aqlwork run=plain:7 "$linger"
like "without the hook they are 0, and blind" "$waves" '^0 blind: .*process [0-9]+; .*pmcctl hold'
like "while a counter that sees all work has no note" "$hits" "^$some \$"

count -- "${with_rocm10[@]}" '' aqlwork via=descriptor run=plain:7 "$linger"
is "a queue of hsa_amd_queue_create() is opted in" "$waves" "7 "
count -- "${with_rocm10[@]}" '' aqlwork via=descriptor run=plain:7 via=pool queue=1 run=plain:9 \
	"$linger"
like "and does not hide one that is not" "$waves" '^7 blind'

future="HSA_TOOLS_LIB=\"$O/selftests/rocm/future.so \$HSA_TOOLS_LIB\""
count --per-kernel -- bash -c "$future aqlwork run=plain:7 sync touch=ran"
like "a runtime with an unknown table is refused" "$status $err" '^1 .*does not know \(version 99\)'
check "and the program runs without the hook" test -e ran

count --per-kernel -- true
like "a command that never loads the hook is reported" "$err" 'no process .* loaded the dispatch hook'

run pmcctl hold -- perf stat -x, -e amdgpu_sq_0/waves/ aqlwork run=plain:9:2 "$linger"
like "hold lets stock perf see waves" "$status $err" '^0 18,'
run pmcctl hold -- sh -c 'exit 7'
is "hold has the command's exit status" "$status" 7

as_nobody=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
paranoid=$(sysctl -n kernel.perf_event_paranoid)
sysctl -q kernel.perf_event_paranoid=0
chmod a+rw /dev/kfd /dev/dri/renderD*
run "${as_nobody[@]}" pmcctl run --format csv --per-kernel -e SQ_WAVES -- aqlwork run=plain:6
sysctl -q kernel.perf_event_paranoid="$paranoid"
is "an ordinary user needs nothing but perf's permission" "$(columns value <<<"$out")" 6

aqlwork run=plain sync touch=ready await=finish 2>/dev/null &
stranger=$!
wait_for 120 test -e ready

count -- aqlwork run=plain:7
like "beside another process, per-wave counts are blind" "$waves" "^7 blind: .*process $stranger;"
like "and others shared" "$hits" "^$some shared: .*process $stranger\$"

count --per-kernel -- aqlwork run=plain:7
like "a dispatch's counts are shared" "$waves" "^7 shared: .*process $stranger\$"

run pmcctl run --format rocprof -e SQ_WAVES -- aqlwork run=plain:7:2 gpu=1 run=plain
like "a format with no notes has them on stderr, for that GPU alone" "$err" \
	"2 of 3 rows, from dispatch 0: shared: .*process $stranger\$"

count --duration 0.2
like "with no command, per-wave counts are blind" "$waves" '^0 blind'
is "and nothing is shared" "$hits" "0 "

run pmcctl hold -- true
like "hold warns of what it does not cover" "$err" "GPU 0: blind: .*process $stranger;"

touch finish
wait
run unshare --pid --fork --mount-proc pmcctl run --gpu 0 --format csv -e SQ_WAVES -- \
	aqlwork run=plain:7 "$linger"
is "in a PID namespace, the command is not taken for a stranger" "$(columns value note <<<"$out")" "7 "

tap_done
