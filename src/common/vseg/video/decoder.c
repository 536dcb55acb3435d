#include "vseg/video/decoder.h"

#include "base/input.h"
#include "base/linear.h"
#include "vseg/folder.h"
#include "vseg/video/ffmpeg.h"

#include <libavutil/display.h>
#include <libavutil/stereo3d.h>
#include <unistd.h>

enum { MAX_PIXELS = 1 << 26, DEFAULT_RATE = 25, ROW_SLACK = 64 };

struct Decoder {
    VideoFacts facts;
    TextList files;
    int opened, width, height;
    long pictures;
    int64_t whole_until; /* the end of the last whole packet in the open file */
    const char *path;    /* of that file */
    AVFormatContext *format;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    struct SwsContext *converter;
};

/* Some demuxers tell of a file that is cut short only in their log. */
static _Thread_local bool ended_early;

static void watch_log(void *source, int level, const char *format, va_list arguments)
{
    (void)source, (void)arguments;
    ended_early |= level <= AV_LOG_ERROR &&
                   (strstr(format, "ended prematurely") || strstr(format, "partial file"));
}

static const void *stream_data(const AVStream *stream, enum AVPacketSideDataType type)
{
#if LIBAVFORMAT_VERSION_MAJOR < 61
    return av_stream_get_side_data(stream, type, NULL);
#else
    const AVPacketSideData *data = av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, type);
    return data ? data->data : NULL;
#endif
}

/* What the picture says of itself, or else what its stream says. */
static const void *side_data(const Decoder *decoder, enum AVFrameSideDataType of_frame,
                             enum AVPacketSideDataType of_stream)
{
    const AVFrameSideData *data = av_frame_get_side_data(decoder->frame, of_frame);
    return data ? data->data : stream_data(decoder->stream, of_stream);
}

static bool open_container(Decoder *decoder, const char *path)
{
    bool piped = strcmp(path, "-") == 0;
    if (piped && isatty(STDIN_FILENO))
        return fail("standard input is a terminal: name a video, or pipe one in");
    char *url = piped ? format_text("pipe:0") : format_text("file:%s", path);
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "file,pipe", 0);
    av_dict_set(&options, "pattern_type", "none", 0);
    decoder->path = piped ? "standard input" : path;
    int result = avformat_open_input(&decoder->format, url, NULL, &options);
    av_dict_free(&options);
    free(url);
    return ffmpeg_ok(result, "read a video from", decoder->path);
}

static bool open_next_file(Decoder *decoder)
{
    const AVCodec *codec;
    if (!open_container(decoder, decoder->files.items[decoder->opened++]))
        return false;
    if (decoder->format->nb_streams != 1 || (decoder->format->ctx_flags & AVFMTCTX_NOHEADER))
        if (!ffmpeg_ok(avformat_find_stream_info(decoder->format, NULL), "read", decoder->path))
            return false;
    int index = av_find_best_stream(decoder->format, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (index == AVERROR_STREAM_NOT_FOUND)
        return fail("%s holds no video", decoder->path);
    if (!ffmpeg_ok(index, "decode", decoder->path))
        return false;
    decoder->stream = decoder->format->streams[index];
    decoder->codec = allocated(avcodec_alloc_context3(codec));
    decoder->codec->max_pixels = MAX_PIXELS;
    return ffmpeg_ok(avcodec_parameters_to_context(decoder->codec, decoder->stream->codecpar),
                     "decode", decoder->path) &&
           ffmpeg_ok(avcodec_open2(decoder->codec, codec, NULL), "decode", decoder->path);
}

static void close_file(Decoder *decoder)
{
    avcodec_free_context(&decoder->codec);
    avformat_close_input(&decoder->format);
}

Decoder *decoder_open(const char *path)
{
    Decoder *decoder = allocate(1, sizeof *decoder);
    av_log_set_callback(watch_log);
    decoder->facts.name = strcmp(path, "-") == 0 ? "standard input" : path;
    decoder->packet = allocated(av_packet_alloc());
    decoder->frame = allocated(av_frame_alloc());
    if (!is_folder(path))
        text_list_add(&decoder->files, format_text("%s", path));
    else if (!folder_list(path, LIST_PICTURES, &decoder->files) ||
             !(decoder->files.count || fail("the folder %s holds no pictures", path))) {
        decoder_close(decoder);
        return NULL;
    }
    return decoder;
}

/* y4m has no index: only bytes after its last whole picture show that it was cut. */
static bool is_cut_short(const Decoder *decoder)
{
    return ended_early || (strcmp(decoder->format->iformat->name, "yuv4mpegpipe") == 0 &&
                           avio_tell(decoder->format->pb) > decoder->whole_until);
}

static bool feed_codec(Decoder *decoder)
{
    AVPacket *packet = decoder->packet;
    int result = av_read_frame(decoder->format, packet);
    if (result == AVERROR_EOF && is_cut_short(decoder))
        return fail("%s is cut short", decoder->path);
    if (result == AVERROR_EOF)
        return ffmpeg_ok(avcodec_send_packet(decoder->codec, NULL), "decode", decoder->path);
    if (result >= 0 && packet->stream_index == decoder->stream->index) {
        decoder->whole_until = packet->pos + packet->size;
        result = packet->flags & AV_PKT_FLAG_CORRUPT ? AVERROR_INVALIDDATA
                                                     : avcodec_send_packet(decoder->codec, packet);
    }
    av_packet_unref(packet);
    return result >= 0 || fail("%s is damaged or cut short near frame %ld: %s", decoder->path,
                               decoder->pictures, av_err2str(result));
}

static bool next_frame(Decoder *decoder, bool *found)
{
    while ((*found = decoder->codec || decoder->opened < decoder->files.count)) {
        if (!decoder->codec && !open_next_file(decoder))
            return false;
        int result = avcodec_receive_frame(decoder->codec, decoder->frame);
        if (result == AVERROR_EOF)
            close_file(decoder);
        else if (result != AVERROR(EAGAIN))
            return ffmpeg_ok(result, "decode", decoder->path);
        else if (!feed_codec(decoder))
            return false;
    }
    return decoder->pictures > 0 || fail("%s holds no pictures", decoder->facts.name);
}

static bool convert(Decoder *decoder, Raster *rgbx)
{
    const AVFrame *frame = decoder->frame;
    struct SwsContext *before = decoder->converter;
    decoder->converter =
        sws_getCachedContext(before, frame->width, frame->height, frame->format, frame->width,
                             frame->height, AV_PIX_FMT_RGBA, SWS_BILINEAR, NULL, NULL, NULL);
    if (!decoder->converter)
        return fail("%s has a pixel format that cannot be converted", decoder->path);
    const int *matrix = sws_getCoefficients(frame->colorspace);
    sws_setColorspaceDetails(decoder->converter, matrix, frame->color_range == AVCOL_RANGE_JPEG,
                             matrix, 1, 0, 1 << 16, 1 << 16);
    /* The converter's vector code needs whole vectors in each row. */
    int stride = FFALIGN(4 * frame->width, ROW_SLACK) + ROW_SLACK;
    *rgbx = (Raster){frame->width, frame->height, 4, SAMPLE_U8,
                     .data = allocate_pixels(frame->height, stride)};
    sws_scale(decoder->converter, (const uint8_t *const *)frame->data, frame->linesize, 0,
              frame->height, (uint8_t *[4]){rgbx->u8}, (int[4]){stride});
    for (size_t y = 1, row = 4 * (size_t)frame->width; y < (size_t)frame->height; y++)
        memmove(rgbx->u8 + y * row, rgbx->u8 + y * stride, row);
    return true;
}

/* The matrix takes a stored (x, y) to (a x + c y, b x + d y): a quarter turn, or a mirror. */
static void turn_upright(Raster *rgbx, const int32_t *matrix)
{
    int32_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    bool sideways = labs(b) > labs(a);
    bool flip_x = sideways ? b < 0 : a < 0, flip_y = sideways ? c < 0 : d < 0;
    if (!sideways && !flip_x && !flip_y)
        return;
    int width = rgbx->width, height = rgbx->height;
    Raster upright = raster_new(sideways ? height : width, sideways ? width : height, 4, SAMPLE_U8);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            size_t p = flip_x ? width - 1 - x : x, q = flip_y ? height - 1 - y : y;
            upright.u32[sideways ? p * height + q : q * width + p] = rgbx->u32[y * width + x];
        }
    }
    raster_free(rgbx);
    *rgbx = upright;
}

static void note_facts(Decoder *decoder, const Raster *upright)
{
    VideoFacts *facts = &decoder->facts;
    AVRational rate = av_guess_frame_rate(decoder->format, decoder->stream, decoder->frame);
    if (decoder->stream->avg_frame_rate.num > 0)
        rate = decoder->stream->avg_frame_rate;
    bool timed = rate.num > 0 && rate.den > 0;
    facts->rate[0] = timed ? rate.num : DEFAULT_RATE;
    facts->rate[1] = timed ? rate.den : 1;
    AVRational shape =
        av_guess_sample_aspect_ratio(decoder->format, decoder->stream, decoder->frame);
    facts->aspect = shape.num > 0 ? av_q2d(shape) : 1;
    facts->aspect = upright->width == decoder->frame->width ? facts->aspect : 1 / facts->aspect;
    const AVStereo3D *stereo = side_data(decoder, AV_FRAME_DATA_STEREO3D, AV_PKT_DATA_STEREO3D);
    if (stereo &&
        (stereo->type == AV_STEREO3D_SIDEBYSIDE || stereo->type == AV_STEREO3D_TOPBOTTOM)) {
        facts->packing =
            stereo->type == AV_STEREO3D_SIDEBYSIDE ? PACKING_SIDE_BY_SIDE : PACKING_TOP_BOTTOM;
        facts->right_first = stereo->flags & AV_STEREO3D_FLAG_INVERT;
    }
    decoder->width = upright->width;
    decoder->height = upright->height;
}

bool decoder_read(Decoder *decoder, Raster *rgbx)
{
    bool found;
    *rgbx = (Raster){0};
    if (!next_frame(decoder, &found) || (found && !convert(decoder, rgbx)))
        return false;
    if (!found)
        return true;
    const int32_t *matrix =
        side_data(decoder, AV_FRAME_DATA_DISPLAYMATRIX, AV_PKT_DATA_DISPLAYMATRIX);
    if (matrix)
        turn_upright(rgbx, matrix);
    if (decoder->pictures++ == 0)
        note_facts(decoder, rgbx);
    if (decoder->frame->decode_error_flags)
        error_set("%s is damaged at frame %ld", decoder->path, decoder->pictures - 1);
    else if (rgbx->width != decoder->width || rgbx->height != decoder->height)
        error_set("%s: frame %ld is %dx%d, but the first is %dx%d", decoder->path,
                  decoder->pictures - 1, rgbx->width, rgbx->height, decoder->width,
                  decoder->height);
    else
        return true;
    raster_free(rgbx);
    return false;
}

const VideoFacts *decoder_facts(const Decoder *decoder)
{
    return &decoder->facts;
}

void decoder_close(Decoder *decoder)
{
    if (!decoder)
        return;
    close_file(decoder);
    av_packet_free(&decoder->packet);
    av_frame_free(&decoder->frame);
    sws_freeContext(decoder->converter);
    text_list_free(&decoder->files);
    free(decoder);
}
