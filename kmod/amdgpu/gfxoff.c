// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping an RDNA core powered, and its counters clocked.
 *
 * Firmware switches an idle core off (GFXOFF), and a register access may then freeze
 * the machine.  amdgpu forbids that for as long as its count of requests is above 0.
 * amdgpu_gfx_off_ctrl(), which keeps the count, is not exported, and under IBT it cannot
 * be called through a pointer either.  The graphics block's set_powergating_state() can,
 * and calls it.
 *
 * On an APU that function also rewrites RLC_PG_CNTL and ends the RLC's safe mode, and a
 * profile level relies on both.  So it is called only to take the count from 0 or back
 * to 0, when there is no such level.  Every other step changes nothing but the count.
 *
 * amdgpu holds the two mutexes that are taken here only across messages to firmware,
 * which have time limits.
 */
#include <linux/delay.h>
#include <linux/iopoll.h>
#include <linux/jiffies.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>

#include "fields.h"
#include "gfxoff.h"

/* RLC_SAFE_MODE.  The RLC clears the first bit when it has obeyed. */
#define SAFE_MODE_COMMAND	BIT(0)
#define SAFE_MODE_ENTER		BIT(1)
#define SAFE_MODE_POLL_US	20
#define SAFE_MODE_TIMEOUT_US	100000		/* as amdgpu's usec_timeout */

/* How long a release waits for a reset that has yet to make its request, or has dropped it. */
#define RESET_DEADLINE		(2 * HZ)
#define RESET_POLL_MS		20

#define PROFILE_LEVELS	(LAYOUT_PROFILE_STANDARD | LAYOUT_PROFILE_MIN_SCLK | \
			 LAYOUT_PROFILE_MIN_MCLK | LAYOUT_PROFILE_PEAK)

/* amdgpu's exact prototypes, which kCFI and FineIBT check. */
enum amd_powergating_state { PG_GATE = LAYOUT_PG_GATE, PG_UNGATE = LAYOUT_PG_UNGATE };
struct amdgpu_ip_block;
typedef int (*powergate_device_t)(void *adev, enum amd_powergating_state state);
typedef int (*powergate_block_t)(struct amdgpu_ip_block *block, enum amd_powergating_state state);

/* The wrong one of the two arguments would be a wild pointer, so neither is ever guessed. */
bool pmc_gfxoff_can_hold(void)
{
	return (HAS(POWERGATE_DEVICE) || HAS(POWERGATE_BLOCK)) &&
	       HAS(GFXOFF_MUTEX) && HAS(GFXOFF_COUNT) && HAS(GFXOFF_ALLOWED) &&
	       HAS(IP_BLOCKS) && HAS(N_IP_BLOCKS) && HAS(IP_BLOCK) && HAS(IP_BLOCK_INFO) &&
	       HAS(IP_TYPE) && HAS(IP_FUNCS) &&
	       HAS(PM_MUTEX) && HAS(POWER_LEVEL) && HAS(IN_SAFE_MODE) &&
	       (LAYOUT_GFX_BLOCK | LAYOUT_PG_GATE | LAYOUT_PG_UNGATE | PROFILE_LEVELS) != -1;
}

/* Hold a reset off, as around any register access. */
static u32 enter(const struct pmc_amdgpu *amdgpu, struct rw_semaphore **sem)
{
	u32 gap;

	*sem = pmc_amdgpu_reset_sem(amdgpu);
	if (!down_read_trylock(*sem))
		return AMDGPU_PMC_GAP_RESET;

	gap = pmc_amdgpu_off_limits(amdgpu);
	if (gap)
		up_read(*sem);
	return gap;
}

static void set_powergating(struct amdgpu_device *adev, enum amd_powergating_state state)
{
	int i;

	for (i = 0; i < FIELD(adev, N_IP_BLOCKS, int); i++) {
		void *block = ARRAY(adev, IP_BLOCKS, char) + i * LAYOUT_IP_BLOCK_SIZE;
		void *info = FIELD(block, IP_BLOCK_INFO, void *), *funcs;

		if (!info || FIELD(info, IP_TYPE, int) != LAYOUT_GFX_BLOCK)
			continue;
		funcs = FIELD(info, IP_FUNCS, void *);
		if (HAS(POWERGATE_BLOCK))
			(*FIELD_AT(funcs, POWERGATE_BLOCK, powergate_block_t))(block, state);
		else
			(*FIELD_AT(funcs, POWERGATE_DEVICE, powergate_device_t))(adev, state);
		return;
	}
}

/* Add @step to the count of requests, provided that it is at least @least. */
static bool step_requests(struct amdgpu_device *adev, u32 least, int step)
{
	struct mutex *mutex = FIELD_AT(adev, GFXOFF_MUTEX, struct mutex);
	u32 *count = FIELD_AT(adev, GFXOFF_COUNT, u32);
	bool enough;

	mutex_lock(mutex);
	enough = *count >= least;
	if (enough)
		*count += step;
	mutex_unlock(mutex);
	return enough;
}

static void drop_request(struct amdgpu_device *adev)
{
	if (!step_requests(adev, 2, -1))
		set_powergating(adev, PG_GATE);
}

static bool add_request(struct amdgpu_device *adev)
{
	if (!step_requests(adev, 1, 1)) {
		set_powergating(adev, PG_UNGATE);
		if (!step_requests(adev, 1, 1))
			return false;
		/* Undo all that the first call did.  The request that remains is ours. */
		set_powergating(adev, PG_GATE);
	}

	/* amdgpu counts a request, and reports no error, even if firmware did not answer. */
	if (!FIELD(adev, GFXOFF_ALLOWED, bool))
		return true;
	drop_request(adev);
	return false;
}

/* The hold outlasts a reset.  Where GFXOFF is disabled, the count never falls to 0. */
u32 pmc_gfxoff_hold(const struct pmc_amdgpu *amdgpu)
{
	struct rw_semaphore *sem;
	u32 gap;

	gap = enter(amdgpu, &sem);
	if (gap)
		return gap;
	if (!add_request(amdgpu->adev))
		gap = AMDGPU_PMC_GAP_POWER;
	up_read(sem);
	return gap;
}

void pmc_gfxoff_release(const struct pmc_amdgpu *amdgpu)
{
	unsigned long deadline = jiffies + RESET_DEADLINE;
	struct rw_semaphore *sem;
	u32 gap;

	/*
	 * A reset makes a request of its own, and allows GFXOFF again when it drops that.
	 * If ours is the only one, taking it off the count would leave the core awake.
	 */
	while ((gap = enter(amdgpu, &sem))) {
		bool last_try = gap != AMDGPU_PMC_GAP_RESET || time_after(jiffies, deadline);

		if (step_requests(amdgpu->adev, last_try ? 1 : 2, -1) || last_try)
			return;
		msleep(RESET_POLL_MS);
	}
	drop_request(amdgpu->adev);
	up_read(sem);
}

/* Is one of the power levels in force that amdgpu keeps for profilers? */
bool pmc_clock_in_profile(const struct pmc_amdgpu *amdgpu)
{
	return FIELD(amdgpu->adev, POWER_LEVEL, u32) & PROFILE_LEVELS;
}

static bool enter_safe_mode(const struct pmc_amdgpu *amdgpu, u32 reg)
{
	u32 value;

	pmc_amdgpu_write(amdgpu, 0, reg, SAFE_MODE_COMMAND | SAFE_MODE_ENTER);
	return !read_poll_timeout(pmc_amdgpu_read, value, !(value & SAFE_MODE_COMMAND),
				  SAFE_MODE_POLL_US, SAFE_MODE_TIMEOUT_US, false, amdgpu, 0, reg);
}

/* The rest of the register is amdgpu's, so it is read only once the RLC has made way. */
static u32 change_bit_safely(const struct pmc_amdgpu *amdgpu, const struct pmc_clock_desc *desc,
			     bool value)
{
	/* Newer drivers have an array of these, by XCC.  A profile level stays in safe mode. */
	bool ours = desc->safe_mode && !READ_ONCE(*ARRAY(amdgpu->adev, IN_SAFE_MODE, bool));
	u32 gap = AMDGPU_PMC_GAP_POWER, others;

	if (!ours || enter_safe_mode(amdgpu, desc->safe_mode)) {
		others = pmc_amdgpu_read(amdgpu, 0, desc->reg) & ~desc->mask;
		pmc_amdgpu_write(amdgpu, 0, desc->reg, others | (value ? desc->mask : 0));
		gap = 0;
	}
	if (ours)
		pmc_amdgpu_write(amdgpu, 0, desc->safe_mode, SAFE_MODE_COMMAND);
	return gap;
}

/*
 * Set the bit to *@wanted or, without that, to what amdgpu expects.  pm.mutex covers
 * amdgpu's own change of it, as a profile level begins or ends.
 */
static u32 set_clock(const struct pmc_amdgpu *amdgpu, const struct pmc_clock_desc *desc,
		     struct pmc_clock *clock, const bool *wanted)
{
	struct mutex *mutex = FIELD_AT(amdgpu->adev, PM_MUTEX, struct mutex);
	bool profile, found, value;
	struct rw_semaphore *sem;
	u32 gap, reg;

	gap = enter(amdgpu, &sem);
	if (gap)
		return gap;

	mutex_lock(mutex);
	profile = pmc_clock_in_profile(amdgpu);
	reg = pmc_amdgpu_read(amdgpu, 0, desc->reg);
	found = reg & desc->mask;
	if (reg == U32_MAX) {
		gap = AMDGPU_PMC_GAP_FAULT;
		goto out;
	}

	if (!clock->taken)
		clock->resting = profile ? !desc->in_profile : found;
	clock->taken = true;
	value = wanted ? *wanted : profile ? desc->in_profile : clock->resting;
	if (value != found)
		gap = change_bit_safely(amdgpu, desc, value);
out:
	mutex_unlock(mutex);
	up_read(sem);
	return gap;
}

/* The bit has no owner and no count, so amdgpu may change it again at any time. */
u32 pmc_clock_take(const struct pmc_amdgpu *amdgpu, const struct pmc_clock_desc *desc,
		   struct pmc_clock *clock, bool value)
{
	return set_clock(amdgpu, desc, clock, &value);
}

/* If the GPU cannot be reached, the reset or resume that follows puts the bit back. */
void pmc_clock_give_back(const struct pmc_amdgpu *amdgpu, const struct pmc_clock_desc *desc,
			 struct pmc_clock *clock)
{
	if (clock->taken)
		set_clock(amdgpu, desc, clock, NULL);
	clock->taken = false;
}
