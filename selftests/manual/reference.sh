#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The reference, the man page and the completion have all that the product has.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"
cd "$TOP" || exit
docs=Documentation

words() {
	tr -s '[:space:]' '\n' <<<"$1" | sed '/^$/d' | sort -u | paste -sd ' '
}

# same NAME ACTUAL EXPECTED: two lists of words, of which the second is not empty.
same() {
	local expected

	expected=$(words "$3")
	is "$1" "$(words "$2")" "${expected:-nothing was found to check}"
}

# documented NAME TEXT BEFORE AFTER WORDS: each word is in TEXT, between BEFORE and AFTER.
documented() {
	local word found=''

	for word in $5; do
		[[ $2 != *"$3$word$4"* ]] || found+=" $word"
	done
	same "$1" "$found" "$5"
}

long_options() {
	grep -oE -- '--[a-z][a-z0-9-]*' | sort -u
}

# The options that a command's --help defines, and not those that it only mentions.
help_options() {
	pmcctl "$1" --help | grep -oE '^ +(-[[:alnum:]?], )?--[a-z0-9-]+' | long_options
}

# man_part HEADING-REGEX: those sections and subsections of the man page.
man_part() {
	awk -v heading="$1" '/^\.S[HS] / { inside = $0 ~ heading } inside' <<<"$man"
}

# The options that head a paragraph of their own.
man_options() {
	grep -A 1 '^\.T[PQ]' | grep -E '^\.B[IR]? +"?-' | long_options
}

completes() {
	# shellcheck disable=SC1091
	. /usr/share/bash-completion/bash_completion && . packaging/completion/pmcctl
	COMP_WORDS=(pmcctl "$@") COMP_CWORD=$# COMP_LINE="pmcctl $*"
	COMP_POINT=${#COMP_LINE}
	_pmcctl 2>/dev/null
	echo "${COMPREPLY[*]}"
}

man=$(sed 's/\\-/-/g' $docs/pmcctl.1)
commands=$(pmcctl --help | awk '/^  [a-z]/ { print $1 }')
same "the man page describes the commands of --help" \
	"$(man_part '^\.SS' | sed -n 's/^\.SS //p' | tr -d ,)" "$commands"
same "the completion offers them" "$(completes '')" "$commands --help --version"

shared=$(man_part '^\.SH' | man_options)$'\n--help'
all=''
for command in $commands; do
	options=$(help_options "$command")
	all+=" $options"
	own=$(man_part "^\\.SS (.*, )?$command(,|$)" | long_options)
	same "the man page has the options of $command" \
		"$(grep -xF -e "$own"$'\n'"$shared" <<<"$options")" "$options"
	same "and so has the completion" "$(completes "$command" --)" "$options"
done
same "the man page has no option that --help lacks" "$(man_options <<<"$man") $all" "$all"

documented "each module parameter is in perf.rst" "$(<$docs/perf.rst)" $'\n``' '``' \
	"$(grep -rhoP '^module_param\w*\(\K\w+' kmod)"

marks=$(grep -oP '^\t\{ MARK_\w+, "\K[a-z-]+' cli/output/notes.c)
documented "each note is in troubleshooting.rst" "$(<$docs/troubleshooting.rst)" '``' '``' "$marks"
causes=$(grep -oP '^\t\{ AMDGPU_PMC_GAP_\w+, "\K[^"]+' cli/output/notes.c | tr ' ' _)
documented "and so is each cause of a gap" "$(tr -s ' \n' _ <$docs/troubleshooting.rst)" '' '' \
	"$causes"

series=$(grep -hoP '(_begin\([^"]*|\] = \{ (\.name = )?)"\K[a-z_]+(?=",)' \
	cli/cmd/serve/{page,sensors,job_info}.c)
documented "each series is in monitoring.rst" "$(<$docs/monitoring.rst)" '``' '``' "$series"

documented "the README lists every page" "$(<README.md)" "($docs/" ')' \
	"$(cd $docs && echo *.rst)"
same "every page that the manual names is there" \
	"$(cd $docs && echo *.rst *.svg)" \
	"$(cat README.md CHANGELOG.md $docs/*.{rst,1} | grep -oP '(?<![\w/])(Documentation/)?\K[a-z-]+\.(rst|svg)')"
tap_done
