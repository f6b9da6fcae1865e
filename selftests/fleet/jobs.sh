#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The job directory, with files as people and scripts write them.
# shellcheck source=selftests/fleet/lib.sh
. ./lib.sh

mkdir jobs
printf 'gpus=0\n' >jobs/number
printf 'gpus=1,%s/0\n' $gpu0 >jobs/address
printf '\xef\xbb\xbf# saved on Windows\r\n GPUs = 00:10.0 ; 3 \r\nUser = ada\r\n' >jobs/windows
printf 'gpus=0\nname=a"} 1 \\n\xff\n' >'jobs/quo"te'
printf 'gpus=1 0/1\n' >jobs/elsewhere
printf 'gpus=0\n' >jobs/.unfinished

printf 'gpus=0\n\ngpus=first\n' >jobs/bad-gpu
printf 'gpus=0\npartition=batch\n' >jobs/bad-reserved
printf 'gpus=0\nuser=a\nuser=b\n' >jobs/bad-twice
printf 'gpus=0\nmy key=1\n' >jobs/bad-key
printf 'gpus=0\n%5000s\n' '' >jobs/bad-size
printf 'gpus=0\n\0' >jobs/bad-binary
: >jobs/bad-empty
printf '%s=0\n' gpus l{1..9} >jobs/bad-labels
printf 'gpus=0\n' >jobs/$'bad-name\xff'
printf 'gpus=0\nsecret=1\n' >private
ln -s ../private jobs/bad-link
mkfifo jobs/bad-pipe

serve -e GRBM_COUNT
settle
is "good files give labels, and their text stays text" \
	"$(sed -n 's/^amdgpu_pmc_job_info.*,job_id=//p' <<<"$page" | LC_ALL=C sort)" \
	"$(printf '%s} 1\n' '"address"' '"number"' $'"quo\\"te",name="a\\"} 1 \\\\n\xef\xbf\xbd"' \
		'"windows",user="ada"')"
is "bad files are counted" "$(value job_files_ignored)" 11
is "and each is logged once" "$(grep -ac 'ignored:' serve.log)" 11
like "with its line and cause" "$(<serve.log)" 'bad-gpu:3: .*a GPU is a number or a PCI address'

printf 'gpus=0\nnote=%0300d\n' 0 >jobs/long
comes "a long value is cut" 1 job_info job_id=long "note=$(printf %0256d 0)"

rm jobs/*
for ((i = 0; i < 300; i++)); do
	echo gpus=0 >jobs/$i
done
settle
is "no more than 256 jobs are read" "$(value job_info | wc -w) $(value job_files_ignored)" "256 1"
rm -r jobs
comes "a missing directory is an empty one" '' job_info

tap_done
