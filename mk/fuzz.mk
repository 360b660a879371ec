# `make fuzz` runs each libFuzzer target in tests/fuzz/ for FUZZ_SECONDS; `make fuzz-NAME` runs one.
# It needs clang with its runtime (Debian: clang, libclang-rt-dev). The inputs that it has learnt
# stay in build/fuzz/corpus/, and one that finds a fault is saved in build/fuzz/found/.
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
# These read lines of JSON, and get changes that keep it sound.
FUZZ_JSON_TARGETS := audit extract manifests patch results
# Tracing every comparison would make each run several times slower; string comparisons are traced regardless.
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
	-fno-sanitize-coverage=trace-cmp,stack-depth
# With this much code, the bookkeeping of the entropic schedule takes more time than the target.
FUZZ_FLAGS := -entropic=0 -timeout=20 -verbosity=0 -print_final_stats=1

FUZZ_MUTATOR := $(BUILD)/tests/fuzz/support/json_mutator.o
FUZZ_SUPPORT := $(addprefix $(BUILD)/tests/,fuzz/support/folder.o fuzz/support/outputs.o support/json_oracle.o)
FUZZ_OBJECTS := $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz/%.o) $(FUZZ_MUTATOR) $(FUZZ_SUPPORT)

.PHONY: fuzz fuzz-build fuzz-programs $(FUZZ_TARGETS:%=fuzz-%)
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzz-build: $(BUILD)/rollaudit
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' fuzz-programs
	tests/fuzz/seeds.py $(BUILD)/rollaudit $(FUZZ_BUILD)/corpus
	@mkdir -p $(FUZZ_BUILD)/found

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzz-build
	$(FUZZ_BUILD)/fuzz-$* $(FUZZ_FLAGS) -max_total_time=$(FUZZ_SECONDS) \
		-artifact_prefix=$(FUZZ_BUILD)/found/$*- $(FUZZ_BUILD)/corpus/$*

fuzz-programs: $(FUZZ_TARGETS:%=$(BUILD)/fuzz-%)

$(FUZZ_OBJECTS): OUR_CPPFLAGS += -Itests

# From an archive each target takes only the code that it reaches, and so runs far more inputs.
$(BUILD)/fuzzed.a: $(CORE_OBJECTS) $(FUZZ_SUPPORT)
	rm -f $@
	$(AR) qcs $@ $^

$(FUZZ_JSON_TARGETS:%=$(BUILD)/fuzz-%): $(FUZZ_MUTATOR)
$(FUZZ_TARGETS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/fuzzed.a
	$(LINK) -fsanitize=fuzzer -o $@ $(filter %.o,$^) $(BUILD)/fuzzed.a $(LIBRARY_LIBS) -lm

-include $(FUZZ_OBJECTS:.o=.d)
