// SPDX-License-Identifier: GPL-2.0
/*
 * Noticing shader work that does not pass through KFD.
 *
 * Vulkan, OpenGL and the desktop submit jobs to amdgpu's own graphics and compute
 * rings.  Nothing opts those in to per-wave counters, so all we can do is tell that
 * they ran.  Each job has a fence, whose number amdgpu takes before the hardware
 * gets the job, and records again after the job has ended (amdgpu_fence.c).
 */
#include <linux/atomic.h>
#include <linux/xarray.h>

#include "fields.h"
#include "rings.h"

static bool runs_shaders(void *ring)
{
	u32 type = FIELD(FIELD(ring, RING_FUNCS, void *), RING_TYPE, u32);

	return type == LAYOUT_RING_GRAPHICS || type == LAYOUT_RING_COMPUTE;
}

/**
 * pmc_rings_have_run() - may a job have been running at any time since the last call?
 * @amdgpu: the driver
 * @ended: the caller's memory of that call
 *
 * Context: any.  It reads only amdgpu's memory, and takes no lock.
 * Return: true if so, and perhaps also at the first call.
 */
bool pmc_rings_have_run(const struct pmc_amdgpu *amdgpu, u32 *ended)
{
	void **rings = ARRAY(amdgpu->adev, RINGS, void *);
	u32 ended_before = *ended, begun = 0;
	unsigned int i;

	*ended = 0;
	for (i = 0; i < LAYOUT_RINGS_SIZE / sizeof(*rings); i++) {
		void *ring = READ_ONCE(rings[i]);

		if (!ring || !runs_shaders(ring))
			continue;
		*ended += atomic_read_acquire(FIELD_AT(ring, RING_ENDED, atomic_t));
		begun += FIELD(ring, RING_BEGUN, u32);
	}

	/* A program submits to a user queue without amdgpu, so one that exists may be running. */
	return begun != ended_before ||
	       (HAS(USER_QUEUES) && !xa_empty(FIELD_AT(amdgpu->adev, USER_QUEUES, struct xarray)));
}
