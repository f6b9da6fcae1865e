#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A Tahiti, which has no KFD node, and whose blocks may need a command packet.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

run pmcctl status --gpu 0
for constant in GPIN_001=128 GPIN_003=8 GPIN_004=2; do
	like "status has $constant" "$out" " $constant( |$)"
done
like "and says that ROCm lacks it" "$out" 'not a ROCm device'

lines 'pmc: TA_TA_BUSY[31] TA_TA_BUSY_sum GRBM_COUNT' >spec.txt
run pmcctl run -i spec.txt --index flat --gpu 0 -- gpuwork
same "it counts exactly" "$(values | cut -d, -f1-4)" "$(expected 0 spec.txt | cut -d, -f1-4)"
unlike "a block that counts is not doubted" "$out" 'false zero'

gpuwork set needs_packet=1
run pmcctl run -i spec.txt --index flat --gpu 0 -- gpuwork
like "a block that stays at zero is" "$(values)" 'TA_TA_BUSY_sum,0,.*may be a false zero'
like "and the others are not" "$(values)" "GRBM_COUNT,$(total 0 GRBM_COUNT),$"

# The Vega 10 has a KFD node, and so dispatches.
gpuwork -g 6 set needs_packet=1
for format in csv table rocprof; do
	COLUMNS=200 run pmcctl run --gpu 6 --per-kernel --format $format -e CB:1 -- hookwork 0000:00:16.0 copy 'gpuwork -g 6'
	like "a dispatch's zero is doubted too, in $format" "$out$err" 'may be a false zero'
done

# The two Vegas are ROCm's devices, and the Tahitis come after them.
lines 'pmc: GRBM_COUNT' 'gpu: 3' >third.txt
run pmcctl run -i third.txt --duration 0.001
pmcctl serve -i third.txt --listen 127.0.0.1:0 2>serve.log &
wait_for 120 grep -q 'GPU 7 is not counted' serve.log
kill $!
is "gpu: means the same GPU to run and to serve" \
	"$(values | cut -d, -f2); $(sed -n 's/.*GPU \(.\) is not counted: gpu:.*/\1/p' serve.log | xargs)" \
	"1; 0 2 3 4 5 6 7"

run pmcctl run -e GRBM_COUNT --duration 0.001
is "GPUs that ROCm lacks are counted by default" \
	"$(values | wc -l)" "$(wc -w <<<"${BOARD//,/ }")"

tap_done
