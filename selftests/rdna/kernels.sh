#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kernels.sh GPU...: ROCm's dispatches on these GPUs are counted, in all and kernel by kernel.
# shellcheck source=selftests/rocm/lib.sh
cd "$TOP/selftests/rocm" && . ./lib.sh

gpuwork -g all defaults
for gpu; do
	work=(env "ROCR_VISIBLE_DEVICES=$gpu" aqlwork run=plain:7:2)

	run pmcctl run --gpu "$gpu" -e SQ_WAVES -o all.csv -- "${work[@]}"
	all=$(columns value note <all.csv | xargs)
	like "GPU $gpu: the waves of a queue that did not opt in count" "$status $all$err" '^0 [1-9][0-9]*$'

	run pmcctl run --gpu "$gpu" --per-kernel -e SQ_WAVES -o rows.csv -- "${work[@]}"
	is "GPU $gpu: each kernel has half" "$status $(columns value note <rows.csv | xargs)$err" \
		"0 $((all / 2)) $((all / 2))"

	# This kernel has 21 vector registers, and a wave of 32 lanes gets them in eights.
	run pmcctl run --gpu "$gpu" -e GRBM_COUNT --format rocprof -o rows.csv -- "${work[@]::3}" run=wide:7
	is "GPU $gpu: rocprof's columns have its resources" \
		"$status $(columns arch_vgpr sgpr wave_size <rows.csv)" "0 24 128 32"

	run pmcctl profile --gpu "$gpu" --format json -o saved.csv -- "${work[@]}"
	like "GPU $gpu: profile gives a verdict" \
		"$status $(jq -r '.[] | select(.name == "verdict") | .value' <<<"$out")$err" '^0 grid$'
	is "GPU $gpu: and report the same answer" "$(pmcctl report --format json saved.csv)" "$out"
done
tap_done
