#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Different parts in one machine, beside one that the module refuses.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

reason='virtual function'
[[ $BOARD == *-vf ]] || reason='unsupported GPU'

lines 'pmc: TCC_MISS TCC_HIT[5] SQ_WAVES TA_TA_BUSY_sum' >spec.txt
run pmcctl run -i spec.txt --index flat -- gpuwork -g all
same "each part has its own selectors and shape" "$status $(values)" \
	"0 $(for gpu in 0 1 2; do expected $gpu spec.txt; done)"
like "the refused GPU is skipped with a note" "$err" "note: skipping GPU 3 .*$reason"

run pmcctl run -e TCC_MISS --gpu 0,3 -- true
like "asking for it by name fails" "$status $err" "^1 .*cannot count GPU 3 .*$reason"
like "status gives the reason too" "$(pmcctl status --gpu 3)" "reason .*$reason"

# These take four slots on gfx90a, and five on gfx942.
run pmcctl run -e FETCH_SIZE,WRITE_SIZE --gpu 1,2 -- gpuwork -g all
is "a part with fewer passes sits the last one out" "$(values | cut -d, -f1-3 | xargs)" \
	"1,1,FETCH_SIZE 1,2,FETCH_SIZE 1,2,WRITE_SIZE 2,1,WRITE_SIZE"

run pmcctl run -e SQ_INSTS_VALU_MFMA_MOPS_F8 -- true
like "a name that one part lacks is refused" "$status $(xargs -0 <<<"$err" | tr '\n' ' ')" \
	'^2 .*SQ_INSTS_VALU_MFMA_MOPS_F8.*GPU 2, a gfx90a'

tap_done
