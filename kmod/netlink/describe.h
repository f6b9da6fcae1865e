/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_DESCRIBE_H
#define PMC_DESCRIBE_H

#include <linux/types.h>

struct pmc_gpu;
struct pmc_sample;
struct sk_buff;

/* These return 0 or an error.  The first three need the GPU's mutex. */
int pmc_describe_gpu(struct sk_buff *skb, struct pmc_gpu *gpu);
int pmc_describe_stats(struct sk_buff *skb, struct pmc_gpu *gpu);
int pmc_describe_claims(struct sk_buff *skb, struct pmc_gpu *gpu);
int pmc_describe_sample(struct sk_buff *skb, const struct pmc_sample *sample);

size_t pmc_describe_claims_size(const struct pmc_gpu *gpu);

#endif /* PMC_DESCRIBE_H */
