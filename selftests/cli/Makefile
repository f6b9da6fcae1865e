# SPDX-License-Identifier: GPL-2.0
#
# The tests of pmcctl's core run on a build with ASan and UBSan.
#
#   make fuzz [FUZZ_SECONDS=600]	the libFuzzer target; needs clang
#   make fuzz-saved			the same for the readers of saved results
#   make bench				start-up time and growth, on the ordinary build
include ../../scripts/common.mk

sanitizers := -fsanitize=address,undefined -fno-sanitize-recover=all
libs := $(shell pkg-config --libs libnl-genl-3.0 yaml-0.1 libpcre2-8) -lm

override CPPFLAGS += -I$(TOP)/cli $(KSELFTEST_CPPFLAGS)
# The harness compares whatever types it is given.
override CFLAGS += -O1 $(sanitizers) -Wno-unused-parameter -Wno-sign-compare -Wno-missing-field-initializers
LDLIBS += $(libs)

tests := filter measured output planning results roundtrip

all: $(tests:%=$(O)/bin/cli_%) $(B)/asan/pmcctl

$(B)/asan/pmcctl: FORCE
	@$(MAKE) -C $(TOP)/cli OUT=$(@D) SANITIZE='-O1 $(sanitizers)' $@
$(B)/asan/libpmcctl.a: $(B)/asan/pmcctl ;

$(O)/bin/cli_%: $(B)/%.o $(B)/helpers.o $(B)/asan/libpmcctl.a
	$(link)
$(O)/bin/cli_roundtrip: $(B)/roundtrip.o $(B)/fuzz.o $(B)/helpers.o $(B)/asan/libpmcctl.a
	$(link)

FUZZ_SECONDS ?= 600

$(B)/fuzz/libpmcctl.a: FORCE
	@$(MAKE) -C $(TOP)/cli OUT=$(@D) CC=clang WERROR= \
		SANITIZE='-O1 $(sanitizers) -fsanitize=fuzzer-no-link' $@
$(B)/fuzz/fuzzer: fuzz.c
$(B)/fuzz/saved: fuzz_saved.c
$(B)/fuzz/fuzzer $(B)/fuzz/saved: helpers.c $(B)/fuzz/libpmcctl.a
	$(call step,LD) clang $(CPPFLAGS) $(CFLAGS) -fsanitize=fuzzer -o $@ \
		$(filter %.c,$^) $(filter %.a,$^) $(LDLIBS)

fuzz: $(B)/fuzz/fuzzer
	@mkdir -p $(B)/fuzz/corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=10 -close_fd_mask=2 \
		-dict=fuzz.dict -artifact_prefix=$(B)/fuzz/ $(B)/fuzz/corpus samples

fuzz-saved: $(B)/fuzz/saved
	@mkdir -p $(B)/fuzz/results
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=10 -close_fd_mask=2 \
		-artifact_prefix=$(B)/fuzz/ $(B)/fuzz/results results

bench: $(O)/bin/cli_bench
	@$(MAKE) -C $(TOP)/cli
	PATH=$(O)/bin:$$PATH ./bench.sh

$(O)/bin/cli_bench: bench.c
	$(call step,LD) $(CC) $(CPPFLAGS) -O2 -Wall -Wextra $(WERROR) -o $@ $< -lm

.PHONY: fuzz fuzz-saved bench FORCE
