# SPDX-License-Identifier: GPL-2.0
# Included first by the Makefile of every directory.
#
#   TOP	the checkout
#   O	all build output; programs go in $(O)/bin, which tests have on their PATH
#   B	this directory's part of $(O)
#
# $(B)/NAME.o is built from NAME.c.  A program lists its objects and libraries,
# and has $(link) as its recipe.

TOP := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))/..)
O ?= $(TOP)/build
override O := $(abspath $(O))
$(if $(word 2,$(CURDIR))$(word 2,$(O)),$(error kbuild cannot work in a path with spaces))
$(if $(filter $(O),$(TOP)),$(error O must not be the checkout itself))
B := $(O)$(CURDIR:$(TOP)%=%)

VERSION := $(file < $(TOP)/VERSION)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
DATADIR ?= $(PREFIX)/share
INCLUDEDIR ?= $(PREFIX)/include

# make does not export what is overridden below, so the top Makefile passes it on.
GIVEN_FLAGS := $(foreach name,CFLAGS CPPFLAGS,$(if $(filter command,$(origin $(name))),\
	'$(name)=$(subst ','\'',$($(name)))'))

# Packages set WERROR= so that a newer compiler cannot break them.
WERROR ?= -Werror
CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -Wall -Wextra $(WERROR)
override CPPFLAGS += -D_GNU_SOURCE -I$(TOP) -I$(O)

# Parts of Linux's source, fetched at first use.  See scripts/cache.
LINUX = $(or $(shell $(TOP)/scripts/cache source),$(error cannot get Linux's source))
KSELFTEST_CPPFLAGS = -isystem $(LINUX)/tools/testing/selftests

MAKEFLAGS += --no-print-directory --no-builtin-rules
# Settings reach other makes by the environment, where kbuild leaves O alone.
MAKEOVERRIDES :=
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all install

# $(call step,VERB) starts a recipe: one short line, or the command with V=1.
ifeq ($(V),1)
step = mkdir -p $(@D) &&
else
step = @$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-7s %s\n' $1 $(@:$(O)/%=%);) \
	mkdir -p $(@D) &&
endif

link = $(call step,LD) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o %.a,$^) $(LDLIBS)
archive = $(call step,AR) rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)
compile = $(call step,CC) $(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(B)/%.o: %.c
	$(compile)

-include $(wildcard $(B)/*.d $(B)/*/*.d)
