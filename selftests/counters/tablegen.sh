#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The generator refuses a bad table with its file and line, and reads an untidy one.
. "$TOP/selftests/tap.sh"

tablegen=$O/counters/tablegen
file=$scratch/gfx1/arch.txt
mkdir "$scratch/gfx1"

# A small architecture, and then each argument as a line.
table() {
	cat >"$file" <<-'EOF'
	about A part
	arch gc=1.0.0 index=INDEX@1:0x10 max_mhz=1000
	product One 1 1 1 4 4 0 2 0
	domain cp CNTL@1:0x11 state=0xf reset=0 start=1 latch=0x401
	block TCC domain=cp scope=channel units=2 bits=6 indexed
	about The L2
	slot SELECT@1:0x20 LO@1:0x21 HI@1:0x22
	describe TCC_MISS: Misses
	event TCC_MISS 63
	EOF
	[ $# -eq 0 ] || printf '%s\n' "$@" >>"$file"
}

# refuses NAME LINE-NUMBER REGEX LINE...
refuses() {
	name=$1 pattern="^1 $file:$2: .*$3.* 0\$"
	shift 3
	table "$@"
	run "$tablegen" kernel "$scratch"
	like "refuses $name" "$status $err ${#out}" "$pattern"
}

refuses_event() {
	refuses "$1" 11 "$3" "describe $2: Something" "event $2 1"
}

refuses_event "an alias that starts with a digit" TCC_32B_REQ "perf cannot parse '32b_req'"
refuses_event "an empty alias" TCC_ "perf cannot parse ''"
for word in NAME TIME PERIOD CONFIG1 CPU; do
	refuses_event "perf's own word $word" "TCC_$word" "perf reserves"
done
table "describe TCC_CYCLES: Cycles" "event TCC_CYCLES 1"
run "$tablegen" kernel "$scratch"
is "marks an alias that is one of perf's own events" \
	"$(echo "$out" | sed -n 's/.*alias = "\(.*\)".*flags = \([0-9a-fx]*\).*/\1 \2/p' | xargs)" \
	"cycles 0x80 miss 0"
fields=$(sed -n 's/^#define AMDGPU_PMC_\([A-Z_]*\)_SHIFT.*/\1/p' "$TOP/uapi/amdgpu_pmc.h")
like "the interface has fields" "$fields" '^INST$'
for field in $fields; do
	refuses_event "the field $field" "TCC_$field" "is the name of a field"
done
for name in TCC_MISS_SUM TCC_MISS_ACCUM TCC_Miss; do
	refuses_event "$name beside TCC_MISS" $name "collides with an alias of TCC_MISS at $file:9"
done
refuses "a stem after its _sum" 13 "collides" \
	"describe TCC_A_SUM: a" "event TCC_A_SUM 1" "describe TCC_A: a" "event TCC_A 2"
refuses_event "an event of no block" SQ_WAVES "does not start with the name of a block"
refuses "a hyphen in a name" 10 "TCC_A-B is not a name" "describe TCC_A-B: Something"
refuses "a duplicate event" 10 "duplicate; the first is at $file:9" "event TCC_MISS 2"
refuses "a duplicate description" 10 "duplicate; the first is at $file:8" "describe TCC_MISS: x"
refuses "an event with no description" 10 "no describe line" "event TCC_HIT 2"
refuses "a selector wider than its field" 11 "selector 64 is wider than TCC's field" \
	"describe TCC_HIT: Hits" "event TCC_HIT 64"
refuses "a field narrowed below an event" 9 "selector 63 is wider" "amend-block TCC bits=5"
refuses "a selector that is no number" 11 "'1O' is not a number" \
	"describe TCC_HIT: Hits" "event TCC_HIT 1O"
refuses "words left over" 11 "unexpected '2'" "describe TCC_HIT: Hits" "event TCC_HIT 1 2"
refuses "an unknown keyword" 10 "unknown keyword 'evnt'" "evnt TCC_HIT 1"
refuses "an unknown setting" 10 "no setting 'bit='" "amend-block TCC bit=5"
refuses "two registers at one address" 11 "contradicts LO at $file:7" \
	"amend-block TCC" "slot SELECT1@1:0x30 LO1@1:0x21 HI1@1:0x32"
refuses "packed fields of the wrong size" 5 "do not add up" \
	"amend-block TCC" "slot SELECT1@1:0x30/0xf0 LO1@1:0x31 HI1@1:0x32 high=MSB@1:0x33/0x1"
refuses "a mask with a hole" 11 "not one run of bits" \
	"amend-block TCC" "slot SELECT1@1:0x30/0x5 LO1@1:0x31 HI1@1:0x32"
refuses "a last selector wider than its field" 5 "last= does not fit" "amend-block TCC last=64"
refuses "a clock of several bits" 10 "the clock is one bit" "clock CLOCK@1:0x40/3"
refuses "chips with no number" 11 "units= must come before gc=" "amend-block TCC" "chips gc=1.0.0"
refuses "a slot outside a block" 10 "must follow a block" "slot A@1 B@2 C@3"
refuses "an unknown name in a formula" 12 "TCC_MIS is not an event" \
	"metric M x" "about m" "formula sum(TCC_MIS)"
refuses "a metric that is defined by itself" 12 "A is defined by itself" \
	"metric A x" "about a" "formula B" "metric B x" "about b" "formula 2 * A"
refuses "a missing include" 10 "cannot read .*/gone.txt" "include gone.txt"
echo "include loop.txt" >"$scratch/loop.txt"
table "include loop.txt"
run "$tablegen" user "$scratch"
like "refuses an include that loops" "$status $err" "^1 .*loop.txt:1: includes nest too deeply"
refuses "at the right line after a continued one" 12 "unknown keyword" \
	"describe TCC_HIT: Hits \\" "and more" "oops"

table "describe TCC_HIT: \"Hits\" \\ or ??/" "synonym TCC_LOST TCC_MISS" \
	"metric Lost x" "about l" "formula 2 * \\" "	sum(TCC_LOST)" \
	"metric Found x" "about f" "formula Lost + sum(TCC_HIT)"
run "$tablegen" user "$scratch"
clean=$out
like "a formula gets the architecture's own spelling" "$out" '"2 \* sum\(TCC_MISS\)"'
unlike "a metric whose event is absent is left out" "$out" Found
{
	printf '\357\273\277'
	sed 's/$/ \r/' "$file"
} >"$scratch/saved"
mv "$scratch/saved" "$file"
run "$tablegen" user "$scratch"
is "CRLF, trailing blanks and a byte order mark change nothing" "$out" "$clean"

table "describe TCC_HIT: \"Hits\" \\ or ??/" "event TCC_HIT 1"
{
	"$tablegen" user "$scratch"
	echo 'int puts(const char *); int main(void) { puts(gfx1_TCC_events[0].description); }'
} | cc -std=c11 -I"$TOP/counters" -x c -o "$scratch/print" -
is "text stays text in C" "$("$scratch/print")" '"Hits" \ or ??/'
unlike "the module gets no descriptions" "$("$tablegen" kernel "$scratch")" "Hits|Misses"

tap_done
