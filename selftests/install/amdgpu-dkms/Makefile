# SPDX-License-Identifier: GPL-2.0
KDIR ?= /lib/modules/$(KERNELVER)/build

# Like AMD's, this calls kbuild through a link in the temporary directory, which
# only the step after the build removes.
LINK := $(shell mktemp -ut amd.XXXXXXXX)

modules:
	ln -s $(CURDIR) $(LINK)
	make -C $(KDIR) M=$(LINK) PADDING=4096 KBUILD_MODPOST_WARN=1 \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
	rm $(LINK)
