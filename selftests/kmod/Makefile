# SPDX-License-Identifier: GPL-2.0
include ../../scripts/common.mk

override CPPFLAGS += $(KSELFTEST_CPPFLAGS) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libnl-genl-3.0))
# Callbacks share one signature, and the harness compares whatever types it is given.
override CFLAGS += -Wno-unused-parameter -Wno-sign-compare
LDLIBS += -pthread $(shell pkg-config --libs libnl-genl-3.0)

LIB := $(B)/libkmodtest.a

all: $(LIB) $(patsubst %.c,$(O)/bin/kmod_%,$(wildcard *.c))
	@$(TOP)/scripts/cache pcp >/dev/null

$(LIB): $(patsubst %.c,$(B)/%.o,$(wildcard lib/*.c))
	$(archive)

$(O)/bin/kmod_%: $(B)/%.o $(LIB) $(O)/selftests/tools/libboard.a
	$(link)

$(B)/lib/kfd.o: override CPPFLAGS += -idirafter lib
