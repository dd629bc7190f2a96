# Tests and lint. `make test ONLY='config/*'` runs some of the tests, and PYTHONS='/a/python /b/python' adds interpreters.
UNIT_OBJECTS := $(call objects,tests/support tests/unit tests/unit/* tests/unit/arch/$(PROCESSOR))
E2E_OBJECTS := $(call objects,tests/support tests/e2e/*)
RUN_TESTS = ROOT=$(CURDIR) BUILD=$(abspath $(BUILD)) $(1) $(if $(ONLY),--filter '$(ONLY)')
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -DARENA_CHECKED
DISTROS ?= bullseye bookworm trixie

.PHONY: test test-unit test-e2e test-sanitized test-distros lint lint-format lint-shell lint-python lint-layers lint-tidy lint-warnings

$(BUILD)/tests/unit: $(UNIT_OBJECTS) $(LIBRARY_OBJECTS) $(BUILD)/obj/preload/hooks/filter.c.o
$(BUILD)/tests/e2e: $(E2E_OBJECTS) $(LIBRARY_OBJECTS)
$(BUILD)/tests/unit $(BUILD)/tests/e2e:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CHECKS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS) -lcriterion -lseccomp -lutil -pthread

test: test-unit test-e2e
test-unit test-e2e: test-%: all $(BUILD)/tests/%
	$(call RUN_TESTS,$(BUILD)/tests/$*)

# Core's tests, and real crashes through a reporter, both built with ASan and UBSan.
test-sanitized: $(BUILD)/tests/e2e
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g' CHECKS='$(SANITIZERS)' all $(BUILD)/sanitized/tests/unit
	ROOT=$(CURDIR) BUILD=$(abspath $(BUILD))/sanitized tests/support/run-sanitized $(BUILD)/sanitized/tests/unit
	ROOT=$(CURDIR) BUILD=$(abspath $(BUILD))/sanitized CASES='@(faults|exceptions|history)/*' $(BUILD)/tests/e2e --filter '@(cases|scalars|report|values)/*'

# `make deps demo` and `make deps test` on new systems. It needs root and the network, and takes a while.
test-distros: dist
	tests/support/test-distros $(DIST)/$(NAME).tar.gz $(DISTROS)

FIND_CODE = find preload core config tests -type f
C_FILES = $(shell $(FIND_CODE) \( -name '*.[ch]' -o -name '*.[ch]pp' \))
SCRIPTS = .ci/run $(shell $(FIND_CODE) -exec grep -lE '^.!.*(/sh|bash)$$' {} +)
TIDY_STAMPS = $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c %.cpp,$(C_FILES)))

lint: lint-format lint-shell lint-python lint-layers lint-warnings lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-shell:
	shellcheck $(SCRIPTS)

PYTHON_FILES = $(shell find preload core config -name '*.py')
lint-python:
	flake8 --max-line-length 120 $(PYTHON_FILES)
	mypy --strict --python-version 3.9 --cache-dir $(BUILD)/mypy $(PYTHON_FILES)

lint-layers:
	tests/support/check-layers

lint-warnings:
	$(MAKE) BUILD=$(BUILD)/strict-clang CC=clang CFLAGS=-O0 WERROR=-Werror all
	$(MAKE) BUILD=$(BUILD)/strict-gcc CC=gcc CFLAGS=-O2 WERROR=-Werror all

lint-tidy: $(TIDY_STAMPS)

GCC_HEADERS = -idirafter $(shell gcc -print-file-name=include)
# Python's inner headers use <stdatomic.h>, and clang cannot read gcc's.
$(BUILD)/tidy/tests/programs/python/layout.c.ok: GCC_HEADERS =
# A processor's own files are checked as for that one, with its C library's headers.
$(foreach processor,x86_64 aarch64,$(eval $(foreach folder,preload core tests/unit,$(BUILD)/tidy/$(folder)/arch/$(processor)/%): \
	TIDY_TARGET = --target=$(processor)-linux-gnu -isystem /usr/$(processor)-linux-gnu/include))
# At its default depth the analyzer takes ten times as long, which CI does not have.
TIDY_FLAGS = -Xclang -analyzer-config -Xclang max-nodes=25000 -Ipreload/include -Itests/programs/include \
	$(GCC_HEADERS) $(shell pkg-config --cflags glib-2.0 python3)
$(BUILD)/tidy/%.ok: % $(filter %.h,$(C_FILES)) .clang-tidy $(TABLES)
	@clang-tidy --quiet $< -- $(TIDY_TARGET) $(if $(filter %.c,$<),$(BASE_FLAGS) $(LIBRARY_FLAGS),-std=c++20) $(TIDY_FLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@
