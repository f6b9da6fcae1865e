#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The deployment files, each through its own linter, and bash completion.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

files=$TOP/packaging

# says_nothing TEST COMMAND...: these tools warn without failing
says_nothing() {
	run "${@:2}"
	is "$1" "$status $out$err" "0 "
}

check "promtool accepts the rules" promtool check rules --lint-fatal "$files"/prometheus/*.yml
check "the rules give known answers" promtool test rules "$here/rules.yml"
check "each alert fires when it should, and only then" promtool test rules "$here/alerts.yml"
is "and has such a test" "$(sed -n 's/.*- alert: AmdgpuPmc//p' "$files"/prometheus/*.yml)" \
	"$(sed -n 's/^  - name: //p' "$here/alerts.yml")"
says_nothing "yamllint" yamllint --strict -d '{extends: default, rules: {line-length: {max: 120}}}' \
	"$files"/prometheus/*.yml "$files"/kubernetes/*.yaml
says_nothing "shellcheck" shellcheck "$files"/slurm/* "$files/completion/pmcctl"

sed "s|/usr/bin/pmcctl|$O/bin/pmcctl|" "$files/systemd/pmcctl-serve.service" >pmcctl-serve.service
says_nothing "systemd-analyze verify" systemd-analyze verify --man=no ./pmcctl-serve.service
check "the unit's exposure is at most 2.5 of 10" \
	systemd-analyze security --offline=true --threshold=25 ./pmcctl-serve.service

check "the dashboard's panels have ids of their own" \
	jq -e '[.panels[].id] | length == (unique | length)' "$files/grafana/amdgpu-pmc.json"

names=$(pmcctl list --names --arch gfx6; for arch in gfx90a gfx942 gfx950; do
	pmcctl list --names --arch $arch
done)
is "every event in the rules exists" "$(grep -ohE 'amdgpu_pmc_(grbm|tcc|sq|spi)_[a-z0-9_]*_total' \
	"$files"/prometheus/*.yml | sed 's/^amdgpu_pmc_//; s/_total$//; s/_by_inst$//' |
	grep -vixF "$names")" ""

for arch in gfx908 gfx90a gfx942 gfx950; do
	like "$arch: @monitor has what the rule for occupancy needs" \
		"$(pmcctl plan --arch $arch -i @monitor | tr '\n' ' ')" \
		'SQ_WAVE_CYCLES|SPI_CSQ_P0_OCC.*P1_OCC.*P2_OCC.*P3_OCC'
done

# completes LINE: what bash offers at its end
completes() {
	bash -c '. /usr/share/bash-completion/bash_completion
		. "$1"
		COMP_LINE=$2 COMP_POINT=${#2}
		read -ra COMP_WORDS <<<"$2"
		[[ $2 != *" " ]] || COMP_WORDS+=("")
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_pmcctl
		echo "${COMPREPLY[*]}"' - "$files/completion/pmcctl" "$1" 2>/dev/null
}

is "completion: commands" "$(completes 'pmcctl do')" doctor
is "options" "$(completes 'pmcctl serve --l')" --listen
is "counters, in a list and in any case" "$(completes 'pmcctl run -e SQ_WAVES,tcc_bubb')" \
	SQ_WAVES,TCC_BUBBLE
is "metrics" "$(completes 'pmcctl plan -e L2CacheHitR')" L2CacheHitRate
is "of the architecture given" "$(completes 'pmcctl plan --arch gfx6 -e TCC_MC_RD')" TCC_MC_RDREQ
is "presets" "$(completes 'pmcctl serve -i @monitor-')" @monitor-full
is "architectures" "$(completes 'pmcctl list --arch gfx95')" gfx950
like "the command after --" "$(completes 'pmcctl hold -- fleet_cl')" '^fleet_client'

tap_done
