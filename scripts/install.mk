# SPDX-License-Identifier: GPL-2.0
# What is installed where.  The packages use install-tools and install-dkms.

.PHONY: install-module install-tools install-dkms

UNITDIR ?= $(PREFIX)/lib/systemd/system
DKMS_DIR := $(DESTDIR)/usr/src/amdgpu-pmc-$(VERSION)
DKMS_SOURCE := VERSION Kbuild kmod uapi counters scripts/common.mk scripts/decompress
EXAMPLES := $(wildcard examples/* $(addprefix packaging/,grafana kubernetes prometheus slurm))

# $(call install_text,MODE,FILE,DESTINATION) fills in the version and pmcctl's path.
install_text = sed 's|@VERSION@|$(VERSION)|; s|/usr/bin/pmcctl|$(BINDIR)/pmcctl|' $2 | \
	install -D -m $1 /dev/stdin $3

install: install-module install-tools

install-module: tables
	@$(MAKE) -C kmod O=$(O) install

install-tools: cli
	@$(MAKE) -C cli O=$(O) install
	install -D -m 644 uapi/amdgpu_pmc.h $(DESTDIR)$(INCLUDEDIR)/linux/amdgpu_pmc.h
	install -D -m 644 Documentation/pmcctl.1 $(DESTDIR)$(DATADIR)/man/man1/pmcctl.1
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/doc/pmcctl CHANGELOG.md Documentation/*.rst \
		Documentation/*.svg
	install -D -m 644 $(wildcard packaging/completion/pmcctl*) \
		$(DESTDIR)$(DATADIR)/bash-completion/completions/pmcctl
	$(call install_text,644,packaging/systemd/pmcctl-serve.service,\
		$(DESTDIR)$(UNITDIR)/pmcctl-serve.service)
	install -d $(DESTDIR)$(DATADIR)/doc/pmcctl/examples
	umask 022 && cp -r $(EXAMPLES) $(DESTDIR)$(DATADIR)/doc/pmcctl/examples

install-dkms:
	install -d $(DKMS_DIR)
	umask 022 && cp -r --parents $(DKMS_SOURCE) $(DKMS_DIR)
	$(call install_text,644,packaging/dkms/dkms.conf,$(DKMS_DIR)/dkms.conf)
	$(call install_text,755,packaging/dkms/amdgpu-pmc-rebuild,\
		$(DESTDIR)$(PREFIX)/sbin/amdgpu-pmc-rebuild)
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/man/man8 packaging/dkms/amdgpu-pmc-rebuild.8
