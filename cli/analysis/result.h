/* SPDX-License-Identifier: GPL-2.0 */
/* What one dispatch counted, whether it comes from a file or from the GPU. */
#ifndef PMCCTL_RESULT_H
#define PMCCTL_RESULT_H

#include "part.h"

struct result_value {
	long double value;		/* which holds any 64-bit count exactly */
	unsigned int column;
	__u32 marks;			/* enum mark */
};

/* Where a dispatch ran.  A number that is not known is negative. */
struct origin {
	const char *file;		/* the same pointer for all of a file's; may be NULL */
	long long process;
	int gpu, partition;
	int pass;
};

/* Start from { }.  It can be used again and again. */
struct result {
	long double end;		/* in seconds, on any clock; or NaN */
	struct part *part;
	const char *kernel;		/* NULL for a stretch of time */
	struct origin origin;
	long long dispatch;		/* its number in its process; may be negative */
	__u32 marks;			/* that bear on all of it, its time included */
	__u32 seen;			/* all marks, even those of values that are not known */

	struct result_value *values;	/* those that are known, the inputs among them */
	unsigned int n;
	/* Is the same for the dispatches of one pass, even where a value is not known. */
	__u64 layout;

	/* Private. */
	struct result_slot *slots;	/* by column */
	unsigned int *lists;
	unsigned int size, n_lists;
	__u64 serial;
};

/* Empties it.  The caller then fills in the fields up to the marks. */
void result_begin(struct result *result, struct part *part);

/*
 * @value is NaN if it was asked for and is not known.  A second value for a column is
 * added to the first with @add, and is dropped otherwise.
 */
void result_put(struct result *result, unsigned int column, long double value, __u32 marks,
		bool add);

/* Takes the value of EVENT[i] only towards the event's sum and maximum. */
void result_put_instance(struct result *result, unsigned int column, long double value,
			 __u32 marks);

/* Adds marks to a value that has been put. */
void result_mark(struct result *result, unsigned int column, __u32 marks);

/* Adds the sums and maxima of the events of which every instance was put. */
void result_end(struct result *result);

/* NaN if it is not known. */
long double result_get(const struct result *result, unsigned int column);

/* Of the dispatch, or of the stretch of time. */
long double result_seconds(const struct result *result);

void result_free(struct result *result);

/* Takes the results of a file, or of a run. */
struct result_sink {
	int (*put)(struct result_sink *sink, const struct result *result);
};

#endif /* PMCCTL_RESULT_H */
