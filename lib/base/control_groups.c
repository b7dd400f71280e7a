#include "base/control_groups.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 256 };

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

static long long number_at(const char *text, int place) {
    long long number = -1;
    for (char *end; place >= 0; place--, text = end) {
        number = strtoll(text, &end, 10);
        if (end == text) return -1;
    }
    return number;
}

long long tsr_read_system_number(const char *folder, const char *name, const char *key, int place) {
    FILE *file = open_in(folder, name);
    if (!file) return -1;
    char line[LINE_SIZE];
    bool is_found = false;
    while (!is_found && fgets(line, sizeof line, file))
        is_found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    return is_found ? number_at(line + strlen(key), place) : -1;
}

static bool has_controller(char *controllers, const char *wanted) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, wanted) == 0) return true;
    return false;
}

void tsr_visit_control_groups(const char *root, const char *controller,
                              void (*visit)(const char *folder, void *context), void *context) {
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups) return;
    /* Each line is ID:CONTROLLERS:PATH, with no controllers in version 2. */
    for (char line[PATH_MAX], folder[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (!group) continue;
        const bool is_version_1 = controllers[0];
        if (is_version_1 && !has_controller(controllers, controller)) continue;
        const int length = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root,
                                    is_version_1 ? controller : ".", group);
        if (length >= PATH_MAX) continue;
        /* A container may see its own group at the mount point, under a path that exists only outside. */
        char *below_mount = folder + length - strlen(group);
        for (char *end = folder + length; end; end = strrchr(below_mount, '/')) {
            *end = 0;
            visit(folder, context);
        }
    }
    fclose(groups);
}
