#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --pid and ROCR_VISIBLE_DEVICES, against the real ROCm runtime.
# shellcheck source=selftests/pmcctl/lib.sh
. "$TOP/selftests/pmcctl/lib.sh"

export HSA_ENABLE_INTERRUPT=0 HSA_ENABLE_SDMA=0

# The runtime's first device is then GPU 1.
ROCR_VISIBLE_DEVICES=1,0 aqlwork run=plain sync touch=started await=finish 2>/dev/null &
server=$!
wait_for 200 test -e started

run pmcctl run -e TCC_MISS,SQ_WAVES --pid $server --duration 0.2
is "--pid chooses the process's GPU" "$(values | cut -d, -f2,3 | xargs)" "1,TCC_MISS 1,SQ_WAVES"
like "whose per-wave counts need no note" "$(values)" 'SQ_WAVES,0,$'
unlike "nor does watch give one" "$(pmcctl watch -e SQ_WAVES --pid $server -n 1 -I 200)" blind
is "status takes --pid" "$(pmcctl status --pid $server | grep -Eo '^GPU [0-9]+')" "GPU 1"

run env ROCR_VISIBLE_DEVICES=1,0 pmcctl run -i <(lines 'pmc: TCC_MISS' 'gpu: 0') -- true
like "gpu: 0 is the runtime's first device, which is in use" "$(values)" '^1,1,TCC_MISS,0,.*shared'

run pmcctl run -e TCC_MISS --pid $$ --duration 0.2
like "a process with no queues is refused" "$status $err" "^1 .*process $$ has no ROCm queue"
touch finish
wait $server
run pmcctl run -e TCC_MISS --pid $server --duration 0.2
like "so is one that has ended" "$status $err" "^1 .*no process $server"

tap_done
