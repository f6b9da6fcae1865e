#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Mistakes on the command line, which are found before any GPU is needed.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
cd "$scratch" || exit 1

# refused REGEX ARGUMENT...
refused() {
	run pmcctl "${@:2}"
	like "${*:2}" "$status $out$err" "^2 pmcctl[a-z ]*: .*$1"
}

printf 'pmc: TCC_MISS\nkernel: copy\n' >kernel.txt

refused 'a command to count, or --duration' run -e TCC_MISS
refused 'not both' run -e TCC_MISS --duration 1 -- true
refused '-i' run -- true
refused 'unrecognized option .--colour' run --colour -e TCC_MISS -- true
refused 'xml' run -e TCC_MISS --format xml -- true
for bad in 0 -5 1.5 10ms 99999999999999999999; do
	refused "-I takes whole milliseconds" run -e TCC_MISS -I $bad -- true
done
for bad in 0 -1 nan inf 1e30 5s ''; do
	refused "--duration takes seconds" run -e TCC_MISS --duration "$bad"
done
refused 'filter needs a command' run -i kernel.txt --duration 1
refused 'format gives rows by dispatch' run -e TCC_MISS --format rocprof -I 100 -- true
refused 'cannot obey' watch -i kernel.txt
refused 'runs no command' watch -e TCC_MISS ./app
refused '-n takes a number' watch -n 0
refused 'a GPU follows --gpu' pause 3
refused 'unrecognized option .--force' pause --force
refused 'drop --holder' resume --force --holder job
refused 'printable ASCII' pause --holder ''
refused 'printable ASCII' pause --holder "$(printf '%064d' 0)"

for command in run watch status pause resume; do
	run pmcctl $command --help
	# shellcheck disable=SC2013 # Words are wanted.
	for option in $(grep -Eo -e ' --[a-z-]+' <<<"$out" | sort -u); do
		grep -qF -e "${option//-/\\-}" "$TOP/Documentation/pmcctl.1" || err+=" $option"
	done
	is "the man page has every option of $command" "$status ${out:0:6}$err" "0 Usage:"
done

tap_done
