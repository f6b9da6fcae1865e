/* SPDX-License-Identifier: GPL-2.0 */
/* The files that come with pmcctl: beside it in the build directory, or where it is installed. */
#ifndef PMCCTL_INSTALLED_H
#define PMCCTL_INSTALLED_H

/* @subdir is from the directory above pmcctl's.  Free the path.  Says if @what is missing. */
char *installed_find(const char *name, const char *subdir, const char *what);

#endif /* PMCCTL_INSTALLED_H */
