# SPDX-License-Identifier: GPL-2.0
include ../../scripts/common.mk

override CPPFLAGS += -I$(TOP)/cli $(KSELFTEST_CPPFLAGS)
# The harness compares whatever types it is given.
override CFLAGS += -Wno-unused-parameter -Wno-sign-compare
LDLIBS += $(shell pkg-config --libs libnl-genl-3.0 yaml-0.1 libpcre2-8) -lm

all: $(O)/bin/pmcctl_units $(O)/bin/hookwork $(O)/bin/unhook

$(B)/link.o: $(TOP)/cli/hook/link.c
	$(compile)

$(O)/bin/hookwork $(O)/bin/unhook: LDLIBS = -pthread
$(O)/bin/hookwork $(O)/bin/unhook: $(O)/bin/%: $(B)/%.o $(B)/link.o
	$(link)

$(O)/bin/pmcctl_units: $(B)/units.o $(O)/cli/libpmcctl.a
	$(link)
