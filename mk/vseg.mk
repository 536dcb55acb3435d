# The video tools. Only those that read or write video link FFmpeg.

PACKAGES += libavformat-dev libavcodec-dev libswscale-dev
FFMPEG := libavformat libavcodec libswscale libavutil
LIBRARY_CFLAGS += $(shell pkg-config --cflags $(FFMPEG) 2>/dev/null)
$(BIN)/vseg-pool $(BIN)/vseg-export: TOOL_LIBS += $(shell pkg-config --libs $(FFMPEG) 2>/dev/null)

$(BUILD)/src/common/vseg/learn/model.o: src/common/vseg/learn/default-model.json
