# `make fuzz` runs each libFuzzer target for FUZZ_SECONDS, and -j several at once. `make fuzz FUZZ_TARGETS=log` runs one.
FUZZ_SECONDS ?= 180
FUZZ_TARGETS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_BUILD := $(BUILD)/fuzz

.PHONY: fuzz fuzz-build
.PRECIOUS: $(BUILD)/obj/tests/fuzz/%.c.o

fuzz-build:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='-O1 -g' CHECKS='$(SANITIZERS) -fsanitize=fuzzer-no-link' \
		$(FUZZ_TARGETS:%=$(FUZZ_BUILD)/%-fuzzer)

$(BUILD)/wire-fuzzer: FUZZ_LINK := -Wl,--wrap=recv,--wrap=sendmsg,--wrap=recvmsg,--wrap=settings_load,--wrap=dup2
$(BUILD)/%-fuzzer: $(BUILD)/obj/tests/fuzz/%_fuzz.c.o $(BUILD)/obj/tests/fuzz/fuzz.c.o $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(CHECKS) -fsanitize=fuzzer $(FUZZ_LINK) -o $@ $^ $(CORE_LIBS)

$(FUZZ_BUILD)/corpus/made: tests/fuzz/make-seeds $(wildcard tests/fuzz/seeds/*/* tests/programs/postmortem/*) | all
	tests/fuzz/make-seeds $(BUILD) $(@D) && touch $@

fuzz: $(FUZZ_TARGETS:%=fuzz-run-%)

# Leaks are sought once, at the end. Seeking them after each input would take most of the time.
fuzz-run-%: fuzz-build $(FUZZ_BUILD)/corpus/made
	FUZZ_SAMPLE=$(abspath $(FUZZ_BUILD))/corpus/sample $(FUZZ_BUILD)/$*-fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=30 -detect_leaks=0 \
		-print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_BUILD)/corpus/$* 2>$(FUZZ_BUILD)/$*.log || \
		{ tail -n 60 $(FUZZ_BUILD)/$*.log; exit 1; }
	@echo "$*: $$(grep ^Done $(FUZZ_BUILD)/$*.log)"
