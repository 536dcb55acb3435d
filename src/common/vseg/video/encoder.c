#include "vseg/video/encoder.h"

#include "vseg/video/ffmpeg.h"

#include <errno.h>
#include <omp.h>

enum { BUFFER_BYTES = 1 << 16, QUANTISER = 3, LARGEST_TERM = 65535 };

#if LIBAVFORMAT_VERSION_MAJOR < 61
typedef uint8_t WrittenByte;
#else
typedef const uint8_t WrittenByte;
#endif

struct Encoder {
    Output *output;
    AVFormatContext *format;
    AVCodecContext *codec;
    AVFrame *frame;
    AVPacket *packet;
    struct SwsContext *converter;
};

static int write_bytes(void *file, WrittenByte *bytes, int size)
{
    return fwrite(bytes, 1, size, file) == (size_t)size ? size : AVERROR(errno);
}

static int64_t seek(void *file, int64_t offset, int whence)
{
    if (whence & AVSEEK_SIZE)
        return AVERROR(ENOSYS);
    return fseeko(file, offset, whence & ~AVSEEK_FORCE) == 0 ? ftello(file) : AVERROR(errno);
}

static bool written(const Encoder *encoder, int result)
{
    return ffmpeg_ok(result, "write", encoder->output->name);
}

/* Most codecs need an even size, so an odd picture is stretched by a pixel. */
static bool open_codec(Encoder *encoder, const AVCodec *kind, const Clip *clip)
{
    AVCodecContext *codec = encoder->codec = allocated(avcodec_alloc_context3(kind));
    codec->width = FFALIGN(clip->width, 2);
    codec->height = FFALIGN(clip->height, 2);
    codec->pix_fmt = kind->pix_fmts ? kind->pix_fmts[0] : AV_PIX_FMT_YUV420P;
    codec->colorspace = AVCOL_SPC_SMPTE170M;
    codec->sample_aspect_ratio = av_d2q(clip->aspect, UINT8_MAX);
    av_reduce(&codec->framerate.num, &codec->framerate.den, clip->rate[0], clip->rate[1],
              LARGEST_TERM);
    codec->time_base = av_inv_q(codec->framerate);
    codec->thread_count = omp_get_max_threads();
    if (encoder->format->oformat->flags & AVFMT_GLOBALHEADER)
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AVDictionary *options = NULL; /* each codec takes those that it knows */
    av_dict_parse_string(&options, "preset=veryfast:crf=20:deadline=realtime:cpu-used=6", "=", ":",
                         0);
    if (kind->id == AV_CODEC_ID_MPEG4 || kind->id == AV_CODEC_ID_MPEG2VIDEO)
        codec->qmax = QUANTISER;
    int result = avcodec_open2(codec, kind, &options);
    av_dict_free(&options);
    return ffmpeg_ok(result, "encode", encoder->output->name);
}

static bool start_file(Encoder *encoder)
{
    const AVCodecContext *codec = encoder->codec;
    AVStream *stream = allocated(avformat_new_stream(encoder->format, NULL));
    stream->time_base = codec->time_base;
    stream->avg_frame_rate = codec->framerate;
    stream->sample_aspect_ratio = codec->sample_aspect_ratio;
    encoder->frame->width = codec->width;
    encoder->frame->height = codec->height;
    encoder->frame->format = codec->pix_fmt;
    encoder->frame->pts = 0;
    encoder->format->flags |= AVFMT_FLAG_BITEXACT;
    encoder->format->pb = allocated(avio_alloc_context(
        allocated(av_malloc(BUFFER_BYTES)), BUFFER_BYTES, 1, encoder->output->file, NULL,
        write_bytes, encoder->output->path ? seek : NULL));
    return written(encoder, av_frame_get_buffer(encoder->frame, 0)) &&
           written(encoder, avcodec_parameters_from_context(stream->codecpar, codec)) &&
           written(encoder, avformat_write_header(encoder->format, NULL));
}

Encoder *encoder_open(const char *path, const Clip *clip, Output *output)
{
    av_log_set_level(AV_LOG_QUIET);
    bool named = path && strcmp(path, "-") != 0 && strncmp(path, "/dev/", strlen("/dev/")) != 0;
    const AVOutputFormat *container = av_guess_format(NULL, named ? path : ".y4m", NULL);
    const AVCodec *kind = container ? avcodec_find_encoder(container->video_codec) : NULL;
    if (!kind || (container->flags & AVFMT_NOFILE)) {
        error_set("cannot tell a video format from the name %s: end it in .mp4, .mkv or .y4m",
                  path);
        return NULL;
    }
    Encoder *encoder = allocate(1, sizeof *encoder);
    *encoder = (Encoder){output, .frame = allocated(av_frame_alloc()),
                         .packet = allocated(av_packet_alloc())};
    if (written(encoder, avformat_alloc_output_context2(&encoder->format, container, NULL, NULL)) &&
        open_codec(encoder, kind, clip) && start_file(encoder))
        return encoder;
    encoder_close(encoder, false);
    return NULL;
}

/* NULL drains the codec. */
static bool encode(Encoder *encoder, const AVFrame *frame)
{
    int result = avcodec_send_frame(encoder->codec, frame);
    while (result >= 0 && (result = avcodec_receive_packet(encoder->codec, encoder->packet)) >= 0) {
        encoder->packet->duration = 1;
        av_packet_rescale_ts(encoder->packet, encoder->codec->time_base,
                             encoder->format->streams[0]->time_base);
        result = av_interleaved_write_frame(encoder->format, encoder->packet);
    }
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF || written(encoder, result);
}

bool encoder_write(Encoder *encoder, const Raster *rgbx)
{
    AVFrame *frame = encoder->frame;
    encoder->converter = allocated(sws_getCachedContext(
        encoder->converter, rgbx->width, rgbx->height, AV_PIX_FMT_RGB0, frame->width, frame->height,
        frame->format, SWS_BILINEAR, NULL, NULL, NULL));
    if (!written(encoder, av_frame_make_writable(frame)))
        return false;
    sws_scale(encoder->converter, (const uint8_t *[4]){rgbx->u8}, (int[4]){4 * rgbx->width}, 0,
              rgbx->height, frame->data, frame->linesize);
    bool ok = encode(encoder, frame);
    frame->pts++;
    return ok;
}

bool encoder_close(Encoder *encoder, bool ok)
{
    if (!encoder)
        return ok;
    ok = ok && encode(encoder, NULL) && written(encoder, av_write_trailer(encoder->format));
    if (encoder->format && encoder->format->pb) {
        av_free(encoder->format->pb->buffer);
        avio_context_free(&encoder->format->pb);
    }
    avformat_free_context(encoder->format);
    avcodec_free_context(&encoder->codec);
    av_frame_free(&encoder->frame);
    av_packet_free(&encoder->packet);
    sws_freeContext(encoder->converter);
    free(encoder);
    return ok;
}
