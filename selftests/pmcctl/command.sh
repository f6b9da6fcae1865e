#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# How pmcctl run treats the command, its failures, and the output file.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

# shellcheck disable=SC2016 # Single quotes hold commands for inner shells.
{
miss=$(total 0 TCC_MISS) hit=$(total 0 TCC_HIT)
lines 'pmc: TCC_MISS' 'pmc: TCC_HIT' 'pmc: TCC_REQ' >three.txt

run pmcctl run -i three.txt -- sh -c 'gpuwork; echo >>runs; [ "$(wc -l <runs)" -lt 2 ] || exit 7'
is "a failed pass gives the command's status, and is the last" "$status $(wc -l <runs)" "7 2"
is "the pass before it is kept, and its own is marked" "$(values)" \
	"$(lines "1,0,TCC_MISS,$miss," "2,0,TCC_HIT,$hit,the command exited with status 7")"
like "the error names the pass" "$err" 'after pass 2 of 3'

run pmcctl run -e TCC_MISS -- sh -c 'kill -SEGV $$'
like "a crash gives a shell's status, and a note" "$status $(values)" '^139 .*ended by signal 11'

# The second pass sends the signal to pmcctl, and waits to be told.
for signal in TERM:143 KILL:137; do
	rm -f once
	run pmcctl run -i three.txt -o "$signal.csv" -- bash -c "gpuwork
		[ -e once ] || exec touch once
		trap 'touch told; exit 0' TERM
		kill -${signal%:*} \$PPID
		while [ -e /proc/\$PPID/fd/0 ]; do sleep 0.1; done"
	is "${signal%:*} in the second pass keeps the first" \
		"$status $(values_in "$signal.csv" | head -n 1)" "${signal#*:} 1,0,TCC_MISS,$miss,"
done
check "TERM is passed on to the command" test -e told
is "the interrupted pass is marked" "$(values_in TERM:143.csv | tail -n +2)" \
	"2,0,TCC_HIT,$hit,interrupted"
like "a killed pmcctl leaves no slot taken" "$(pmcctl status)" 'slots +all free'

echo precious >old.csv
run pmcctl run -e TCC_MISS -o old.csv -- no-such-command
like "a missing command is named" "$status $err" '^127 .*no-such-command: it is not in PATH'
is "and costs no earlier results" "$(<old.csv)" precious
run pmcctl run -e TCC_MISS -- ./three.txt
like "so is one that cannot be run" "$status $err" '^126 .*three.txt: Permission denied'

run pmcctl run -e TCC_MISS -o absent/out.csv -- touch ran
like "-o is checked" "$status $err" '^1 .*cannot write to absent/out.csv'
run pmcctl run -e TCC_MISSES -- touch ran
like "so are the names" "$status $err" '^2 .*TCC_MISSES'
check "both before the command runs" test ! -e ran
run pmcctl run -e TCC_MISS:device=0,TCC_HIT:device=3 -- true
like "a name for a device that is not there is said to have no rows" "$status $err" \
	'^0 pmcctl: -e: note: TCC_HIT is left out: device 3 '
run pmcctl run -i three.txt -o /dev/full -- sh -c 'echo >>full'
like "a full disk ends the run" "$status $(wc -l <full) $err" '^1 1 .*No space left'
run sh -c 'exec pmcctl run -e TCC_MISS -- true >&-'
like "so does a closed standard output" "$status $err" '^1 .*cannot write to standard output'
sh -c 'exec pmcctl run -i three.txt -o closed.csv -- false <&- 2>&-'
is "with no standard error, messages stay out of the results" "$(values_in closed.csv)" \
	"1,0,TCC_MISS,0,the command exited with status 1"
run env RANK=5 pmcctl run -e TCC_MISS -o 'rank-%q{RANK}.csv' -- gpuwork
is "-o expands a variable" "$out$(values_in rank-5.csv)" "1,0,TCC_MISS,$miss,"
run timeout 100 sh -c 'pmcctl run -e TCC_MISS -I 10 --duration 1000 | head -n 1'
is "a closed pipe ends --duration" "$status $out" "0 $HEADER"

inherited='ulimit -Sn; grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd; env | grep -v ^_=; cat'
compare() (
	ulimit -Sn 100
	trap '' HUP
	echo input | "$@" sh -c "$inherited"
)
run compare pmcctl run -e 'TCC_MISS[*]' -o /dev/null --
same "the command has the user's limit, signals, descriptors, environment and input" \
	"$status $out" "0 $(compare env)"
run sh -c "ulimit -n 100; exec setpriv --bounding-set=-sys_resource pmcctl run -e 'TCC_MISS[*]' true"
like "a low hard limit is explained" "$status $err" '^1 .*needs over 128 file descriptors.* is 100$'

run env TERM=dumb script -qec 'pmcctl run -i three.txt -- gpuwork' /dev/null
is "a terminal shows progress" "$(tr -d '\r' <<<"$out" | grep ^pmcctl)" \
	"$(lines "pmcctl: pass "{1,2,3}" of 3")"
like "and a table" "${out//,/}" "^ +$miss  TCC_MISS"
}

tap_done
