# make -j lint: layout and static checks of all code and manual pages. It needs clang-format,
# clang-tidy, shellcheck, mandoc, ruff and mypy. `make format` applies the layout.

.PHONY: lint format lint-layout lint-c lint-shell lint-python lint-manuals
lint: lint-layout lint-c lint-shell lint-python lint-manuals

files_named = $(sort $(shell find .ci examples packaging src tests -type f \( $(1) \)))
C_FILES = $(call files_named,-name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')
PYTHON_FILES = $(call files_named,-name '*.py')
SHELL_FILES = $(sort $(call files_named,-name '*.bats' -o -name '*.bash') \
	$(shell grep -rlE '^.!/(usr/)?bin/(env )?(ba)?sh' .ci examples packaging tests))

format:
	clang-format -i $(C_FILES)
	ruff format $(PYTHON_FILES)

lint-layout:
	@clang-format --dry-run --Werror $(C_FILES)

lint-c: $(patsubst %,$(BUILD)/%.tidy,$(call files_named,-name '*.c'))

# Kernels are checked with one lane, as the GPU runs them. The analyser's depth is cut for speed.
$(BUILD)/%.tidy: % .clang-tidy $(call files_named,-name '*.h')
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- -std=c11 -fopenmp $(WARNINGS) $(INCLUDES) -DLANES=1 -DLANE_ISA=scalar \
		-fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=20000
	@touch $@

lint-shell:
	@shellcheck --external-sources $(SHELL_FILES)

lint-python:
	@ruff check --quiet $(PYTHON_FILES)
	@ruff format --quiet --diff $(PYTHON_FILES)
	@mypy --strict --ignore-missing-imports --python-executable /usr/bin/python3 \
		--cache-dir $(BUILD)/mypy --no-error-summary $(PYTHON_FILES)

lint-manuals:
	@mandoc -T lint $(wildcard man/*)
