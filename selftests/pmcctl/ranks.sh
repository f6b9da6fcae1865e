#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Several runs on one node, under a launcher and a scheduler.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

miss=$(total 0 TCC_MISS) hit=$(total 0 TCC_HIT)
lines 'pmc: TCC_MISS' 'pmc: TCC_HIT' >two.txt

# ends PID: waits until that job has ended, and sets $status.
ends() {
	wait_for 60 test ! -e "/proc/$1/fd/1" || kill -KILL "$1"
	wait "$1"
	status=$?
}

# shellcheck disable=SC2016 # Single quotes hold commands for inner shells.
{
linger -e TCC_READ,TCC_WRITE,TCC_REQ,TCC_ATOMIC -o held.csv
run pmcctl run -e TCC_READ -o held.csv -- touch ran
like "a second writer of a file is refused" "$status $err" '^1 .*another pmcctl is writing held.csv'
run pmcctl run -e TCC_MISS --wait 0.3 -- touch ran
like "a run gives up after --wait" "$status ${err//$'\n'/ }" '^1 .*waiting up to 0.3 s.*too few free counters'
check "neither starts its command" test ! -e ran

pmcctl run -e TCC_MISS --wait 600 -o waited.csv -- gpuwork 2>waited.err &
patient=$!
check "a run that waits says for whom" wait_for 120 grep -q "pmcctl (pid $lingering) holds" waited.err
pmcctl run -e TCC_HIT --wait 600 -- touch ran 2>stopped.err &
wait_for 120 grep -q holds stopped.err
kill $!
ends $!
is "TERM ends the wait" "$status" 143
release
ends $patient
is "it counts once the slots are free" "$status $(values_in waited.csv)" "0 1,0,TCC_MISS,$miss,"

PMI_RANK=3 run pmcctl run -i two.txt -- sh -c 'echo started >&2'
like "under MPI, several passes are explained before the first" "${err//$'\n'/ }" \
	'^pmcctl: warning: this takes 2 passes.*PMI_RANK.*--pass 1 to --pass 2.* started started$'
PMI_RANK=3 run pmcctl run -i two.txt --pass 2 -o 'rank%rank%.json' -- gpuwork
like "--pass runs one, and -o takes the rank and implies JSON" "$status $err$(tr -d '\n' <rank3.json)" \
	"^0 \[\{\"pass\":2,[^{]*\"name\":\"TCC_HIT\",\"value\":$hit,[^{]*\]$"
run pmcctl run -i two.txt --pass 3 -- true
like "a pass that is not there is refused" "$status $err" '^2 .*no pass 3: this takes 2'

run pmcctl run -e TCC_MISS -- sh -c 'trap "gpuwork; exit" USR1; kill -USR1 $PPID; while :; do sleep 0.1; done'
is "a scheduler's warning goes to the command, and counting goes on" "$status $(values)" "0 1,0,TCC_MISS,$miss,"

rm -f started finish
pmcctl run -e TCC_MISS -o deaf.csv -- sh -c 'trap "" TERM; exec "$@"' sh "${LINGER[@]}" 2>deaf.err &
wait_for 120 test -e started
kill $!
wait_for 60 grep -q 'waiting for the command' deaf.err
like "a command that ignores TERM keeps no slots" "$(pmcctl status)" 'slots +all free'
is "and does not hold the results up" "$(values_in deaf.csv)" "1,0,TCC_MISS,0,interrupted"
kill $!
ends $!
is "a second signal leaves it behind" "$status" 143
touch finish

# A pipe that is open and full, and that nobody reads.
mkfifo pipe
exec {reader}<>pipe
dd if=/dev/zero of=pipe bs=4096 oflag=nonblock 2>/dev/null
for command in 'run -I 1 --duration 1000' 'watch -I 1'; do
	# shellcheck disable=SC2086 # Words are wanted.
	pmcctl $command -e TCC_MISS >pipe 2>/dev/null {reader}>&- &
	wait_for 120 grep -q pipe_write /proc/$!/wchan
	kill $!
	ends $!
	unlike "TERM ends a ${command%% *} whose output is blocked" "$status" 137
done
}

tap_done
