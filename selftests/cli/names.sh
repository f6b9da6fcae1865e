#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What names mean, seen in the perf events and formulas that they come to.

# shellcheck source=selftests/cli/lib.sh
. ./lib.sh

mapfile -t blocks < <(sed -n 's/^\tAMDGPU_PMC_BLOCK_\([A-Z0-9_]*\),.*/\L\1/p' "$TOP/uapi/amdgpu_pmc.h")

# The events of the last script, each as its block's name and its terms, without its label.
events() {
	sed -n "s/.*block=\([0-9]*\),event=\([^']*\),name.*/\1 \2/p" <<<"$out" |
		while read -r block terms; do echo "${blocks[block]} $terms"; done | paste -sd'|'
}

while IFS=';' read -r arch names expected; do
	run pmcctl plan --arch "$arch" --perf -e "$names"
	is "$arch $names" "$status $(events)" "0 $expected"
done <<'END'
gfx942;TCC_MISS,TCC_MISS_sum,tcc_miss_SUM;tcc 19,sum=1
gfx950;TCC_MISS[73];tcc 23,inst=73
gfx942;TCC_MISS[0-1],TCC[73]:23;tcc 19,inst=0|tcc 19,inst=1|tcc 23,inst=73
gfx942;TCC_EA_WRREQ_sum;tcc 26,sum=1
gfx942;SQ_INST_LEVEL_VMEM_ACCUM;sq 72,sum=1,accum=1
gfx942;SQ_INST_LEVEL_VMEM,GRBM_COUNT,SQ_ACCUM_PREV_HIRES;sq 72,sum=1|grbm 0,sum=1|sq 72,sum=1,accum=1
gfx942;SQ:5,SQ_ACCUM_PREV;sq 5,sum=1|sq 5,sum=1,accum=2
gfx6;TCC3_TCC_PERF_SEL_MISS,TD0_017,TD31_017;tcc 11,inst=3|td 17,inst=0|td 17,inst=31
gfx6;GRBM_GRBM_PERF_SEL_GUI_ACTIVE,GRBMSE1_002;grbmse 2,inst=1|grbm 2,sum=1
gfx6;SQ_ES_SQ_PERF_SEL_WAVES,SQ_ES_WAVES,SQ_ES:4,SQ_ES_004;sq 4,sum=1,stage=8
gfx6;SQ_PS_WAVES,SQ_CS_WAVES,SQ_WAVES;sq 4,sum=1,stage=1|sq 4,sum=1,stage=0x40|sq 4,sum=1
gfx6;GPUTime,GPUTimeStamp,GPIN_001;timer 0,sum=1
END

run pmcctl plan --arch gfx6 -e PA_SU1_PERF_PAPC_CLIP_BUSY,PA_SC0_SC_EARLYZ_QUAD_COUNT,SPI0_SPI_PERF_VS_WAVE
is "GPUPerfAPI's other ways to spell" "$status $(field slots | tr -d ' ' | tr , '\n' | sort | xargs)" \
	"0 PA_SC1/8 PA_SU1/4 SPI1/4"
run pmcctl plan --arch gfx6 -e SQ_PS_WAVES,TA_TA_BUSY,TCC_HIT
is "a stage is kept from other per-wave blocks" "$(field names)" "SQ_PS_WAVES TCC_HIT|TA_TA_BUSY"
says "and that is said" 0 "split into 2 passes: .*shader stages"

plan "pmc: TCC_MISS[3]" --perf
is "in a file, a small index is a channel of every XCC" "$(events)" "tcc 19,sum=1,unit_mask=8"
says "and that is said" 0 "spec:1: note: TCC \[i\] is channel i summed over all XCCs"
plan "pmc: TCC_MISS[3]\npmc: TCC_HIT[16]" --perf
is "one large index makes all of the block's flat" "$(events)" "tcc 19,inst=3|tcc 17,inst=16"
says "and that is said" 0 "spec:2: note: TCC indices are flat"
plan "pmc: TCC_MISS[3]" --perf --index=flat
is "--index=flat" "$(events) $err" "tcc 19,inst=3 "
run pmcctl plan --arch gfx942 --perf -e 'TCC_MISS[3]' --index=unit
is "--index=unit" "$(events) $err" "tcc 19,sum=1,unit_mask=8 "
plan "pmc: TCC_MISS[3]" --perf --arch gfx90a
is "where the readings agree, nothing is said" "$(events) $err" "tcc 19,inst=3 "
plan "pmc: TCC_EA_RDREQ_sum TCC_EA_RDREQ_sum"
is "a spelling that misleads is warned of, once" "$(grep -c 'warning: .*FETCH_SIZE' <<<"$err")" 1
plan "pmc: SQ_INST_LEVEL_LDS_ACCUM\npmc: SQ_LEVEL_WAVES[*] SQ_INST_LEVEL_VMEM_ACCUM"
says "a level by itself is not taken for a count" 0 "spec:2: note: SQ_LEVEL_WAVES is a level.*SQ_LEVEL_WAVES_ACCUM$"
is "and that is said once" "$(grep -c note: <<<"$err")" 1
plan "pmc: SQ_LEVEL_WAVES SQ_ACCUM_PREV_HIRES SQ_INST_LEVEL_LDS SQ_INST_LEVEL_LDS_ACCUM"
is "but not of one that feeds an accumulator" "$status $err" "0 "

printf '%s\r\n' '# mine' 'Lookups = TCC_HIT + TCC_MISS' \
	'MissRate [percent] = 100 * TCC_MISS / Lookups  # Misses of all lookups' >mine
run pmcctl plan --arch gfx942 --perf --metrics mine -e missrate
like "a metric from a file" "$out" '^# missrate = 100 \* TCC_MISS_sum / \(TCC_HIT_sum \+ TCC_MISS_sum\)$'
run pmcctl list --metrics mine MissRate
like "is listed" "$out" "MissRate +Misses of all lookups \[percent\]"
plan "define: FETCH_SIZE = 1 - (2 - TCC_HIT[5])\npmc: FETCH_SIZE FetchSize" --perf
like "a metric in the spec hides the catalog's" "$out" '^# FETCH_SIZE = 1 - \(2 - TCC_HIT\[5\]\)$'
like "but not from the catalog's own formulas" "$out" '^# FetchSize = .*TCC_BUBBLE_sum'

while IFS='|' read -r name text message; do
	plan "$text"
	says "refused: $name" 2 "$message"
done <<'END'
a slip of the finger|\npmc: TCC_MSIS_sum|spec:2: gfx942 has no event or metric TCC_MSIS_sum +did you mean TCC_MISS_sum
a name without its block|pmc: GUI_ACTIVE|did you mean GRBM_GUI_ACTIVE
another part's name|pmc: CPC_CANE_STALL|it exists on gfx950
a Radeon's name|pmc: GL2C_HIT_sum|its counterpart there is TCC_HIT_sum +it exists on gfx1030
a Radeon's name for reads|pmc: GL2C_MC_RDREQ[2]|its counterpart there is TCC_EA0_RDREQ
every unknown name|pmc: NO_SUCH[0] NO_SUCH[1]\npmc: NOR_THIS|spec:1: [^:]*NO_SUCH [^:]*: spec:2: .*NOR_THIS
a case that decides|pmc: ldsbankconflict|did you mean LDSBankConflict.*LdsBankConflict
an accumulator at the start|pmc: SQ_WAVES\npmc: TCC_HIT SQ_ACCUM_PREV_HIRES|spec:2: SQ_ACCUM_PREV_HIRES integrates the level event before it, but has none
an accumulator after a metric|pmc: VALUInsts SQ_ACCUM_PREV_HIRES|but follows VALUInsts
the integral of no level|pmc: SQ_WAVES_ACCUM|no event or metric SQ_WAVES_ACCUM
an instance too many|pmc: TCC_HIT[128]|TCC_HIT has no instance 128 +MI300X has 128 of TCC
an index on a total|pmc: TCC_HIT_sum[1]|takes no index
a selector too wide|pmc: GRBM:64|the selectors of this block end at 63
an unknown block|pmc: GL2C:1|gfx942 has no block GL2C +its counterpart there is TCC
a formula cut short|pmc: X\ndefine: X = 1 +|spec:2: X: expected a name, a number or "\(" at the end
a formula with no operator|define: X = 1 2\npmc: X|X: expected an operator at "2"
an unknown function|define: X = log(TCC_HIT)\npmc: X|unknown function log
an unknown name in a formula|define: X = TCC_HTI\npmc: X|spec:1: .* TCC_HTI +did you mean TCC_HIT
a fold of a metric|define: X = max(FETCH_SIZE)\npmc: X|FETCH_SIZE is one number
a circle|define: A = B\ndefine: B = 1 + A\npmc: A|A is defined in terms of itself
a second definition|define: A = 1\ndefine: A = 2\npmc: A|spec:2: A is defined already, at spec:1
a metric too large for a pass|define: X = FETCH_SIZE + WRITE_SIZE\npmc: X|X needs 5 counters of TCC at once, but gfx942 has 4
END

plan "$(for i in {1..40}; do echo "define: M$i = M$((i - 1)) + M$((i - 1))"; done)
define: M0 = 1\npmc: M40"
says "refused: metrics that double" 2 "more than 1024 terms and operators"
plan "define: X = $(printf '(%.0s' {1..2000})\npmc: X"
says "refused: deep brackets" 2 "nest more than 64 deep"
run pmcctl plan --arch gfx6 -e VM_MD_002
says "refused: a block that is not published" 2 "block VM_MD of gfx6 cannot be counted .*not published"
while read -r name hint; do
	run pmcctl plan --arch gfx1100 -e "$name"
	says "refused on a Radeon: $name" 2 "$hint"
done <<'END'
TCC_HIT_sum its counterpart there is GL2C_HIT_sum
TCC_EA0_RDREQ_32B_sum its counterpart there is GL2C_EA_RDREQ_32B_sum
SQ_LDS_BANK_CONFLICT its counterpart there is SQC_LDS_BANK_CONFLICT
WaveDepWait its counterpart there is WAVE_DEP_WAIT
TCC_BUBBLE that block's counterpart there is GL2C
SQ:474 the selectors of this block end at 473
END

for arch in gfx6 gfx1030 gfx1100 gfx1151 gfx1201 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950; do
	pmcctl list --arch $arch --names | grep -Ev '^@|ACCUM_PREV' >all
	run pmcctl plan --arch $arch -i - < <(echo pmc:; cat all)
	like "every name that $arch lists can be planned" "$status $out" "^0 .* $(wc -l <all) values"
done

tap_done
