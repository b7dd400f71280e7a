#include "base/cores.h"

#include "base/writer.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

static void put(const char *root, const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    tsr_error err;
    assert_true(tsr_file_write(path, (tsr_bytes){(const uint8_t *)text, strlen(text)}, &err));
}

static void tightest_quota_of_version_2_counts(void **state) {
    (void)state;
    const char *root = scratch_path("v2");
    assert_int_equal(tsr_cores_within_quota(root, 64), 64);
    put(root, "proc/self/cgroup", "0::/pod/app\n");
    put(root, "sys/fs/cgroup/pod/app/cpu.max", "max 100000\n");
    assert_int_equal(tsr_cores_within_quota(root, 64), 64);
    put(root, "sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    assert_int_equal(tsr_cores_within_quota(root, 64), 3);
    assert_int_equal(tsr_cores_within_quota(root, 2), 2);
    put(root, "sys/fs/cgroup/pod/app/cpu.max", "1000 100000\n");
    assert_int_equal(tsr_cores_within_quota(root, 64), 1);
}

static void container_sees_its_version_1_group_at_the_mount(void **state) {
    (void)state;
    const char *root = scratch_path("v1");
    put(root, "proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/12ab\nnonsense\n0::/\n");
    put(root, "sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "50000\n");
    put(root, "sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "50000\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    assert_int_equal(tsr_cores_within_quota(root, 64), 64);
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(tsr_cores_within_quota(root, 64), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tightest_quota_of_version_2_counts),
        cmocka_unit_test(container_sees_its_version_1_group_at_the_mount),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
