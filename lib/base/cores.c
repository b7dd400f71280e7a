#include "base/cores.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 64 };

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

static bool read_line(const char *folder, const char *name, char line[LINE_SIZE]) {
    FILE *file = open_in(folder, name);
    if (!file) return false;
    const bool ok = fgets(line, LINE_SIZE, file);
    fclose(file);
    return ok;
}

/* Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No quota is "max" or -1. */
static int apply_quota(const char *folder, int cores) {
    char line[LINE_SIZE], *rest;
    if (!read_line(folder, "cpu.max", line) && !read_line(folder, "cpu.cfs_quota_us", line)) return cores;
    const long long quota = strtoll(line, &rest, 10);
    if (quota <= 0) return cores;
    const long long period = strtoll(read_line(folder, "cpu.cfs_period_us", line) ? line : rest, NULL, 10);
    return period > 0 && (quota - 1) / period < cores ? (int)((quota - 1) / period) + 1 : cores;
}

/* A container may see its own group at the mount point, under a path that exists only outside. */
static int apply_quotas(const char *root, const char *mount, const char *group, int cores) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s", root, mount, group) >= PATH_MAX) return cores;
    char *below_mount = folder + strlen(root) + strlen(mount);
    for (;;) {
        cores = apply_quota(folder, cores);
        char *slash = strrchr(below_mount, '/');
        if (!slash) return cores;
        *slash = 0;
    }
}

static bool has_cpu(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0) return true;
    return false;
}

int tsr_cores_within_quota(const char *root, int at_most) {
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups) return at_most;
    /* Each line is ID:CONTROLLERS:PATH, with no controllers in version 2. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (!group) continue;
        if (!controllers[0])
            at_most = apply_quotas(root, "/sys/fs/cgroup", group, at_most);
        else if (has_cpu(controllers))
            at_most = apply_quotas(root, "/sys/fs/cgroup/cpu", group, at_most);
    }
    fclose(groups);
    return at_most;
}
