# Everything is built under $(BUILD), laid out as it is installed.
VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wstrict-prototypes -Wmissing-prototypes -Wvla
BASE_FLAGS := -std=gnu11 -D_GNU_SOURCE -DFAULTLINE_VERSION='"$(VERSION)"' -I. -I$(BUILD)/obj
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP
CORE_LIBS := -ldw -lelf -lunwind-x86_64 -ljansson -linih -lZydis -liberty -lz
# The hooks define functions that fortified headers redefine, and must not become calls of themselves.
PRELOAD_FLAGS := -fPIC -fvisibility=hidden -fno-builtin -fno-plt -U_FORTIFY_SOURCE -fasynchronous-unwind-tables
PRELOAD_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,now,-z,defs,-z,noseparate-code,-soname,$(@F)

objects = $(patsubst %,$(BUILD)/obj/%.o,$(wildcard $(foreach folder,$(1),$(folder)/*.c $(folder)/*.S)))
CORE_OBJECTS := $(call objects,config core/*)
LIBRARY_OBJECTS := $(filter-out %/cli/main.c.o,$(CORE_OBJECTS))
CRASH_OBJECTS := $(call objects,preload/crash)
SHIM_OBJECTS := $(CRASH_OBJECTS) $(call objects,preload/record preload/hooks)
LOOKUP_OBJECTS := $(addprefix $(BUILD)/obj/preload/crash/,symbol.c.o bytes.c.o sys.c.o)

PROGRAMS := bin/faultline bin/faultline-exec
LIBRARIES := lib/libfaultline.so lib/libfaultline-errors.so lib/libfaultline-heap.so
DATA := include/faultline.h lib/pkgconfig/faultline.pc share/man/man1/faultline.1 share/man/man1/faultline-exec.1 \
	share/man/man5/faultline.conf.5 share/bash-completion/completions/faultline share/zsh/site-functions/_faultline

.PHONY: all deps demo install uninstall clean
.DELETE_ON_ERROR:
all: $(addprefix $(BUILD)/,$(PROGRAMS) $(LIBRARIES) $(DATA))

$(BUILD)/obj/preload/%.o: preload/%
	@mkdir -p $(@D)
	$(COMPILE) $(PRELOAD_FLAGS) -c $< -o $@

$(BUILD)/obj/%.o: %
	@mkdir -p $(@D)
	$(COMPILE) $(CHECKS) -c $< -o $@

$(BUILD)/obj/config/settings.c.o: $(wildcard config/defaults/*)

$(BUILD)/obj/core/render/html.c.o: core/render/page.html
$(BUILD)/obj/core/cli/help.c.o: $(wildcard docs/man/*)
$(BUILD)/obj/core/arch/registers.c.o: $(BUILD)/obj/system_calls.inc

$(BUILD)/obj/system_calls.inc:
	@mkdir -p $(@D)
	$(CC) -dM -E -include asm/unistd.h - </dev/null | sed -n 's/^.define __NR_\([a-z0-9_]*\) \([0-9]*\)$$/[\2] = "\1",/p' >$@

$(BUILD)/bin/faultline: $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CHECKS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

$(BUILD)/bin/faultline-exec: core/cli/faultline-exec
	install -D -m 755 $< $@

$(BUILD)/lib/libfaultline.so: $(SHIM_OBJECTS) preload/exports.map preload/crash/allowed-imports
	@mkdir -p $(@D)
	preload/crash/check-imports $(CRASH_OBJECTS)
	$(PRELOAD_LINK) -Wl,-z,initfirst,-z,nodelete,--version-script=preload/exports.map -o $@ $(SHIM_OBJECTS)

OPT_IN_LINK = $(PRELOAD_LINK) -Wl,-rpath,'$$ORIGIN',--version-script=$(filter %.map,$^) -o $@ $(filter-out %.map,$^)

$(BUILD)/lib/libfaultline-errors.so: $(call objects,preload/errors) $(LOOKUP_OBJECTS) $(BUILD)/lib/libfaultline.so preload/errors/exports.map
	$(OPT_IN_LINK)

$(BUILD)/lib/libfaultline-heap.so: $(call objects,preload/heap) $(LOOKUP_OBJECTS) $(BUILD)/lib/libfaultline.so preload/exports.map
	$(OPT_IN_LINK)

$(BUILD)/include/faultline.h: preload/include/faultline.h
	install -D -m 644 $< $@

$(BUILD)/lib/pkgconfig/faultline.pc: preload/include/faultline.pc.in Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

GENERATE = mkdir -p $(@D) && $(BUILD)/bin/faultline generate
$(BUILD)/share/man/man1/%.1: $(BUILD)/bin/faultline
	$(GENERATE) man1 >$@
$(BUILD)/share/man/man5/%.5: $(BUILD)/bin/faultline
	$(GENERATE) man5 >$@
$(BUILD)/share/bash-completion/completions/faultline: $(BUILD)/bin/faultline
	$(GENERATE) bash >$@
$(BUILD)/share/zsh/site-functions/_faultline: $(BUILD)/bin/faultline
	$(GENERATE) zsh >$@

# CI runs as root; a person usually has sudo.
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)
deps:
	$(AS_ROOT) tests/support/install-packages build $(if $(filter-out deps demo all install,$(MAKECMDGOALS)),test) \
		$(filter bench,$(MAKECMDGOALS))

# `make -j deps test` must not start compiling before the packages are there.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
$(BUILD)/obj/system_calls.inc $(call objects,config core/* preload/* tests/* tests/unit/*): | deps
endif

demo: all
	$(CC) -g -O0 -pthread tests/programs/demo/orders.c -o $(BUILD)/shop
	@echo
	@$(BUILD)/bin/faultline-exec $(BUILD)/shop; test $$? = 139

install: all
	for file in $(PROGRAMS); do install -D -m 755 $(BUILD)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done
	for file in $(LIBRARIES) $(DATA); do install -D -m 644 $(BUILD)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done

uninstall:
	for file in $(PROGRAMS) $(LIBRARIES) $(DATA); do rm -f "$(DESTDIR)$(PREFIX)/$$file"; done

clean:
	rm -rf $(BUILD)

include config/packaging.mk $(wildcard tests/*.mk tests/*/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
