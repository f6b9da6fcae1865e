// SPDX-License-Identifier: GPL-2.0
/*
 * Setting COMPUTE_PERFCOUNT_ENABLE in the descriptors (MQDs) of KFD's queues.
 *
 * The command processor loads a descriptor when it maps the queue and saves it when the
 * queue leaves, so the bit can be set only while the queue is off the hardware.  KFD calls
 * its descriptor manager at just those times, through pointers in writable memory, and always
 * under its queue manager's lock.  So we wrap those pointers, which covers new queues, and
 * ask KFD to update the old ones.
 *
 * A node is KFD's name for a partition.  Each has its own two managers.  A partition switch
 * frees them all under xcp_lock, so we keep no pointer to them outside that lock.
 */
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/sched/mm.h>

#include "fields.h"
#include "kfd.h"

#define ALL_SWEPT		ULONG_MAX
#define PRIMARY_CONTEXT		0xffff	/* KFD_CONTEXT_ID_PRIMARY */

struct queue;

typedef int (*update_queue_t)(struct device_queue_manager *dqm, struct queue *queue,
			      struct mqd_update_info *info);
typedef u64 (*stride_t)(struct mqd_manager *manager, struct queue_properties *properties);

/* One row for each generation of descriptor, by the major version of the graphics core. */
#define DESCRIPTOR(major) \
	[major] = { HAS(ENABLE_V##major), LAYOUT_ENABLE_V##major##_OFFSET }

static const struct descriptor {
	bool known;
	size_t enable_offset;
} descriptors[] = { DESCRIPTOR(9), DESCRIPTOR(10), DESCRIPTOR(11), DESCRIPTOR(12) };

static LIST_HEAD(open_kfds);
static DEFINE_SPINLOCK(open_kfds_lock);

static bool layout_known(void)
{
	/* What came with partitions must be all there, or all absent. */
	bool nodes = HAS(KFD_NODES) ? HAS(KFD_N_NODES) && HAS(NODE_XCCS) && HAS(MQD_STRIDE) &&
				      HAS(XCP_MANAGER) && HAS(XCP_LOCK) : !HAS(XCP_MANAGER);

	return nodes && HAS(KFD) && HAS(KFD_READY) && HAS(NODE_ADEV) && HAS(NODE_DQM) &&
	       HAS(DQM_NODE) && HAS(DQM_LOCK) && HAS(DQM_MQD_MANAGERS) && HAS(DQM_PROCESSES) &&
	       HAS(DQM_RUNNING) && HAS(DQM_RUN_LIST) && HAS(DQM_UPDATE) && HAS(DQM_UNINIT) &&
	       HAS(DPN_LIST) && HAS(DPN_QPD) && HAS(QPD_QUEUES) && HAS(PDD_QPD) &&
	       HAS(QUEUE_LIST) && HAS(QUEUE_MQD) && HAS(QUEUE_PROCESS) && HAS(QUEUE_PROPERTIES) &&
	       HAS(QUEUE_TYPE) && HAS(PROCESS_MUTEX) && HAS(PROCESS_MM) && HAS(MQD_NODE) &&
	       HAS(MQD_INIT) && HAS(MQD_UPDATE) && HAS(MQD_RESTORE) &&
	       LAYOUT_MQD_TYPE_COMPUTE >= 0 && LAYOUT_QUEUE_COMPUTE >= 0;
}

static const struct descriptor *find_descriptor(const struct pmc_arch_desc *arch)
{
	u32 major = arch->gc_versions ? arch->gc_versions[0] >> 16 : 0;

	if (major >= ARRAY_SIZE(descriptors) || !descriptors[major].known)
		return NULL;
	return &descriptors[major];
}

/* Whether this build can reach the queues of such a GPU. */
bool pmc_kfd_known(const struct pmc_arch_desc *arch)
{
	return layout_known() && find_descriptor(arch);
}

static struct mqd_manager *manager_of(struct device_queue_manager *dqm)
{
	return ARRAY(dqm, DQM_MQD_MANAGERS, struct mqd_manager *)[max(LAYOUT_MQD_TYPE_COMPUTE, 0)];
}

static struct queue_properties *properties_of(struct queue *queue)
{
	return (void *)queue + LAYOUT_QUEUE_PROPERTIES_OFFSET;
}

/* Where a walk over a node's queues stands.  The queue manager's lock is held throughout. */
struct walk {
	struct list_head *processes, *process, *queues, *link;
	void *qpd;		/* the process's share of the node */
	struct queue *queue;
};

static struct walk walk_start(struct device_queue_manager *dqm)
{
	struct list_head *head = FIELD_AT(dqm, DQM_PROCESSES, struct list_head);

	return (struct walk){ .processes = head, .process = head };
}

/* Moves to the next compute queue, and returns whether there is one. */
static bool walk_next(struct walk *walk)
{
	for (;;) {
		if (walk->queues && walk->link->next != walk->queues) {
			walk->link = walk->link->next;
			walk->queue = (void *)walk->link - LAYOUT_QUEUE_LIST_OFFSET;
			if (FIELD(walk->queue, QUEUE_TYPE, int) == LAYOUT_QUEUE_COMPUTE)
				return true;
			continue;
		}
		walk->process = walk->process->next;
		if (walk->process == walk->processes)
			return false;
		walk->qpd = FIELD((void *)walk->process - LAYOUT_DPN_LIST_OFFSET, DPN_QPD, void *);
		walk->queues = FIELD_AT(walk->qpd, QPD_QUEUES, struct list_head);
		walk->link = walk->queues;
	}
}

#define for_each_queue(walk, dqm)	for ((walk) = walk_start(dqm); walk_next(&(walk));)

/* A queue has one copy of its descriptor for each XCC of its node. */
static unsigned int count_copies(struct mqd_manager *manager)
{
	return hweight32(FIELD(FIELD(manager, MQD_NODE, void *), NODE_XCCS, u32)) ?: 1;
}

static u32 *enable_word(const struct pmc_kfd *kfd, struct mqd_manager *manager, void *mqd,
			struct queue_properties *properties, unsigned int copy)
{
	if (copy)
		mqd += copy * FIELD(manager, MQD_STRIDE, stride_t)(manager, properties);
	return mqd + kfd->enable_offset;
}

/* Here and below, a queue has no descriptor between hibernation and its first use after it. */
static void enable(const struct pmc_kfd *kfd, struct mqd_manager *manager, void *mqd,
		   struct queue_properties *properties)
{
	unsigned int copy;

	for (copy = 0; mqd && copy < count_copies(manager); copy++)
		WRITE_ONCE(*enable_word(kfd, manager, mqd, properties, copy), 1);
}

static bool is_enabled(const struct pmc_kfd *kfd, struct mqd_manager *manager, struct queue *queue)
{
	struct queue_properties *properties = properties_of(queue);
	void *mqd = FIELD(queue, QUEUE_MQD, void *);
	unsigned int copy;

	for (copy = 0; copy < count_copies(manager); copy++)
		if (!mqd || !(READ_ONCE(*enable_word(kfd, manager, mqd, properties, copy)) & 1))
			return false;
	return true;
}

static bool all_enabled(const struct pmc_kfd *kfd, struct device_queue_manager *dqm)
{
	struct walk walk;

	for_each_queue(walk, dqm)
		if (!is_enabled(kfd, manager_of(dqm), walk.queue))
			return false;
	return true;
}

/* For a wrapper.  It cannot fail, because pmc_kfd_close() unwraps before it unlists. */
static struct pmc_kfd *find_kfd(void *node)
{
	struct pmc_kfd *kfd;

	spin_lock(&open_kfds_lock);
	list_for_each_entry(kfd, &open_kfds, node)
		if (kfd->amdgpu->adev == FIELD(node, NODE_ADEV, struct amdgpu_device *))
			break;
	spin_unlock(&open_kfds_lock);
	return kfd;
}

static void wrap_update(struct mqd_manager *manager, void *mqd, struct queue_properties *properties,
			struct mqd_update_info *info)
{
	void *node = FIELD(manager, MQD_NODE, void *);
	struct device_queue_manager *dqm = FIELD(node, NODE_DQM, void *);
	struct pmc_kfd *kfd = find_kfd(node);
	struct walk walk;

	/* The hardware scheduler has unmapped all of the node's queues to update this one. */
	if (READ_ONCE(kfd->sweeper) == current && !FIELD(dqm, DQM_RUN_LIST, bool))
		for_each_queue(walk, dqm)
			enable(kfd, manager, FIELD(walk.queue, QUEUE_MQD, void *),
			       properties_of(walk.queue));

	/*
	 * Before the original, because it flushes the CPU's writes to a descriptor in VRAM.
	 * After it too, because KFD's profiler ioctl has it clear the bit.
	 */
	enable(kfd, manager, mqd, properties);
	kfd->originals.update(manager, mqd, properties, info);
	if (info) {
		enable(kfd, manager, mqd, properties);
		wmb(); /* The descriptor may be write-combined, and the queue is mapped next. */
	}
}

static void wrap_init(struct mqd_manager *manager, void **mqd, struct kfd_mem_obj *memory,
		      u64 *address, struct queue_properties *properties)
{
	find_kfd(FIELD(manager, MQD_NODE, void *))->originals.init(manager, mqd, memory, address,
								   properties);
	wrap_update(manager, *mqd, properties, NULL);
}

/* For a queue that CRIU brings back. */
static void wrap_restore(struct mqd_manager *manager, void **mqd, struct kfd_mem_obj *memory,
			 u64 *address, struct queue_properties *properties, const void *saved,
			 const void *stack, u32 stack_size)
{
	find_kfd(FIELD(manager, MQD_NODE, void *))->originals.restore(manager, mqd, memory, address,
								      properties, saved, stack,
								      stack_size);
	wrap_update(manager, *mqd, properties, NULL);
}

/* While we are attached, only a partition switch gets here, and it holds xcp_lock. */
static void wrap_uninit(struct device_queue_manager *dqm)
{
	struct pmc_kfd *kfd = find_kfd(FIELD(dqm, DQM_NODE, void *));

	kfd->switching(kfd);
	kfd->originals.uninit(dqm);
}

static const struct pmc_kfd_calls wrappers = { wrap_init, wrap_update, wrap_restore, wrap_uninit };

static struct pmc_kfd_calls get_calls(struct device_queue_manager *dqm)
{
	return (struct pmc_kfd_calls){
		.init = FIELD(manager_of(dqm), MQD_INIT, void *),
		.update = FIELD(manager_of(dqm), MQD_UPDATE, void *),
		.restore = FIELD(manager_of(dqm), MQD_RESTORE, void *),
		.uninit = FIELD(dqm, DQM_UNINIT, void *),
	};
}

/* KFD calls these under one of the two locks that the caller holds, so nobody is in a wrapper. */
static void set_calls(struct device_queue_manager *dqm, const struct pmc_kfd_calls *calls)
{
	*FIELD_AT(manager_of(dqm), MQD_INIT, void *) = calls->init;
	*FIELD_AT(manager_of(dqm), MQD_UPDATE, void *) = calls->update;
	*FIELD_AT(dqm, DQM_UNINIT, void *) = calls->uninit;
	/* KFD refuses CRIU on a GPU for which it has no such function. */
	if (FIELD(manager_of(dqm), MQD_RESTORE, void *))
		*FIELD_AT(manager_of(dqm), MQD_RESTORE, void *) = calls->restore;
}

static bool is_wrapped(struct device_queue_manager *dqm)
{
	return get_calls(dqm).update == wrap_update;
}

/* Returns false if something else has wrapped them, which might leave before we do. */
static bool wrap(struct pmc_kfd *kfd, struct device_queue_manager *dqm)
{
	struct module *amdgpu = kfd->amdgpu->pdev->dev.driver->owner;
	struct pmc_kfd_calls calls = get_calls(dqm);

	if (!within_module((unsigned long)calls.init, amdgpu) ||
	    !within_module((unsigned long)calls.update, amdgpu) ||
	    !within_module((unsigned long)calls.uninit, amdgpu) ||
	    (calls.restore && !within_module((unsigned long)calls.restore, amdgpu)))
		return false;

	kfd->originals = calls;
	set_calls(dqm, &wrappers);
	return true;
}

/* NULL on a GPU that has no partitions. */
static struct mutex *xcp_lock(const struct pmc_kfd *kfd)
{
	void *manager = FIELD(kfd->amdgpu->adev, XCP_MANAGER, void *);

	return manager ? FIELD_AT(manager, XCP_LOCK, struct mutex) : NULL;
}

static void lock_nodes(const struct pmc_kfd *kfd)
{
	if (xcp_lock(kfd))
		mutex_lock(xcp_lock(kfd));
}

static void unlock_nodes(const struct pmc_kfd *kfd)
{
	if (xcp_lock(kfd))
		mutex_unlock(xcp_lock(kfd));
}

/* The queue manager of node @n, or NULL if there is no such node.  Under lock_nodes(). */
static struct device_queue_manager *find_dqm(const struct pmc_kfd *kfd, unsigned int n)
{
	void *dev = FIELD(kfd->amdgpu->adev, KFD, void *);

	if (!dev || !FIELD(dev, KFD_READY, bool) || n >= (FIELD(dev, KFD_N_NODES, u32) ?: 1))
		return NULL;
	smp_rmb(); /* A reset may have just completed a set-up that failed at first. */
	return FIELD(HAS(KFD_NODES) ? ARRAY(dev, KFD_NODES, void *)[n] : dev, NODE_DQM, void *);
}

/* A queue that will stay while we have KFD update it, with the queue manager unlocked. */
struct pinned {
	struct queue *queue;
	struct mutex *mutex;	/* its process's, without which no queue is destroyed */
	struct mm_struct *mm;	/* until whose release the process is not torn down */
};

static bool can_update(const struct walk *walk)
{
	void *process = FIELD(walk->queue, QUEUE_PROCESS, void *);

	/* A secondary context ends when its file is closed, which we cannot hold off. */
	if (HAS(PROCESS_CONTEXT) && FIELD(process, PROCESS_CONTEXT, u16) != PRIMARY_CONTEXT)
		return false;
	/* For a process that has had a queue reset, KFD would unmap everyone and then give up. */
	return !FIELD(walk->qpd - LAYOUT_PDD_QPD_OFFSET, PDD_WAS_RESET, bool) &&
	       FIELD(walk->queue, QUEUE_MQD, void *);
}

/*
 * KFD takes the process's mutex before the queue manager's lock, so we can only try it.
 * The process's MMU notifier keeps the mm allocated for as long as its queues are listed.
 */
static bool pin(struct pinned *pinned, struct queue *queue)
{
	void *process = FIELD(queue, QUEUE_PROCESS, void *);
	struct mutex *mutex = FIELD_AT(process, PROCESS_MUTEX, struct mutex);
	struct mm_struct *mm = FIELD(process, PROCESS_MM, struct mm_struct *);

	if (!mutex_trylock(mutex))
		return false;
	if (!mm || !mmget_not_zero(mm)) {
		mutex_unlock(mutex);
		return false;
	}
	*pinned = (struct pinned){ queue, mutex, mm };
	return true;
}

/* Under the hardware scheduler any queue will do, since its update reaches all the others. */
static int choose_any(struct pmc_kfd *kfd, struct device_queue_manager *dqm, unsigned long *swept,
		      struct pinned *pinned)
{
	struct walk walk;
	bool busy = false;

	for_each_queue(walk, dqm) {
		if (!can_update(&walk))
			continue;
		if (pin(pinned, walk.queue))
			return -EAGAIN;
		busy = true;
	}
	if (busy)
		return -EBUSY;
	if (!all_enabled(kfd, dqm))
		return -EPERM;
	*swept = ALL_SWEPT;
	return -EAGAIN;
}

/* Otherwise each queue is unmapped alone.  Going by address lets the list change meanwhile. */
static int choose_next(struct pmc_kfd *kfd, struct device_queue_manager *dqm, unsigned long *swept,
		       struct pinned *pinned)
{
	struct walk walk, next = {};

	for_each_queue(walk, dqm)
		if ((unsigned long)walk.queue > *swept && (!next.queue || walk.queue < next.queue))
			next = walk;

	if (next.queue && can_update(&next))
		return pin(pinned, next.queue) ? -EAGAIN : -EBUSY;
	if (next.queue && !is_enabled(kfd, manager_of(dqm), next.queue))
		return -EPERM;
	*swept = (unsigned long)next.queue ?: ALL_SWEPT;
	return -EAGAIN;
}

static int update(struct pmc_kfd *kfd, struct device_queue_manager *dqm,
		  const struct pinned *pinned, bool all)
{
	int err;

	/* Without a scheduler in firmware, KFD maps a queue only from its own address space. */
	kthread_use_mm(pinned->mm);
	WRITE_ONCE(kfd->sweeper, all ? current : NULL);
	err = FIELD(dqm, DQM_UPDATE, update_queue_t)(dqm, pinned->queue, NULL);
	WRITE_ONCE(kfd->sweeper, NULL);
	kthread_unuse_mm(pinned->mm);

	WRITE_ONCE(kfd->preemptions, kfd->preemptions + 1);
	return err;
}

static int sweep_node(struct pmc_kfd *kfd, struct device_queue_manager *dqm, unsigned long *swept,
		      bool audit, struct pinned *pinned)
{
	struct rw_semaphore *reset = pmc_amdgpu_reset_sem(kfd->amdgpu);
	struct mutex *lock = FIELD_AT(dqm, DQM_LOCK, struct mutex);
	bool no_reset = down_read_trylock(reset), wrapped, ready, all;
	int err;

	mutex_lock(lock);
	wrapped = is_wrapped(dqm);
	ready = no_reset && !pmc_amdgpu_off_limits(kfd->amdgpu) && FIELD(dqm, DQM_RUNNING, bool);
	all = FIELD(dqm, DQM_RUN_LIST, bool);
	if (!wrapped || (audit && ready && *swept == ALL_SWEPT && !all_enabled(kfd, dqm)))
		*swept = 0;

	if (!wrapped && !wrap(kfd, dqm))
		err = -EPERM;
	else if (*swept == ALL_SWEPT)
		err = 0;
	else if (!ready)
		err = -ENODEV;
	else
		err = (all ? choose_any : choose_next)(kfd, dqm, swept, pinned);
	mutex_unlock(lock);

	if (pinned->queue) {
		if (update(kfd, dqm, pinned, all))
			err = -EIO;
		else
			*swept = all ? ALL_SWEPT : (unsigned long)pinned->queue;
		mutex_unlock(pinned->mutex);
	}
	if (no_reset)
		up_read(reset);
	return err;
}

/**
 * pmc_kfd_sweep() - take one step towards giving all of a node's queues the bit
 * @kfd: open
 * @node: below PMC_MAX_XCCS.  One that does not exist has no queues.
 * @audit: read the descriptors, even if all of them had the bit
 *
 * The first step wraps the node.  Each old queue is then updated even if its descriptor has
 * the bit, since the queue may have cleared it after it was mapped, as rocprof makes it do.
 *
 * Context: a kernel thread that holds no lock.  It may wait as long as a preemption does.
 *
 * Return: 0 if there was nothing to do, -EAGAIN after a step, -EBUSY if a process was in
 * the way for the moment, or another error if a queue is out of reach for now.
 */
int pmc_kfd_sweep(struct pmc_kfd *kfd, unsigned int node, bool audit)
{
	struct device_queue_manager *dqm;
	struct pinned pinned = {};
	int err = 0;

	lock_nodes(kfd);
	dqm = find_dqm(kfd, node);
	if (dqm)
		err = sweep_node(kfd, dqm, &kfd->swept[node], audit, &pinned);
	unlock_nodes(kfd);

	/* If the process has exited meanwhile, this tears it down, which takes KFD's locks. */
	if (pinned.mm)
		mmput(pinned.mm);
	return err;
}

/* Puts KFD's pointers back.  The bits stay set: clearing them would preempt everyone again. */
void pmc_kfd_unwrap(struct pmc_kfd *kfd)
{
	struct device_queue_manager *dqm;
	unsigned int node;

	lock_nodes(kfd);
	for (node = 0; (dqm = find_dqm(kfd, node)); node++) {
		mutex_lock(FIELD_AT(dqm, DQM_LOCK, struct mutex));
		if (is_wrapped(dqm))
			set_calls(dqm, &kfd->originals);
		mutex_unlock(FIELD_AT(dqm, DQM_LOCK, struct mutex));
	}
	unlock_nodes(kfd);
}

/* Changes nothing in KFD yet.  pmc_kfd_known() is true of @arch. */
void pmc_kfd_open(struct pmc_kfd *kfd, const struct pmc_amdgpu *amdgpu,
		  const struct pmc_arch_desc *arch)
{
	kfd->amdgpu = amdgpu;
	kfd->enable_offset = find_descriptor(arch)->enable_offset;

	spin_lock(&open_kfds_lock);
	list_add(&kfd->node, &open_kfds);
	spin_unlock(&open_kfds_lock);
}

/* On return nothing in KFD points at this module. */
void pmc_kfd_close(struct pmc_kfd *kfd)
{
	pmc_kfd_unwrap(kfd);

	spin_lock(&open_kfds_lock);
	list_del(&kfd->node);
	spin_unlock(&open_kfds_lock);
	kfd->amdgpu = NULL;
}
