#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What "plan" and "list" print, and how they are called.

# shellcheck source=selftests/cli/lib.sh
. ./lib.sh

run pmcctl plan --arch MI300A -i "$TOP/selftests/cli/samples/filters.txt"
is "a plan shows passes, slots and filters" "$out" 'gfx942 (MI300A): 2 passes, 6 values
passes as written 2, lower bound 2
gpu: only device 0, 1 of those that the command can see

pass 1, from line 2: 4 values, 4 perf events
  slots  GRBM 1/2, SQ 1/8, TCC 2/4
  names  SQ_WAVES GRBM_COUNT TCC_HIT_sum TCC_MISS[3]
  filter range: dispatches 1 to 3, counting all of a process'\''s dispatches from 0
  filter kernel: only kernels whose name contains "copy" or "scale"
  note   per-wave counters see ROCm work, but not Vulkan or OpenGL

pass 2, from line 3: 2 values, 10 perf events
  slots  GRBM 1/2, SQ 1/8, TCC 3/4
  names  FetchSize VALUBusy
  filter range: dispatches 1 to 3, counting all of a process'\''s dispatches from 0
  filter kernel: only kernels whose name contains "copy" or "scale"
  note   per-wave counters see ROCm work, but not Vulkan or OpenGL'

plan "\npmc: FETCH_SIZE WRITE_SIZE SQ_WAVES"
is "an overfull line is split between its metrics" "$(field names)" "FETCH_SIZE SQ_WAVES|WRITE_SIZE"
says "and says so" 0 "spec:2: note: split into 2 passes: this needs 5 counters of TCC, and gfx942 has 4"
plan "pmc: $(echo SQ:{10..16}) SQ_INST_LEVEL_VMEM SQ_ACCUM_PREV_HIRES" --print
like "an accumulator stays behind its level" "$out" "^pmc: .*SQ_INST_LEVEL_VMEM SQ_ACCUM_PREV_HIRES$"
plan "pmc: $(echo SQ:{10..15}) SQ_INST_LEVEL_VMEM SQ_INST_LEVEL_VMEM_ACCUM"
is "a level shares its accumulator's slot" "$(field slots)" "SQ 8/8"
plan "pmc: TCC_HIT[*] TCC_HIT_sum TCC_HIT_max TCC_HIT_avr TCC_MISS_avr"
like "a total is added up from instances that are open" "$out" "132 values, 129 perf events"

plan "pmc: TCC_HIT\npmc:\npmc: SQ_WAVES TCC_HIT\npmc: TCC_MISS" --pack
is "--pack joins lines, and counts a name once" "$(field names)" "TCC_HIT SQ_WAVES TCC_MISS"
like "and gives the figures" "$out" "^passes as written 4, lower bound 1; no packing has fewer$"
plan "jobs:\n- {pmc: TCC_HIT, kernel_include_regex: a}\n- {pmc: TCC_REQ}
- {pmc: TCC_MISS, kernel_include_regex: a}" --pack
is "--pack joins only jobs with the same filter" "$(field names)" "TCC_HIT TCC_MISS|TCC_REQ"

for arch in gfx90a gfx942 gfx950; do
	passes=
	for preset in monitor roofline roofline-fp64 roofline-fp32 roofline-ml memory channels \
		occupancy compute lds latency; do
		run pmcctl plan --arch $arch -i @$preset
		passes+=$(grep -c '^pass ' <<<"$out")$err
	done
	like "$arch's presets take their passes, with no remark" "$passes" '^1[23]111211111$'
done
run pmcctl plan --arch gfx942 -i @roof
says "an unknown preset" 2 "gfx942 has no preset @roof +it has .*@roofline"

run pmcctl plan --arch gfx942 --gpu 3 --perf -e TCP_GATE_EN1,TCP_GATE_EN2,TCP:3
is "--perf names one GPU" "$(grep -o 'amdgpu_[a-z0-9_]*' <<<"$out" | sort -u)" amdgpu_pmc_3
# Prints the number of events in each group, and the command.
# shellcheck disable=SC2016
stub='pmcctl() { shift 2; "$@"; }; perf() { for a; do case $a in
	{*) echo "$a" | grep -o name= | wc -l;; -*|stat) ;; *) echo "<$a>";; esac; done; }'
# shellcheck disable=SC2016
is "--perf keeps to the budget of direct reads, and to the shell's quoting" \
	"$(sh -c "$stub; $out" sh 'a b' '$c' | xargs -d '\n')" '2 1 <a b> <$c>'
run pmcctl plan --arch gfx942 --perf -e 'TCC_HIT[*],TCC_MISS[*],TCC_READ[*],TCC_WRITE[*]'
check "--perf writes no group longer than perf can read" \
	test "$(tr -d '\n' <<<"$out" | tr '{' '\n' | wc -L)" -lt 16000
plan "pmc: SQ_WAVES\nkernel: copy" --perf
says "--perf refuses a filter" 2 "perf stat cannot obey"
plan "pmc: SQ_WAVES\ngpu: 1" --perf
says "--perf does not guess what gpu: means" 2 "name the GPU with --gpu"

# With the module loaded, the default is that machine's GPU.
if [ -d /sys/module/amdgpu_pmc ]; then
	skip "with no --arch, a part that has the names is taken" "the module is loaded"
else
	run pmcctl plan -e CPC_CANE_STALL
	says "with no --arch, a part that has the names is taken" 0 "planning for gfx950"
fi

run pmcctl list --arch gfx942 fetch_size
like "list gives a metric's unit" "$out" "^  FETCH_SIZE +[A-Z].* \[KiB\]$"
like "and its formula" "$out" "^ += .*sum\(TCC_BUBBLE\)"
run pmcctl list --arch gfx942 --names 'tcc_?i*'
is "list takes wildcards" "$(grep -cvi '^tcc_.i' <<<"$out") $(grep -cx TCC_HIT <<<"$out")" "0 1"
run pmcctl list --arch gfx942 --names @
is "list @ gives the presets" "$(grep -cv '^@' <<<"$out") $(grep -cx @roofline <<<"$out")" "0 1"
run pmcctl list --arch gfx942 TCC_MISS_max
like "list knows names that follow a rule" "$status $out" "^  TCC_MISS_max +[A-Z]"
run pmcctl list --arch gfx942 TCC_MSIS
says "list suggests a name" 1 "did you mean TCC_MISS"
run pmcctl list --arch gfx6
like "list names unsupported blocks" "$out" "^  DRMDMA +.*not published"
like "and blocks that may stay at zero" "$out" "^TA: .*may stay at zero"
like "and constants" "$out" "^  GPIN_003 +render backends \[8\]"
run env COLUMNS=60 pmcctl list --arch gfx950
unlike "list fits the terminal" "$out" "^.{61}"

while IFS='|' read -r arguments message; do
	# shellcheck disable=SC2086
	run pmcctl $arguments
	says "refused: pmcctl $arguments" 2 "$message"
done <<'END'
|Usage: pmcctl COMMAND
paln|unknown command "paln" +did you mean "plan"
plan|say what to count
plan spec|unexpected "spec": a spec follows -i
plan -i|requires an argument -- .i
plan -e ,|-e needs a name
plan -e A --fast|unrecognized option .--fast
plan --pack -gpu 0|invalid option -- .g.* Try .pmcctl plan --help
plan --arch=gfx942 -gpu 0|invalid option -- .g.* Try .pmcctl plan --help
plan --pack=yes|'--pack' doesn't allow
plan --help=me|'--help' doesn't allow
plan -e A --index=round|--index takes flat or unit
plan -e A --arch gfx1010|unknown architecture "gfx1010".* gfx942 .*MI300A
list a b|give one pattern
END

run sh -c 'pmcctl list --arch gfx942 >/dev/full'
says "output that is lost is a failure" 1 "cannot write to standard output"

tap_done
