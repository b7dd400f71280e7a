/* Run by the build: prints the C file that defines the tables of baked.h. */
#include "baked/makers.h"

#include <stdio.h>
#include <string.h>

static void print_table(const char *name, const char *type, const void *table, size_t size) {
    printf("static const _Alignas(TSR_ALIGNMENT) uint32_t %s[] = {", name);
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)table + at, sizeof word);
        printf("%u,\n", word);
    }
    printf("};\nconst %s *const tsr_%s = (const void *)%s;\n", type, name, name);
}

int main(void) {
    static tsr_albedo_table specular, direct, sheen;
    tsr_make_albedo_tables(&specular, &direct, &sheen);
    tsr_hdr_levels *studio = tsr_make_studio_panorama();
    if (!studio) return 1;
    const size_t padding = offsetof(tsr_hdr_levels, texel_count) + sizeof studio->texel_count;
    memset((char *)studio + padding, 0, sizeof *studio - padding);
    puts("#include \"baked/baked.h\"");
    print_table("studio_panorama", "tsr_hdr_levels", studio,
                sizeof *studio + (size_t)studio->texel_count * sizeof(quad));
    print_table("specular_albedo", "tsr_albedo_table", &specular, sizeof specular);
    print_table("direct_albedo", "tsr_albedo_table", &direct, sizeof direct);
    print_table("sheen_albedo", "tsr_albedo_table", &sheen, sizeof sheen);
    tsr_free(studio);
    return fflush(stdout) == 0 ? 0 : 1;
}
