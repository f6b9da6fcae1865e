/* SPDX-License-Identifier: GPL-2.0 */
/* What mpirun, srun and the like tell the processes that they start. */
#ifndef PMCCTL_LAUNCHER_H
#define PMCCTL_LAUNCHER_H

/* This process's rank, or "0" if no launcher gave it one. */
const char *launcher_rank(void);

/* The variable which shows that an MPI launcher started this process, or NULL. */
const char *launcher_mpi_variable(void);

#endif /* PMCCTL_LAUNCHER_H */
