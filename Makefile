# Everything is built under $(BUILD), laid out as it is installed.
VERSION := 0.1.0
.DEFAULT_GOAL := all
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g

# The folder of preload/arch and core/arch to build. There may be no compiler yet, before `make deps`.
PROCESSOR := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null || uname -m)))

include config/libraries.mk
-include preload/arch/$(PROCESSOR)/flags.mk

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wstrict-prototypes -Wmissing-prototypes -Wvla
# gcc 10 gives this one for nested designated initialisers, wrongly. The strict builds keep it.
WARNINGS += $(if $(WERROR),,-Wno-missing-field-initializers)
BASE_FLAGS := -std=gnu11 -fsigned-char -D_GNU_SOURCE -DFAULTLINE_VERSION='"$(VERSION)"' -I. -I$(BUILD)/obj
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP
# The hooks define functions that fortified headers redefine, and must not become calls of themselves. They rely on
# tail calls and small frames, and on symbols defined in assembly, which link-time optimisation cannot see.
PRELOAD_FLAGS := -O2 -fno-lto -fPIC -fvisibility=hidden -fno-builtin -fno-plt -U_FORTIFY_SOURCE -fasynchronous-unwind-tables
# An empty libc stands in at the link, so that the libraries ask for no symbol version that an older one lacks.
EMPTY_LIBC := $(BUILD)/obj/libc.so.6
PRELOAD_LINK = preload/check-imports preload/portable-imports $(filter %.o %/libfaultline.so,$^) && \
	$(CC) $(CFLAGS) $(LDFLAGS) -fno-lto -shared -nostdlib -Wl,--no-as-needed -o $@ $(filter-out %.map %-imports,$^) \
	-Wl,-z,now,-z,undefs,-z,nodelete,-soname,$(@F),--version-script=preload/exports.map
PRELOAD_INPUTS := $(EMPTY_LIBC) preload/exports.map preload/portable-imports

objects = $(patsubst %,$(BUILD)/obj/%.o,$(wildcard $(foreach folder,$(1),$(folder)/*.c $(folder)/*.S)))
WRAPPER_OBJECTS := $(call objects,core/wrapper)
CORE_FOLDERS := config preload/wire $(filter-out core/wrapper core/arch/%,$(wildcard core/* core/*/*)) core/arch/$(PROCESSOR)
CORE_OBJECTS := $(call objects,$(CORE_FOLDERS))
LIBRARY_OBJECTS := $(filter-out %/cli/main.c.o,$(CORE_OBJECTS))
CRASH_OBJECTS := $(call objects,preload/crash preload/arch/$(PROCESSOR))
SHIM_OBJECTS := $(CRASH_OBJECTS) $(call objects,preload/record preload/hooks)
LOOKUP_OBJECTS := $(addprefix $(BUILD)/obj/preload/crash/,symbol.c.o module.c.o bytes.c.o sys.c.o)

PROGRAMS := bin/faultline bin/faultline-exec
LIBRARIES := lib/libfaultline.so lib/libfaultline-errors.so lib/libfaultline-heap.so lib/libfaultline-guard.so \
	lib/libfaultline-delays.so
DATA := include/faultline.h lib/pkgconfig/faultline.pc share/man/man1/faultline.1 share/man/man1/faultline-exec.1 \
	share/man/man5/faultline.conf.5 share/bash-completion/completions/faultline share/zsh/site-functions/_faultline

.PHONY: all deps demo install uninstall clean
.DELETE_ON_ERROR:
all: $(addprefix $(BUILD)/,$(PROGRAMS) $(LIBRARIES) $(DATA))

$(BUILD)/obj/preload/%.o: preload/%
	@mkdir -p $(@D)
	$(COMPILE) $(PRELOAD_FLAGS) $(PROCESSOR_FLAGS) -c $< -o $@

# A hook that jumps on to its function saves no vector registers. glibc's inline atof needs them, and stops gcc 10.
$(SHIM_OBJECTS): PRELOAD_FLAGS += -mgeneral-regs-only -D__NO_INLINE__

# A report names the call that the guarded heap has refused by its hook's frame.
$(call objects,preload/heap preload/guard): PRELOAD_FLAGS += -fno-optimize-sibling-calls

$(BUILD)/obj/%.o: % | libraries
	@mkdir -p $(@D)
	$(COMPILE) $(LIBRARY_FLAGS) $(CHECKS) -c $< -o $@

$(BUILD)/obj/config/built_in.c.o: $(BUILD)/obj/built_in.inc
$(BUILD)/obj/preload/errors/python/pytest.c.o: preload/errors/python/pytest_plugin.py
$(BUILD)/obj/core/render/html.c.o: core/render/page.html
$(BUILD)/obj/core/cli/help.c.o: $(wildcard docs/man/*)
$(BUILD)/obj/core/arch/names.c.o: $(BUILD)/obj/system_calls.inc
$(BUILD)/obj/core/observe/error.c.o: $(BUILD)/obj/error_names.inc

# $(call names_of,HEADER,PATTERN) lists a header's numbers as array elements. The pattern's group is the name.
names_of = $(CC) -dM -E -include $(1) - </dev/null | sed -n 's/^.define $(2) \([0-9]*\)$$/[\2] = "\1",/p'
TABLES := $(addprefix $(BUILD)/obj/,system_calls.inc error_names.inc built_in.inc)

$(BUILD)/obj/built_in.inc: config/compile-defaults $(wildcard config/defaults/*)
	@mkdir -p $(@D)
	$^ >$@

$(BUILD)/obj/system_calls.inc:
	@mkdir -p $(@D)
	$(call names_of,asm/unistd.h,__NR_\([a-z0-9_]*\)) >$@

$(BUILD)/obj/error_names.inc:
	@mkdir -p $(@D)
	$(call names_of,errno.h,\(E[A-Z0-9]*\)) >$@

$(BUILD)/bin/faultline: $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CHECKS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

$(BUILD)/bin/faultline-exec: $(WRAPPER_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CHECKS) $(LDFLAGS) -o $@ $^

$(EMPTY_LIBC):
	@mkdir -p $(@D)
	$(CC) -shared -nostdlib -Wl,-soname,$(@F) -x c /dev/null -o $@

$(BUILD)/lib/libfaultline.so: $(SHIM_OBJECTS) $(PRELOAD_INPUTS) preload/crash/allowed-imports
	@mkdir -p $(@D)
	preload/check-imports preload/crash/allowed-imports $(CRASH_OBJECTS)
	$(PRELOAD_LINK),-z,initfirst,-z,noseparate-code

# The heap library edits its symbol table, so no code may share those pages.
$(BUILD)/lib/libfaultline-errors.so: $(call objects,preload/errors preload/errors/* preload/wire) $(BUILD)/obj/preload/crash/line.c.o
$(BUILD)/lib/libfaultline-heap.so: $(call objects,preload/heap)
$(BUILD)/lib/libfaultline-delays.so: $(call objects,preload/delays)
$(BUILD)/lib/libfaultline-guard.so: $(call objects,preload/heap preload/guard) $(BUILD)/obj/preload/crash/line.c.o
$(addprefix $(BUILD)/,$(filter lib/libfaultline-%,$(LIBRARIES))): $(LOOKUP_OBJECTS) $(BUILD)/lib/libfaultline.so $(PRELOAD_INPUTS)
	$(PRELOAD_LINK),-z,separate-code,-rpath,'$$ORIGIN'

$(BUILD)/include/faultline.h: preload/include/faultline.h
	install -D -m 644 $< $@

$(BUILD)/lib/pkgconfig/faultline.pc: preload/include/faultline.pc.in Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

# A cross build names a `faultline` that runs here.
GENERATOR ?= $(BUILD)/bin/faultline
GENERATE = mkdir -p $(@D) && $(GENERATOR) generate
$(BUILD)/share/man/man1/%.1: $(BUILD)/bin/faultline
	$(GENERATE) man1 >$@
$(BUILD)/share/man/man5/%.5: $(BUILD)/bin/faultline
	$(GENERATE) man5 >$@
$(BUILD)/share/bash-completion/completions/faultline: $(BUILD)/bin/faultline
	$(GENERATE) bash >$@
$(BUILD)/share/zsh/site-functions/_faultline: $(BUILD)/bin/faultline
	$(GENERATE) zsh >$@

deps:
	tests/support/install-packages build $(if $(filter-out deps demo all install dist bindist deb test-distros,$(MAKECMDGOALS)),test) \
		$(filter bench deb,$(MAKECMDGOALS)) $(patsubst test-%,%,$(filter test-distros test-aarch64,$(MAKECMDGOALS:test-aarch64-slice=test-aarch64)))
	$(if $(filter test test-e2e,$(MAKECMDGOALS)),tests/support/install-tools)

# `make -j deps test` must not start compiling before the packages are there.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
libraries $(TABLES) $(EMPTY_LIBC) $(call objects,config core/* core/*/* preload/* preload/*/* tests/* tests/*/*): | deps
endif

ifneq ($(filter demo,$(MAKECMDGOALS)),)
.SILENT:
$(if $(wildcard $(BUILD)/bin/faultline),,$(info Building Faultline, which takes a minute or two.))
endif

demo: all
	cd tests/programs/demo && $(CC) -g -O0 shop.c -o $(abspath $(BUILD))/shop
	cd tests/programs/demo && { $(abspath $(BUILD))/bin/faultline-exec $(abspath $(BUILD))/shop; test $$? = 139; }

# An archive that was unpacked there would leave a reporter of another version.
install: all
	rm -f "$(DESTDIR)$(PREFIX)/lib/faultline-reporter"
	for file in $(PROGRAMS); do install -D -m 755 $(BUILD)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done
	for file in $(LIBRARIES) $(DATA); do install -D -m 644 $(BUILD)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done

uninstall:
	for file in $(PROGRAMS) $(LIBRARIES) $(DATA); do rm -f "$(DESTDIR)$(PREFIX)/$$file"; done

clean:
	rm -rf $(BUILD)

include config/packaging.mk $(wildcard tests/*.mk tests/*/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d $(BUILD)/obj/*/*/*/*/*.d)
