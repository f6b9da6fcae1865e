#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The files that report reads: each tool's, several at once, and damaged ones.
# shellcheck disable=SC2016 # The dollars are sed's.
. "$TOP/selftests/cli/lib.sh"
. "$TOP/selftests/cli/constructed.sh"

profile=$TOP/selftests/cli/results/profile.csv

printf '%s\n' "stream memory=90 vector=20" "alu vector=95 memory=10 us=2500.5" "stream memory=90 vector=20" |
	dispatches gfx942 >wide.csv
report --arch MI300X wide.csv
clean=$out
is "a kernel's dispatches are added up" "$(of stream dispatches) $(of stream time) $(of stream SQ_WAVES)" "2 0.002 2000"

# same NAME COMMAND...: what the command makes of wide.csv reads the same.
same() {
	"${@:2}" <wide.csv >variant.csv
	run pmcctl report --format json --arch MI300X variant.csv
	is "$1" "$status $err$out" "0 $clean"
}

same "CRLF and a byte order mark" sed -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/'
same "CR alone" tr '\n' '\r'
same "no last line break" head -c -1
same "semicolons, after sep=" sed -e '1s/^/sep=;\n/' -e 's/,\([^ ]\)/;\1/g'
same "tabs" sed 's/,\([^ ]\)/\t\1/g'
same "a title, and blank rows" sed -e '1s/^/Run of "Monday\n,,,\n/' -e 's/$/\n,,/'
same "names in another case, with blanks" sed '1s/Index,KernelName,grd/ index , Kernel Name ,GRD/'
same "the header again" sed -n -e 1h -e p -e '2{x;p}'
same "groups of digits" sed -E '2,$s/,([0-9]+)([0-9]{3})([0-9]{3}),/,"\1,\2,\3",/g'
same "groups of digits and decimal commas" sed -E -e 's/,([^ ])/;\1/g' -e '2,$s/;([0-9]+)([0-9]{3});/;\1.\2,0;/g'
report --arch MI300X - <wide.csv
is "standard input" "$out" "$clean"

# refused NAME REGEX COMMAND...
refused() {
	"${@:3}" <wide.csv >variant.csv
	run pmcctl report --arch MI300X variant.csv
	says "$1" 2 "$2"
}

refused "an empty file" "variant.csv: this file is empty" true
refused "no rows" "no dispatch in variant.csv" head -1
refused "no header" "no header with a column for the kernel's name" sed 1d
refused "UTF-16" "UTF-16 .*iconv" iconv -t UTF-16
refused "a compressed file" "gunzip" gzip -n
refused "a word for a count" 'variant.csv:3: SQ_WAVES is "many"' sed '3s/,1000,/,many,/'
refused "1.000 between semicolons" ":2: SQ_WAVES .*fraction or thousands" sed -e 's/,\([^ ]\)/;\1/g' -e 's/;1000;/;1.000;/'
refused "a name with no quotes" ":2: .*more cells.*needs quotes" tr -d '"'
refused "a row of totals" ":5: .*remove it" sed '$a,Total,,,,,,,3000'
refused "an endless row" "longer than 4 MiB" sh -c 'head -1; head -c 5000000 /dev/zero | tr "\0" x'
refused "other JSON" "not a list of records" echo '{"traceEvents": []}'
refused "a report" "output of pmcctl report" pmcctl report --arch MI300X --format csv -
refused "a negative count" ":3: SQ_WAVES is -5, .*negative" sed '3s/,1000,/,-5,/'
refused "two lists of JSON" ":1: .*the file goes on" echo '[{"kernel": "a"}] [{"kernel": "b"}]'
report wide.csv
says "a file that names no GPU" 2 "does not say which GPU .*--arch"
report --arch MI300X -k nothing wide.csv
says "-k with no match" 2 "no kernel in wide.csv matches"
report --arch MI300X -o wide.csv wide.csv
says "-o on the input" 1 "would overwrite"
run sh -c 'pmcctl report --arch MI300X -o wide.csv - <wide.csv'
says "or on standard input" 1 "would overwrite"

sed -E '2,$s/,[0-9]+,[0-9]+$/,5.12346E+14,5.12347E+14/' wide.csv >rounded.csv
report --arch MI300X rounded.csv
says "rounded timestamps are named" 0 "timestamps were rounded"
is "and are not used" "$(of stream time) $(of stream time marks)" "0.002 approximate"
sed -E '2,$s/,[0-9]+,[0-9]+$/,512346000000000,512347000000000/' wide.csv >rounded.csv
report --arch MI300X rounded.csv
says "also where their zeros were written out" 0 "timestamps were rounded"
sed -E '2s/,[0-9]+,[0-9]+$/,0,0/' wide.csv >untimed.csv
report --arch MI300X untimed.csv
is "a time that lacks a dispatch is scaled, and says so" "$(of stream time) $(of stream time marks)" "0.002 scaled"
sed '3s/,1000,/,1.23457E+11,/' wide.csv >rounded.csv
report --arch MI300X rounded.csv
is "a rounded count is marked" "$(of alu SQ_WAVES marks) $(of stream SQ_WAVES marks)" "rounded -"
sed '3s/,1000,/,1.64E+04,/' wide.csv >rounded.csv
report --arch MI300X rounded.csv
is "however small it is" "$(of alu SQ_WAVES marks)" rounded
sed '2s/,0.001,/,2.09E-05,/' "$profile" >rounded.csv
report rounded.csv
is "and so is a rounded duration" "$(of scale time marks)" rounded
printf 'Index,KernelName,SQ_INSTS_VALU,SQ_WAVES\n0,last,7,163' >unended.csv
report --arch MI300X unended.csv
says "a cut inside the last count is suspected" 0 "may have been cut"
is "of that count alone" "$(of last SQ_WAVES marks) $(of last SQ_INSTS_VALU marks)" "cut-short -"

printf '%s\n' Index,KernelName,arch_vgpr,accum_vgpr,VALUBusy,BeginNs,EndNs 0,uneven,64,32,20,1000,2000 \
	1,uneven,64,32,60,3000,6000 >uneven.csv
report --arch MI300X uneven.csv
is "a long dispatch weighs more in a percentage" "$(of uneven VALUBusy)" 50
is "both kinds of vector register count" "$(of uneven vgprs)" 96

# rocprofv3: a row for each counter, a file for each pass and process.
# long FILE PID MICROSECONDS NAME=VALUE...: two dispatches, or those numbered $ids.
long() {
	mkdir -p "${1%/*}"
	printf '%s\n' '"Node_Id","Agent_Type","Num_Xcc","Cu_Count","Device_Id","Name"' '0,"CPU",1,96,0,"EPYC"' \
		'1,"GPU",8,304,29861,"gfx942"' >"$1_agent_info.csv"
	{
		echo '"Dispatch_Id","Agent_Id","Process_Id","Kernel_Name","Counter_Name","Counter_Value","Start_Timestamp","End_Timestamp"'
		for id in ${ids:-1 2}; do
			for counter in "${@:4}"; do
				echo "$id,\"Agent 1\",$2,\"halo(int)\",\"${counter%=*}\",${counter#*=},${id}000000123,$((id * 10 ** 9 + 123 + $3 * 1000))"
			done
		done
	} >"$1_counter_collection.csv"
}

long out/pmc_1/node/7 7 1000 FETCH_SIZE=4687500.000000 SQ_WAVES=6.00000000e+01 SQ_WAVES=4.000000
long out/pmc_2/node/9 9 1000 WRITE_SIZE=585937.5 VALUBusy=20.0
report out
is "passes are one run, on the product that the file beside them names" \
	"$(of halo dispatches) $(of halo time) $(of halo verdict) $(of halo memory_busy) $(of halo ranks)" "2 0.002 memory 90 "
like "a ratio across them is joined" "$(of halo verdict marks)" joined
is "rows of instances are added, and percentages averaged" "$(of halo SQ_WAVES) $(of halo VALUBusy)" "128 20"
report --arch MI210 out
says "--arch against the files" 2 "from gfx942, and --arch says gfx90a"
long out/pmc_1/node/8 8 3000 FETCH_SIZE=4687500.000000 SQ_WAVES=64
report out/*/node/*.csv
is "ranks are combined, with their spread" \
	"$(of halo dispatches) $(of halo time) $(of halo ranks) $(of halo least_rank_time) $(of halo most_rank_time)" \
	"4 0.008 2 0.002 0.006"
is "a total that only some dispatches counted is scaled, and says from what" \
	"$(of halo WRITE_SIZE) $(of halo WRITE_SIZE counted): $(of halo WRITE_SIZE note)" \
	"2343750 0.5: scaled: from 50% of the dispatches"
report out/pmc_2 out/pmc_1
is "whichever pass is given first" "$(of halo dispatches) $(of halo time) $(of halo WRITE_SIZE marks)" "4 0.008 scaled"
long late/pmc_1/7 7 1000 SQ_WAVES=64
ids="2 3" long late/pmc_2/9 9 1000 TCC_HIT_sum=5
report late
is "a pass that numbers the dispatches otherwise adds no time, and is marked" \
	"$(of halo time) $(of halo time marks) $(of halo TCC_HIT_sum) $(of halo TCC_HIT_sum marks)" "0.002 - 10 passes-differ"
for file in counter_collection agent_info; do
	report -o out/pmc_2/node/9_$file.csv out
	says "-o on the $file of a directory that is read" 1 "would overwrite"
done
run pmcctl report out
like "the table names the slowest rank" "$(xargs <<<"${out//\'}")" "2 ranks spent from 2 ms .* to 6 ms \([^ ]*8_counter"

# rocprofiler-compute: a directory, with a column for each channel.
mkdir workload
printf '%s\n' gpu_model,gpu_arch,cu_per_gpu,max_sclk,num_xcd MI200,gfx90a,110,1700,1 >workload/sysinfo.csv
printf '%s\n' "Dispatch_ID,Kernel_Name,Wave_Size_1$(printf ',TCC_REQ[%d]' {0..31})$(printf ',TCC_HIT[%d]' {0..30})" \
	"0,skewed (.kd),64,33$(printf ',1%.0s' {1..62})" >workload/pmc_perf.csv
report workload
is "channels give their sum and their skew, if all are there" \
	"$(of skewed verdict cus) $(of skewed TCC_REQ_sum) $(of skewed channel_skew) $(of skewed TCC_HIT_sum)" "110 64 16.5 "

# pmcctl run
printf '%s\n' pass,gpu,time,dispatch,kernel,name,value,note,partition,process,duration,marks,arch,cus,xccs \
	1,0,0.1,0,turns,SQ_WAVES,18446744073709551000,,,5,0.001,,gfx90a,104,1 \
	2,0,0.2,1,turns,TCC_HIT_sum,10,,,5,0.001,,gfx90a,104,1 \
	1,0,0.3,2,once,SQ_WAVES,18446744073709551001,,,5,0.001,,gfx90a,104,1 \
	1,0,0.3,2,once,Mine,7,,,5,0.001,some-later-mark,gfx90a,104,1 >run.csv
run pmcctl report --format csv run.csv
like "a count keeps all its 64 bits" "$out" ",once,SQ_WAVES,18446744073709551001,,"
report run.csv
is "passes that were rotated are different dispatches" "$(of turns dispatches) $(of turns TCC_HIT_sum)" "2 20"
is "a mark that is not known still marks" "$(of once Mine) $(of once Mine marks)" "7 noted"
like "a name that is not known says that it was averaged" "$(jq -r '.[] | select(.name == "Mine").unit' <<<"$out")" average
{
	head -1 run.csv
	printf '%s,0,0.1,%s,step,%s,10,,,%s,0.001,,gfx90a,104,1\n' 1 0 SQ_WAVES 5 2 0 TCC_HIT_sum 6 1 1 SQ_WAVES 5 2 1 TCC_HIT_sum 6
} >step.csv
report step.csv
is "a rotation may give each process a pass of its own" "$(of step dispatches) $(of step SQ_WAVES) $(of step SQ_WAVES marks)" \
	"4 40 scaled"
{
	head -1 run.csv
	printf '%s,0,%s,,,%s,%s,,,,1,,gfx90a,104,1\n' 1 1 SQ_WAVES 30 1 2 SQ_WAVES 30 2 1 TCC_HIT_sum 4 2 2 TCC_HIT_sum 4 2 3 TCC_HIT_sum 1
} >intervals.csv
report intervals.csv
is "passes over a whole run keep their totals, in however many intervals" \
	"$(of '' SQ_WAVES) $(of '' SQ_WAVES marks) $(of '' TCC_HIT_sum) $(of '' TCC_HIT_sum marks)" "60 - 9 -"
printf '%s\n' pass,gpu,time,dispatch,kernel,name,value,note '1,0,0.1,0,old,SQ_WAVES,5,"partition 1; blind: may miss"' \
	1,0,0.1,0,old,TCC_HIT_sum,6,"partition 1" >old.csv
report --arch MI300X old.csv
is "the first release's notes are marks" "$(of old SQ_WAVES marks) $(of old TCC_HIT_sum marks)" "blind -"

# pmcctl profile, in the first version of its format
report "$profile"
saved=$out
is "a partition is judged by its share of the GPU" "$status $err$(of copy verdict) $(of copy memory_busy)" "0 memory 90"
is "a ratio stays inside the dispatches that counted it" \
	"$(of scale verdict) $(of scale vector_busy) $(of scale active_lanes) $(of scale vector_busy counted)" "compute 90 50 0.5"
is "throttling is named" "$(findings scale)" "divergence=2 throttled_power=1.11 vector_work=10"
is "marks stay with their values" "$(of scale SQ_WAVES marks), $(of copy SQ_WAVES marks), $(of copy time marks)" \
	"-, blind shared, shared"
like "a blind unit is not judged" "$(of copy verdict note)" "shared.*not judged: vector ALU"
sed '3s/estimate:GRBM_GUI_ACTIVE/blind:SQ_THREAD_CYCLES_VALU/' "$profile" >blind.csv
report blind.csv
is "a blind count gives no finding" "$(findings scale)" "throttled_power=1.11 vector_work=10"
sed '2{p;s/,64638000,/,0,/;s/estimate:GRBM_GUI_ACTIVE/blind:SQ_ACTIVE_INST_VALU/}' "$profile" >blind.csv
report blind.csv
is "a blind dispatch does not spoil the verdict of the others" "$(of scale verdict) $(of scale vector_busy)" "compute 90"
sed '$s/,end/failed,end/' "$profile" >failed.csv
report failed.csv
is "how the run ended bears on every kernel" "$(of scale time marks)" failed
sed '1s/SQ_WAVES/sq waves/' "$profile" >renamed.csv
report renamed.csv
is "a mark finds its column under another spelling" "$(of copy 'sq waves' marks)" "blind shared"
sed 's/, int/;int/' "$profile" | jq -R 'split(",") | map(sub(";"; ", ") | gsub("\""; ""))' |
	jq -s '.[0] as $keys | .[1:] | map([$keys, .] | transpose | map({(.[0]): (.[1] | tonumber? // .)}) | add)' >profile.json
report profile.json
is "as JSON it reads the same" "$out" "$saved"

for file in "$profile" profile.json; do
	from=$(grep -abo copy "$file" | cut -d: -f1) wrong=
	for length in $(seq "$from" $(($(wc -c <"$file") / 70)) $(($(wc -c <"$file") - 8))); do
		head -c "$length" "$file" >cut-off
		run pmcctl report --format csv cut-off
		[[ $status$err$out = 0*"cut short"*",time,0.002,partition 3; cut short"* ]] || wrong+=" $length"
	done
	is "${file##*.} that is cut anywhere reads up to the cut, and says so" "$wrong" ""
done
sed '2s/^1/2/' "$profile" >later.csv
report later.csv
says "a later format is refused" 2 'later.csv:2: this profile has format "2"'

run pmcctl report --format trace wide.csv "$profile"
is "a trace has a slice for each dispatch, in microseconds" \
	"$(jq -c '(.. | numbers) += 0 | [.traceEvents[] | select(.ph == "X") | [.name[:4], .dur, .args.SQ_WAVES]]' <<<"$out")" \
	'[["stre",1000,1000],["alu(",2500.5,1000],["stre",1000,1000],["scal",1000,16384],["scal",1000,16384],["copy",2000,16384]]'
is "at its time, on a named track for each file" \
	"$(jq -c '[.traceEvents[-1].ts + 0, ([.traceEvents[] | select(.name == "process_name")] | length)]' <<<"$out")" "[10007000,2]"
printf '%s\n' Index,KernelName,BeginNs,EndNs 0,a,1000,3000 1,b,2000,4000 2,c,3000,5000 >streams.csv
run pmcctl report --format trace streams.csv
is "slices that overlap have lanes of their own" "$(jq -c '[.traceEvents[] | select(.ph == "X").tid]' <<<"$out")" "[2,3,2]"
run pmcctl report --format trace workload
says "results with no times make no trace" 2 "no dispatch has a time"

tap_done
