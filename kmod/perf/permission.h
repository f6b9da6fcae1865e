/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_PERMISSION_H
#define PMC_PERMISSION_H

struct perf_event_context;

int pmc_permission(struct perf_event_context *held);

#endif /* PMC_PERMISSION_H */
