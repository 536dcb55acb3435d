# The video tools. Only those that read or write video need FFmpeg, so its callers stay out of the
# library.
#
#   make demo-video                  segments a generated clip into demo/segmented.mp4
#   make bench-video [DATA=folder]   measures the clips in DATA/video, or generated ones
#   make video-model DATA=folder     trains the built-in model again, on DATA/video
#   make docs/images/video.jpg       draws the README's picture, with the ffmpeg program

PACKAGES += libavformat-dev libavcodec-dev libswscale-dev
FFMPEG := libavformat libavcodec libswscale libavutil
LIBRARY_CFLAGS += $(shell pkg-config --cflags $(FFMPEG) 2>/dev/null)
CODECS := $(BUILD)/src/common/vseg/video/decoder.o $(BUILD)/src/common/vseg/video/encoder.o
OBJECTS := $(filter-out $(CODECS),$(OBJECTS))
$(BIN)/vseg-pool $(BIN)/vseg-export: $(CODECS)
$(BIN)/vseg-pool $(BIN)/vseg-export: TOOL_LIBS += $(shell pkg-config --libs $(FFMPEG) 2>/dev/null)

VIDEO_MODEL := src/common/vseg/learn/default-model.json
$(BUILD)/src/common/vseg/learn/model.o: $(VIDEO_MODEL)

.PHONY: demo-video bench-video video-model docs/images/video.jpg
demo: demo-video
bench: bench-video

demo-video: all $(TEST_BIN)/make-clip
	@$(WITH_TOOLS); set -x; make-clip --seed 3 --frames 50 demo/clip
	$(BIN)/vseg-pool demo/clip/sbs.y4m | $(BIN)/vseg-ensemble -o demo/segmented.vseg
	$(BIN)/vseg-export demo/segmented.vseg --format overlay -o demo/segmented.mp4
	$(BIN)/vseg-eval demo/clip/gt demo/segmented.vseg
	@echo "The video is demo/segmented.mp4."

bench-video: all $(TEST_BIN)/make-clip $(TEST_BIN)/flow-error
	@$(WITH_TOOLS) /usr/bin/python3 -B tests/bench/bench_video.py $(if $(DATA),"$(DATA)")

video-model: export NOTE = Trained on 23 clips: 9 of DAVIS 2016 (Perazzi and others, CC BY-NC 4.0), \
	12 composed of cut-outs from those, and 2 of KITTI MOTS (Geiger and others; Voigtlaender and \
	others; taken to be CC BY-NC-SA 3.0). Those data are for non-commercial use.
video-model: all
	$(if $(DATA),,$(error name the data: DATA=folder))
	$(WITH_TOOLS) $(MAKE) -f examples/video-tables.mk CLIPS="$(DATA)/video" OUT=build/video model
	cp build/video/model.json $(VIDEO_MODEL)

# The left view, its depth, its motion and its segments.
docs/images/video.jpg: demo-video
	$(BIN)/vseg-export demo/segmented.vseg --format cues -o demo/cues
	@mkdir -p $(@D)
	ffmpeg -v error -y -i demo/clip/sbs.y4m -i demo/cues/depth/%05d.png -i demo/cues/motion/%05d.png \
		-i demo/segmented.mp4 -filter_complex "[0]crop=iw/2:ih:0:0[left]; \
		[left][1][2][3]xstack=grid=2x2,select='eq(n,10)'" -frames:v 1 -q:v 4 $@
