#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What users stored with a release still opens, whole.  Each release has a folder: specs/ and
# site.metrics are its input, and plans/ and results/ were written by its own pmcctl, the
# results on the simulated MI200.  Never change a file there.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
cd "$scratch" || exit

# plans NAME RELEASED-PLAN OPTION...
plans() {
	run pmcctl plan --arch gfx942 --print "${@:3}"
	is "$1" "$status $out" "0 $(<"$2")"
}

# totals FILE: SQ_WAVES, TCC_HIT_sum and TCC_MISS_sum of each kernel.
totals() {
	pmcctl report --arch MI210 --format json "$1" | jq -r '
		map(select(.name | test("^(SQ_WAVES|TCC_HIT|TCC_MISS)(_sum)?$"))) |
		map("\(.kernel // "all" | .[0:5]):\(.value)") | sort | join(" ")'
}

release=$TOP/selftests/release/0.1.0
cp "$release"/specs/* .

# The upgrade step, exactly as the changelog gives it.
step=$(grep -o "iconv -f UTF-16 [^\`]*" "$TOP/CHANGELOG.md")
mv utf16.txt spec.txt
check "the changelog's step converts UTF-16" eval "${step:-false} && mv spec.txt.utf8 utf16.txt"

for spec in "$release"/specs/*; do
	plans "${spec##*/} means what it did" "$release/plans/${spec##*/}" -i "${spec##*/}"
done
plans "so does a file of metrics" "$release/plans/site.metrics" \
	--metrics "$release/site.metrics" -e MissRate,BusiestChannel,InFlight,FirstPerSecond

for file in kernels.csv kernels.json rocprof.csv 217_counter_collection.csv; do
	is "report reads $file" "$(totals "$release/results/$file")" \
		"plain:112 plain:14 plain:56 scale:16 scale:32 scale:4"
done
for file in whole.csv whole.json; do
	is "report reads $file" "$(totals "$release/results/$file")" "all:1736 all:18 all:3472"
done
tap_done
