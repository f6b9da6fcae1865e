/* SPDX-License-Identifier: GPL-2.0 */
/* What the rows of a pass do not show, gathered as it runs and said when it ends. */
#ifndef PMCCTL_REMARKS_H
#define PMCCTL_REMARKS_H

#include "choice.h"

#define REMARKS_MAX_KERNELS	5

/* Start from { }. */
struct remarks {
	__u64 chosen, rows;
	bool elsewhere;			/* dispatches went to a GPU that is not counted */
	const struct kernel *kernels[REMARKS_MAX_KERNELS];	/* the first that ran */
	unsigned int n_kernels;
};

void remarks_add_kernel(struct remarks *remarks, const struct kernel *kernel);
/* @pass is from 1, or 0 if there is only one. */
void remarks_say(const struct remarks *remarks, unsigned int pass, const struct filter *filter,
		 const struct dispatch_choice *choice);

#endif /* PMCCTL_REMARKS_H */
