# `make demo` leaves its results in demo/. `make bench [DATA=folder] [ONLY=pattern]` measures the
# scenes in DATA/mvs, or generated ones; docs/benchmarks.md describes the other benchmarks.

BENCHMARKS := $(addprefix bench-,mvs points presets threads sizes scale colmap)
.PHONY: demo demo-mvs bench $(BENCHMARKS)
demo: demo-mvs
bench: bench-mvs

demo-mvs: all $(BUILD)/test-bin/make-scene
	@$(WITH_TOOLS); set -x; make-scene --seed 3 demo/scene
	@$(WITH_TOOLS); set -x; mvs-undistort demo/scene/sparse demo/scene/images | mvs-select | \
		mvs-patchmatch | mvs-geomrefine | mvs-filter -o demo/filtered.mvs
	$(BIN)/mvs-fuse demo/filtered.mvs -o demo/cloud.ply
	$(BIN)/mvs-export demo/filtered.mvs --format preview -o demo
	$(BIN)/mvs-eval demo/scene demo/filtered.mvs --cloud demo/cloud.ply
	@echo "The cloud is demo/cloud.ply, and demo/preview/ has a picture of each view."

$(BENCHMARKS): bench-%: all $(BUILD)/test-bin/make-scene
	@$(WITH_TOOLS) ONLY='$(ONLY)' /usr/bin/python3 -B tests/bench/bench_$*.py $(if $(DATA),"$(DATA)")

# The README's picture.
.PHONY: docs/images/stereo.jpg
docs/images/stereo.jpg: demo-mvs
	@mkdir -p $(@D)
	ffmpeg -v error -y -i demo/preview/0003.png -vf scale=1440:-1 -q:v 4 $@
