/* Run by the build: prints the C file that defines the tables of baked.h. */
#include "baked/makers.h"

#include <stdio.h>
#include <string.h>

static bool print_table(const char *name, tsr_hdr_levels *levels) {
    if (!levels) return false;
    printf(
        "static const union {\n    uint32_t words[%zu];\n    _Alignas(TSR_ALIGNMENT) char aligned;\n} %s = {{",
        (sizeof *levels + (size_t)levels->texel_count * sizeof(quad)) / 4, name);
    const size_t padding = offsetof(tsr_hdr_levels, texel_count) + sizeof levels->texel_count;
    memset((char *)levels + padding, 0, sizeof *levels - padding);
    for (const char *at = (const char *)levels; at < (const char *)(levels->texels + levels->texel_count);
         at += 4) {
        uint32_t word;
        memcpy(&word, at, sizeof word);
        printf("%u,\n", word);
    }
    printf("}};\nconst tsr_hdr_levels *const tsr_%s = (const void *)&%s;\n", name, name);
    tsr_free(levels);
    return true;
}

int main(void) {
    puts("#include \"baked/baked.h\"");
    const bool ok = print_table("studio_panorama", tsr_make_studio_panorama()) &&
                    print_table("albedo_table", tsr_make_albedo_table());
    return ok && fflush(stdout) == 0 ? 0 : 1;
}
