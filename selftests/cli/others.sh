#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Other tools' files and names, several inputs at once, and how much is said about them.

# shellcheck source=selftests/cli/lib.sh
. ./lib.sh

cat >listed.yaml <<'END'
rocprofiler-sdk:
  counters-schema-version: 1
  counters:
  - name: Look
    description: Lookups
    properties: []
    definitions:
    - architectures: [gfx90a]
      expression: reduce(TCC_REQ,sum)
    - architectures:
      - gfx942
      expression: reduce(TCC_HIT,sum)+reduce(Raw,
        sum)/CU_NUM
  - name: Raw
    definitions:
    - {architectures: [gfx942], block: TCC, event: 99}
  - name: CU_NUM
    definitions:
    - {architectures: [gfx942], expression: simd_count/simd_per_cu}
END
cat >mapped.yaml <<'END'
Look:
  architectures:
    gfx908/gfx90a:
      expression: reduce(TCC_REQ,sum)
    gfx940/gfx942:
      expression: reduce(TCC_HIT,sum)+reduce(Raw,sum)/CU_NUM
  description: Lookups
Raw:
  architectures:
    gfx942: {block: TCC, event: 99}
END
cat >metrics.xml <<'END'
#include "gfx_metrics.xml"
<gfx9_expr>
  # <metric name=Look expr=1>
  <metric name="Look" expr=sum(TCC_REQ) descr="Lookups, if > 0"></metric>
</gfx9_expr>
<gfx940_expr base="gfx9_expr">
  <metric name=Raw block=TCC event=99></metric>
  <metric
    name="Look"
    expr=TCC_HIT_sum+sum(Raw)/CU_NUM
    descr="Lookups"
  ></metric>
</gfx940_expr>
<gfx90a base="gfx9_expr"></gfx90a>
<gfx942 base="gfx940_expr"></gfx942>
END

for file in listed.yaml mapped.yaml metrics.xml; do
	run pmcctl plan --arch MI300X --perf --metrics $file -e Look
	like "$file gives its definition" "$err$out" '^# Look = TCC_HIT_sum \+ TCC_099_sum / 304$'
	run pmcctl plan --arch gfx90a --metrics $file -e Look
	is "and another for another architecture" "$status $(field slots)" "0 TCC 1/4"
	run pmcctl plan --arch gfx950 --metrics $file -e Look
	says "and none for a third" 2 "$file defines Look only for other architectures than gfx950$"
	run pmcctl list --arch gfx942 --metrics $file Look
	is "it is listed once" "$(grep -Ec '^  Look +Lookups' <<<"$out")" 1
	run pmcctl plan -i $file
	is "as a spec, it is refused in one line" "$status $(grep -c 'give it to --metrics' <<<"$err") $(wc -l <<<"$err")" "2 1 1"
done

plan "define: A = reduce(accumulate(SQ_LEVEL_WAVES, LOW_RES),sum) / reduce(GRBM_COUNT, max)\npmc: A" --perf
like "rocprofv3's functions" "$out" '^# A = SQ_LEVEL_WAVES_ACCUM_LORES_sum / max\(GRBM_COUNT\[0\], '
plan "pmc: rocm:::TCC_HIT:device=0 PAPI_NATIVE_rocp_sdk:::SQ_WAVES" --print
is "PAPI's names" "$out" "pmc: TCC_HIT:device=0 SQ_WAVES"

while IFS='|' read -r name text message; do
	plan "$text"
	is "one line for $name" "$status $(grep -Ec -e "$message" <<<"$err") $(wc -l <<<"$err")" "2 1 1"
done <<'END'
PAPI's instance|pmc: rocm:::TCC_HIT:device=0:instance=1|write TCC_HIT\[1\], with --index=unit
a dimension|pmc: rocp_sdk:::TCC_HIT:DIMENSION_XCC=0|write TCC_HIT\[\*\]
perf's spelling|pmc: amdgpu_tcc_0/miss_sum/|write tcc_miss_sum$
select()|define: A = reduce(select(TCC_HIT,[DIMENSION_XCC=[0]]),sum)\npmc: A|dimensions are not supported
rocprof's XML input|# List\n<metric\n name=SQ_WAVES\n></metric>|as the line "pmc: A B"
an analysis panel|---\nPanel Config:\n  id: 200\n  title: x|rocprofiler-compute's analysis
results|Index,KernelName,gpu-id\n0,a,1\n1,b,1|these are results
END
run pmcctl plan --metrics "$TOP/selftests/cli/samples/jobs.yaml" -e SQ_WAVES
says "jobs are no metrics" 2 "give them to -i$"

plan "$(seq -f 'key%g: x' 5000)\npmc: $(seq -f NO_SUCH_%g 50)"
check "no input gets more than a screen of messages" test "$(fold -w 80 <<<"$err" | wc -l)" -le 24
says "and the first error is among them" 2 "left out.*no event or metric NO_SUCH_1 "

while IFS='|' read -r name meant; do
	run pmcctl plan --arch "$name" -e GRBM_COUNT
	like "--arch $name" "$out" "^$meant"
done <<'END'
MI350|gfx950 \(MI350X\)
mi300|gfx942 \(MI300X\)
AMD Instinct MI300A|gfx942 \(MI300A\)
mi-250x|gfx90a \(MI250X\)
MI250|gfx90a \(MI250\)
gfx90a:sramecc+:xnack-|gfx90a
CDNA 3|gfx942
Radeon VII|gfx906 \(MI50\)
cape verde|gfx6 \(Verde\)
END

run pmcctl plan --arch MI300X --perf -e TA_TA_BUSY_avr,TCC_HIT_avr
is "a mean divides by the instances that work" "$(grep -Eo '/ [0-9]+\)$' <<<"$out" | xargs)" "/ 304) / 128)"

printf 'pmc: TCC_MISS[3]\nkernel: copy\ngpu: 0\n' >a
printf 'pmc: SQ_WAVES\ngpu: 1\n' >b
run pmcctl plan --arch gfx942 -e TCC_HIT -i a -i @lds -e GRBM_COUNT
like "inputs follow each other, and every -e joins the first" "$(field names)" \
	'^TCC_HIT GRBM_COUNT\|TCC_MISS\[3\]\|[^|]*LDS'
is "each keeps its own filter" "$(field filter | grep -c '|') $(field filter | grep -c copy)" "0 1"
run pmcctl plan --arch gfx942 -i a -e 'TCC_HIT[3]'
says "an index must mean one thing" 2 'TCC_HIT\[i\] means one thing here, and TCC_MISS\[i\] another in a .*--index'
run pmcctl plan --arch gfx942 -i a -i b
says "and so must gpu:" 2 'b:2: this gpu: differs from the one at a:3'
run pmcctl plan --arch gfx942 -i a -e SQ_WAVES --print
says "--print does not spread a filter" 2 'no one spec can hold'
plan 'pmc: TCC_HIT[3]' -e SQ_WAVES --print
unlike "nor ask for flat indices where a file has units" "$status $err" '^[^0]|read this spec'
plan 'pmc: SQ_WAVES' -e 'TCC_HIT[3]' --print
says "it asks for them where -e has one" 0 'read this spec with --index=flat'
plan 'pmc: TCC_HIT[3]' -e 'TA_TA_BUSY[3]' --print
says "and refuses to mix the two" 2 'no one spec can say'

tap_done
