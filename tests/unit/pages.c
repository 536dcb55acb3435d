#include "base/pages.h"

#include "base/jobs.h"
#include "support/test.h"

enum { BLOCKS = 5, STRIDE = 4099 };

typedef struct {
    uint8_t *bytes, mark;
    size_t size;
} Block;

static Block marked_block(size_t size, uint8_t mark)
{
    Block block = {pages_allocate(size), mark, size};
    for (size_t i = 0; i < size; i += STRIDE)
        block.bytes[i] = block.bytes[size - 1 - i] = mark;
    return block;
}

static bool release_intact(const Block *block)
{
    bool intact = (uintptr_t)block->bytes % VECTOR_BYTES == 0;
    for (size_t i = 0; i < block->size; i += STRIDE)
        intact &=
            block->bytes[i] == block->mark && block->bytes[block->size - 1 - i] == block->mark;
    pages_release(block->bytes);
    return intact;
}

/* Half of them lie close to where the layout changes. */
static size_t random_size(Random *random)
{
    return random_below(random, 2)
               ? random_below(random, 4 * HUGE_PAGE)
               : (1 + random_below(random, 12)) * (HUGE_PAGE / 4) - random_below(random, 130);
}

static bool churn(void *context, int job)
{
    (void)context;
    Random random = {job};
    Block blocks[BLOCKS] = {0};
    bool intact = true;
    for (int i = 0; i < 60; i++) {
        Block *block = &blocks[random_below(&random, BLOCKS)];
        intact &= release_intact(block);
        *block = marked_block(random_size(&random), (uint8_t)(1 + 60 * job + i));
    }
    for (int i = 0; i < BLOCKS; i++)
        intact &= release_intact(&blocks[i]);
    return intact;
}

TEST(blocks_of_any_size_keep_their_bytes)
{
    assert_true(jobs_each(4, NULL, churn));
}

TEST(a_block_gets_the_pages_of_one_of_another_size)
{
    const size_t large = 16 * (size_t)HUGE_PAGE, small = 5 * (size_t)HUGE_PAGE;
    pages_release(memset(pages_allocate(large), 7, large));
    uint8_t *block = pages_allocate(small);
    for (size_t i = HUGE_PAGE / 2; i < small; i += HUGE_PAGE)
        assert_int_equal(block[i], 7);
    pages_release(block);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_gets_the_pages_of_one_of_another_size),
        cmocka_unit_test(blocks_of_any_size_keep_their_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
