# make fuzz [FUZZ_FLAGS=-max_total_time=600] [ONLY=pattern]
#
# Runs each libFuzzer target tests/fuzz/NAME.c under ASan and UBSan, starting from the files in
# formats/samples/ and tests/fuzz/seeds/. By default the run is short and seeded.

.PHONY: fuzz fuzzers
FUZZ_FLAGS ?= -seed=1 -runs=10000 -max_total_time=10
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

fuzz:
	@$(MAKE) --no-print-directory fuzzers CC=clang BUILD=build/fuzz NVCC= LANE_CFLAGS=-fno-sanitize=all \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'
	@for name in $$(printf '%s\n' $(notdir $(FUZZERS)) | grep -e '$(ONLY)'); do \
		mkdir -p build/fuzz/corpus/$$name; echo "fuzzing $$name"; \
		OMP_NUM_THREADS=1 build/fuzz/tests/fuzz/$$name -verbosity=0 -timeout=20 -print_final_stats=1 -print_funcs=0 \
			-artifact_prefix=build/fuzz/ $(FUZZ_FLAGS) build/fuzz/corpus/$$name \
			formats/samples tests/fuzz/seeds 2>build/fuzz/$$name.log || \
			{ cat build/fuzz/$$name.log; exit 1; }; \
		grep executed_units build/fuzz/$$name.log; \
	done

fuzzers: $(FUZZERS)

$(FUZZERS): %: %.o $(LIBRARY)
	$(LINK) $(TEST_LIBS) -fsanitize=fuzzer
