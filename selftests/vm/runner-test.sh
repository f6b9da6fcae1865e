#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# selftests/run must not call a broken suite good.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"

# verdict NAME EXPECTED SUITE-LINE...
verdict() {
	mkdir -p "$scratch/suites/x"
	printf '%s\n' "${@:3}" >"$scratch/suites/x/suites"
	run env O="$scratch" SUITE_ROOT="$scratch/suites" "$TOP/selftests/run"
	is "$1" "$status: $(tail -n 1 <<<"$out")${err##*/suites}" "$2"
}

failed() {
	verdict "$1" "1: $2 passed, 1 failed, 0 skipped" "${@:3}"
}

verdict "results add up over suites" "0: 3 passed, 0 failed, 2 skipped" \
	"a -- printf '1..2\nok 1\nok 2 # SKIP why\n'" \
	"b -- printf 'ok 1\n1..1\n1..1\nok 1\n'" \
	"c -- echo '1..0 # SKIP why'; exit 4"
failed "a failed test fails, whatever the exit status" 0 "a -- printf '1..1\nnot ok 1\n'"
failed "so does a bad exit status" 1 "a -- printf '1..1\nok 1\n'; exit 1"
failed "and a suite that stops early" 1 "a -- printf '1..2\nok 1\n'"
failed "or has no plan" 1 "a -- echo ok 1"
failed "or no tests" 0 "a -- echo 1..0"
failed "or prints nothing" 0 "a -- true"
failed "or is not there" 0 "a -- ./nothing"
failed "or runs out of time" 1 "a timeout=2 -- printf '1..1\nok 1\n'; exec sleep 600"
verdict "a suite may leave a process" "0: 1 passed, 0 failed, 0 skipped" \
	"a -- (flock 9; sleep 600 &) 9>$scratch/lock; printf '1..1\nok 1\n'"
check "but it is ended" flock -w 60 "$scratch/lock" true
verdict "a mistyped setting is an error" '2: :2: unknown setting "bord=mi200"' \
	"# comment" "a bord=mi200 -- true"

tiers=("a -- printf '1..1\\nok 1\\n'" "b full=1 -- [ \$FULL = 1 ] && printf '1..1\\nok 1\\n'")
verdict "a suite marked full=1 is left out" "0: 1 passed, 0 failed, 0 skipped" "${tiers[@]}"
run env O="$scratch" SUITE_ROOT="$scratch/suites" "$TOP/selftests/run" --full
is "but --full runs it, and tells it so" "$(tail -n 1 <<<"$out")" "2 passed, 0 failed, 0 skipped"

printf '%s -- true\n' host 'a board=p' 'b board=p kernel=6.1' 'c board=p debug=only' \
	>"$scratch/suites/x/suites"
run env SUITE_ROOT="$scratch/suites" "$TOP/selftests/run" --debug --list
is "--debug takes every guest's suites, and keeps the guests apart" "$(xargs <<<"$out")" \
	"host kernel=debug board=p cpus=2 x/a x/c kernel=debug board=p cpus=2 for 6.1 x/b"

printf '%s -- true\n' 'a board=p kernel=k' 'b board=p kernel=k guest=own' 'c board=p kernel=k' \
	>"$scratch/suites/x/suites"
run env SUITE_ROOT="$scratch/suites" "$TOP/selftests/run" --list
is "guest= gives suites a boot of their own" "$(xargs <<<"$out")" \
	"host kernel=k board=p cpus=2 x/a x/c kernel=k board=p cpus=2 for own x/b"
tap_done
