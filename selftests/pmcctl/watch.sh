#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmcctl watch, on a terminal and off one.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

ESC=$'\e'
export TERM=xterm LANG=C
unset COLUMNS NO_COLOR LC_ALL LC_CTYPE

# terminal ROWS COLUMNS COMMAND
terminal() {
	run script -qec "stty rows $1 cols $2; $3" /dev/null
	out=${out//$'\r'/}
}

# The last frame, without its control sequences.
screen() {
	# shellcheck disable=SC2001 # A glob cannot say this.
	sed "s/$ESC\[[0-9;]*[A-Za-z]//g" <<<"${out##*"${ESC}[H"}"
}

# Makes one channel hot while a watch is counting.
heat() {
	until [ -e finish ]; do
		gpuwork add tcc 19 73 1000
		sleep 0.1
	done
}

# XCCs latch one after another, so only work on a single one is sure to fall in one frame.
one_xcc=(--xcc-mask 1)
hit=$(gpuwork expect tcc 17 sum "${one_xcc[@]}") miss=$(gpuwork expect tcc 19 sum "${one_xcc[@]}")

pmcctl watch -e TCC_HIT,TCC_MISS,L2CacheHit,WRITE_SIZE -I 100 >frames &
watcher=$!
wait_for 120 grep -q L2CacheHit frames
gpuwork "${one_xcc[@]}"
wait_for 120 grep -Eq '[1-9].* L2CacheHit' frames
kill "$watcher"
status=0
wait "$watcher" || status=$?
is "a signal ends it cleanly" "$status" 0
unlike "off a terminal there are no control sequences" "$(<frames)" "$ESC"
like "a ratio is shown as it is" "$(<frames)" \
	" $(awk "BEGIN { printf \"%.2f\", 100 * $hit / ($hit + $miss) }")[0-9]*  L2CacheHit \[percent\]"
like "an amount becomes a rate" "$(<frames)" '[1-9].*  WRITE_SIZE \[KiB/s\]'

# The board's clock runs at a known rate.
gpuwork set idle_clocks=1 clock_mhz=100
run pmcctl watch -e GRBM_COUNT -n 1 -I 1500
like "rates are per second" "${out//,/}" '^ +([5-9][0-9]{8}|10[0-9]{8})(\.[0-9]+)?  GRBM_COUNT \[/s\]'
gpuwork exact

# hot TERMINAL-ARGUMENT...: succeeds if the last frame caught some heat.
hot() {
	terminal "$@"
	screen | grep XCC >/dev/null
}

heat &
wait_for 120 hot 40 100 "pmcctl watch -e 'TCC_MISS[*]' -n 2 -I 1000"
is "a terminal is redrawn in place" "$status $(grep -c "$ESC\[H" <<<"$out")" "0 2"
like "in colour" "$out" "$ESC\[1;31m#"
like "the hot channel stands out" "$(screen)" '^  XCC 4 (00 ){9}## (00 ){6} +16\.00$'
like "and is named" "$(screen)" 'hottest \[73\] XCC 4 channel 9: .*/s, 128\.00 x mean'

wait_for 120 hot 10 30 "NO_COLOR=1 pmcctl watch -e 'TCC_MISS[*]' -n 1 -I 1000"
unlike "NO_COLOR is obeyed" "$out" "$ESC\[[0-9;]+m"
# Nine lines, and the one that the cursor is on.
is "a small terminal is not overrun" "$(screen | wc -l) $(screen | grep -Ec '.{31}')" "10 0"
like "and is told of the rest" "$(screen)" '^\([0-9]+ more lines'
touch finish

lines 'pmc: TCC_MISS' 'pmc: TCC_HIT' >two.txt
terminal 24 80 "pmcctl watch -i two.txt -n 2 -I 100"
is "passes take turns, and stay on the screen" "$(screen | grep -Eo '^pass .|TCC_[A-Z]+' | xargs)" \
	"pass 1 TCC_MISS pass 2 TCC_HIT"

tap_done
