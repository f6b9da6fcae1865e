# SPDX-License-Identifier: GPL-2.0
# aqlwork and hipwork run on the current ROCm that scripts/cache unpacks.  vcopy and
# $(B)/old/aqlwork run on the one that is installed, which in Debian 12 is 5.2.
include ../../scripts/common.mk

ROCM := $(or $(shell $(TOP)/scripts/cache rocm),$(error cannot get a current ROCm))
archs := gfx908 gfx90a gfx942 gfx950
old-archs := gfx908 gfx90a
OLD_CLANG ?= clang++-15
OLD_HIPCC ?= hipcc

# Unlike DT_RUNPATH, DT_RPATH also holds for what the program's libraries load.
rocm-libs := $(ROCM)/usr/lib/x86_64-linux-gnu
use-rocm := -Wl,--dynamic-linker=$(rocm-libs)/ld-linux-x86-64.so.2,--allow-shlib-undefined \
	-Wl,--disable-new-dtags,-rpath=$(rocm-libs):$(ROCM)/llvm/lib
code-object := -x hip -O2 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib
libraries := $(patsubst %,$(B)/%.so,future rocm10 tracer roctx)

all: $(addprefix $(O)/bin/,hipwork vcopy rocm_abi rocm_abi_old rocm_layouts rocm_arithmetic) \
	aqlwork $(B)/old/aqlwork $(old-archs:%=$(B)/old/%.hsaco) $(libraries)

aqlwork: $(O)/bin/aqlwork $(archs:%=$(B)/%.hsaco)
.PHONY: aqlwork

$(O)/bin/vcopy: vcopy.hip
	$(call step,HIPCC) $(OLD_HIPCC) -O2 -Wall -Wextra $(WERROR) $(old-archs:%=--offload-arch=%) -o $@ $<

$(B)/hipwork.o: hipwork.hip
	$(call step,HIPCC) $(ROCM)/bin/clang++ --sysroot=$(ROCM) --rocm-path=$(ROCM)/usr -nogpulib \
		--offload-arch=gfx942 -O2 -Wall -Wextra $(WERROR) -c -o $@ $<

$(O)/bin/hipwork: $(B)/hipwork.o
	$(call step,LD) $(ROCM)/bin/clang++ --sysroot=$(ROCM) -fuse-ld=lld -o $@ $< -lamdhip64 $(use-rocm)

$(B)/%.hsaco: kernels.hip
	$(call step,HIPCC) $(ROCM)/bin/clang++ $(code-object) --offload-arch=$* -o $@ $<

$(B)/old/%.hsaco: kernels.hip
	$(call step,HIPCC) $(OLD_CLANG) $(code-object) --offload-arch=$* -o $@ $<

# The runtime has kept its binary interface, so both are built against the installed one.
$(B)/old/aqlwork.o: aqlwork.c
	$(compile)
$(B)/aqlwork.o $(B)/old/aqlwork.o: override CPPFLAGS += -DCODE_DIR='"$(@D)"'
$(O)/bin/aqlwork $(B)/old/aqlwork: LDLIBS += -lhsa-runtime64 -pthread
$(O)/bin/aqlwork: $(B)/aqlwork.o
	$(link) $(use-rocm)
$(B)/old/aqlwork: $(B)/old/aqlwork.o
	$(link)

$(O)/bin/rocm_abi: headers := $(ROCM)/usr/include/hsa
$(O)/bin/rocm_abi_old: headers := /usr/include/hsa
$(O)/bin/rocm_abi $(O)/bin/rocm_abi_old: abi.cpp $(TOP)/cli/hook/hsa.h
	$(call step,CXX) $(CXX) -std=gnu++17 -Wall -Wextra $(WERROR) -I$(TOP) -isystem $(headers) -o $@ $<

$(B)/runtime.o: $(TOP)/cli/hook/runtime.c
	$(compile) -I$(TOP)/cli

$(B)/layouts.o: override CPPFLAGS += $(KSELFTEST_CPPFLAGS)
$(O)/bin/rocm_layouts: $(B)/layouts.o $(B)/runtime.o
	$(link)

$(B)/arithmetic.o: override CPPFLAGS += -I$(TOP)/cli $(KSELFTEST_CPPFLAGS)
$(O)/bin/rocm_arithmetic: LDLIBS += $(shell pkg-config --libs libpcre2-8) -lm
$(O)/bin/rocm_arithmetic: $(B)/arithmetic.o $(O)/cli/libpmcctl.a
	$(link)

$(libraries:.so=.o): override CFLAGS += -fPIC -Wno-unused-parameter
$(libraries): LDFLAGS += -shared
$(libraries): %.so: %.o
	$(link)
