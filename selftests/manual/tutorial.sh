#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Types each "$ " line of the tutorial at a terminal.  What the tutorial shows below it has to
# appear, in that order.  Blanks do not count, and "..." stands for anything.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
cd "$scratch" || exit

commands=() shown=() showing=0
while IFS= read -r line; do
	if [[ $line == '    $ '* ]]; then
		commands+=("${line#*\$ }") shown+=('') showing=1
	elif [[ $line == [^\ ]* ]]; then
		showing=0
	elif ((showing)); then
		shown[-1]+=$line$'\n'
	fi
done <"$TOP/Documentation/tutorial.rst"

for i in "${!commands[@]}"; do
	printf '%s\necho "@@ %d $?"\n' "${commands[i]}" "$i"
done >session
TERM=dumb timeout 600 script -qec 'stty cols 80 rows 50; bash session' /dev/null </dev/null | tr -d '\r' >screen

# has_in_order TEXT SHOWN
has_in_order() {
	local rest=${1//[[:space:]]/} piece

	while read -r piece; do
		piece=${piece//[[:space:]]/}
		[[ $rest == *"$piece"* ]] || return 1
		rest=${rest#*"$piece"}
	done <<<"${2//.../$'\n'}"
}

rest=$(<screen)
for i in "${!commands[@]}"; do
	output=${rest%%"@@ $i "*} rest=${rest#*"@@ $i "}
	status=${rest%%$'\n'*} rest=${rest#*$'\n'}
	if [ "$status" = 0 ] && has_in_order "$output" "${shown[i]}"; then
		pass "${commands[i]}"
	else
		fail "${commands[i]}" "status $status, and:" "$output" "expected:" "${shown[i]}"
	fi
done
tap_done
