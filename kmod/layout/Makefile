# SPDX-License-Identifier: GPL-2.0
include ../../scripts/common.mk

all: $(B)/extract

# libdw's callbacks have parameters that nobody needs.
override CFLAGS += -Wno-unused-parameter
$(B)/extract: LDLIBS += -ldw -lelf
$(B)/extract: $(patsubst %.c,$(B)/%.o,$(wildcard *.c))
	$(link)
