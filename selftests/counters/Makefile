# SPDX-License-Identifier: GPL-2.0
include ../../scripts/common.mk
include ../../counters/counters.mk

override CPPFLAGS += -I$(COUNTERS_DIR) $(KSELFTEST_CPPFLAGS) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libnl-genl-3.0))
# The harness compares whatever types it is given.
override CFLAGS += -Wno-unused-parameter -Wno-sign-compare

KMODTEST := $(O)/selftests/kmod/libkmodtest.a

all: $(O)/bin/counters_dump $(O)/bin/counters_blocks

$(B)/tables.o: $(COUNTERS_USER_C)
	$(compile)

$(O)/bin/counters_dump: $(B)/dump.o $(B)/tables.o
	$(link)

$(O)/bin/counters_blocks: LDLIBS += -pthread $(shell pkg-config --libs libnl-genl-3.0)
$(O)/bin/counters_blocks: $(B)/blocks.o $(B)/tables.o $(KMODTEST) $(O)/selftests/tools/libboard.a
	$(link)
