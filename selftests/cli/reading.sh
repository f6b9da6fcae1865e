#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Specs as people write and save them, and what is said about those that are wrong.

# shellcheck source=selftests/cli/lib.sh
. ./lib.sh

clean='pmc: SQ_WAVES TCC_HIT[3] TCC:19
pmc: FETCH_SIZE
gpu: 0 1
range: 1:4
kernel: copy scale'
rest='\npmc: FETCH_SIZE\ngpu: 0 1\nrange: 1:4\nkernel: copy scale\n'

reads() {
	plan "$2" --print
	is "$1" "$status $out" "0 ${3:-$clean}"
}

reads_file() {
	run pmcctl plan --arch gfx942 --print -i "$2"
	is "$1" "$status $out" "0 ${3:-$clean}"
}

reads "no final newline" "$clean"
reads "CRLF" "${clean//$'\n'/\\r\\n}\r\n"
reads "CR" "${clean//$'\n'/\\r}"
reads "a byte order mark" "\xef\xbb\xbf$clean"
reads "no-break spaces" "${clean// /\\xc2\\xa0}"
reads "no-break spaces in Windows-1252" "# caf\xe9\n${clean// /\\xa0}"
reads "keys in any case, indented" "  PMC : SQ_WAVES TCC_HIT[3] TCC:19${rest/gpu/\\tGpu}"
reads "commas, semicolons and tabs" "pmc:SQ_WAVES,, TCC_HIT [ 3 ];\tTCC : 19,$rest"
reads "a title" "GPU counters for the L2\n=======\n$clean"
reads "a title with a colon" "Experiment: L2\n$clean"
reads "comments" "# pmc: no\npmc: SQ_WAVES TCC_HIT[3] TCC:19 # GRBM_COUNT$rest"
reads "continued lines" "pmc: SQ_WAVES,\n# aside\n  TCC_HIT[3] \\\\\nTCC:19$rest"
reads "filters before the passes" "${clean#*SIZE}\n${clean%%gpu*}"
reads "a pass with no names" "pmc:\n" "pmc:"
for encoding in UTF-16 UTF-16LE UTF-16BE; do
	iconv -t $encoding <<<"$clean" >"it's wide"
	run pmcctl plan -i "it's wide"
	like "$encoding is refused in one line" "$status $(wc -l <<<"$err") $err" '^2 1 .*this is UTF-16'
	sh -c "${err#*with: }"
	reads_file "whose command mends it" "it's wide.utf8"
done
reads "any bytes in a comment, and a kernel's name as written" "# caf\xe9 \x81\x1b\npmc: SQ_WAVES\nkernel: à\xe9" \
	$'pmc: SQ_WAVES\nkernel: à\xe9'
reads "the same in YAML" "# caf\xe9 \x81\x1b\njobs:\n- pmc: [SQ_WAVES] # \xff" "pmc: SQ_WAVES"
reads_file "standard input" - <<<"$clean"

jobs='{
  "jobs": [
    {"pmc": ["SQ_WAVES", "TCC_HIT[3]"],
     "kernel_include_regex": "a|b",
     "kernel_iteration_range": "[1, 5-8]"},
    {"pmc": ["FETCH_SIZE"]}
  ]
}'
yaml='jobs:\n  -\n    pmc:\n    - SQ_WAVES\n    - TCC_HIT[3]  # é\n    kernel_include_regex: a|b
    kernel_exclude_regex:\n    kernel_iteration_range: "[1, [5-8]]"\n  - pmc: [FETCH_SIZE]\n'
reads "YAML" "$yaml" "$jobs"
reads "YAML under the old key, with CRLF" "---\r\nmetrics${yaml#jobs}" "$jobs"
reads "JSON with tabs" "${jobs//  /\\t}" "$jobs"
reads "JSON in a Markdown fence, with a comment" "\x60\x60\x60json\n// L2\n$jobs\n\x60\x60\x60" "$jobs"
while IFS='|' read -r name written meant; do
	printf '{"define": ["A = 1 # %s"], "jobs": [{"pmc": ["A"]}]}' "$written" >escapes.json
	reads_file "JSON with $name" escapes.json "define: A = 1  # $meant"$'\npmc: A'
done <<'END'
surrogate pairs|\ud83d\ude80\uD800\uDC00 \\\ud840\udc00|🚀𐀀 \𠀀
backslashes that only look like a pair|\\ud83d\\ude80|\ud83d\ude80
curly quotes in a string|a \" and “hot”|a " and “hot”
END
reads "JSON whose own quotes are curly" "$(sed -E 's/"([^"]*)"/“\1”/g' <<<"$jobs")" "$jobs"
reads "groups become passes" "jobs:\n- pmc_groups: [[SQ_WAVES], [GRBM_COUNT]]" \
	$'pmc: SQ_WAVES\npmc: GRBM_COUNT'
says "and that is said" 0 "spec:2: note: each of the pmc_groups is a pass"
plan "jobs:\n- &a {pmc: [SQ_WAVES], kernel_include_regex: x}\n- <<: *a\n  pmc: [GRBM_COUNT]"
is "a merged job keeps its own keys" "$(field names) $(field filter | tr -cd x)" "SQ_WAVES|GRBM_COUNT xx"

plan "jobs:\n- pmc: [SQ_WAVES]\n  sys_trace: true\n  hip_trace: false\n  att_target_cu: 1"
says "tracing keys are named" 0 'spec:3: warning: "sys_trace".*spec:5: .*"att_target_cu".*thread trace'
unlike "unless they are off" "$err" hip_trace
plan "pmc: SQ_WAVES\nhsa: hsa_queue_create"
says "so are those of text specs" 0 "spec:2: warning: hsa: is ignored"
plan "pmc: SQ_WAVES\nkernels:"
says "an empty misspelt key is a warning" 0 'spec:2: warning: .*"kernels".*did you mean "kernel:"'
plan "pmc: SQ_WAVES\nrange: 0, 1"
says "a range that rocprof runs is a warning" 0 'spec:2: warning: malformed range "0, 1" selects only dispatch 0'
plan "pmc: SQ_WAVES\nkernel: a\npmc: GRBM_COUNT\nkernel: b"
says "a filter that replaces another" 0 "spec:4: warning: this kernel: replaces the one on line 2"
plan "pmc: SQ_WAVES\nkernel: void f<int, 2>"
says "a pasted signature" 0 "spec:2: warning: blanks and commas split this into 3 words"

while IFS='|' read -r name text message; do
	plan "$text"
	says "refused: $name" 2 "$message"
done <<'END'
a misspelt filter|pmc: SQ_WAVES\n\nkernal: copy|spec:3: unknown key "kernal" +did you mean "kernel:"
a misspelt pass|pmc: SQ_WAVES\npcm: GRBM_COUNT|spec:2: unknown key "pcm" +did you mean "pmc:"
a misspelt key that looks like a selector|pmc: SQ_WAVES\ngpus:0|spec:2: unknown key "gpus"
a key with no colon|pmc: SQ_WAVES\nkernel copy|spec:2: "kernel" lacks its colon
a range with no start|pmc: SQ_WAVES\r\nrange: :4|spec:2: malformed range ":4" +write 3
a range in three parts|range: 1:2:3|spec:1: malformed range
a GPU by name|pmc: SQ_WAVES\ngpu: all|spec:2: "all" is not the number of a GPU
an open index|\npmc: TCC_HIT[3|spec:2: "TCC_HIT\[3" is not a counter +an index is written
a backward index|pmc: TCC_HIT[3-1]|is not a counter
an escape sequence, which is not passed on|pmc: A\x1b[2J|"A\\x1b\[2J" is not a counter
no pass|kernel: copy|spec: no pmc: line
an empty file||spec: no pmc: line
a binary file|\x7fELF\x02\x01\x00\x00|spec: not a text file
YAML with tabs|jobs:\n\t- pmc: [A]|spec:2: not valid YAML.*not tabs
YAML that is not UTF-8|jobs:\n- pmc: [A]\n  kernel_include_regex: caf\xe9s|spec:3: not valid YAML.*must be UTF-8
broken JSON|{"jobs": [\n{"pmc": ["A"}\n]}|spec:2: not valid YAML or JSON
half a surrogate pair|{"jobs": [\n{"pmc": ["\\ud83d\\u0041"]}]}|spec:2: not valid YAML or JSON
a NUL, which would cut a filter short|{"jobs": [{"pmc": ["SQ_WAVES"],\n"kernel_include_regex": "\\u0000x"}]}|spec:2: .*NUL
a misspelt key in JSON|{"jobs": [{"pmc": ["A"],\n"kernel_include_regexp": "x"}]}|spec:2: unknown key.*mean "kernel_include_regex"
a text filter in a job|jobs:\n- pmc: [A]\n  kernel: copy|spec:3: "kernel" is a filter of text specs
a filter outside the jobs|kernel_include_regex: x\njobs:\n- pmc: [A]|spec:1: this key belongs in a job
two lists in a job|jobs:\n- pmc: [A]\n  pmc: [B]|spec:3: this job has "pmc" already
pmc with pmc_groups|jobs:\n- pmc: [A]\n  pmc_groups: [[B]]|spec:3: a job has either
a bad expression|jobs:\n- pmc: [A]\n  kernel_include_regex: "("|spec:3: malformed regular expression
bad iterations|jobs:\n- pmc: [A]\n  kernel_iteration_range: 5-2|spec:3: malformed kernel_iteration_range
a job that merges itself|jobs:\n- &a {<<: *a}|spec:2: expected a job
no job|jobs: []|spec: no job has counters
END

run pmcctl plan -i missing
says "a missing file" 2 "cannot open missing: No such file"
run pmcctl plan -i .
says "a directory" 2 "cannot read .: Is a directory"

run pmcctl plan -i - < <(yes 'pmc: SQ_WAVES')
says "endless input" 2 "<stdin>: larger than 1 MiB"
plan "$(yes 'pmc: SQ_WAVES' | head -1025)"
says "too many passes" 2 "spec:1025: more than 1024 passes"
plan "$(yes 'pmc: TA_TA_BUSY[*]' | head -300)"
says "too many values" 2 "more than 65536 values"
plan "{\"jobs\": $(printf '[%.0s' {1..100000})"
says "deep nesting" 2 "brackets nest more than 16 deep"
plan "x: &a '$(printf ' %.0s' {1..9000})'\njobs:\n- pmc: [$(printf '*a, %.0s' {1..9000})]"
says "aliases that multiply" 2 "aliases make this spec too large"

tap_done
