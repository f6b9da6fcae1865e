# SPDX-License-Identifier: GPL-2.0
# The exporter, which `pmcctl serve` executes.

lib-srcs += cmd/serve/launch.c
serve-srcs := $(filter-out cmd/serve/launch.c,$(wildcard cmd/serve/*.c))
# Where it is installed, from the directory above BINDIR: pmcctl finds it from its own path.
SERVE_SUBDIR := libexec/amdgpu_pmc

all: $(OUT)/pmcctl-serve

$(OUT)/cmd/serve/launch.o sparse: cli-cppflags += -DSERVE_SUBDIR='"$(SERVE_SUBDIR)"'

$(OUT)/pmcctl-serve: $(serve-srcs:%.c=$(OUT)/%.o) $(LIB)
	$(LINK) -o $@ $(whole) $(cli-libs) $(shell $(PKG_CONFIG) --libs libmicrohttpd gnutls) -pthread

install: install-serve

install-serve: $(OUT)/pmcctl-serve
	install -D -m 755 $< $(DESTDIR)$(dir $(BINDIR))$(SERVE_SUBDIR)/$(notdir $<)

sparse: sparse-serve

sparse-serve:
	sparse -Wsparse-error $(cli-cppflags) $(CPPFLAGS) $(serve-srcs)

.PHONY: install-serve sparse-serve
