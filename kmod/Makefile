# SPDX-License-Identifier: GPL-2.0
# Builds $(O)/kmod/$(KVER)/amdgpu_pmc.ko.
#
#   KVER	the kernel's release; by default the running one
#   KDIR	its headers
#   KROOT	the root under which it is installed
#   KERNEL	sets those three to a guest kernel of scripts/cache
#   AMDGPU_KO	the amdgpu to attach to; by default the one that modprobe would load
include ../scripts/common.mk
include ../counters/counters.mk

export PATH := $(PATH):/usr/sbin:/sbin

ifneq ($(KERNEL),)
KROOT := $(shell $(TOP)/scripts/cache kernel $(KERNEL))
$(if $(KROOT),,$(error cannot get kernel $(KERNEL)))
override KVER := $(file < $(KROOT)/release)
KFLAGS += $(strip $(file < $(KROOT)/make-flags))
endif
KVER ?= $(shell uname -r)
KDIR ?= $(KROOT)/lib/modules/$(KVER)/build
AMDGPU_KO ?= $(shell PATH='$(PATH)' modinfo -b '$(KROOT)/' -k '$(KVER)' -n amdgpu 2>/dev/null)
export KVER KDIR KROOT

ifeq ($(wildcard $(KDIR)/Makefile),)
$(error no headers for Linux $(KVER) in $(KDIR); install them (linux-headers-$(KVER) or \
	kernel-devel), or set KVER. With no GPU, try "make demo")
endif

# What the module advises when it meets another amdgpu.
REBUILD ?= make install

LAYERS := amdgpu hw sched perf netlink
M := $(B)/$(KVER)
EXTRACT := $(B)/layout/extract
KBUILD = env -u CFLAGS -u CPPFLAGS -u LDFLAGS $(MAKE) -C $(KDIR) $(KFLAGS)
KBUILD_OURS = $(KBUILD) M=$(M) PMC_VERSION=$(VERSION) PMC_REBUILD='$(REBUILD)' PMC_WERROR=$(WERROR)

.PHONY: prepare sparse FORCE

all: prepare
	+@$(KBUILD_OURS) modules

sparse: prepare
	+@$(KBUILD_OURS) C=2 CF=-Wsparse-error W=1 modules

install: all
	install -D -m 644 $(M)/amdgpu_pmc.ko $(DESTDIR)/lib/modules/$(KVER)/updates/amdgpu_pmc.ko
	$(if $(DESTDIR),,depmod $(KVER))

# Before 6.13, kbuild can only put objects beside their sources.
prepare: $(M)/amdgpu_layout.h $(M)/amdgpu_pmc_features.h $(COUNTERS_KERNEL_C)
	@mkdir -p $(M)/kmod && find $(M)/kmod -xtype l -delete
	@ln -sf $(TOP)/Kbuild $(TOP)/uapi $(TOP)/counters $(M)
	@ln -sf $(CURDIR)/*.[ch] $(CURDIR)/compat $(M)/kmod
	@cp -rsf $(addprefix $(CURDIR)/,$(LAYERS)) $(M)/kmod
	@ln -sf $(COUNTERS_KERNEL_C) $(M)/tables.c

$(EXTRACT): FORCE
	@$(MAKE) -C layout O=$(O)

# A package manager may install an amdgpu that is dated before our header.
$(M)/amdgpu.stamp: FORCE
	@test -f '$(AMDGPU_KO)' || { \
		echo "Linux $(KVER) has no amdgpu module; install one, or set AMDGPU_KO." \
		     "An amdgpu built into the kernel is not supported." >&2; exit 1; }
	@mkdir -p $(@D) && stat -Lc '%n %s %y %i $(AMDGPU_SOURCE)' '$(AMDGPU_KO)' >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(M)/amdgpu_layout.h: $(M)/amdgpu.stamp $(EXTRACT) $(wildcard *.fields */*.fields layout/objects) \
		      layout/generate
	$(call step,LAYOUT) layout/generate $(EXTRACT) '$(AMDGPU_KO)' >$@

$(M)/amdgpu_pmc_features.h: compat/detect $(wildcard compat/probes/*.c) $(KDIR)/Module.symvers
	+$(call step,DETECT) compat/detect $(M)/probes $(KBUILD) >$@
