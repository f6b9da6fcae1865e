#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# versions.sh ENTRY: builds and runs firmware.c against the amdgpu header in that entry
# of the cache.  Only the newest kernel's has the versions from 1.6 on.
set -eu

linux=$("$TOP/scripts/cache" source)
header=$("$TOP/scripts/cache" "$1")/drivers/gpu/drm/amd/include/kgd_pp_interface.h
build=$O/selftests/fleet/versions-$1
mkdir -p "$build"

# The rest of the header needs the kernel around it.
{
	grep -E '^#define (NUM|MAX)_[A-Z0-9_]+[[:space:]]+[0-9]+$' "$header"
	sed -n '/^struct amdgpu_xcp_metrics.* {/,/^};/p' "$header"
	sed -n '/^struct metrics_table_header {/,/^struct gpu_metrics_v2_0 {/p' "$header" | sed '$d'
} >"$build/kernel-metrics.h"

cc -std=gnu11 -D_GNU_SOURCE -g -fsanitize=address,undefined -fno-sanitize-recover=all \
	-I"$TOP/cli" -I"$build" -isystem "$linux/tools/testing/selftests" -o "$build/firmware" \
	firmware.c "$TOP/cli/gpu/firmware.c" "$TOP/cli/gpu/gpu_metrics.c" "$TOP/cli/lib/file.c" -lm
exec "$build/firmware"
