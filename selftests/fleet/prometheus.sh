#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A real Prometheus scrapes an MI300X, with the shipped rules and the dashboard's queries.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

api=http://127.0.0.1:9090/api/v1
rule=partition:amdgpu_pmc_
moment=

# Prints the results' values, one to a line.
query() {
	curl -sS --noproxy '*' --data-urlencode "query=$1" -d "time=$moment" $api/query 2>/dev/null |
		grep -o '"value":[^]]*' | cut -d'"' -f4
}

has_result() {
	[ -n "$(query "$1")" ]
}

# gives TEST QUERY EXPECTED: the last is arithmetic for Prometheus to do
gives() {
	if wait_for 30 has_result "abs($2 / ($3) - 1) < 1e-6"; then
		pass "$1"
	else
		fail "$1" "got: $(query "$2")" "expected: $3 = $(query "$3")"
	fi
}

paused_seconds() {
	pmcctl pause
	settle
	for group in grbm tcc tcc-2 sq; do
		seconds[$group]="$(value counted_seconds_total group=$group) - (${seconds[$group]:-0})"
	done
}
declare -A seconds

gpuwork exact
gpuwork set hbm_percent=10
mkdir jobs
printf 'gpus=0\nuser=a"b\\\xff\n' >jobs/77

# A second target, which has a group to leave out.
serve -e SQ_LEVEL_WAVES
other=$port
mv serve.log other.log
serve

# rate() extrapolates otherwise where a series is near zero.
gpuwork 60000
wait_for $patience shows '@([3-9]|[1-9]+([0-9])).*' counted_seconds_total group=tcc

# Time counted stands still on both sides of the work, so that the rates are known.
paused_seconds
run promtool check metrics <<<"$page"
is "promtool finds nothing wrong with the page" "$status $out$err" "0 "

cat >prometheus.yml <<END
global: {scrape_interval: 1s, evaluation_interval: 2s}
rule_files: [$TOP/packaging/prometheus/*.yml]
scrape_configs:
  - job_name: gpus
    static_configs: [{targets: ["127.0.0.1:$port", "127.0.0.1:$other"]}]
    # The rules would rightly give nothing for a minute with such pauses in it.
    metric_relabel_configs: [{source_labels: [__name__], regex: .*_missed_seconds_total, action: drop}]
END
prometheus --config.file prometheus.yml --storage.tsdb.path data \
	--web.listen-address 127.0.0.1:9090 2>prometheus.log &
check "Prometheus scrapes it" wait_for $patience has_result amdgpu_pmc_tcc_hit_total

pmcctl resume
gpuwork 300
paused_seconds

hits=$(expect tcc hit_sum sum 300) misses=$(expect tcc miss_sum sum 300)
clock="$(expect grbm count sum 300) / 8 / (${seconds[grbm]})"
gives "the hit rate is right" ${rule}l2_hit:ratio_rate1m "$hits / ($hits + $misses)"
gives "so are bytes read per second" ${rule}fabric_read_estimated_bytes:rate1m \
	"128 * $(expect tcc ea0_rdreq_sum sum 300) / (${seconds[tcc-2]})"
# The work is in now.  On a slow guest it would leave the rules' minute before the last query.
moment=$((EPOCHSECONDS + 4))
gives "and bytes written" ${rule}fabric_write_estimated_bytes:rate1m \
	"64 * $(expect tcc ea0_wrreq_sum sum 300) / (${seconds[tcc-2]})"
gives "and matrix operations" "${rule}matrix_operations:rate1m{type=\"f8\"}" \
	"512 * $(expect sq insts_valu_mfma_mops_f8 sum 300) / (${seconds[sq]})"
gives "and matrix utilisation" ${rule}mfma_busy:ratio_rate1m \
	"$(expect sq valu_mfma_busy_cycles sum 300) / (${seconds[sq]}) / (4 * 304 * $clock)"

# shellcheck disable=SC2016 # Grafana's variables
jq -r '.panels[] | . as $p | .targets[]? | [$p.title + " " + .refId, .expr, $p.description] | join("\t")' \
	"$TOP/packaging/grafana/amdgpu-pmc.json" |
	sed 's/$instance/.+/g; s/$pci_address/.+/g; s/$__rate_interval/5m/g' >panels
while IFS=$'\t' read -r title expression description; do
	# After 6.12, amdgpu gives no links for a GPU without peers: amdgpu_xgmi_get_ext_link().
	if [[ $description == *@monitor-full* || $description == *"newer driver"* ||
	      ($title == xGMI* && $KERNEL != 6.12) ]]; then
		check "the dashboard has a valid query for: $title" has_result "($expression) or vector(0)"
	else
		check "the dashboard has data for: $title" has_result "$expression"
	fi
	[ "$title" != "Busy by job A" ] || by_job=$expression
done <panels
gives "a job's panel is right" "$by_job" \
	"$(expect grbm gui_active sum 300) / $(expect grbm count sum 300)"

pmcctl resume
tap_done
