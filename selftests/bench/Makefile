# SPDX-License-Identifier: GPL-2.0
include ../../scripts/common.mk

PACKAGES := libnl-genl-3.0 yaml-0.1 libpcre2-8

override CPPFLAGS += -I$(TOP)/cli
LDLIBS += -Wl,--as-needed -pthread $(shell pkg-config --libs $(PACKAGES)) -lm

all: $(O)/bin/bench_cost $(O)/bin/bench_opening

$(O)/bin/bench_opening: $(B)/opening.o
	$(link)

$(O)/bin/bench_cost: $(B)/cost.o $(O)/cli/libpmcctl.a $(O)/selftests/tools/libboard.a
	$(link)
