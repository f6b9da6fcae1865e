#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A partition is some XCCs of a GPU, and a device of its own to ROCm.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

switch() {
	echo "$1" >/sys/bus/pci/devices/$PCI0/current_compute_partition
}

restore() {
	switch SPX
}

lines 'pmc: TCC_MISS[3] TCC_MISS[9] TCC_HIT_sum SQ_WAVES GRBM_COUNT' >spec.txt

switch CPX
run pmcctl status
is "status maps CPX's partitions" "$(grep -Eo 'partition ., XCC .: device [0-9]+' <<<"$out")" \
	"$(for i in {0..7}; do echo "partition $i, XCC $i: device $i"; done)"

run pmcctl run -i <(cat spec.txt; echo gpu: 5) -- gpuwork
same "gpu: 5 is XCC 5" "$(values)" "$(expected 0 spec.txt partition=5 of=8)"
run env ROCR_VISIBLE_DEVICES=6,2 pmcctl run -i <(cat spec.txt; echo gpu: 1) -- gpuwork
same "gpu: counts the visible partitions" "$(values)" "$(expected 0 spec.txt partition=2 of=8)"
ROCR_VISIBLE_DEVICES=6,2 HIP_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=0 run pmcctl run -e TCC_MISS -- true
is "HIP_VISIBLE_DEVICES chooses among those" "$(values)" "1,0,TCC_MISS,0,partition 2"
HIP_VISIBLE_DEVICES='' CUDA_VISIBLE_DEVICES=4 run pmcctl run -e TCC_MISS -- true
is "or else CUDA_VISIBLE_DEVICES" "$(values)" "1,0,TCC_MISS,0,partition 4"
run pmcctl run -i spec.txt --gpu 0 -- gpuwork
same "--gpu is the whole GPU" "$(values)" "$(expected 0 spec.txt channels=16)"
run pmcctl run -e 'TCC_MISS[73]' -- true
like "an index beyond a partition is refused" "$status $err" '^2 .*73'
like "with the way to the whole GPU" "$err" '"--gpu 0" counts the whole GPU'
run pmcctl watch -e TCC_MISS -n 1 -I 10
is "watch joins the partitions" "$(grep GPU <<<"$out")" "GPU 0"
run pmcctl run -e TCC_MISS --gpu 0 --per-kernel -- hookwork $PCI0 copy gpuwork
like "a dispatch on one partition is marked if the whole GPU is counted" "$(values)" \
	"^1,0,TCC_MISS,$(total 0 TCC_MISS),.*shared: .*one partition"
run pmcctl run -e TCC_MISS --per-kernel -- hookwork $PCI0 copy true
is "and not if its partition is" "$(values)" "1,0,TCC_MISS,0,partition 0"

switch DPX
like "status maps DPX's" "$(pmcctl status)" 'partition 1, XCCs 4-7: device 1,'
run pmcctl run -i spec.txt -- gpuwork
same "by default each partition has its rows, with channels summed over its XCCs" "$(values)" \
	"$(for p in 0 1; do expected 0 spec.txt channels=16 partition=$p of=2; done)"
lines 'pmc: TCC_MISS[41]' >flat.txt
run pmcctl run -i <(cat flat.txt; echo gpu: 1) -- gpuwork
same "a flat index counts from the partition's first XCC" "$(values)" \
	"$(expected 0 flat.txt partition=1 of=2)"

run pmcctl run -e TCC_MISS --gpu 0 -- \
	sh -c "echo QPX >/sys/bus/pci/devices/$PCI0/current_compute_partition"
like "a switch during a run is marked" "$(values)" 'the partition mode changed'
like "status maps QPX's" "$(pmcctl status)" 'partition 3, XCCs 6-7: device 3,'

linger -e TCC_MISS -I 100
wait_for 120 grep -q TCC_MISS lingered.csv
switch DPX
check "so are later rows that lost no time, since their partitions are no more" \
	wait_for 120 grep -q 'partition 3; stale: the partition mode' lingered.csv
release
like "to the end" "$(tail -n 1 lingered.csv)" 'stale: the partition mode'
unlike "but no earlier ones" "$(values_in lingered.csv | head -n 1)" stale

tap_done
