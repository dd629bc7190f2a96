# The tests under Debian's arm64 kernel, in qemu. ONLY picks tests as for `make test`; tests/aarch64/run has more.
MACHINE := .deps/aarch64
CROSS := $(BUILD)/aarch64
CROSS_CC = aarch64-linux-gnu-gcc-$(shell gcc -dumpversion) --sysroot=$(abspath $(MACHINE))/root
CROSS_PKG_CONFIG = PKG_CONFIG_SYSROOT_DIR=$(abspath $(MACHINE))/root \
	PKG_CONFIG_LIBDIR=$(abspath $(MACHINE))/root/usr/lib/aarch64-linux-gnu/pkgconfig pkg-config

.PHONY: cross-aarch64 test-aarch64 test-aarch64-slice

$(MACHINE)/initramfs: tests/aarch64/make-machine tests/aarch64/guest-packages | $(filter deps,$(MAKECMDGOALS))
	tests/aarch64/make-machine $(abspath $(MACHINE))

cross-aarch64: $(MACHINE)/initramfs $(BUILD)/bin/faultline
	$(MAKE) BUILD=$(CROSS) CC='$(CROSS_CC)' PKG_CONFIG='$(CROSS_PKG_CONFIG)' UNPACKED=$(MACHINE)/none WERROR=-Werror \
		GENERATOR=$(BUILD)/bin/faultline all $(CROSS)/tests/unit $(CROSS)/tests/e2e

# The suites whose tools the machine has. The rest need make, valgrind, a browser or the like.
MACHINE_SUITES := cases|coexistence|core_file|endings|hang|header|naming|python|save_core|scalars|trail|values|why
# $(call machine_tests,UNIT TESTS,END-TO-END TESTS)
machine_tests = tests/aarch64/run 'export ROOT=$(CURDIR) BUILD=$(abspath $(CROSS)) $(MACHINE_VARIABLES); status=0; \
	$$BUILD/tests/unit --filter "$(1)" || status=1; $$BUILD/tests/e2e --filter "$(2)" && exit $$status'
# These reach the tests from make's command line or the environment.
MACHINE_VARIABLES = $(foreach name,EXTRA_FLAGS CASES NAMING_SEED NAMING_PROGRAMS NAMING_MISSES,$(if $($(name)),$(name)="$($(name))"))

test-aarch64: cross-aarch64
	$(call machine_tests,$(or $(ONLY),*),$(or $(ONLY),@($(MACHINE_SUITES))/*))

# What CI has time for.
test-aarch64-slice: EXTRA_FLAGS = -mbranch-protection=standard
test-aarch64-slice: CASES = @(basic/null_in_libc|hostile/stack_overflow_small*|explain/caught_then_aborted|trail/member_loaded_by*|why/cleared_by*|memory/silent_read*|memory/stale_write*).*
test-aarch64-slice: cross-aarch64
	$(call machine_tests,@(aarch64*|stack)/*,@(cases/*|core_file/gives_the_expression*|hang/attach*|endings/alternate_stacks*))
