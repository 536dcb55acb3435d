#include "image/tiff.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/pages.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <tiffio.h>
#include <xxhash.h>

#define CHECKSUM_PREFIX "stereopipe xxh3 "
enum { CHECKSUM_SIZE = 40, HEADER_ROOM = 4096, STRIP_BYTES = 1 << 20 };

static const int sample_formats[SAMPLE_TYPES] = {
    [SAMPLE_U8] = SAMPLEFORMAT_UINT,  [SAMPLE_I8] = SAMPLEFORMAT_INT,
    [SAMPLE_U16] = SAMPLEFORMAT_UINT, [SAMPLE_I16] = SAMPLEFORMAT_INT,
    [SAMPLE_U32] = SAMPLEFORMAT_UINT, [SAMPLE_F32] = SAMPLEFORMAT_IEEEFP,
};

/* A file in memory, for libtiff. */
typedef struct {
    uint8_t *bytes;
    uint64_t size, capacity, position;
} Memory;

static tmsize_t memory_read(thandle_t handle, void *to, tmsize_t count)
{
    Memory *m = handle;
    if (m->position >= m->size)
        return 0;
    uint64_t length = MIN((uint64_t)count, m->size - m->position);
    memcpy(to, m->bytes + m->position, length);
    m->position += length;
    return (tmsize_t)length;
}

static tmsize_t memory_write(thandle_t handle, void *from, tmsize_t count)
{
    Memory *m = handle;
    uint64_t end = m->position + count;
    if (end > m->capacity)
        m->bytes = reallocate(m->bytes, m->capacity = 2 * end, 1);
    if (m->position > m->size)
        memset(m->bytes + m->size, 0, m->position - m->size);
    if (from != m->bytes + m->position)
        memcpy(m->bytes + m->position, from, count);
    m->position = end;
    m->size = MAX(m->size, end);
    return count;
}

static toff_t memory_seek(thandle_t handle, toff_t offset, int whence)
{
    Memory *m = handle;
    return m->position = offset + (whence == SEEK_CUR   ? m->position
                                   : whence == SEEK_END ? m->size
                                                        : 0);
}

static int memory_close(thandle_t handle)
{
    (void)handle;
    return 0;
}

static toff_t memory_size(thandle_t handle)
{
    return ((Memory *)handle)->size;
}

__attribute__((format(printf, 2, 0))) static void keep_error(const char *module, const char *format,
                                                             va_list arguments)
{
    char text[ERROR_SIZE];
    (void)module;
    vsnprintf(text, sizeof text, format, arguments);
    error_set("not a whole, valid TIFF: %s", text);
}

static void install_handlers(void)
{
    TIFFSetErrorHandler(keep_error);
    TIFFSetWarningHandler(NULL);
}

static TIFF *open_memory(Memory *memory, const char *mode)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    error_set("not a whole, valid TIFF");
    return TIFFClientOpen("TIFF", mode, memory, memory_read, memory_write, memory_seek,
                          memory_close, memory_size, NULL, NULL);
}

static void spell_checksum(const Raster *raster, char text[CHECKSUM_SIZE])
{
    snprintf(text, CHECKSUM_SIZE, CHECKSUM_PREFIX "%016" PRIx64,
             (uint64_t)XXH3_64bits(raster->data, raster_bytes(raster)));
}

static void write_tags(TIFF *tiff, const Raster *raster, TiffCoding coding, int strip_rows)
{
    static const uint16_t unspecified[RASTER_MAX_CHANNELS];
    char checksum[CHECKSUM_SIZE];
    bool rgb = raster->channels == 3;
    spell_checksum(raster, checksum);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, checksum);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, raster->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, raster->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, raster->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)sample_bytes(raster->type));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, sample_formats[raster->type]);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, strip_rows);
    if (!rgb && raster->channels > 1)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, raster->channels - 1, unspecified);
    if (coding == TIFF_COMPRESSED) {
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
        TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    }
}

/* Enough for a plain TIFF. A compressed one grows. */
static size_t capacity_for(const Raster *raster, TiffCoding coding)
{
    return HEADER_ROOM + 16 * (size_t)raster->height +
           (coding == TIFF_PLAIN ? raster_bytes(raster) : 0);
}

static bool needs_big_tiff(const Raster *raster)
{
    return raster_bytes(raster) > INT32_MAX;
}

static uint8_t *write_tiff(const Raster *raster, TiffCoding coding, Memory memory, size_t *size)
{
    size_t row_bytes = raster_bytes(raster) / raster->height;
    int strip_rows = (int)CLAMP(STRIP_BYTES / row_bytes, 1, (size_t)raster->height);
    TIFF *tiff = allocated(open_memory(&memory, needs_big_tiff(raster) ? "w8" : "w"));
    write_tags(tiff, raster, coding, strip_rows);
    for (int y = 0; y < raster->height; y += strip_rows) {
        size_t bytes = MIN(strip_rows, raster->height - y) * row_bytes;
        if (TIFFWriteEncodedStrip(tiff, y / strip_rows, raster->u8 + y * row_bytes,
                                  (tmsize_t)bytes) < 0)
            allocated(NULL); /* nothing else can fail in memory */
    }
    TIFFClose(tiff);
    *size = memory.size;
    return memory.bytes;
}

uint8_t *tiff_encode(const Raster *raster, TiffCoding coding, size_t *size)
{
    Memory memory = {.capacity = capacity_for(raster, coding)};
    memory.bytes = allocate_pixels(memory.capacity, 1);
    return write_tiff(raster, coding, memory, size);
}

/* libtiff puts the strips right after the header, and finds them in place. */
uint8_t *tiff_encode_fetched(const Raster *raster, Fetch *fetch, size_t *size)
{
    Memory memory = {.capacity = capacity_for(raster, TIFF_PLAIN)};
    memory.bytes = pages_allocate(memory.capacity);
    Raster placed = *raster;
    placed.u8 =
        memory.bytes + (needs_big_tiff(raster) ? sizeof(TIFFHeaderBig) : sizeof(TIFFHeaderClassic));
    fetch(placed.data, raster->data, raster_bytes(raster));
    return write_tiff(&placed, TIFF_PLAIN, memory, size);
}

static bool read_shape(TIFF *tiff, Raster *raster)
{
    uint32_t width = 0, height = 0;
    uint16_t channels = 0, bits = 0, format = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &channels);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &format);
    if (!raster_check_size(width, height, channels))
        return false;
    for (SampleType type = 0; type < SAMPLE_TYPES; type++)
        if (sample_formats[type] == format && 8 * sample_bytes(type) == bits) {
            *raster = (Raster){
                .width = (int)width, .height = (int)height, .channels = channels, .type = type};
            return true;
        }
    return fail("the TIFF's %d-bit samples are none of uint8, int8, uint16, int16, uint32, float32",
                bits);
}

/* A TIFF stores its samples in blocks: strips or tiles, of all channels or of one. */
typedef struct {
    uint32_t width, height;
    int channels;
} Block;

static void place_block(const uint8_t *from, Block block, uint32_t left, uint32_t top, int channel,
                        Raster *raster)
{
    size_t sample = sample_bytes(raster->type), run = block.channels * sample;
    size_t pixel = raster->channels * sample;
    for (size_t y = 0; y < MIN(block.height, raster->height - top); y++)
        for (size_t x = 0; x < MIN(block.width, raster->width - left); x++)
            memcpy(raster->u8 + ((top + y) * raster->width + left + x) * pixel + channel * sample,
                   from + (y * block.width + x) * run, run);
}

static bool read_block(TIFF *tiff, Block block, uint32_t left, uint32_t top, int channel,
                       Raster *raster)
{
    size_t row_bytes = (size_t)block.width * block.channels * sample_bytes(raster->type);
    bool tiled = TIFFIsTiled(tiff), in_place = !tiled && block.channels == raster->channels;
    tmsize_t size =
        (tmsize_t)(row_bytes * (tiled ? block.height : MIN(block.height, raster->height - top)));
    uint8_t *to = in_place ? raster->u8 + top * row_bytes : allocate_pixels(size, 1);
    tmsize_t read =
        tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, channel), to, size)
              : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, channel), to, size);
    if (!in_place) {
        if (read == size)
            place_block(to, block, left, top, channel, raster);
        free(to);
    }
    return read == size;
}

static bool read_samples(TIFF *tiff, Raster *raster)
{
    uint16_t planar = 0, compression = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    if (compression == COMPRESSION_JPEG)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    Block block = {raster->width, 0, planar == PLANARCONFIG_SEPARATE ? 1 : raster->channels};
    TIFFGetFieldDefaulted(tiff, TIFFIsTiled(tiff) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &block.height);
    if (TIFFIsTiled(tiff))
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &block.width);
    else
        block.height = MIN(block.height, (uint32_t)raster->height);
    if (!raster_check_size(block.width, block.height, block.channels))
        return false;
    for (int channel = 0; channel < raster->channels; channel += block.channels)
        for (uint32_t top = 0; top < (uint32_t)raster->height; top += block.height)
            for (uint32_t left = 0; left < (uint32_t)raster->width; left += block.width)
                if (!read_block(tiff, block, left, top, channel, raster))
                    return false;
    return true;
}

static bool verify_checksum(TIFF *tiff, const Raster *raster)
{
    char *stored = NULL, actual[CHECKSUM_SIZE];
    if (!TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &stored) ||
        strncmp(stored, CHECKSUM_PREFIX, strlen(CHECKSUM_PREFIX)) != 0)
        return true;
    spell_checksum(raster, actual);
    return strcmp(stored, actual) == 0 || fail("damaged: the samples do not match their checksum");
}

static bool has_raster_layout(TIFF *tiff)
{
    uint16_t planar = 0, compression = 0, fill_order = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_FILLORDER, &fill_order);
    return planar == PLANARCONFIG_CONTIG && compression == COMPRESSION_NONE &&
           fill_order == FILLORDER_MSB2LSB && !TIFFIsTiled(tiff) && !TIFFIsByteSwapped(tiff);
}

/* Succeeds if the strips lie end to end, with no padding, and before the last byte. */
static bool borrow_samples(TIFF *tiff, const Memory *memory, Raster *raster)
{
    uint64_t start = TIFFGetStrileOffset(tiff, 0), size = raster_bytes(raster);
    uint64_t stride = TIFFStripSize64(tiff), done = 0;
    if (!has_raster_layout(tiff) || start >= memory->size || size >= memory->size - start ||
        TIFFScanlineSize64(tiff) * raster->height != size)
        return false;
    for (uint32_t strip = 0; done < size; strip++, done += stride)
        if (!stride || TIFFGetStrileOffset(tiff, strip) != start + done ||
            TIFFGetStrileByteCount(tiff, strip) != MIN(stride, size - done))
            return false;
    raster->u8 = memory->bytes + start;
    return raster->borrowed = true;
}

typedef enum { DESCRIBE, COPY, BORROW, BORROW_AGAIN } Purpose;

static bool take_samples(TIFF *tiff, const Memory *memory, Purpose purpose, Raster *raster)
{
    if (purpose != COPY && borrow_samples(tiff, memory, raster))
        return true;
    raster->data = allocate_pixels(raster_bytes(raster) + 1, 1);
    return read_samples(tiff, raster);
}

static bool read_tiff(const uint8_t *bytes, size_t size, Purpose purpose, Raster *raster)
{
    Memory memory = {.bytes = (uint8_t *)bytes, .size = size};
    *raster = (Raster){0};
    TIFF *tiff = open_memory(&memory, "rm");
    if (!tiff)
        return false;
    bool ok = read_shape(tiff, raster) &&
              (purpose == DESCRIBE || (take_samples(tiff, &memory, purpose, raster) &&
                                       (purpose == BORROW_AGAIN || verify_checksum(tiff, raster))));
    if (!ok)
        raster_free(raster);
    TIFFClose(tiff);
    return ok;
}

bool tiff_decode(const uint8_t *bytes, size_t size, Raster *raster)
{
    return read_tiff(bytes, size, COPY, raster);
}

bool tiff_borrow(const uint8_t *bytes, size_t size, Raster *raster)
{
    return read_tiff(bytes, size, BORROW, raster);
}

bool tiff_borrow_again(const uint8_t *bytes, size_t size, Raster *raster)
{
    return read_tiff(bytes, size, BORROW_AGAIN, raster);
}

bool tiff_describe(const uint8_t *bytes, size_t size, Raster *raster)
{
    return read_tiff(bytes, size, DESCRIBE, raster);
}

static bool holds_grey_or_rgb(TIFF *tiff)
{
    uint16_t photometric = PHOTOMETRIC_MINISBLACK, bits = 0;
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    return bits >= 8 && (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_RGB);
}

static bool blocks_fit(TIFF *tiff, uint64_t size)
{
    uint32_t blocks = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t i = 0; i < blocks; i++)
        if (TIFFGetStrileOffset(tiff, i) + TIFFGetStrileByteCount(tiff, i) > size)
            return fail("the TIFF is cut short");
    return true;
}

static bool read_rgba(TIFF *tiff, bool with_samples, Raster *raster)
{
    uint32_t width = 0, height = 0;
    uint16_t as_stored = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &as_stored);
    if (!raster_check_size(width, height, 4))
        return false;
    *raster = (Raster){.width = (int)width, .height = (int)height, .channels = 4};
    if (!with_samples)
        return true;
    *raster = raster_new(raster->width, raster->height, 4, SAMPLE_U8);
    return TIFFReadRGBAImageOriented(tiff, width, height, raster->u32, as_stored, 1);
}

bool tiff_decode_picture(const uint8_t *bytes, size_t size, bool with_samples, Raster *raster)
{
    Memory memory = {.bytes = (uint8_t *)bytes, .size = size};
    *raster = (Raster){0};
    TIFF *tiff = open_memory(&memory, "rmc");
    if (!tiff)
        return false;
    bool ok =
        blocks_fit(tiff, size) &&
        (holds_grey_or_rgb(tiff) ? read_tiff(bytes, size, with_samples ? COPY : DESCRIBE, raster)
                                 : read_rgba(tiff, with_samples, raster));
    if (!ok)
        raster_free(raster);
    TIFFClose(tiff);
    return ok;
}
