// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "launcher.h"
#include "text.h"

/* Launchers nest, as torchrun does under srun, so those that are usually inside come first. */
static const struct {
	const char *variable;
	bool mpi;
} ranks[] = {
	{ "RANK", false },			/* torchrun, DeepSpeed */
	{ "OMPI_COMM_WORLD_RANK", true },	/* Open MPI */
	{ "MV2_COMM_WORLD_RANK", true },	/* MVAPICH */
	{ "PMI_RANK", true },			/* MPICH, Intel MPI, srun --mpi=pmi2 */
	{ "PMIX_RANK", true },			/* srun --mpi=pmix, jsrun */
	{ "PALS_RANKID", true },		/* HPE Cray's mpiexec */
	{ "ALPS_APP_PE", true },		/* aprun */
	{ "FLUX_TASK_RANK", false },
	{ "SLURM_PROCID", false },
};

static const char *find_variable(bool only_mpi)
{
	__u64 rank;

	for (size_t i = 0; i < ARRAY_SIZE(ranks); i++)
		if ((ranks[i].mpi || !only_mpi) &&
		    text_to_u64(getenv(ranks[i].variable) ?: "", INT_MAX, &rank))
			return ranks[i].variable;
	return NULL;
}

const char *launcher_rank(void)
{
	const char *variable = find_variable(false);

	return variable ? getenv(variable) : "0";
}

const char *launcher_mpi_variable(void)
{
	return find_variable(true);
}
