/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's idioms, for user space. */
#ifndef BOARD_BASE_H
#define BOARD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define BIT(n)			(1u << (n))
#define BIT_ULL(n)		(1ull << (n))
#define GENMASK_ULL(hi, lo)	((~0ull >> (63 - (hi))) & (~0ull << (lo)))
#define FIELD_GET(mask, value)	(((value) & (mask)) >> __builtin_ctzll(mask))
#define FIELD_PREP(mask, value)	(((u64)(value) << __builtin_ctzll(mask)) & (mask))
#define DIV_ROUND_UP(n, d)	(((n) + (d) - 1) / (d))
#define KIB(n)			((u64)(n) << 10)
#define MIB(n)			((u64)(n) << 20)
#define NSEC_PER_USEC		1000ull
#define NSEC_PER_MSEC		1000000ull
#define NSEC_PER_SEC		1000000000ull

#define __packed		__attribute__((__packed__))
#define fallthrough		__attribute__((__fallthrough__))
#define __noreturn		__attribute__((__noreturn__))

/* The kselftest harness has these two as well. */
#ifndef ARRAY_SIZE
#define ARRAY_SIZE(a)		(sizeof(a) / sizeof(*(a)))
#endif
#ifndef __printf
#define __printf(a, b)		__attribute__((__format__(printf, a, b)))
#endif

#endif /* BOARD_BASE_H */
