#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The result files, as scripts written for AMD's tools read them.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

# same_header NAME FILE REFERENCE
same_header() {
	if [ -d "${SHARED:-}" ]; then
		is "$1" "$(head -1 "$2")" "$(head -1 "$SHARED/reference/measured/formats/$3")"
	else
		skip "$1" "no reference material; set SHARED"
	fi
}

spec 'pmc: SQ_WAVES TCC_HIT_sum TCC_HIT[3]' 'pmc: Wavefronts SQ_WAVES'
run pmcctl run -i spec.txt --format rocprof -o v1.csv -- \
	aqlwork timed=say:2 run=tile:3 run=wide:4 sync gpu=1 run=wide:5
is "rocprof: two passes run" "$status $err" "0 "
is "rocprof: one header for both" "$(head -1 v1.csv)" \
	"Index,KernelName,gpu-id,queue-id,queue-index,pid,tid,grd,wgr,lds,scr,arch_vgpr,accum_vgpr,sgpr,wave_size,sig,obj,SQ_WAVES,TCC_HIT_sum,TCC_HIT[3],Wavefronts,DispatchNs,BeginNs,EndNs,CompleteNs"
is "rocprof: passes are joined on Index; events are integers, metrics have ten decimals" \
	"$(columns Index gpu-id grd wgr SQ_WAVES Wavefronts <v1.csv)" \
	"$(lines '0 1 128 64 2 2.0000000000' '1 1 192 64 3 3.0000000000' \
		'2 1 256 64 4 4.0000000000' '3 2 320 64 5 5.0000000000')"
is "rocprof: a sum is a metric, and an instance an event" \
	"$(columns TCC_HIT_sum 'TCC_HIT[3]' <v1.csv | head -1)" \
	"$(expect 0 tcc hit_sum sum 128 64).0000000000 $(expect 0 tcc hit_sum 3 128 64)"
is "rocprof: names with commas and quotes stay one field" "$(columns KernelName <v1.csv | head -2)" \
	"$(lines 'say "hi", twice.kd' 'void tile<float, 42>(float*) [clone .kd]')"
is "rocprof: LDS and registers, on gfx90a and gfx908" \
	"$(columns lds scr arch_vgpr accum_vgpr sgpr wave_size <v1.csv | tail -2)" \
	"$(lines '1024 0 24 8 48 64' '1024 0 24 24 48 64')"
like "rocprof: sig and obj are hexadecimal" "$(columns sig obj <v1.csv | head -1)" \
	'^0x[0-9a-f]{8,} 0x[0-9a-f]{8,}$'

# The board gives each of these 10 us.  ROCr's translation of clocks is not exact.
is "rocprof: times are the GPU's" "$(columns BeginNs EndNs <v1.csv |
	awk '{ print int(($2 - $1 + 500) / 1000) }' | xargs)" "10 10 10 10"
like "the program still gets its own dispatch's time" "$out" '^(9[5-9]|10[0-4])[0-9]{2}$'
is "rocprof: nothing else is left" "$(echo v1.csv*)" v1.csv

echo old >kept.csv
# shellcheck disable=SC2016 # The command's shell expands it.
run pmcctl run -i spec.txt --format rocprof -o kept.csv -- bash -c \
	'[ -e again ] && k=scale || k=plain; exec aqlwork touch=again run=wide run=$k'
is "rocprof: passes that ran different kernels are an error" "$status $(cat kept.csv)" "1 old"
like "which names them" "$err" 'dispatch 1 is plain .* in pass 1, and scale\(double\*, int\) .* pass 2'
is "and keeps each pass" "$(columns KernelName <kept.csv.pass2.*.csv | tail -1)" \
	'scale(double*, int) [clone .kd]'

printf 'jobs:\n- {pmc: [SQ_WAVES], kernel_include_regex: a}\n- {pmc: [SQ_WAVES]}\n' >jobs.yaml
run pmcctl run -i jobs.yaml --format rocprof -- touch ran
like "rocprof: passes with different filters are refused" "$err" 'jobs.yaml:3: .*other dispatches'
is "as a bad spec" "$status" 2
check "before the command runs" test ! -e ran

spec 'pmc: SQ_WAVES GRBM_COUNT'
run pmcctl run -i spec.txt --format rocprofv3 -o v3 -- aqlwork run=say:2 gpu=1 run=tile:3
collection=$(echo v3/pmc_1/"$(hostname)"/*_counter_collection.csv)
agents=${collection/counter_collection/agent_info}
same_header "rocprofv3: the header of counter_collection.csv" "$collection" v3-counter_collection.csv
same_header "rocprofv3: the header of agent_info.csv" "$agents" v3-agent_info.csv
is "rocprofv3: a line for each dispatch and counter" "$(wc -l <"$collection")" 5
is "rocprofv3: ids count from 1, and values have six decimals" \
	"$(grep -v GRBM "$collection" |
		columns Dispatch_Id Agent_Id Queue_Id Kernel_Name Counter_Name Counter_Value | sort)" \
	"$(lines '1 Agent 1 1 say "hi", twice SQ_WAVES 2.000000' \
		'2 Agent 2 2 void tile<float, 42>(float*) SQ_WAVES 3.000000')"
like "a clock is said to be an estimate" "$err" '2 of 2 rows, .*estimate: cycles'
is "rocprofv3: the agents" \
	"$(columns Node_Id Agent_Type Name Wave_Front_Size Cu_Count Num_Shader_Banks <"$agents" | tail -2)" \
	"$(lines '1 GPU gfx90a 64 104 8' '2 GPU gfx908 64 120 8')"

# sum BLOCK ALIAS...: over a dispatch of 64 waves
sum() {
	local block=$1 total=0

	shift
	for alias; do
		total=$((total + $(expect 0 "$block" "$alias" sum 4096 64)))
	done
	echo $total
}
flop=$((64 * $(sum sq insts_valu_{add,mul,trans,fma,fma}_f{16,32,64}) +
	512 * $(sum sq insts_valu_mfma_mops_{f16,bf16,f32,f64})))
bytes=$((32 * ($(sum tcc ea_{rdreq,rdreq,wrreq,wrreq_64b}_sum) - $(sum tcc ea_rdreq_32b_sum))))

run pmcctl run --gpu 0 -i @roofline --per-kernel --format table -- aqlwork run=say run=plain:64:3
read -r gpu dispatches total _ flops bandwidth intensity kernel < <(tail -2 <<<"$out")
is "table: a line for each kernel, longest first" "$gpu $dispatches $kernel" "0 3 plain"
# Each dispatch takes 10 us.
check "table: the time of all three" near "$total" 30
check "table: FLOP/s, from two passes" near "$flops" $((flop * 100000))
check "table: bytes/s" near "$bandwidth" $((bytes * 100000))
is "table: FLOP per byte" "$intensity" "$(awk "BEGIN { printf \"%.4g\", $flop / $bytes }")"

tap_done
