# SPDX-License-Identifier: GPL-2.0
include ../../scripts/common.mk
include flags.mk

objects = $(patsubst %.c,$(B)/%.o,$(wildcard $(addsuffix /*.c,$1)))

GPU := $(call objects,chip perfmon model)
TESTS := counting queues rdna rules scheduler streams switches

all: $(O)/bin/board $(TESTS:%=$(O)/bin/board_%)

$(O)/bin/board: $(call objects,host) $(GPU)
	$(link)

# The harness compares whatever types it is given.
$(B)/tests/%.o: override CFLAGS += $(KSELFTEST_CPPFLAGS) -Wno-sign-compare

$(O)/bin/board_%: $(B)/tests/%.o $(B)/tests/rig.o $(GPU)
	$(link)
