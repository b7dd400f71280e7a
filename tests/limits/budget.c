#include "base/budget.h"

#include "base/spare_memory.h"
#include "base/writer.h"
#include "support/frames.h"
#include "support/shell.h"

enum { MIB = 1 << 20 };

static void put(const char *root, const char *name, const char *contents) {
    tsr_error err;
    const tsr_bytes bytes = {(const uint8_t *)contents, strlen(contents)};
    assert_true(tsr_file_write(text("%s/%s", root, name), bytes, &err));
}

static void spare_memory_is_the_least_of_the_machine_and_each_group(void **state) {
    (void)state;
    const char *root = scratch_path("v2");
    assert_true(tsr_spare_memory(root) > 1LL << 50);
    put(root, "proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   1000 kB\nSwapFree:  24 kB\n");
    assert_int_equal(tsr_spare_memory(root), MIB);
    put(root, "proc/self/cgroup", "0::/pod/app\n");
    put(root, "sys/fs/cgroup/pod/app/memory.max", "max\n");
    assert_int_equal(tsr_spare_memory(root), MIB);
    put(root, "sys/fs/cgroup/pod/memory.max", "500000\n");
    put(root, "sys/fs/cgroup/pod/memory.stat", "anon_thp 7\nanon 100000\nfile 300000\nshmem 50000\n");
    assert_int_equal(tsr_spare_memory(root), 350000 + 24 * 1024);
    put(root, "sys/fs/cgroup/pod/memory.swap.max", "0\n");
    assert_int_equal(tsr_spare_memory(root), 350000);
}

static void version_1_limits_memory_and_swap_together(void **state) {
    (void)state;
    const char *root = scratch_path("v1");
    put(root, "proc/meminfo", "MemAvailable: 1000 kB\nSwapFree: 1000 kB\n");
    put(root, "proc/self/cgroup", "4:memory:/docker/12ab\n");
    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    assert_int_equal(tsr_spare_memory(root), 2000 * 1024);
    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "500000\n");
    put(root, "sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "600000\n");
    put(root, "sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 200000\ntotal_rss_huge 0\n");
    assert_int_equal(tsr_spare_memory(root), 400000);
}

static void blocks_count_before_they_are_touched(void **state) {
    (void)state;
    const int64_t before = tsr_budget_held();
    tsr_memory_set_budget(1000 * (size_t)MIB);
    void *first = tsr_alloc(600, MIB);
    assert_non_null(first);
    assert_int_equal(tsr_memory_exceeded_budget(), 0);
    assert_null(tsr_alloc(600, MIB));
    assert_false(tsr_budget_has_room(600 * (size_t)MIB));
    assert_int_equal(tsr_memory_exceeded_budget(), 1000 * MIB);
    tsr_free(first);
    assert_int_equal(tsr_budget_held(), before);
    assert_true(tsr_budget_has_room(600 * (size_t)MIB));
    tsr_memory_set_budget(0);
}

/* Linux would grant each of these, and kill the process that filled them. */
static void default_budget_is_what_the_system_has(void **state) {
    (void)state;
    const size_t part = (size_t)tsr_spare_memory("") / 5 * 3;
    assert_true(tsr_budget_take((int64_t)part));
    assert_false(tsr_budget_take((int64_t)part));
    tsr_budget_adjust(-(int64_t)part);
}

static void option_sets_the_budget(void **state) {
    (void)state;
    const char *err = run(2, "tessera render still.json spin.json --size 16000x16000 --memory 200M").err;
    assert_contains(err, "still.json: out of memory");
    assert_contains(err, "the memory budget of 200 MiB was not enough; --memory sets another");
    assert_files(".", "spin.json still.json ");
    run(0, "tessera render still.json --memory 1GiB");
    assert_contains(run(2, "tessera render still.json --memory 512").err, "such as 512M or 8G");
}

static void budget_covers_what_cjson_would_allocate(void **state) {
    (void)state;
    run(0, "{ echo '{\"nodes\": ['; head -n 4000000 < <(yes 0,) | tr -d '\\n'; echo '0]}'; } >big.json");
    assert_contains(run(2, "tessera render big.json --memory 200M").err, "big.json: out of memory");
}

static void cap_on_address_space_ends_in_a_picture_or_a_message(void **state) {
    (void)state;
    /* A sanitizer needs terabytes of it. */
    if (*run(0, "nm -D \"$0/tessera\" | grep -m 1 __asan_init || true").out) skip();
    run(0, "tessera render still.json --size 640x480 -o free.png; ulimit -v 2097152;"
           "tessera render still.json --size 640x480 --threads 1024 -o capped.png; cmp free.png capped.png");
    assert_contains(run(2, "ulimit -v 1000000; tessera render still.json --size 16384x16384").err,
                    "out of memory");
    assert_contains(
        run(2, "ulimit -v 2097152; OMP_THREAD_LIMIT=8 OMP_STACKSIZE=1G tessera render still.json --threads 8")
            .err,
        "try fewer --threads");
    assert_files(".", "capped.png free.png spin.json still.json ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spare_memory_is_the_least_of_the_machine_and_each_group),
        cmocka_unit_test(version_1_limits_memory_and_swap_together),
        cmocka_unit_test(blocks_count_before_they_are_touched),
        cmocka_unit_test(default_budget_is_what_the_system_has),
        shell_test(option_sets_the_budget),
        shell_test(budget_covers_what_cjson_would_allocate),
        shell_test(cap_on_address_space_ends_in_a_picture_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
