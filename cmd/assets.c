#include "assets.h"

#include <sys/stat.h>

static bool add_root(void *settings, argument given) {
    struct stat status;
    if (stat(given.value, &status) || !S_ISDIR(status.st_mode))
        return reject(given, "there is no such folder");
    tsr_asset_policy *policy = settings;
    const char **roots = lasting_memory(policy->root_count + 1, sizeof *roots);
    for (size_t i = 0; i < policy->root_count; i++)
        roots[i] = policy->roots[i];
    roots[policy->root_count++] = given.value;
    policy->roots = roots;
    return true;
}

static bool allow_missing(void *settings, argument given) {
    (void)given;
    ((tsr_asset_policy *)settings)->allows_missing = true;
    return true;
}

const option asset_options[] = {
    {"--allow-missing", NULL, "Do without a texture or MTL file that cannot be read", allow_missing},
    {"--asset-root", "DIR", "Models may name only files under DIR; repeatable", add_root},
    {0},
};
