# SPDX-License-Identifier: GPL-2.0
include ../../scripts/common.mk

all: $(O)/bin/fleet_cgroups $(O)/bin/fleet_client $(O)/bin/l2-hit-rate

$(O)/bin/fleet_client: $(B)/client.o
	$(link)

$(O)/bin/fleet_cgroups: cgroups.c $(TOP)/cli/cmd/serve/cgroup.c
	$(call step,LD) $(CC) $(CPPFLAGS) -I$(TOP)/cli $(KSELFTEST_CPPFLAGS) $(CFLAGS) \
		-Wno-unused-parameter -fsanitize=address,undefined -o $@ $^

# As its reader would build it: against the header alone, where that is installed.
$(B)/include/linux/amdgpu_pmc.h: $(TOP)/uapi/amdgpu_pmc.h
	$(call step,COPY) cp $< $@

$(O)/bin/l2-hit-rate: $(TOP)/examples/l2-hit-rate.c $(B)/include/linux/amdgpu_pmc.h
	$(call step,CC) $(CC) $(CFLAGS) -I$(B)/include $(LDFLAGS) -o $@ $<
