# SPDX-License-Identifier: GPL-2.0
# The dispatch hook.  It is loaded into other people's programs, so it links nothing but
# libc, exports only what ROCr looks for, and is never built with a sanitizer.

hook-srcs := $(wildcard hook/*.c)
HOOK := $(OUT)/libpmcctl-hook.so
# Where it is installed, from the directory above BINDIR: pmcctl finds it from its own path.
HOOK_SUBDIR := lib/amdgpu_pmc

all: $(HOOK)

$(OUT)/hook/%.o: override SANITIZE := -fPIC -fvisibility=hidden
$(OUT)/dispatch/environment.o: cli-cppflags += -DHOOK_SUBDIR='"$(HOOK_SUBDIR)"'

# ROCr unloads its tools at shutdown, but handlers for fork() stay registered.
$(HOOK): $(hook-srcs:%.c=$(OUT)/%.o)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs,-z,nodelete -o $@ $^ -pthread -ldl

install: install-hook

install-hook: $(HOOK)
	install -D -m 644 $< $(DESTDIR)$(dir $(BINDIR))$(HOOK_SUBDIR)/$(notdir $<)

sparse: cli-cppflags += -DHOOK_SUBDIR='"$(HOOK_SUBDIR)"'
sparse: sparse-hook

# glibc's PTHREAD_MUTEX_INITIALIZER has 0 for its pointers.
sparse-hook:
	sparse -Wsparse-error -Wno-non-pointer-null $(cli-cppflags) $(CPPFLAGS) $(hook-srcs)

.PHONY: install-hook sparse-hook
