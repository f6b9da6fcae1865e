#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Sharing, pauses and resets: what was not counted is said, and never made up.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

restore() {
	pmcctl resume --force
}

miss=$(total 0 TCC_MISS)

linger -e TCC_HIT,TCC_MISS,TCC_REQ,TCC_READ
run pmcctl status
like "status shows the state" "$out" "^GPU 0  $PCI0  gfx942  counting$"
like "and the constants" "$out" ' CU_NUM=304 '
is "and who holds each slot" \
	"$(sed -En "s/.* TCC ([0-3]) +TCC_[A-Z]+ +pmcctl \(pid $lingering\), pinned$/\1/p" <<<"$out")" \
	"$(lines 0 1 2 3)"
run pmcctl run -e TCC_WRITE --wait 0 -- touch ran
like "a run that finds no slot fails" "$status $err" '^1 .*too few free counters'
like "and names the holder" "$err" "pmcctl \(pid $lingering\) holds.* TCC_REQ"
check "before the command runs" test ! -e ran
run pmcctl run -e TCC_MISS -- gpuwork
is "an equal event shares its slot" "$(values)" "1,0,TCC_MISS,$miss,"
run pmcctl watch -e TCC_WRITE -n 1 -I 100
like "watch waits for a slot, and says so" "$out" 'n/a .*not counted: other clients had the slots'
release
like "the holder's count is whole" "$(values_in lingered.csv)" ",TCC_MISS,$miss,$"

lines 'pmc: TCC_MISS' 'kernel: copy' >copy.txt
run pmcctl run -i copy.txt -- sh -c \
	"hookwork $PCI0 copy 'hookwork $PCI0 other gpuwork'; hookwork $PCI0 copy gpuwork"
like "work that was filtered out is marked, though its process has ended" "$(values | head -n 1)" \
	"^1,0,TCC_MISS,$miss,shared: process [0-9]+ has dispatches"
is "and the next dispatch is not" "$(values | tail -n +2)" "1,0,TCC_MISS,$miss,"

run pmcctl run -e TCC_MISS -- sh -c 'gpuwork; pmcctl pause; gpuwork 5; pmcctl resume; gpuwork'
like "a pause leaves a partial count, not scaled" "$(values)" \
	"^1,0,TCC_MISS,$((2 * miss)),\"partial: [0-9]{1,2}\.[0-9]% .*counting was paused"

pmcctl pause --gpu $PCI0 --holder 'job 17'
pmcctl pause --gpu 0
like "status names the holders of a pause" "$(pmcctl status)" 'gfx942  paused by job 17, root$'
run pmcctl run -e TCC_MISS,L2CacheHit -- gpuwork
is "a paused GPU gives no value, rather than 0" "$(values)" \
	"$(lines 1,0,{TCC_MISS,L2CacheHit}',,not counted: counting was paused')"
like "and a warning at the start" "$err" 'warning: GPU 0 is paused by job 17, root'
run pmcctl resume
like "resume says who is left" "$status $err" '^0 .*still paused by job 17$'
run pmcctl resume --holder 'job 18'
like "it fails for a holder that is not there" "$status $err" '^1 .*no pause in the name of "job 18"'
pmcctl resume --force
like "--force ends every pause" "$(pmcctl status)" 'gfx942  idle$'

# shellcheck disable=SC2016 # For the inner shell.
run pmcctl run -e TCC_MISS -- sh -c '
	cat "/sys/kernel/debug/dri/$0/amdgpu_gpu_recover" >/dev/null
	until pmcctl status | grep -q "counting$"; do sleep 0.1; done
	pmcctl run -e TCC_MISS -o /dev/null true
	gpuwork' $PCI0
like "after a reset the count goes on, and is marked" "$(values)" \
	"^1,0,TCC_MISS,$miss,\"partial: .*the GPU was reset"

gpuwork rival start tcc 17
run pmcctl run -e TCC_MISS -- gpuwork
is "another profiler is named" "$(values)" \
	"1,0,TCC_MISS,,not counted: another profiler had the counters"
check "and its counts are right" gpuwork rival read
gpuwork rival stop

tap_done
