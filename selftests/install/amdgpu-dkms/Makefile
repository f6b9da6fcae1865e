# SPDX-License-Identifier: GPL-2.0
KDIR ?= /lib/modules/$(KERNELVER)/build

# Like AMD's, this calls kbuild through a link in the temporary directory, which
# only the step after the build removes.
LINK := $(shell mktemp -ut amd.XXXXXXXX)

# The guest's kernel names a version of gcc that another release of Debian lacks.
modules:
	ln -s $(CURDIR) $(LINK)
	make -C $(KDIR) CC=gcc M=$(LINK) PADDING=4096 KBUILD_MODPOST_WARN=1 \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
	rm $(LINK)
