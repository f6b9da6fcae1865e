#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Eight GPUs: a large pass on all of them, and every way to choose among them.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

# chosen NAME GPUS COMMAND...: which GPUs' rows does it give?
chosen() {
	run "${@:3}" --duration 0.001
	is "$1" "$status $(values | cut -d, -f2 | xargs)" "0 $2"
}

# refused NAME REGEX COMMAND...
refused() {
	run "${@:3}" --duration 0.001
	like "$1" "$status $err" "$2"
}

# large NAME SPEC [VARIABLE=VALUE...]
large() {
	run bash -c "ulimit -Sn 256; exec pmcctl run -i $2 -o large.csv -- sh -c 'gpuwork -g all; ulimit -Sn'"
	is "$1: the command keeps a low limit on descriptors" "$status $out" "0 256"
	same "$1 is exact on all eight" "$(values_in large.csv)" \
		"$(for gpu in {0..7}; do expected "$gpu" "${@:2}"; done)"
}

channels 128 TCC_READ TCC_WRITE TCC_HIT TCC_MISS >flat.txt
large "a pass of 512 channels" flat.txt
if [ -d "${SHARED:-}" ]; then
	grep -h '^pmc:' "$SHARED"/*/001_*.txt | sed -n 2p >reference.txt
	large "the largest pass of reference spec 001" reference.txt channels=16
else
	skip "the largest pass of reference spec 001" "no reference material; set SHARED"
fi

miss=(pmcctl run -e TCC_MISS)
lines 'pmc: TCC_MISS' 'gpu: 1, 2' >listed.txt
lines 'pmc: TCC_MISS' 'gpu: 9' >absent.txt

run "${miss[@]}" --gpu 3 -- gpuwork -g 3
is "--gpu counts that GPU" "$(values)" "1,3,TCC_MISS,$(total 3 TCC_MISS),"
chosen "--gpu takes lists and addresses" "1 5 6" "${miss[@]}" --gpu 6,00:11.0 --gpu 0000:00:15.0
chosen "ROCR_VISIBLE_DEVICES chooses" "2 7" env ROCR_VISIBLE_DEVICES=7,2 "${miss[@]}"
chosen "--gpu overrides it" 0 env ROCR_VISIBLE_DEVICES=7 "${miss[@]}" --gpu 0
chosen "gpu: chooses" "1 2" pmcctl run -i listed.txt
chosen "gpu: counts visible devices" "0 4" env ROCR_VISIBLE_DEVICES=6,4,0,1 pmcctl run -i listed.txt
chosen "gpu: narrows --gpu" 2 pmcctl run -i listed.txt --gpu 2,3
chosen ":device= counts visible devices" 4 \
	env ROCR_VISIBLE_DEVICES=6,4 pmcctl run -e TCC_MISS:device=1

# A container is given some render nodes, and ROCm numbers those from 0.
nodes=$(for gpu in 3 5 6; do echo /sys/bus/pci/devices/0000:00:1$gpu.0/drm/renderD*; done)
# shellcheck disable=SC2016 # For the inner shell.
chosen "gpu: counts the devices of a container" "5 6" unshare -m bash -c '
	mount -t tmpfs none /dev/dri
	for node in $0; do touch "/dev/dri/${node##*/}"; done
	exec "$@"' "$nodes" pmcctl run -i listed.txt

refused "an absent --gpu is refused" '^2 .*there is no GPU 8' "${miss[@]}" --gpu 8
refused "so is a malformed one" '^2 .*not "first"' "${miss[@]}" --gpu first
refused "and an absent gpu:, by its line" '^2 .*absent.txt:2: gpu: lists none' pmcctl run -i absent.txt
refused "and a gpu: that excludes --gpu" '^2 .*listed.txt:2: .*--gpu' pmcctl run -i listed.txt --gpu 0
refused "and no visible device" '^1 .*leaves the command no GPU' env ROCR_VISIBLE_DEVICES= "${miss[@]}"

pmcctl pause --gpu 2,4 --holder job
is "a pause is per GPU" "$(pmcctl status | awk '/paused by job/ { print $2 }' | xargs)" "2 4"
run pmcctl resume --holder job
is "resume finds the holder's GPUs" "$status $err$(pmcctl status | grep -c 'idle$')" "0 8"

tap_done
