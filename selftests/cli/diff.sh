#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmcctl diff, and its conditions.
. "$TOP/selftests/cli/lib.sh"
. "$TOP/selftests/cli/constructed.sh"

printf '%s\n' "same vector=90 us=9000" "slower vector=90 us=100" "faster memory=90 us=4000" "gone us=700" |
	dispatches gfx942 >old.csv
printf '%s\n' "came us=300" "faster vector=90 us=2000 waves=500" "slower vector=90 us=105" "same vector=90 us=9000" |
	dispatches gfx942 >new.csv

run pmcctl diff --arch MI300X old.csv new.csv
is "kernels come by the size of their change" "$status $(grep -o '[a-z]*(int' <<<"$out" | xargs)" \
	"0 faster(int gone(int came(int slower(int same(int"
like "with the times and the verdicts" "$out" '^ +4 ms +2 ms +-50.0% +memory > compute +faster'
like "and what else changed" "$out" '^ +read_bytes: 19.2 GB -> 0 B$'
like "a kernel that went is named" "$out" '^ +700 us +- +gone '
like "and one that came" "$out" '^ +- +300 us +new '
records pmcctl diff old.csv new.csv
is "records need no --arch" \
	"$(of faster status) $(of faster time:old) $(of faster time:new) $(of faster SQ_WAVES:change) $(of came status)" \
	"both 0.004 0.002 -50 new"

while IFS='|' read -r condition expected message; do
	run pmcctl diff --arch MI300X -k 'same|slower|faster' --fail-if "$condition" old.csv new.csv
	says "$condition" "$expected" "$message"
done <<'EOF'
time>+4.9%|1|time>\+4.9% holds for slower.*100 us -> 105 us
time>+5%|0|
time>=+5%|1|slower
time<-50%|0|
 TIME < -10 % |1|faster
SQ_WAVES>+0%|0|
SQ_WAVES<-499|1|faster
SQ_WAVES<-500|0|
SQ_WAVES>999|1|same
dispatches>+0|0|
SQ_WAVE>+5%|2|has no SQ_WAVE
vector_busy>+500%|2|has the note "joined
time>5%|2|needs its sign
time|2|no < or >
time>+5ms|2|in seconds
time>nan|2|a number must follow
>+5%|2|name of a value
EOF

run pmcctl diff --fail-if 'time>+50%' old.csv new.csv
says "a kernel that came or went does not pass" 2 "gone.*new.csv has no such kernel.*came.*old.csv has no such kernel"
run pmcctl diff --fail-if 'nothing>+1%' --fail-if 'time>+1%' old.csv new.csv
says "a condition that holds decides the status" 1 "has no nothing.*holds for slower"
head -c -40 old.csv >cut.csv
run pmcctl diff -k same --fail-if 'time>+5%' old.csv cut.csv
says "a file that was cut does not pass" 2 "cut.csv it has the note \"cut short"

# The gate that the manual suggests, on a saved profile.
profile=$TOP/selftests/cli/results/profile.csv
gate=(pmcctl diff -k scale --fail-if 'time>+5%' --fail-if 'SQ_WAVES>+0%')
run "${gate[@]}" "$profile" "$profile"
is "a profile passes against itself" "$status $err" "0 "
sed '3s/,16384,/,16385,/' "$profile" >waves.csv
run "${gate[@]}" "$profile" waves.csv
says "one more wave in any pass fails" 1 "SQ_WAVES>\+0% holds"
sed '3s/,0.001,/,0.0012,/' "$profile" >slow.csv
run "${gate[@]}" "$profile" slow.csv
says "and so does a longer dispatch" 1 "2 ms -> 2.2 ms"
sed '2s/estimate:GRBM_GUI_ACTIVE/blind:SQ_WAVES/' "$profile" >blind.csv
run "${gate[@]}" blind.csv "$profile"
says "a note on the old value is an error too" 2 'in blind.csv it has the note "blind'

run pmcctl diff old.csv missing.csv
says "trouble is not status 1" 2 "cannot read missing.csv"
run pmcctl diff old.csv
says "it takes two results" 2 "give two"

tap_done
