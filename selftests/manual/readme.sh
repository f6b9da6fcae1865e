#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs the README's commands for a real node, with a ROCm program as ./app.  Those that build
# and install are run by `make check-install`.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
cd "$scratch" || exit

printf '#!/bin/sh\nexec aqlwork run=wide:4096:2\n' >app
chmod +x app

# until_it_shows REGEX COMMAND: for a command that runs until it is stopped.
until_it_shows() {
	local pid

	: >shown
	eval "exec $2" &>shown &
	pid=$!
	wait_for 120 grep -qE "$1" shown && kill "$pid" && wait "$pid" && return
	cat shown
	kill "$pid"
	return 1
}

# shellcheck disable=SC2016 # The backquotes are Markdown's.
mapfile -t commands < <(sed -n '/^```sh/,/^```$/ { /^```\|make \|^$/d; s/^sudo //; s/  *# .*//; p }' \
	"$TOP/README.md")
for command in "${commands[@]}"; do
	case $command in
	'pmcctl watch'*) check "$command" until_it_shows TCC_ "$command" ;;
	'pmcctl serve'*) check "$command" until_it_shows /metrics "$command" ;;
	*) check "$command" eval "$command" ;;
	esac
done
tap_done
