/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_FAMILY_H
#define PMC_FAMILY_H

int pmc_netlink_init(void);
void pmc_netlink_exit(void);

#endif /* PMC_FAMILY_H */
