/* SPDX-License-Identifier: GPL-2.0 */
/* The metrics that the exporter has.  Documentation/monitoring.rst lists them. */
#ifndef PMCCTL_SERVE_PAGE_H
#define PMCCTL_SERVE_PAGE_H

#include "exposition.h"
#include "job_files.h"
#include "monitor.h"

void page_add_exporter(struct metrics *page, bool module_loaded, const struct jobs *jobs);
void page_add_gpu(struct metrics *page, const struct monitor *monitor, const struct jobs *jobs);

#endif /* PMCCTL_SERVE_PAGE_H */
