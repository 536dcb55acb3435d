# make test [DATA=folder] [ONLY=pattern]
#
#   tests/unit/NAME.c          a cmocka program
#   tests/unit/NAME.lanes.c    compiled for each instruction set, for any of those programs to use
#   tests/unit/support/*.c     what those programs share
#   tests/tools/NAME/*.c       a program that the tests find on their PATH
#   tests/pipeline/NAME.bats   the tools, end to end; with DATA also on real scenes and clips
#
# ONLY keeps the test files whose paths match. Libraries for the programs go in TEST_LIBS.

.PHONY: test unit-test test-programs

PACKAGES += libcmocka-dev bats mandoc parallel time python3-msgpack python3-numpy python3-pil \
	python3-tifffile

TEST_BIN := $(BUILD)/test-bin
UNIT_LANE_SOURCES := $(wildcard tests/unit/*.lanes.c)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(filter-out %.lanes.c,$(wildcard tests/unit/*.c)))
UNIT_SUPPORT := $(BUILD)/libsupport.a
TEST_TOOLS := $(patsubst tests/tools/%/,$(TEST_BIN)/%,$(sort $(dir $(wildcard tests/tools/*/*.c))))
WITH_TOOLS = PATH="$(abspath $(BIN)):$(abspath $(TEST_BIN)):$$PATH"

test-programs: all $(UNIT_TESTS) $(TEST_TOOLS)

test: test-programs
	@$(WITH_TOOLS) SANITIZED=$(findstring -fsanitize,$(CFLAGS)) DATA="$(abspath $(DATA))" ONLY='$(ONLY)' \
		tests/run $(UNIT_TESTS) $(wildcard tests/pipeline/*.bats)

# Needs no tools, so it serves a cross build, with EMULATOR=qemu-aarch64.
unit-test: $(shell printf '%s\n' $(UNIT_TESTS) | grep -E -e '$(ONLY)')
	@tests/run $^

$(UNIT_SUPPORT): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/support/*.c)) \
		$(foreach isa,$(ISAS),$(UNIT_LANE_SOURCES:%.lanes.c=$(BUILD)/%.$(isa).o))
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT) $(LIBRARY)
	$(LINK) $(TEST_LIBS) -lcmocka

define test_tool_rule
$(1): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/tools/$(notdir $(1))/*.c)) $$(LIBRARY)
	@mkdir -p $$(@D)
	$$(LINK) $$(TEST_LIBS)
endef
$(foreach tool,$(TEST_TOOLS),$(eval $(call test_tool_rule,$(tool))))
