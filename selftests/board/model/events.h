/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BOARD_EVENTS_H
#define BOARD_EVENTS_H

#include "model/arch.h"

extern const struct event gfx6_events[], vega_events[], gfx908_events[], gfx90a_events[];
extern const struct event gfx942_events[], gfx950_events[];
extern const struct event gfx1030_events[], gfx1100_events[], gfx1201_events[];

#endif /* BOARD_EVENTS_H */
