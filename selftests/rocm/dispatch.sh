#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Which dispatches are counted, and that each gets its own work and no other.
# A dispatch's SQ_WAVES is the number of waves that aqlwork was told to give it.
# shellcheck source=selftests/rocm/lib.sh
. ./lib.sh

count() {
	run pmcctl run --per-kernel -i spec.txt -o rows.csv -- "$@"
	rows=$(columns gpu dispatch value note <rows.csv | sed 's/ *$//')
}

spec 'pmc: SQ_WAVES' 'kernel: 42 plain' 'range: 1:6' 'gpu: 1'
count aqlwork gpu=1 run=plain:10 run=tile:11 run=scale:12 gpu=0 run=plain:13 \
	gpu=1 run=plain:14:3 run=tile:17
is "a dispatch must pass kernel:, range: and gpu:" "$status $err$rows" \
	"0 $(lines '1 1 11' '1 4 14' '1 5 14')"

spec 'pmc: SQ_WAVES' 'kernel: 42'
count aqlwork run=plain:1:43
is "kernel: 42 is no dispatch number" "$status $rows" "0 "
like "matching nothing is said" "$err" 'no dispatch passed the filters'
like "with the kernels that did run" "$err" 'plain'

cat >jobs.yaml <<'END'
jobs:
  - pmc: [SQ_WAVES]
    kernel_include_regex: '^plain$|^scale.*int\)$|tile'
    kernel_exclude_regex: "float"
    kernel_iteration_range: "[1, [3-4]]"
END
run pmcctl run --format csv -i jobs.yaml -- aqlwork run=plain:1:2 run=scale:2:3 run=tile:3 \
	run=wide:4 run=plain:5:3
is "rocprofv3's expressions, and iterations of each kernel" \
	"$(columns dispatch value <<<"$out" | xargs)" "0 1 2 2 4 2 7 5 8 5"

# Long dispatches, so that queues overlap unless they are kept apart.
gpuwork -g all set dispatch_us=20000
spec 'pmc: SQ_WAVES'
run pmcctl run -i spec.txt --format rocprof -- aqlwork threads=plain:100:5 gpu=1 threads=wide:7:5
is "four threads, three queues, two GPUs: no row has another's waves" \
	"$(columns gpu-id grd SQ_WAVES <<<"$out" | awk '{ print $1, $2 / 64, $3 }' | sort -n -k2 |
		uniq -c | xargs)" \
	"5 2 7 7 5 2 14 14 5 2 21 21 5 2 28 28 5 1 100 100 5 1 200 200 5 1 300 300 5 1 400 400"
is "every dispatch has an index of its own" "$(columns Index <<<"$out" | sort -n | xargs)" \
	"$(seq 0 39 | xargs)"
is "queues and threads are told apart" \
	"$(columns queue-id <<<"$out" | sort -u | xargs), $(columns tid <<<"$out" | sort -u | wc -l)" \
	"0 1 2 3 4 5, 8"

spec 'pmc: SQ_WAVES' 'kernel: scale'
count aqlwork queue=1 queue=2 run=plain:1000:20 queue=0 run=scale:3:5 queue=1 run=wide:1000:20
is "dispatches that are filtered out stay out of the counts" \
	"$(columns value note <rows.csv | xargs)" "3 3 3 3 3"
gpuwork -g all defaults

# Were they serialised through pmcctl, these would wait for it.
spec 'pmc: SQ_WAVES' 'kernel: scale'
# shellcheck disable=SC2016 # aqlwork's shell expands them.
count bash -c 'aqlwork run=plain sync "sh=kill -STOP $PPID" run=plain:1:50 timed=plain sync \
	"sh=kill -CONT $PPID" run=scale:9'
is "dispatches that are filtered out do not wait for pmcctl" "$status $rows" "0 0 52 9"

spec 'pmc: SQ_WAVES'
count aqlwork block run=plain:1 queue=1 run=plain:2 timed=plain:3 unblock sync \
	size=64 queue=2 run=plain:4:100 queue=3 block run=plain:5 drop restart run=wide:6
is "a queue that waits for the host holds up nobody" "$(head -3 <<<"$rows" | xargs)" \
	"0 1 2 0 2 3 0 0 1"
is "a queue can be overfilled" "$(grep -c ' 4$' <<<"$rows")" 100
is "a queue can be destroyed with work in it, and ROCm restarted" \
	"$status $(tail -1 <<<"$rows")" "0 0 104 6"
like "a dispatch that never ran is reported" "$err" '1 chosen dispatch had not ended'

gpuwork set dispatch_us=20000
run pmcctl run -i spec.txt --format rocprof -o out.csv -- bash -c \
	'aqlwork code touch=a await=b run=plain:2:10 & aqlwork code touch=b await=a run=plain:5:10; wait'
gpuwork defaults
is "two child processes take turns" \
	"$err$(columns pid SQ_WAVES <out.csv | sort | uniq -c | awk '{ print $1, $3 }' | sort | xargs)" \
	"10 2 10 5"

# ROCr copies code with a kernel of its own.  The board stretches the dispatch beside it.
spec 'pmc: SQ_WAVES'
count aqlwork code gpu=1 code sh='gpuwork -g all set dispatch_us=3000000' \
	sh='gpuwork -g 1 stat dispatches_begun >begun' gpu=0 run=plain:2 gpu=1 run=plain:3 \
	sh="$await dispatch 1 begun; gpuwork -g all defaults" code sync run=plain:4
like "a dispatch beside the loading of code is shared, on that GPU alone" "$(sort <<<"$rows" | xargs)" \
	'^0 0 2 1 1 [0-9]+ shared: may hold the work of process [0-9]+ 1 2 4$'

count aqlwork code copy=blocked run=plain:2 sync unblock copied run=plain:3 sync \
	sh='gpuwork set dispatch_us=3000000' copy run=plain:4 sync sh='gpuwork defaults' copied run=plain:5
like "so is one beside an asynchronous copy, but not before or after it" "$(xargs <<<"$rows")" \
	'^0 0 2 0 1 3 0 2 [0-9]+ shared: may hold the work of process [0-9]+ 0 3 5$'
count bash -c 'aqlwork code copy=blocked touch=copying await=ran unblock &
	aqlwork code await=copying run=plain:2 sync touch=ran; wait'
like "and one beside another process's copy" "$rows" '^0 0 2 shared: may hold the work of process [0-9]+$'

spec 'pmc: SQ_WAVES' 'pmc: TCC_WRITE_sum'
pmcctl run -i spec.txt --rotate -o rows.csv -- sh -c 'aqlwork run=plain; aqlwork run=plain' 2>/dev/null
is "a rotation over two processes does not read as two runs of one" \
	"$(pmcctl report --format csv rows.csv | columns name value | grep '^dispatches')" "dispatches 2"

tap_done
