# The CUDA back end, where nvcc is found. `make NVCC=` leaves it out, and
# `make CUDA_ARCHS=86` builds for one kind of card only.

NVCC ?= $(shell command -v nvcc)
CUDA_SOURCES := $(wildcard src/common/mvs/engine/cuda/*.cu)
GPU_TOOLS := $(addprefix $(BIN)/mvs-,patchmatch geomrefine filter)

ifneq ($(NVCC),)
# A card also runs the code of an earlier minor version; later cards compile the PTX.
CUDA_ARCHS ?= $(filter 75 80 86 90 100 120,$(subst sm_,,$(shell $(NVCC) --list-gpu-code)))
CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
NVCC_COMPILE = $(NVCC) -std=c++17 -O2 --use_fast_math --threads 0 -Isrc/common \
	$(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	-gencode arch=compute_$(lastword $(CUDA_ARCHS)),code=compute_$(lastword $(CUDA_ARCHS)) \
	-Xptxas --warn-on-spills $(addprefix -Xcompiler=,$(WARNINGS) $(filter -Werror -fPIC,$(CFLAGS))) \
	$(if $(filter -Werror,$(CFLAGS)),--Werror all-warnings) $(NVCCFLAGS) -MMD -MP

OBJECTS += $(CUDA_SOURCES:%.cu=$(BUILD)/%.cuda.o)
$(BUILD)/src/common/mvs/engine/device.o: CPPFLAGS += -DWITH_CUDA
$(GPU_TOOLS): TOOL_LIBS += -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib -lcudart_static -lstdc++ -ldl -lrt

$(BUILD)/%.cuda.o: %.cu
	@mkdir -p $(@D)
	$(NVCC_COMPILE) -c -o $@ $<
endif

# A stamp rebuilds what depends on CUDA when nvcc comes or goes.
CUDA_STAMP := $(BUILD)/cuda-$(if $(NVCC),on,off).stamp
$(BUILD)/src/common/mvs/engine/device.o: $(CUDA_STAMP)
$(CUDA_STAMP):
	@mkdir -p $(@D)
	@rm -f $(BUILD)/cuda-*.stamp
	@touch $@

# `make gpu-bundle` packs tests/gpu/check with all that it runs, but for the C and C++ runtimes.
.PHONY: gpu-bundle
BUNDLE := $(BUILD)/gpu-bundle
BUNDLED := $(GPU_TOOLS) $(addprefix $(BIN)/mvs-,undistort select fuse eval) $(BUILD)/test-bin/make-scene

gpu-bundle: $(BUNDLED)
	$(if $(NVCC),,$(error a GPU bundle needs nvcc on PATH))
	rm -rf $(BUNDLE)
	install -Ds -t $(BUNDLE)/bin $^
	ldd $^ | awk '/=>/ && !/lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ { print $$3 }' | sort -u | \
		xargs install -D -t $(BUNDLE)/lib
	install tests/gpu/check $(BUNDLE)
	tar -C $(BUILD) -czf $(BUNDLE).tar.gz gpu-bundle
	@echo "On the other machine: tar xf gpu-bundle.tar.gz && gpu-bundle/check (from $(BUILD)/)"
