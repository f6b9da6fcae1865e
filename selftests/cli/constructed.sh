# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Made-up results for the tests of report and diff, in the layout of rocprof v1.

# dispatches ARCH <LINES: a CSV with a dispatch for each line of "KERNEL KEY=VALUE...".
# Most keys are loads in percent, which become counts by the data sheets' figures here.
dispatches() {
	awk -v arch="$1" '
	function put(name, value) {
		header = header "," name
		row = row "," sprintf("%.0f", value)
	}
	BEGIN {
		# CUs, XCCs, channels, MHz, GB/s and waves in a CU.
		parts["gfx908"] = "120 1 32 1502 1228.8 40"
		parts["gfx90a"] = "104 1 32 1700 1638.4 32"
		parts["gfx942"] = "304 8 128 2100 5324.8 32"
		parts["gfx950"] = "256 8 128 2200 8000 32"
		split(parts[arch], part)
	}
	{
		delete k
		n = split("us=1000 clock=100 grid=16777216 group=256 vgprs=32 cu=98 occupancy=80 " \
			  "waiting=60 lanes=100 skew=1 waves=1000", words)
		for (i = 2; i <= NF; i++)
			words[++n] = $i
		for (i = 1; i <= n; i++) {
			split(words[i], pair, "=")
			k[pair[1]] = pair[2]
		}
		cycles = k["us"] * part[4] * k["clock"] / 100
		cu = cycles * part[1] / 100
		bytes = k["memory"] * k["us"] * part[5] * 10
		header = "Index,KernelName"
		row = NR - 1 ",\"" $1 "(int*, int) [clone .kd]\""
		put("grd", k["grid"]); put("wgr", k["group"]); put("lds", k["lds_bytes"])
		put("scr", k["scratch"]); put("arch_vgpr", k["vgprs"])
		put("GRBM_GUI_ACTIVE", cycles * part[2]); put("SQ_WAVES", k["waves"])
		put("SQ_ACTIVE_INST_VALU", k["vector"] * cu); put("SQ_ACTIVE_INST_SCA", k["scalar"] * cu)
		put("SQ_THREAD_CYCLES_VALU", k["vector"] * cu * 64 * k["lanes"] / 100)
		if (arch == "gfx908")
			put("SQ_INSTS_MFMA", k["matrix"] * cu * 4 / 64)
		else
			put("SQ_VALU_MFMA_BUSY_CYCLES", k["matrix"] * cu * 4)
		put("SQ_LDS_IDX_ACTIVE", k["lds"] * cu)
		put("SQ_LDS_BANK_CONFLICT", k["lds"] * cu * k["conflicts"] / 100)
		put("SQ_BUSY_CU_CYCLES", k["cu"] * cu); put("TA_TA_BUSY_sum", k["address"] * cu)
		put("SQ_WAVE_CYCLES", k["occupancy"] * cu * part[6] / 4)
		put("SQ_WAIT_ANY", k["occupancy"] * cu * part[6] / 4 * k["waiting"] / 100)
		put("TCC_REQ_sum", k["l2"] * cycles * part[3] / 100); put("TCC_HIT_sum", 0)
		put("TCC_REQ_max", k["l2"] * cycles / 100 * k["skew"])
		put("FETCH_SIZE", bytes / 1024); put("WRITE_SIZE", 0)
		for (i = 1; arch != "gfx908" && i <= split("ADD MUL TRANS FMA", kinds); i++)
			put("SQ_INSTS_VALU_" kinds[i] "_F32", i == 4 ? k["fmas"] : 0)
		put("BeginNs", 512345678901234 + NR * 1e9)
		put("EndNs", 512345678901234 + NR * 1e9 + k["us"] * 1000)
		if (NR == 1)
			print header
		print row
	}'
}

# without REGEX <CSV: drops the columns whose names match.  It takes the quotes off no name.
without() {
	sed 's/, int/;int/' | awk -F, -v drop="^($1)\$" '{
		line = ""
		for (i = 1; i <= NF; i++) {
			if (NR == 1)
				gone[i] = $i ~ drop
			if (!gone[i])
				line = line (line == "" ? "" : ",") $i
		}
		print line
	}' | sed 's/;int/, int/'
}

# records COMMAND...: runs it for JSON, and keeps its records for the next functions.
# shellcheck disable=SC2154 # tap.sh sets these.
records() {
	run "$@" --format json
	jq -r '.[] | [(.kernel // "" | split("(")[0] // ""), .name, .value, .marks, .note, .counted, .cus] |
		map(if type == "number" then . * 1e6 | round / 1e6 else . // "-" end) | @tsv' \
		<<<"$out" >"$scratch/records"
}

report() {
	records pmcctl report "$@"
}

# of KERNEL NAME [marks|note|counted|cus]: the value, or that field, of a record.
of() {
	awk -F '\t' -v kernel="$1" -v name="$2" -v key="${3:-value}" '
		BEGIN { for (split("kernel name value marks note counted cus", keys, " "); keys[++i] != key;); }
		$1 == kernel && $2 == name { print $i }' "$scratch/records"
}

# findings KERNEL: the names of its findings, each with its gain.
findings() {
	awk -F '\t' -v kernel="$1" '$1 == kernel && sub(/^finding:/, "", $2) {
		printf "%s%s=%.3g", n++ ? " " : "", $2, $3 }' "$scratch/records"
}
