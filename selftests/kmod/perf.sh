#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Stock perf of the kernel's own version, as a user types it, on GPU 0.
# shellcheck source=selftests/tap.sh
. "$TOP/selftests/tap.sh"

cleanup() {
	gpuwork defaults
}
gpuwork exact

# AMD's numbers, not the module's.
case $(gpuwork info arch) in
gfx950) miss=23 hit=21 level=88 ;;
gfx942) miss=19 hit=17 level=72 ;;
gfx90a) miss=19 hit=17 level=67 ;;
gfx908) miss=19 hit=17 level=42 ;;
*) skip_all "the test knows the selectors of Instinct parts only" ;;
esac
channels=$(($(gpuwork info xccs) * $(gpuwork info channels)))
inst=$((73 % channels))
pmus=/bus/event_source/devices
cpu=$(cat /sys$pmus/amdgpu_tcc_0/cpumask)

# Sets $err to "count unit percentage" for each event, or "time count ..." with -I.
stat() {
	run perf stat -x';' "$@"
	raw=$err
	err=$(echo "$err" | awk -F';' '/amdgpu/ { print $1, $2, $5 }')
}

line() {
	echo "$err" | sed -n "$1p"
}

run perf --version
like "perf is this kernel's own" "$out" "^perf version $(uname -r | cut -d. -f1,2)\."

run perf list amdgpu
like "perf list shows an indexed event" "$out" 'amdgpu_tcc(_0)?/miss,inst=\?/'
like "perf list shows its total" "$out" 'amdgpu_tcc(_0)?/miss_sum/'
like "perf list shows an accumulator" "$out" 'amdgpu_sq(_0)?/inst_level_vmem_accum/'

# With no PMU of ours in sight, and a CPU for which it has no tables, perf lists its own names.
mkdir -p "$scratch/devices/system" "$scratch$pmus/cpu"
ln -s /sys/devices/system/cpu "$scratch/devices/system"
ln -s "/sys$pmus/software" "$scratch$pmus"
echo 4 >"$scratch$pmus/cpu/type"
PERF_CPUID=GenuineIntel-6-01-0 SYSFS_PATH=$scratch perf list --raw-dump | tr ' A-Z' '\na-z' \
	>"$scratch/own"
like "perf lists its own events" "$(cat "$scratch/own")" '^duration_time$'
# An older perf lists these only where the CPU can count them.
printf '%s\n' cycles instructions branches >>"$scratch/own"
find /sys/module/amdgpu_pmc/events -type f ! -name '*.unit' -printf '%P\n' >"$scratch/aliases"
is "no alias has one of those names" "$(cut -d/ -f2 "$scratch/aliases" | grep -xFf "$scratch/own")" ""
is "every alias has a form that ends in _sum, in its block and in the whole GPU" "$(awk -F/ '
	{ have[$0] }
	END {
		for (path in have) {
			split(path, part, "/")
			arch = block = part[1]
			sub(/_.*/, "", arch)
			sub(/^[^_]*_/, "", block)
			stem = part[2]
			if (block == "pmc" || stem ~ /_sum$/)
				continue
			if (!((part[1] "/" stem "_sum") in have))
				sub("^" block "_", "", stem)
			if (!((part[1] "/" stem "_sum") in have) ||
			    !((arch "_pmc/" block "_" stem "_sum") in have))
				print path
			n++
		}
		print (n > 100)
	}' "$scratch/aliases")" 1

# The guest's CPU has no counters, so perf falls back to a clock.
accesses=$(gpuwork stat reads)
run perf record -q -B -N --no-bpf-event --synth=no -o "$scratch/data" -e cycles true
is "perf record -e cycles works, and leaves the GPU alone" "$status $(gpuwork stat reads)" \
	"0 $accesses"

stat -e "amdgpu_tcc_0/miss,inst=$inst/" -e amdgpu_tcc_0/miss,inst=0/ -e amdgpu_tcc_0/hit_sum/ \
	-e amdgpu_sq_0/waves/ -e amdgpu_sq_0/inst_level_vmem_accum/ \
	-e amdgpu_tcc_0/miss_sum,xcc_mask=1,unit_mask=0x30/ -e amdgpu_tcc_0/event=77,inst=3/ \
	-e amdgpu_grbm_0/count/ -e amdgpu_sq_0/waves_sum/ -e amdgpu_sq_0/sq_cycles/ \
	-e amdgpu_sq_0/cycles_sum/ gpuwork 7
is "one instance" "$(line 1)" "$(gpuwork expect TCC $miss $inst 7)  100.00"
is "instance zero is not the total" "$(line 2)" "$(gpuwork expect TCC $miss 0 7)  100.00"
is "a total" "$(line 3)" "$(gpuwork expect TCC $hit sum 7)  100.00"
is "a per-wave event" "$(line 4)" "$(gpuwork expect SQ 4 sum 7)  100.00"
is "an accumulator" "$(line 5)" \
	"$(gpuwork expect SQ "$level" sum 7 --accum hires)  100.00"
is "masks" "$(line 6)" "$(gpuwork expect TCC $miss sum 7 --xcc-mask 1 --unit-mask 0x30)  100.00"
is "a raw selector" "$(line 7)" "$(gpuwork expect TCC 77 3 7)  100.00"
is "a block that rocprof does not index" "$(line 8)" "$(gpuwork expect GRBM 0 sum 7)  100.00"
is "its events take _sum too" "$(line 9)" "$(line 4)"
is "an event that perf has a name for keeps its block's" "$(line 10,11 | cut -d' ' -f1 | uniq)" \
	"$(gpuwork expect SQ 2 sum 7)"

run perf stat -e amdgpu_tcc_0/miss/ true
check "an indexed event demands its index" test "$status" != 0

stat -a -e task-clock -e '{amdgpu_tcc_0/miss,inst=1/,amdgpu_sq_0/waves/}' \
	-e '{cpu-clock,amdgpu_tcc_0/hit,inst=2/}' -C "$cpu" gpuwork 3
# A newer perf splits that group in two, and sorts them.
is "braces across blocks' PMUs" "$(line 1,2 | cut -d' ' -f1,3 | sort)" \
	"$(printf '%s 100.00\n' "$(gpuwork expect TCC $miss 1 3)" "$(gpuwork expect SQ 4 sum 3)" | sort)"
is "a software leader" "$(line 3)" "$(gpuwork expect TCC $hit 2 3)  100.00"

# With -vv, perf shows the leader of each event that it opens.
run perf stat -vv -x';' -e '{amdgpu_pmc_0/TCC_HIT_sum/,amdgpu_pmc_0/sq_waves_sum/}' gpuwork 3
is "the GPU's own PMU has the totals of every block" \
	"$(echo "$err" | awk -F';' '$3 ~ /^amdgpu/ { print $1, $5 }')" \
	"$(gpuwork expect TCC $hit sum 3) 100.00
$(gpuwork expect SQ 4 sum 3) 100.00"
like "and perf opens them as one group" "$err" 'group_fd [0-9]'
unlike "without a warning" "$err" 'regrouped'

stat -C 0-1 -e amdgpu_tcc_0/miss_sum/ gpuwork 3
like "naming several CPUs does not count the GPU on each" "$(line 1)" \
	"^(<not supported> |The sys_perf_event_open.*Invalid argument|$(gpuwork expect TCC $miss sum 3) )"
stat -r 2 -C $((!cpu)) -e amdgpu_tcc_0/miss_sum/ gpuwork 3
is "any one CPU will do, also for repeated runs" "$(line 1 | cut -d' ' -f1)" \
	"$(gpuwork expect TCC $miss sum 3)"

stat -I 100 -e amdgpu_tcc_0/miss,inst=1/ gpuwork 2 --repeat 10 --every 50
is "the intervals of -I add up to the work, and all are covered" \
	"$(echo "$raw" | awk -F';' '/amdgpu/ { sum += $2; if ($6 != 100) gaps++ }
				    END { print sum, gaps + 0, (NR > 2) }')" \
	"$(gpuwork expect TCC $miss 1 20) 0 1"

six=
for event in 4 6 7 8 9 10; do
	six="$six -e amdgpu_tcc_0/event=$event,inst=1/"
done
# The command works until the module has written selects several times over.
# shellcheck disable=SC2016,SC2086 # The inner shell expands it; $six is a list.
stat -v $six sh -c 'turns() { pmcctl status --gpu 0 --stats | awk "/selects were written/ { print \$1 }"; }
	until=$(($(turns) + 8))
	while [ "$(turns)" -lt $until ]; do gpuwork 1 --repeat 30 --every 10; done'
n=0
for event in 4 6 7 8 9 10; do
	# With -v, perf also prints "NAME: scaled enabled running".
	# shellcheck disable=SC2016 # The dollars are awk's.
	check "event $((n += 1)) of six on four slots is whole units, scaled by its share of time" \
		awk -F'[; ]' -v name="amdgpu_tcc_0/event=$event,inst=1/" \
		-v unit="$(gpuwork expect TCC $event 1 1)" '
		index($0, name) { print }
		$1 == name ":" && NF == 4 { enabled = $3 }
		$3 == name { raw = int(($1 + 0.5) * $4 / enabled + 0.5); percent = $5 }
		END { exit !(raw > 0 && raw % unit == 0 && percent > 0 && percent < 100) }' <<-END
	$raw
	END
done

four=$(printf 'amdgpu_tcc_0/event=%d,inst=0/,' 4 6 7 8)
stat -e "{${four%,}}:D" -e amdgpu_tcc_0/event=9,inst=0/ gpuwork 3
is "a pinned group is exact" "$(line 1)" "$(gpuwork expect TCC 4 0 3)  100.00"
is "an event that never got a slot is not counted" "$(line 5)" "<not counted>  0.00"

run perf record -q -C "$cpu" -B -N \
	--no-bpf-event --synth=no -o "$scratch/data" \
	-e '{cpu-clock/period=20000000/,amdgpu_tcc_0/miss,inst=1/}:S' \
	sh -c 'gpuwork 2 --repeat 5 --every 50; sleep 0.5'
run perf script -i "$scratch/data" -F event,period
is "samples of a software leader add up to the work" \
	"$(echo "$out" | awk '/amdgpu/ { sum += $1 } END { print sum }')" \
	"$(gpuwork expect TCC $miss 1 10)"

gpuwork set dead_xccs=1
run timeout 120 perf stat -x';' -e amdgpu_tcc/miss_sum/ gpuwork -g all
if [ -e /sys$pmus/amdgpu_tcc_1 ]; then
	like "a total with a GPU that fails its self-test is marked" "$err" ';[1-9][0-9]\.[0-9]+;'
else
	like "a GPU that fails it is refused, and perf ends" "$err" 'Remote I/O error|<not supported>'
fi
gpuwork defaults
stat -e amdgpu_tcc_0/miss_sum/ true
like "it counts again once it is well" "$err" '^[0-9]+  100.00$'

tap_done
