/* SPDX-License-Identifier: GPL-2.0 */
/* The series of the counters and of the exporter itself.  monitoring.rst lists them. */
#ifndef PMCCTL_SERVE_PAGE_H
#define PMCCTL_SERVE_PAGE_H

#include "exposition.h"
#include "monitor.h"

void page_add_exporter(struct metrics *page, bool module_loaded, bool reload_successful);
void page_add_gpu(struct metrics *page, const struct monitor *monitor);

#endif /* PMCCTL_SERVE_PAGE_H */
