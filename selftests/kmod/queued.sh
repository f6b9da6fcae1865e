#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# queued.sh COMMAND...: run a test with the module on the path through amdgpu's queue.
access=/sys/module/amdgpu_pmc/parameters/access

echo queue >$access || exit
PMC_ACCESS=queue "$@"
status=$?
echo auto >$access
exit $status
