# SPDX-License-Identifier: GPL-2.0
include ../../scripts/common.mk

override CPPFLAGS += $(KSELFTEST_CPPFLAGS) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libnl-genl-3.0 libdrm))
# The harness compares whatever types it is given.
override CFLAGS += -Wno-unused-parameter -Wno-sign-compare
LDLIBS += -pthread $(shell pkg-config --libs libnl-genl-3.0)

KMODTEST := $(O)/selftests/kmod/libkmodtest.a

all: $(patsubst %.c,$(O)/bin/rdna_%,$(wildcard *.c))

$(O)/bin/rdna_%: $(B)/%.o $(KMODTEST) $(O)/selftests/tools/libboard.a
	$(link)
