#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Verdicts, findings and pictures, on constructed counts.
. "$TOP/selftests/cli/lib.sh"
. "$TOP/selftests/cli/constructed.sh"

# Kernel and loads | verdict, limit and share | findings and their gains.
cases='stream memory=90 vector=20 address=95|memory memory_busy 90|memory_work=5
alu vector=95 memory=10 l2=5|compute vector_busy 95|vector_work=10
both vector=80 memory=75|balanced vector_busy 80|vector_work=1.33 memory_work=1.25
gemm matrix=90 vector=10 lds=40|compute matrix_busy 90|matrix_work=2.5
loop scalar=85 vector=25|compute scalar_busy 85|scalar_work=4
branchy vector=90 lanes=50 memory=10|compute vector_busy 90|divergence=2 vector_work=10
hot vector=90 clock=70 memory=20|compute vector_busy 90|low_clock=1.43 vector_work=5
transpose lds=90 conflicts=75 vector=10|memory lds_busy 90|bank_conflicts=4 lds_work=10
cached l2=85 vector=20 memory=5|memory l2_busy 85|l2_work=5
gather address=90 memory=30 l2=20 skew=3 vector=10|memory address_busy 90|hot_channel=3 address_work=10
chase vector=10 memory=20 waiting=75|latency memory_busy 20|waiting=4
chain vector=25 waiting=10|latency vector_busy 25|dependencies=4
fat vector=10 vgprs=256 occupancy=25 waiting=50|latency vector_busy 10|registers=4 waiting=2
tiled vector=10 lds_bytes=16384 waiting=50|latency vector_busy 10|lds_space=2 waiting=2
many vector=10 vgprs=256 scratch=64 l2=9 skew=3 waiting=50|latency vector_busy 10|spills=10 registers=4 hot_channel=3
small vector=10 grid=38912 cu=45|grid vector_busy 10|small_grid=10 idle_cus=2.22
tail vector=10 cu=20|grid vector_busy 10|idle_cus=5
brief vector=10 cu=20 us=20 waiting=50|latency vector_busy 10|short_dispatch=10 waiting=2'

cut -d'|' -f1 <<<"$cases" | dispatches gfx942 >all.csv
report --arch MI300X all.csv
is "the report is made in silence" "$status $err" "0 "
while IFS='|' read -r loads verdict expected; do
	kernel=${loads%% *}
	is "$loads" "$(of "$kernel" verdict) $(of "$kernel" limit) $(printf %.0f "$(of "$kernel" limit_share)"): $(findings "$kernel")" \
		"$verdict: $expected"
done <<<"$cases"
like "a verdict on a short kernel says so" "$(of brief verdict marks)" short
unlike "and one on a long kernel does not" "$(of chase verdict marks)" short
like "ratios of more events than a pass holds are joined" "$(of alu vector_busy marks)" joined
is "their totals are not" "$(of alu SQ_WAVES) $(of alu SQ_WAVES marks)" "1000 -"

for part in gfx908:MI100 gfx90a:MI250 gfx950:MI350X; do
	head -4 <<<"$cases" | cut -d'|' -f1 | dispatches "${part%:*}" >part.csv
	report --arch "${part#*:}" part.csv
	is "$part has its own peaks" "$(for kernel in stream alu both gemm; do
		printf '%s %.0f ' "$(of $kernel verdict)" "$(of $kernel limit_share)"; done)$err" \
		"memory 90 compute 95 balanced 80 compute 90 "
done
echo "gemm matrix=90" | dispatches gfx908 >bound.csv
report --arch MI100 bound.csv
like "a verdict that rests on an upper bound says so" "$(of gemm verdict marks)" approximate
report --arch MI325X all.csv
is "a product with faster memory is further from its peak" "$(printf %.0f "$(of stream memory_busy)")" 80
run pmcctl report --arch gfx942 --top 0 all.csv
like "a product that had to be guessed says so" "$out" "MI300X.*is a guess"
report --arch gfx906 all.csv
like "an architecture with no peaks has times, and no verdict" \
	"$(of alu time) $(of alu verdict) $(of alu verdict note)" "^0.001 - .*no peaks for gfx906"

# Radeons.  Each dispatch lasts 1 ms at 2.6 GHz, which is above the data sheet's clock.
# radeon KERNEL VECTOR LDS BYTES VGPRS: a row for 96 CUs, with those loads in percent.
radeon() {
	local cycles=2600000

	echo "0,$1,16777216,256,$5,$cycles,$((cycles * 192 * $2 / 100)),$((cycles * 48 * $3 / 100))" \
		",$(($4 / 128)),$(($4 / 128)),0,$cycles,1000000000,1001000000" | tr -d ' '
}

{
	echo Index,KernelName,grd,wgr,arch_vgpr,GRBM_GUI_ACTIVE,SQ_INST_CYCLES_VALU,SQC_LDS_IDX_ACTIVE,\
GL2C_MC_RDREQ_sum,GL2C_EA_RDREQ_128B_sum,GL2C_MC_WRREQ_sum,SQ_BUSY_CYCLES_avr,BeginNs,EndNs
	radeon stream 20 0 864000000 32
	radeon alu 95 0 96000000 32
	radeon transpose 10 85 0 32
	radeon fat 10 0 0 192
} >radeon.csv
report --arch 'Radeon RX 7900 XTX' radeon.csv
is "a Radeon has its own peaks" "$(for kernel in stream alu transpose fat; do
	printf '%s %s %.0f, ' "$(of $kernel verdict)" "$(of $kernel limit)" "$(of $kernel limit_share)"
done)$err" "memory memory_busy 90, compute vector_busy 95, memory lds_busy 85, latency vector_busy 10, "
is "and its own room for waves" "$(findings fat)" registers=2
like "its verdicts say that they are estimates" "$(of alu verdict marks)" approximate

# What cannot be judged
without 'FETCH_SIZE|TCC.*|TA_.*' <all.csv >less.csv
report --arch MI300X less.csv
like "a saturated unit is a limit, whatever is missing" "$(of alu verdict) $(of alu verdict note)" \
	"^compute .*not judged: .*memory"
like "with memory uncounted, idle units do not mean latency" "$(of stream verdict) $(of stream verdict note)" \
	"^- .*Not judged.*memory"
printf '%s\n' Index,KernelName,VALUBusy 0,busy,70 1,full,85 >alone.csv
report --arch MI300X alone.csv
is "with one side uncounted, only a saturated unit is a limit" "$(of busy verdict) $(of full verdict)" "- compute"
without 'SQ_VALU_MFMA.*' <all.csv >less.csv
report --arch MI300X less.csv
like "nor do they with the matrix unit uncounted" "$(of gemm verdict) $(of gemm verdict note)" "^- .*matrix unit"
without '.*Ns' <all.csv >less.csv
report --arch MI300X less.csv
is "with no timestamps, time comes from cycles and says so" \
	"$(of stream verdict) $(of stream time) $(of stream time marks)" "memory 0.001 approximate"
like "unless those may be the profiler's own" "$(of tail time)$(of tail verdict) $(of tail verdict note)" \
	"^- .*no timestamps"
like "a share of those cycles is a lower bound" "$(of tail occupancy marks)" lower-bound

printf '%s\n' Index,KernelName,TCP_TOTAL_CACHE_ACCESSES_sum,TCP_TCC_READ_REQ_sum,TCP_TCC_WRITE_REQ_sum \
	0,half,1000,500,0 1,near,1000,1005,0 2,far,1000,2000,0 >hits.csv
report --arch MI300X hits.csv
is "a hit rate is never outside 0 to 100%" \
	"$(of half l1_hit), $(of near l1_hit) $(of near l1_hit marks), $(of far l1_hit)" "50, 0 approximate, "

# Operations
echo "saxpy vector=50 memory=50 fmas=20800000" | dispatches gfx942 >flops.csv
report --arch MI300X flops.csv
is "the roofline has the rate and the intensity" \
	"$(of saxpy roofline) $(of saxpy roofline_rate) $(of saxpy roofline_intensity)" \
	"vector_fp32 2662400000000 1"
is "FP32 operations are a lower bound, and so is what follows from them" \
	"$(of saxpy vector_fp32 marks), $(of saxpy roofline_intensity marks)" "lower-bound, lower-bound joined"
printf '%s\n' Index,KernelName,SQ_INSTS_VALU_FLOPS_FP32,SQ_INSTS_VALU_FLOPS_FP32_TRANS 0,packed,4,1 >packed.csv
report --arch MI355X packed.csv
is "on gfx950 they are exact" "$(of packed vector_fp32) $(of packed vector_fp32 marks)" "320 -"

# The table
cat all.csv flops.csv >both.csv
run env COLUMNS=80 LC_ALL=C pmcctl report --arch MI300X --top all both.csv
is "no line is wider than 80 columns" "$(awk 'length > 80' <<<"$out")" ""
is "or has anything but ASCII" "$(LC_ALL=C tr -d ' -~\n' <<<"$out")" ""
is "every kernel has its details" "$(grep -c '^   Speed of light' <<<"$out")" 19
like "the limit has the longest bar" "$out" '^ +matrix unit +#{36}\.{4} +90%  <- limit$'
like "the memory chart has the bytes" "$out" '4\.79 GB read'
like "the roofline says that it shows a lower bound" "$out" 'Roofline of vector FP32: >=2.66 TFLOP/s'
is "and has the kernel once" "$(grep -c '|.*@' <<<"$out")" 1
run pmcctl report --arch MI300X -k '^alu' all.csv
unlike "a compute-bound kernel gets no advice about caches" "$(sed -n '/What to try/,/^$/p' <<<"$out")" "L2|cache"
printf 'Index,KernelName,SQ_WAVES\n0,"=cmd\033[2J",1\n' >odd.csv
run pmcctl report --arch MI300X odd.csv
unlike "a name cannot drive the terminal" "$out" $'\033'
run pmcctl report --arch MI300X --format csv odd.csv
like "nor a spreadsheet" "$out" ",\"?'=cmd"
like "CSV has the header of all other results" "$out" '^pass,gpu,time,dispatch,kernel,name,value,note,'

tap_done
