# The CUDA back end, compiled as C against tests/gpu/stand-in, so that tests run it without a GPU.
# It goes into tests/unit/cuda.c, and into tools that tests find as stand-in-mvs-*.

STAND_IN_FLAGS := -Itests/gpu/stand-in -DWITH_CUDA -Wno-unknown-pragmas
STAND_IN_OBJECTS := $(patsubst %,$(BUILD)/%.stand-in.o,$(CUDA_SOURCES) \
	src/common/mvs/engine/device.c tests/gpu/stand-in/runtime.c)
STAND_IN_TOOLS := $(patsubst %,$(BUILD)/test-bin/stand-in-%,$(notdir $(GPU_TOOLS)))

test-programs: $(STAND_IN_TOOLS)
$(BUILD)/tests/unit/cuda: $(STAND_IN_OBJECTS)

$(STAND_IN_TOOLS): $(BUILD)/test-bin/stand-in-%: $(BUILD)/src/tools/%.o $(STAND_IN_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/%.stand-in.o: %
	@mkdir -p $(@D)
	$(COMPILE) $(STAND_IN_FLAGS) -c -o $@ -x c $<
