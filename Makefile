# Builds bin/. The files in mk/ add tests, benchmarks, video, CUDA and installation.
#
#   make BUILD=build/asan BIN=build/asan/bin CFLAGS='-O1 -g -fsanitize=address'
#
# builds a variant beside the default one.

VERSION := 0.1.0
BUILD ?= build/default
BIN ?= bin
CFLAGS ?= -O2 -g

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean
all:

# Debian packages that `make deps` installs.
PACKAGES := gcc libc6-dev pkg-config libmsgpack-dev libtiff-dev libjpeg-dev libpng-dev \
	libjansson-dev libxxhash-dev
LIBRARIES := $(shell pkg-config --exists msgpack-c 2>/dev/null && echo msgpack-c || echo msgpack) \
	libtiff-4 libjpeg libpng jansson libxxhash

IS_CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))
WARNINGS := -Wall -Wextra -Wshadow
# clang objects to tables whose rows leave their last members 0, and to loops that it left scalar.
CLANG_WARNINGS := -Wno-missing-field-initializers -Wno-pass-failed
INCLUDES = -Isrc/common -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DSTEREOPIPE_VERSION='"$(VERSION)"' \
	$(LIBRARY_CFLAGS)
LIBRARY_CFLAGS := $(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null)
LIBRARY_LIBS := $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null)
COMPILE = $(CC) -std=c11 -fopenmp -fno-math-errno $(WARNINGS) $(if $(IS_CLANG),$(CLANG_WARNINGS)) \
	$(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP

# gcc's OpenMP is linked statically so that base/tool.c can set its wait policy before it starts.
OPENMP_LIBS := $(if $(IS_CLANG),-fopenmp,-l:libgomp.a)
# LINK ends a recipe whose prerequisites are objects and the library. A target adds to TOOL_LIBS.
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $(filter %.o,$^) $(filter %.a,$^) \
	$(TOOL_LIBS) $(LIBRARY_LIBS) $(OPENMP_LIBS) -pthread -lm $(LDLIBS)

# Each *.lanes.c file is compiled once for each instruction set: see src/common/base/isa.h.
ISAS := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),avx512 avx2) simd4 scalar
ISA_FLAGS_avx512 := -DLANES=16 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma
ISA_FLAGS_avx2 := -DLANES=8 -mavx2 -mfma
ISA_FLAGS_simd4 := -DLANES=4
ISA_FLAGS_scalar := -DLANES=1

LANE_SOURCES := $(sort $(shell find src/common -name '*.lanes.c'))
SOURCES := $(filter-out $(LANE_SOURCES),$(sort $(shell find src/common -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) \
	$(foreach isa,$(ISAS),$(LANE_SOURCES:%.lanes.c=$(BUILD)/%.$(isa).o))
LIBRARY := $(BUILD)/libstereopipe.a
TOOLS := $(patsubst src/tools/%.c,$(BIN)/%,$(wildcard src/tools/*.c))

include $(sort $(wildcard mk/*.mk))

all: $(TOOLS)

$(TOOLS): $(BIN)/%: $(BUILD)/src/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

define lane_rule
$$(BUILD)/%.$(1).o: %.lanes.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(LANE_CFLAGS) -ffp-contract=fast -DLANE_ISA=$(1) $$(ISA_FLAGS_$(1)) -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call lane_rule,$(isa))))

clean:
	rm -rf build bin

-include $(shell find $(BUILD)/src $(BUILD)/tests -name '*.d' 2>/dev/null)
