#include "assets.h"

#include <tessera/paths.h>

static bool add_root(void *settings, argument given) {
    if (!tsr_is_folder(given.value)) return reject(given, "there is no such folder");
    tsr_asset_policy *policy = settings;
    const char **roots = lasting_memory(policy->root_count + 1, sizeof *roots);
    for (size_t i = 0; i < policy->root_count; i++)
        roots[i] = policy->roots[i];
    roots[policy->root_count++] = given.value;
    policy->roots = roots;
    return true;
}

const option asset_options[] = {
    {"--allow-missing", NULL, "Do without a texture or MTL file that cannot be read", set_flag,
     .field = offsetof(tsr_asset_policy, allows_missing)},
    {"--asset-root", "DIR", "Models may name only files under DIR; repeatable", add_root},
    {0},
};
