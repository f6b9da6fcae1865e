# SPDX-License-Identifier: GPL-2.0
# Every task that a person runs; `make help` lists them.
include scripts/common.mk

define HELP
make [KVER=RELEASE]     build amdgpu_pmc.ko and pmcctl, for this or another kernel
make install            install them [KVER= DESTDIR= PREFIX=/usr/local]
make deb                build the Debian packages
make clean              remove what was built

With no GPU.  These install the Debian packages that they lack:
make demo               count with perf and pmcctl on a simulated MI300X
make check              run the static checks and the main tests [SUITES='REGEX...' JOBS=2]
make check-full         run those, and the slow tests too [SUITES= JOBS=2]
make check-debug        run the guests' tests on a lockdep and KASAN kernel [SUITES=]
make check-install      as root: install on minimal systems, and use them in a guest
make lint               run only the static checks
make bench              run the benchmark
make deps               only install the packages
make vm                 a shell in a guest, or one command [CMD='...']
                        [BOARD=mi300x,... KERNEL=6.12|6.1|newest|debug CPUS=2 ROCM=1]
make vm-start           keep a guest, for `make vm-exec CMD=...` until `make vm-stop`

Boards: mi100 mi200 mi300a mi300x mi350 navi21 navi31 strix-halo navi48 tahiti.
O=DIR moves the output from build/, and V=1 shows the commands.
endef

JOBS ?= 2
export JOBS O

TEST_DIRS := $(patsubst %/Makefile,%,$(wildcard selftests/*/Makefile))
TEST_BASE := selftests/board selftests/tools selftests/vm
DIRS := cli kmod/layout $(TEST_DIRS)

.PHONY: $(DIRS) tables module tests guest help deps demo check check-full check-debug check-install \
	lint bench deb clean guest-rocm vm vm-start vm-exec vm-stop

all: module cli

help:
	@:$(info $(HELP))

$(DIRS):
	@$(MAKE) -C $@ O=$(O) $(GIVEN_FLAGS)

# First, because several directories would otherwise race to generate them.
include counters/counters.mk
tables: $(COUNTERS_KERNEL_C) $(COUNTERS_USER_C)
cli: tables

module: tables
	@$(MAKE) -C kmod O=$(O)

$(filter-out $(TEST_BASE),$(TEST_DIRS)): $(TEST_BASE) cli
# These link its library.
selftests/counters selftests/rdna: selftests/kmod
tests: $(TEST_DIRS) kmod/layout

include scripts/install.mk

deps:
	@scripts/deps build vm lint deb test debug install

# The packages have to be there before any other makefile is even read.
# A terminal is shown each step of the build.
build = $(MAKE) $(if $(MAKE_TERMERR),,-s) -j$(JOBS) O=$(O) >&2

check check-full:
	@scripts/deps build vm lint deb test
	@$(build) tests
	@selftests/run $(if $(filter check-full,$@),--full) $(foreach pattern,$(SUITES),'$(pattern)')

check-debug:
	@scripts/deps build vm test debug
	@$(build) tests
	@selftests/run --debug $(foreach pattern,$(SUITES),'$(pattern)')

check-install: guest
	@scripts/deps install
	@selftests/install/clean/run

lint:
	@scripts/deps build lint
	@$(build) tables kmod/layout
	@scripts/lint

# The shell gets CMD as it was typed, with no expansion by make.
override CMD := $(value CMD)
export CMD
VM := $(CURDIR)/selftests/vm/vm
VM_DIR ?= $(O)/vm/kept
VM_START = board=$(BOARD) kernel=$(KERNEL) cpus=$(CPUS) amdgpu=$(AMDGPU) module=$(MODULE)
VM_EXEC = timeout=$(TIMEOUT) ram=$(RAM) -- "$$CMD"
CALLER := $(or $(PWD),$(CURDIR))

guest:
	@scripts/deps build vm
	@$(build) -C selftests/board $(O)/bin/board
	@$(build) selftests/tools selftests/vm cli
	@$(if $(filter 0,$(MODULE)),:,$(build) module KERNEL=$$($(VM) kernel $(VM_START)))

# ROCm is a large download, so its sample program comes along only on request.
guest-rocm: guest
	@$(if $(ROCM),scripts/deps rocm && $(build) -C selftests/rocm aqlwork)

vm: guest-rocm
	@cd '$(CALLER)' && $(VM) run $(VM_START) $(VM_EXEC)

vm-start: guest-rocm
	@$(VM) start $(VM_DIR) $(VM_START)

vm-exec:
	@cd '$(CALLER)' && $(VM) exec $(VM_DIR) $(VM_EXEC)

vm-stop:
	@$(VM) stop $(VM_DIR)

demo: guest
	@cd selftests/demo && $(VM) run $(VM_START) kvm=1 -- ./demo

bench: guest
	@$(build) selftests/bench
	@selftests/bench/run

deb:
	@scripts/deps build deb
	@scripts/build-deb $(O)/deb

# Only what the build makes, in case O names a directory that holds more.
clean:
	rm -rf $(addprefix $(O)/,bin cli counters kmod selftests vm results lint deb)
