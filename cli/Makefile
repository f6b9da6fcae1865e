# SPDX-License-Identifier: GPL-2.0
#
# Builds $(O)/cli/pmcctl.  Everything but cmd/main.c goes into an archive, which the
# other programs and the tests link too.  A subdirectory's build.mk adds its
# sources to lib-srcs, or adds programs of its own to "all" and "install".

include ../scripts/common.mk

# The tests build again with sanitizers, by setting these two.
OUT := $(B)
SANITIZE :=

LIBEXECDIR ?= $(PREFIX)/libexec

PKG_CONFIG ?= pkg-config
packages := libnl-genl-3.0 yaml-0.1 libpcre2-8

cli-cppflags := -DPMCCTL_VERSION='"$(VERSION)"' -I. \
		$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(packages)))
cli-cflags := -Wno-unused-parameter -Wshadow -Wmissing-prototypes -Wstrict-prototypes
cli-libs := $(shell $(PKG_CONFIG) --libs $(packages)) -lm

COMPILE = $(call step,CC) $(CC) $(cli-cppflags) $(CPPFLAGS) $(CFLAGS) $(cli-cflags) $(SANITIZE) \
	  -MMD -MP
LINK = $(call step,LD) $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -Wl,--as-needed
LIB := $(OUT)/libpmcctl.a
# All of the archive is linked, so that a symbol that is defined twice is an error.
whole = -Wl,--whole-archive $^ -Wl,--no-whole-archive

all: $(O)/bin/pmcctl

folders := lib spec plan gpu count dispatch analysis output cmd cmd/doctor
lib-srcs := $(filter-out cmd/main.c,$(wildcard $(folders:%=%/*.c)))

include ../counters/counters.mk
include $(wildcard */build.mk cmd/*/build.mk)

$(OUT)/%.o: %.c
	$(COMPILE) -c -o $@ $<

$(OUT)/tables.o: $(COUNTERS_USER_C)
	$(COMPILE) -I$(COUNTERS_DIR) -c -o $@ $<

$(LIB): $(lib-srcs:%.c=$(OUT)/%.o) $(OUT)/tables.o
	$(archive)

$(OUT)/pmcctl: $(OUT)/cmd/main.o $(LIB)
	$(LINK) -o $@ $(whole) $(cli-libs)

$(O)/bin/pmcctl: $(OUT)/pmcctl
	$(call step,LN) ln -sfr $< $@

install: install-pmcctl

install-pmcctl: $(OUT)/pmcctl
	install -D -m 755 $< $(DESTDIR)$(BINDIR)/pmcctl

# Given many files at once, sparse loses track of the directory that a header is in.
sparse:
	echo cmd/main.c $(lib-srcs) | xargs -n 1 sparse -Wsparse-error $(cli-cppflags) $(CPPFLAGS)

-include $(wildcard $(OUT)/*.d $(OUT)/*/*.d $(OUT)/*/*/*.d)

.PHONY: install-pmcctl sparse
