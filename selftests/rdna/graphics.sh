#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Work that does not pass through KFD is counted or marked.  GPU 0 is RDNA 2, and GPU 1 RDNA 3.
# shellcheck source=selftests/fleet/lib.sh
. "$TOP/selftests/fleet/lib.sh"

gpuwork -g all defaults

# use GPU: sets $draw to a command that gives it some work, and a job on its graphics ring.
use() {
	local node

	gpu=$1
	node=$(echo "$driver/$(<"/sys/bus/event_source/devices/amdgpu_sq_$gpu/address")"/drm/renderD*)
	draw=(sh -c "gpuwork -g $gpu 40 && rdna_submit /dev/dri/${node##*/}")
}

# by_perf COMMAND...: the counts of SQ, TCP and the L2, or "marked" for each.
by_perf() {
	perf stat -x, -e "amdgpu_sq_$gpu/waves/,amdgpu_tcp_$gpu/req_sum/,amdgpu_gl2c_$gpu/hit_sum/" \
		-- "$@" 2>&1 | awk -F, '{ print /^[0-9].*,100.00,/ ? $1 : /amdgpu/ ? "marked" : $0 }' | xargs
}

# by_pmcctl COMMAND...: the same values, each with its marks.
by_pmcctl() {
	pmcctl run --gpu "$gpu" --format json -e SQ_WAVES,TCP_REQ_sum,GL2C_HIT_sum -- "$@" |
		jq -r 'map("\(.value) \(.marks // "exact")") | join(", ")'
}

use 0
waves=$(expect sq waves sum 40) loads=$(expect tcp req sum 40) hits=$(expect gl2c hit sum 40)
is "RDNA 2: perf marks the per-wave counts" "$(by_perf "${draw[@]}")" "marked marked $hits"
is "a job that has ended marks nothing" "$(by_perf gpuwork -g 0 40)" "$waves $loads $hits"
run perf stat -x, -e '{amdgpu_pmc_0/gl2c_hit_sum/,amdgpu_pmc_0/sq_waves_sum/}' -- "${draw[@]}"
is "a group shows one time, so all of it is marked" "$(grep amdgpu <<<"$err" | grep -cv '^[0-9].*,100.00,')" 2
is "pmcctl keeps the values, with notes" "$(by_pmcctl "${draw[@]}")" \
	"$waves blind shared, $loads blind shared, $hits shared"

serve --gpu 0 --keep-awake
counting sq
"${draw[@]}"
comes "the exporter leaves that time out" '*[1-9]*' uncounted_seconds_total group=sq reason=blind
stop "$server"

use 1
waves=$(expect sq waves sum 40) loads=$(expect tcp req sum 40) hits=$(expect gl2c hit sum 40)
is "RDNA 3: SQ sees such work" "$(by_perf "${draw[@]}")" "$waves marked $hits"
is "and pmcctl knows that" "$(by_pmcctl "${draw[@]}")" \
	"$waves shared, $loads blind shared, $hits shared"

tap_done
