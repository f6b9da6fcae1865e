# SPDX-License-Identifier: GPL-2.0
# kmod/Makefile runs this in a directory of links to the sources, where it has
# generated amdgpu_layout.h, amdgpu_pmc_features.h and tables.c.

obj-m := amdgpu_pmc.o
pmc-sources := $(sort $(wildcard $(src)/kmod/*.c $(src)/kmod/*/*.c))
amdgpu_pmc-y := $(patsubst $(src)/%.c,%.o,$(pmc-sources)) tables.o

ccflags-y := -I$(src) -I$(src)/kmod -I$(src)/counters -include $(src)/kmod/compat/compat.h
ccflags-y += -DPMC_VERSION='"$(PMC_VERSION)"' -DPMC_REBUILD='"$(PMC_REBUILD)"' $(PMC_WERROR)
