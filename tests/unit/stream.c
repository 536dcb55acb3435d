#include "base/input.h"
#include "mvs/worklist.h"

#include "support/test.h"

static Raster random_raster(Random *random, int width, int height, int channels, SampleType type)
{
    Raster raster = raster_new(width, height, channels, type);
    for (size_t i = 0; i < raster_bytes(&raster); i++)
        raster.u8[i] = (uint8_t)random_bits(random);
    return raster;
}

TEST(any_raster_survives_a_record)
{
    Random random = {1};
    for (int i = 0; i < 120; i++) {
        int width = 1 + random_below(&random, 70), height = 1 + random_below(&random, 9);
        Raster raster = random_raster(&random, width, height, 1 + i % 5, i % SAMPLE_TYPES), back;
        Record record = record_new("test");
        record_set_raster(&record, "raster", &raster, i / 60 ? TIFF_COMPRESSED : TIFF_PLAIN);
        assert_ok(record_get_raster(&record, "raster", &back));
        assert_true(back.width == width && back.height == height && back.type == raster.type);
        assert_memory_equal(back.data, raster.data, raster_bytes(&raster));
        raster_free(&raster);
        raster_free(&back);
        record_free(&record);
    }
}

static void copy(void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

/* Some have several strips. */
TEST(a_raster_is_fetched_and_lent_unchanged)
{
    Random random = {4};
    for (int i = 0; i < 24; i++) {
        int width = 1 + random_below(&random, 500), height = 1 + random_below(&random, 500);
        Raster raster = random_raster(&random, width, height, 1 + i % 5, i % SAMPLE_TYPES);
        Record plain = {0}, record = {0};
        Loan loan;
        record_set_raster(&plain, "raster", &raster, TIFF_PLAIN);
        record_fetch_raster(&record, "raster", &raster, copy);
        assert_true(records_equal(&plain, &record));
        if (i >= 18)
            record_set_raster(&record, "raster", &raster, TIFF_COMPRESSED);
        assert_ok(record_lend_raster(&record, "raster", FIRST_READING, &loan));
        assert_int_equal(loan.raster.borrowed, i < 18);
        assert_memory_equal(loan.raster.data, raster.data, raster_bytes(&raster));
        loan_end(&loan);
        raster_free(&raster);
        record_free(&plain);
        record_free(&record);
    }
}

/* Each key holds nothing, or a list or a blob of its own length. */
TEST(a_record_behaves_as_a_map)
{
    static const char *const keys[] = {"", "a", "bb", "ccc", "a longer key"};
    const int values[20] = {7, -300, 70000};
    int lengths[] = {-1, -1, -1, -1, -1}, back[20], count;
    Random random = {2};
    Record record = {0};
    for (int step = 0; step < 2000; step++) {
        int k = random_below(&random, 5), length = lengths[k] = random_below(&random, 25) - 5;
        if (length < 0)
            record_remove(&record, keys[k]);
        else if (length % 2)
            record_set_field(&record, keys[k], true, (Blob){length, .bytes = allocate(length, 1)});
        else
            record_set_ints(&record, keys[k], length, values);
        int present = 0;
        for (k = 0; k < 5; k++) {
            const Field *field = record_find(&record, keys[k]);
            present += field != NULL;
            assert_int_equal(field != NULL, lengths[k] >= 0);
            if (!field)
                continue;
            count = (int)field_value(field).size;
            assert_ok(field->binary ||
                      record_get_ints(&record, keys[k], -300, 70000, 20, back, &count));
            assert_int_equal(count, lengths[k]);
        }
        assert_int_equal(record.count, present);
    }
    record_free(&record);
}

static MappedFile two_views(void)
{
    const Pinhole camera = {3, 2, 5, 5, 1, 1, {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0.1, 2, 3}}};
    const char *path = scratch_path("whole.mvs");
    Raster image = random_raster(&(Random){3}, 3, 2, 1, SAMPLE_U8);
    Output output;
    MappedFile file = {0};
    assert_ok(output_open(&output, path));
    for (int i = -1; i < 2; i++) {
        Record record = i < 0 ? scene_record_new("id", 2, (const char *[]){"a", "b"})
                              : view_record_new("id", i, "name", &camera);
        if (i >= 0)
            record_set_raster(&record, "image", &image, TIFF_PLAIN);
        assert_ok(record_write(&record, &output));
        record_free(&record);
    }
    assert_ok(output_close(&output, true) && file_map(path, &file));
    raster_free(&image);
    return file;
}

/* Gives a hash of the names, cameras and images, or 0 if the stream is refused. */
static uint64_t digest(const uint8_t *bytes, size_t size)
{
    Scene scene;
    Worklist list = {0};
    Random hash = {0};
    bool ok =
        scene_load(&scene, &(TextList){(char *[]){(char *)scratch_write("s", bytes, size)}, 1}) &&
        worklist_make(&list, &scene, &(CommonOptions){0}, (Needs){0});
    for (const View *view = scene.views; ok && view < scene.views + scene.count; view++) {
        Loan image;
        ok = view_lend(view, LAYER_IMAGE, FIRST_READING, &image);
        for (size_t i = 0; ok && i < sizeof view->camera; i++)
            hash = random_keyed(hash.state + ((const uint8_t *)&view->camera)[i],
                                image.raster.u8[i % 6]);
        hash = random_keyed(hash.state, view->name[0]);
        loan_end(&image);
    }
    free(list.views);
    scene_free(&scene);
    return ok ? hash.state : 0;
}

TEST(a_stream_cut_at_any_byte_is_refused)
{
    MappedFile file = two_views();
    for (size_t size = 0; size <= file.size; size++)
        assert_int_equal(digest(file.bytes, size) != 0, size == file.size);
    file_unmap(&file);
}

TEST(damage_to_any_byte_is_refused_or_harmless)
{
    MappedFile file = two_views();
    uint64_t whole = digest(file.bytes, file.size);
    uint8_t *bytes = memcpy(allocate(file.size, 1), allocated((void *)file.bytes), file.size);
    for (size_t at = 0; at < file.size; bytes[at] = file.bytes[at], at++) {
        bytes[at] ^= 1 << at % 8;
        uint64_t damaged = digest(bytes, file.size);
        assert_true(damaged == 0 || damaged == whole);
    }
    free(bytes);
    file_unmap(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_raster_survives_a_record),
        cmocka_unit_test(a_raster_is_fetched_and_lent_unchanged),
        cmocka_unit_test(a_record_behaves_as_a_map),
        cmocka_unit_test(a_stream_cut_at_any_byte_is_refused),
        cmocka_unit_test(damage_to_any_byte_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
