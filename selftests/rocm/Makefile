# SPDX-License-Identifier: GPL-2.0
# aqlwork and hipwork run on a current ROCm, and $(B)/old/aqlwork on 5.2.  scripts/cache
# unpacks both, so the host needs no ROCm.
include ../../scripts/common.mk

cached = $(or $(shell $(TOP)/scripts/cache $1),$(error cannot fetch $1))
rocm := $(call cached,rocm)
old-rocm = $(call cached,old_rocm)
archs := gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1151 gfx1201
old-archs := gfx908 gfx90a
libraries := $(patsubst %,$(B)/%.so,future rocm10 tracer roctx)

LIBS := usr/lib/x86_64-linux-gnu
HEADERS := usr/include/hsa
override CPPFLAGS += -isystem $(rocm)/$(HEADERS)

# Unlike DT_RUNPATH, DT_RPATH also holds for what the program's libraries load.
search = -Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath=$1
use-rocm := $(call search,$(rocm)/$(LIBS):$(rocm)/llvm/lib) \
	-Wl,--dynamic-linker=$(rocm)/$(LIBS)/ld-linux-x86-64.so.2
hip = $(call step,HIPCC) $(rocm)/bin/clang++ -x hip -O2 -nogpulib
code-object = $(hip) --cuda-device-only --no-gpu-bundle-output -nogpuinc --offload-arch=$*

all: $(addprefix $(O)/bin/,hipwork rocm_abi rocm_abi_old rocm_layouts rocm_arithmetic) \
	$(O)/bin/rocm_census aqlwork $(B)/old/aqlwork $(old-archs:%=$(B)/old/%.hsaco) $(libraries)

aqlwork: $(O)/bin/aqlwork $(archs:%=$(B)/%.hsaco)
.PHONY: aqlwork

$(B)/hipwork.o: hipwork.hip
	$(hip) --sysroot=$(rocm) --rocm-path=$(rocm)/usr --offload-arch=gfx942 -Wall -Wextra \
		$(WERROR) -c -o $@ $<

$(O)/bin/hipwork: $(B)/hipwork.o
	$(call step,LD) $(rocm)/bin/clang++ --sysroot=$(rocm) -fuse-ld=lld -o $@ $< -lamdhip64 \
		$(use-rocm)

$(B)/%.hsaco: kernels.hip
	$(code-object) -o $@ $<

$(B)/old/%.hsaco: kernels.hip
	$(code-object) -mcode-object-version=4 -o $@ $<

$(B)/old/aqlwork.o: aqlwork.c
	$(compile)
$(B)/aqlwork.o $(B)/old/aqlwork.o: override CPPFLAGS += -DCODE_DIR='"$(@D)"'
$(O)/bin/aqlwork: $(B)/aqlwork.o
	$(link) -pthread $(rocm)/$(LIBS)/libhsa-runtime64.so $(use-rocm)
$(B)/old/aqlwork: $(B)/old/aqlwork.o
	$(link) -pthread $(old-rocm)/$(LIBS)/libhsa-runtime64.so $(call search,$(old-rocm)/$(LIBS))

$(O)/bin/rocm_abi: release = $(rocm)
$(O)/bin/rocm_abi_old: release = $(old-rocm)
$(O)/bin/rocm_abi $(O)/bin/rocm_abi_old: abi.cpp $(TOP)/cli/hook/hsa.h
	$(call step,CXX) $(CXX) -std=gnu++17 -Wall -Wextra $(WERROR) -I$(TOP) \
		-isystem $(release)/$(HEADERS) -o $@ $<

$(B)/runtime.o: $(TOP)/cli/hook/runtime.c
	$(compile) -I$(TOP)/cli

$(B)/layouts.o: override CPPFLAGS += $(KSELFTEST_CPPFLAGS)
$(O)/bin/rocm_layouts: $(B)/layouts.o $(B)/runtime.o
	$(link)

$(B)/census.o: override CPPFLAGS += -I$(TOP)/cli $(KSELFTEST_CPPFLAGS)
$(O)/bin/rocm_census: $(B)/census.o $(O)/cli/libpmcctl-hook.so
	$(link) -pthread $(filter %.so,$^)

$(B)/arithmetic.o: override CPPFLAGS += -I$(TOP)/cli $(KSELFTEST_CPPFLAGS)
$(O)/bin/rocm_arithmetic: LDLIBS += $(shell pkg-config --libs libpcre2-8) -lm
$(O)/bin/rocm_arithmetic: $(B)/arithmetic.o $(O)/cli/libpmcctl.a
	$(link)

$(libraries:.so=.o): override CFLAGS += -fPIC -Wno-unused-parameter
$(libraries): LDFLAGS += -shared
$(libraries): %.so: %.o
	$(link)
