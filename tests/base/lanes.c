/* Holds the lane layer to scalar definitions, bit for bit. Built once for each instruction set. */
#include "base/lane_pairs.h"
#include "support/support.h"
#include "tessera/render.h"

#include <float.h>
#include <math.h>

enum { ROUNDS = 4000, TABLE_ROWS = 64, ROW_WORDS = 5 };

#define EACH_ROUND for (int turn = 0; turn < ROUNDS; turn++)
#define EXPECT_WORDS(vector, definition)                                                                     \
    do {                                                                                                     \
        const vi actual = (vi)(vector);                                                                      \
        for (int i = 0; i < LANES; i++)                                                                      \
            assert_int_equal((uint32_t)actual[i], (uint32_t)(definition));                                   \
    } while (0)
/* For what is only moved or chosen, even a NaN keeps its bits. */
#define EXPECT_FLOATS(vector, definition) EXPECT_WORDS(vector, bits_of(definition))
#define EXPECT_NUMBERS(vector, definition) EXPECT_FLOATS(with_one_nan(vector), one_nan(definition))

static uint64_t seed = 1;

static int32_t bits_of(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static float one_nan(float x) {
    return isnan(x) ? NAN : x;
}

static vf with_one_nan(vf x) {
    for (int i = 0; i < LANES; i++)
        x[i] = one_nan(x[i]);
    return x;
}

static int below(int count) {
    return (int)random_between(&seed, 0, count);
}

static vi numbers_below(int count) {
    vi x = {0};
    for (int i = 0; i < LANES; i++)
        x[i] = below(count);
    return x;
}

/* Each half is often at an end of its range. */
static vi any_words(void) {
    static const uint16_t EDGES[] = {0, 1, 0x4000, 0x7fff, 0x8000, 0x8001, 0xffff};
    vi16 x = {0};
    for (int i = 0; i < 2 * LANES; i++)
        x[i] = (int16_t)(below(2) ? EDGES[below(sizeof EDGES / sizeof *EDGES)] : below(0x10000));
    return (vi)x;
}

static vf any_floats(void) {
    static const float EDGES[] = {0,          FLT_TRUE_MIN, FLT_MIN,     0.49999997f, 0.5f,          1,
                                  8388607.5f, 0x1p23f,      0x1p23f + 1, 0x1p31f,     0x1p31f - 128, 0x1p32f,
                                  FLT_MAX,    INFINITY,     NAN};
    vf x = (vf)any_words();
    for (int i = 0; i < LANES; i++) {
        const int kind = below(3);
        if (kind == 0) x[i] = EDGES[below(sizeof EDGES / sizeof *EDGES)];
        if (kind == 1) x[i] = (float)below(40) / 4;
        if (below(2)) x[i] = -x[i];
    }
    return x;
}

static int32_t integer_of(float whole) {
    return fabsf(whole) < 0x1p31f ? (int32_t)whole : INT32_MIN;
}

static void arithmetic_is_rounded_once(void **state) {
    (void)state;
    EACH_ROUND {
        const vf a = any_floats(), b = any_floats(), c = any_floats();
        EXPECT_NUMBERS(a * b + c, (float)((double)a[i] * b[i]) + c[i]);
        EXPECT_NUMBERS(a / b, (float)((double)a[i] / b[i]));
        EXPECT_NUMBERS(vf_sqrt(a), (float)sqrt((double)a[i]));
        EXPECT_FLOATS(vf_abs(a), fabsf(a[i]));
    }
    /* Nothing is flushed to zero. */
    const volatile float least = FLT_MIN;
    EXPECT_WORDS(vf_splat(least) * 0.5f, 0x400000);
}

static void minimum_and_maximum_give_the_second_unless_the_first_wins(void **state) {
    (void)state;
    const volatile float zero = 0; /* With a constant, clang gets the definition itself wrong on arm64. */
    EACH_ROUND {
        const vf a = any_floats(), b = any_floats();
        EXPECT_FLOATS(vf_min(a, b), isless(a[i], b[i]) ? a[i] : b[i]);
        EXPECT_FLOATS(vf_max(a, b), isgreater(a[i], b[i]) ? a[i] : b[i]);
        EXPECT_FLOATS(vf_at_least(a, 0), isgreater(a[i], zero) ? a[i] : zero);
        EXPECT_FLOATS(vf_clamp(a, -1, 2), isnan(a[i]) ? -1 : fminf(fmaxf(a[i], -1), 2));
        const vi m = any_words(), n = any_words();
        EXPECT_WORDS(vi_min(m, n), m[i] < n[i] ? m[i] : n[i]);
        EXPECT_WORDS(vi_max(m, n), m[i] > n[i] ? m[i] : n[i]);
        EXPECT_WORDS(vi_clamp(m, -5, 9), m[i] < -5 ? -5 : m[i] > 9 ? 9 : m[i]);
    }
}

static void conversions_agree_even_out_of_range(void **state) {
    (void)state;
    EACH_ROUND {
        const vf x = any_floats();
        EXPECT_NUMBERS(vf_floor(x), floorf(x[i]));
        EXPECT_WORDS(vi_round(x), integer_of(nearbyintf(x[i])));
        EXPECT_WORDS(vi_truncate(x), integer_of(truncf(x[i])));
        const vi n = any_words();
        EXPECT_FLOATS(vf_from_int(n), (float)(double)n[i]);
    }
}

static void masks_choose_lanes(void **state) {
    (void)state;
    EACH_ROUND {
        const vi x = any_words(), mask = x < 0, a = any_words(), b = any_words();
        EXPECT_WORDS(vi_select(mask, a, b), x[i] < 0 ? a[i] : b[i]);
        EXPECT_WORDS(vf_select(mask, (vf)a, (vf)b), x[i] < 0 ? a[i] : b[i]);
        EXPECT_WORDS(vi_select_by_sign(x, a, b), x[i] < 0 ? a[i] : b[i]);
        EXPECT_WORDS(vf_where(mask, (vf)a), x[i] < 0 ? a[i] : 0);
        const vf f = any_floats(), g = any_floats();
        unsigned signs = 0, equal = 0;
        for (int i = 0; i < LANES; i++) {
            signs |= (unsigned)(x[i] < 0) << i;
            equal |= (unsigned)(f[i] == g[i]) << i;
        }
        assert_int_equal(vi_signs(x), signs);
        assert_int_equal(vf_equal_bits(f, g), equal);
    }
}

static void every_mask_compresses(void **state) {
    (void)state;
    const vi x = vi_lane_numbers() * 0x01030507 - 9;
    for (unsigned chosen = 0; chosen <= ALL_LANES; chosen++) {
        int32_t kept[LANES + 1] = {[LANES] = 77};
        vi_compress(kept, chosen, x);
        int count = 0;
        for (int i = 0; i < LANES; i++)
            if (chosen >> i & 1) assert_int_equal(kept[count++], x[i]);
        assert_int_equal(kept[LANES], 77);
        const vi mask = (vi_splat((int32_t)chosen) >> vi_lane_numbers() & 1) != 0;
        assert_int_equal(vi_any(mask), count > 0);
        assert_int_equal(vi_all(mask), count == LANES);
    }
}

static void q15_products_round_and_wrap(void **state) {
    (void)state;
    EACH_ROUND {
        const vi16 a = (vi16)any_words(), b = (vi16)any_words(),
                   product = (vi16)vi_multiply_q15((vi)a, (vi)b);
        for (int i = 0; i < 2 * LANES; i++)
            assert_int_equal((uint16_t)product[i], (uint16_t)(int32_t)floor(a[i] * b[i] / 32768.0 + 0.5));
    }
}

static void loads_fetch_each_lanes_own_words(void **state) {
    (void)state;
    _Alignas(64) int32_t table[TABLE_ROWS * ROW_WORDS];
    for (int i = 0; i < TABLE_ROWS * ROW_WORDS; i += LANES)
        vi_store(table + i, any_words());
    const uint8_t *bytes = (const uint8_t *)table;
    const size_t scale = ROW_WORDS * sizeof *table;
    EACH_ROUND {
        const int start = below(TABLE_ROWS);
        EXPECT_WORDS(vi_load(table + start), table[start + i]);
        EXPECT_WORDS(vi_load_bytes(bytes + start), bytes[start + i]);
        const vi few = numbers_below(16), rows = numbers_below(TABLE_ROWS);
        EXPECT_WORDS(vi_look_up(table, few), table[few[i]]);
        EXPECT_WORDS(vf_gather((const float *)table + 9, rows - 9), table[rows[i]]);

        int32_t index[LANES];
        vi_store(index, rows);
        EXPECT_WORDS(vf_load_groups(table, index, scale), table[index[i / 4 * 4] * ROW_WORDS + i % 4]);
        vi pairs[2];
        vf words[4], same[4];
        vi_load_pairs(table, index, scale, pairs);
        vf_load_rows(table, index, scale, words);
        vf_splat_row(table + start, same);
        for (int word = 0; word < 4; word++) {
            EXPECT_WORDS(pairs[word % 2], table[index[i] * ROW_WORDS + word % 2]);
            EXPECT_WORDS(words[word], table[index[i] * ROW_WORDS + word]);
            EXPECT_WORDS(same[word], table[start + word]);
        }
    }
}

static void stores_put_each_lane_in_its_place(void **state) {
    (void)state;
    const vi words[4] = {any_words(), any_words(), any_words(), any_words()};
    int32_t rows[LANES][4], image[LANES / 4][ROW_WORDS], backwards[LANES];
    vi_store_as_rows(rows, words);
    for (int word = 0; word < 4; word++)
        EXPECT_WORDS(words[word], rows[i][word]);
    vi_store_rows(image, ROW_WORDS, words[0]);
    EXPECT_WORDS(words[0], image[i / 4][i % 4]);
    float scattered[LANES];
    vi_store(backwards, LANES - 1 - vi_lane_numbers());
    vf_scatter(scattered, backwards, (vf)words[1]);
    EXPECT_FLOATS(words[1], scattered[LANES - 1 - i]);
}

static void shuffles_move_whole_lanes(void **state) {
    (void)state;
    vf in[4], out[4], spread[4];
    float run[4 * LANES];
    for (int i = 0; i < 4 * LANES; i++)
        run[i] = in[i / LANES][i % LANES] = (float)i;
    vf_transpose_groups(in, out);
    vf_spread_lanes(in[0], spread);
    for (int word = 0; word < 4; word++) {
        EXPECT_FLOATS(out[word], in[i % 4][i / 4 * 4 + word]);
        EXPECT_FLOATS(spread[word], in[0][i / 4 * 4 + word]);
    }
    EXPECT_FLOATS(in[1], vf_group(in[1], i / 4)[i % 4]);
    EXPECT_FLOATS(vf_evens(in[0], in[1]), (float)(2 * i));
    EXPECT_FLOATS(vf_odds(in[0], in[1]), (float)(2 * i + 1));
    EXPECT_FLOATS(vf_load_doubled(run + 1), 0.75f + (float)i / 2);
}

static void extremes_are_found_in_any_lane(void **state) {
    (void)state;
    EACH_ROUND {
        vi x[4];
        int32_t least[4] = {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
        for (int i = 0; i < 4 * LANES; i++) {
            const int32_t value = x[i / LANES][i % LANES] = below(2000) - 1000;
            if (value < least[i / LANES]) least[i / LANES] = value;
        }
        const quad_int found = vi_least_of_each(x);
        assert_memory_equal(&found, least, sizeof least);
        assert_near(vf_greatest(vf_from_int(-x[0])), -least[0], 0);
    }
}

/* Apart from main(), which must also run on a CPU without this instruction set. */
__attribute__((noinline)) static int run_all(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_is_rounded_once),
        cmocka_unit_test(minimum_and_maximum_give_the_second_unless_the_first_wins),
        cmocka_unit_test(conversions_agree_even_out_of_range),
        cmocka_unit_test(masks_choose_lanes),
        cmocka_unit_test(every_mask_compresses),
        cmocka_unit_test(q15_products_round_and_wrap),
        cmocka_unit_test(loads_fetch_each_lanes_own_words),
        cmocka_unit_test(stores_put_each_lane_in_its_place),
        cmocka_unit_test(shuffles_move_whole_lanes),
        cmocka_unit_test(extremes_are_found_in_any_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void) {
    enum { SKIPPED = 77 };
    return tsr_isa_available(TESTED_ISA) ? run_all() : SKIPPED;
}
