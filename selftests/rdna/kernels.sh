#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kernels.sh GPU...: ROCm's dispatches on these GPUs are counted, in all and kernel by kernel.
# shellcheck source=selftests/rocm/lib.sh
cd "$TOP/selftests/rocm" && . ./lib.sh

for gpu; do
	work=(env "ROCR_VISIBLE_DEVICES=$gpu" aqlwork run=plain:7:2)

	run pmcctl run --gpu "$gpu" -e SQ_WAVES -o all.csv -- "${work[@]}"
	all=$(columns value note <all.csv | xargs)
	like "GPU $gpu: the waves of a queue that did not opt in count" "$status $all$err" '^0 [1-9][0-9]*$'

	run pmcctl run --gpu "$gpu" --per-kernel -e SQ_WAVES -o rows.csv -- "${work[@]}"
	is "GPU $gpu: each kernel has half" "$status $(columns value note <rows.csv | xargs)$err" \
		"0 $((all / 2)) $((all / 2))"
done
tap_done
