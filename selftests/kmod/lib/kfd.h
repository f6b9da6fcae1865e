/* SPDX-License-Identifier: GPL-2.0 */
/*
 * AQL queues, made with KFD's own ioctls.  That takes a small part of the time in which
 * ROCm starts, and works on every part.  A process belongs to KFD until it exits, so these
 * are for a child: see program.h.  Errors are negative errno values.
 */
#ifndef KMOD_TEST_KFD_H
#define KMOD_TEST_KFD_H

#define KFD_MAX_QUEUES	8
#define KFD_WAVE_SIZE	64

/* Opens a partition of the GPU at that PCI address. */
int kfd_open(const char *address, unsigned int partition);
int kfd_add_queue(void);
int kfd_remove_queue(void);
/* Each of these runs one packet on every queue, and ends the process if that never finishes. */
void kfd_dispatch(unsigned int waves);
void kfd_clear_perfcount(void);
/* Keeps a thread inside an ioctl, and with it the process locked.  Needs userfaultfd. */
int kfd_stall(void);
int kfd_go_on(void);

#endif
