#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmcctl profile on real ROCm.  The board runs no shader, so this checks that the right
# counts reach the right figures; cli/verdicts checks what follows from them.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

# answer KERNEL NAME COLUMN...: from the report in rows.csv.
answer() {
	named ",$1,$2," "${@:3}" | xargs
}

# A wave of the board reads 512 bytes and writes 512.
gpuwork -g all set dispatch_us=200
work=(aqlwork run=plain:2048:7 run=wide:4)
run pmcctl profile --format csv -o saved.csv -- sh -c 'echo >>runs; exec "$@"' - "${work[@]}"
echo "$out" >rows.csv
is "the command runs once" "$status $(wc -l <runs) $err" "0 1 "
is "each kernel has its dispatches" "$(answer plain dispatches value) $(answer wide dispatches value)" "7 1"
check "and their time" near "$(answer plain time value)" 0.0014
like "one dispatch is enough for a verdict" "$(answer wide verdict value)" '^(memory|compute|balanced|latency|grid)$'
unlike "for which every unit was counted together" "$(grep ,verdict, rows.csv)" "joined|not judged"
is "dispatches take the passes in turn" \
	"$(grep ,plain, saved.csv | cat <(head -1 saved.csv) - | columns SQ_WAIT_ANY | sed 's/[0-9]\+/x/; s/^[^x]*$/./' | xargs)" \
	"x . . . . x ."
is "what every pass counts is exact" "$(answer plain SQ_WAVES value marks)" $((7 * 2048))
is "what some count is scaled, with its share" "$(answer plain written_bytes value counted marks)" \
	"$((7 * 2048 * 512)) 0.714285714285714 scaled"
check "a rate is of the dispatches that counted it" near "$(answer plain bandwidth value)" $((2048 * 1024 * 5000))
run pmcctl report --format csv saved.csv
is "report gives the same from the saved file" "$status $err$out" "0 $(<rows.csv)"
run pmcctl diff --fail-if 'SQ_WAVES>+0%' --fail-if 'time>+0%' saved.csv saved.csv
is "which passes a gate against itself" "$status $err" "0 "

aqlwork run=plain sync touch=started await=go run=plain:100:3 sync touch=ran await=finish 2>/dev/null &
server=$!
wait_for 200 test -e started
script -qefc "pmcctl profile --pid $server -o attached.json" terminal >/dev/null </dev/null &
attached=$!
check "progress shows on a terminal" wait_for 200 grep -qs "Ctrl-C ends" terminal
touch go
wait_for 200 test -e ran
touch finish
wait $attached
like "--pid counts until the process ends, and says that it is not by kernel" "$? $(xargs -0 <terminal | tr -d '\r\n')" \
	"^0 .*all work of GPU 0.*not by kernel"
pmcctl report --format csv attached.json >rows.csv
is "it has all the work of that time" "$(answer '' SQ_WAVES gpu value marks)" "0 300"

# The rest takes many starts of ROCm, and a second GPU.
[ "${ROCM:-}" = old ] || tap_done

gpuwork -g 0 set throttle=1
run pmcctl profile --format csv -k '^plain' --skip 1 --count 2 -- aqlwork run=say run=plain:3 run=plain:5:4 \
	gpu=1 run=plain:7:2
echo "$out" >rows.csv
is "filters choose dispatches, and each part has its own answer" \
	"$(named ,SQ_WAVES, arch kernel value | xargs)" "gfx90a plain 10 gfx908 plain 7"
is "throttling is seen where it happens" "$(answer plain throttled_power arch value)" "gfx90a 100 gfx908 0"

run pmcctl profile -o failed.json -- sh -c 'aqlwork run=plain:3:2; exit 3'
like "a command that fails keeps its status, and its kernels say so" "$status $(xargs <<<"${out//\'}")" "^3 .*plain.*failed: "
run pmcctl diff --fail-if 'time>+5%' failed.json failed.json
like "also in the saved file" "$status $err" "^2 .*failed"

pmcctl profile -o killed.csv -- aqlwork run=plain:3:2 sync touch=counted await=released 2>/dev/null &
wait_for 200 test -e counted
kill -KILL $!
wait $! 2>/dev/null
touch released
run pmcctl report --format csv killed.csv
echo "$out" >rows.csv
like "a profile that was killed reads up to there" "$(answer plain SQ_WAVES value marks) $err" "^6 cut-short .*cut short"

cp saved.csv kept.csv
run pmcctl profile -o kept.csv -- ./missing
is "a command that cannot start leaves an older file alone" "$status $(cmp saved.csv kept.csv)" "127 "
run pmcctl profile --pid $$ -- true
like "a command and --pid exclude each other" "$status $err" "^2 .*either a command or --pid"

tap_done
