#include "import/scene/height_maps.h"

#include "base/limit.h"
#include "geometry/displace.h"
#include "geometry/terrain.h"

typedef struct draft {
    const cJSON *file;
    tsr_terrain terrain;
    tsr_displacement displacement;
} draft;

#define AT(member) TSR_FIELD(draft, member)
#define FILE_KEY                                                                                             \
    {                                                                                                        \
        "file", TSR_KEY_TEXT, AT(file), "A grey image, or else its red. A PNG may have 16 bits.",            \
            .if_absent = "required"                                                                          \
    }

static const tsr_key TERRAIN_KEYS[] = {
    FILE_KEY,
    {"size", TSR_KEY_SCALE, AT(terrain.size), "Along X and Z.", TSR_POSITIVE,
     .if_absent = "the image's proportions, with a longer side of 1"},
    {"height", TSR_KEY_NUMBER, AT(terrain.height), "The Y of white. Black is at 0.",
     .if_absent = "0.15 times the longer side"},
    {"segments", TSR_KEY_INTEGER, AT(terrain.segments), "Cells along the image's longer side.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_IMAGE_SIDE), .if_absent = "a vertex for each pixel, but at most 4096"},
};

static const tsr_key DISPLACEMENT_KEYS[] = {
    FILE_KEY,
    {"height", TSR_KEY_NUMBER, AT(displacement.height), "From black to white, in the mesh's own units.",
     .if_absent = "0.05 times the mesh's longest side"},
    {"middle", TSR_KEY_NUMBER, AT(displacement.middle), "The grey that stays in place.", TSR_FRACTION},
    {"uv_scale", TSR_KEY_SCALE, AT(displacement.uv_scale), "Multiplies the texture coordinates."},
    {"edge_length", TSR_KEY_NUMBER, AT(displacement.edge_length),
     "Longer edges are halved first, in the mesh's own units.", TSR_POSITIVE,
     .if_absent = "half a texel, or what makes about 200,000 triangles if that is fewer"},
};

static void set_defaults(void *target) {
    *(draft *)target = (draft){.terrain = {{NAN, NAN}, NAN},
                               .displacement = {.height = NAN, .uv_scale = {1, 1}, .edge_length = NAN}};
}

const tsr_section tsr_terrain_section = {TSR_SECTION("terrain", TERRAIN_KEYS, draft), set_defaults};
const tsr_section tsr_displacement_section = {TSR_SECTION("displacement", DISPLACEMENT_KEYS, draft),
                                              set_defaults};

/* After a success, the caller frees the map's values. */
static bool read_map(tsr_reader *reader, const cJSON *value, const tsr_section *section, draft *read,
                     tsr_heights *map) {
    if (!tsr_read_object(reader->document, cJSON_IsString(value) ? NULL : value, section, read)) return false;
    if (cJSON_IsString(value)) read->file = value;
    if (!read->file) return tsr_fail_at(reader->document, value, "expected \"file\" in it");
    const char *path = tsr_find_file(reader, read->file);
    if (!path) return false;
    path = tsr_arena_text(&reader->scene->arena, path);
    if (!path || !TSR_LIST_PUSH(&reader->scene->files, path)) return tsr_fail_memory(reader->err);
    tsr_arena arena = {0};
    tsr_bytes file;
    const bool ok = tsr_file_read(path, &arena, &file, reader->err) &&
                    (tsr_heights_decode(file, map, reader->err) || tsr_fail_in(reader->err, "%s", path));
    tsr_arena_free(&arena);
    return ok || tsr_fail_within(reader->document, read->file);
}

bool tsr_read_terrain(tsr_reader *reader, const cJSON *value, tsr_geometry *geometry) {
    draft read;
    tsr_heights map;
    if (!read_map(reader, value, &tsr_terrain_section, &read, &map)) return false;
    const bool ok =
        tsr_terrain_build(&map, read.terrain, reader->threads, &reader->scene->arena, geometry, reader->err);
    tsr_free(map.values);
    return ok || tsr_fail_within(reader->document, value);
}

bool tsr_read_displacement(tsr_reader *reader, const cJSON *value, tsr_joined *meshes, size_t count) {
    bool has_uvs = false;
    for (size_t i = 0; i < count; i++)
        has_uvs |= meshes[i].layout.uvs[0] != 0;
    if (!has_uvs) return tsr_fail_at(reader->document, value, "the mesh has no texture coordinates");
    draft read;
    tsr_heights map;
    if (!read_map(reader, value, &tsr_displacement_section, &read, &map)) return false;
    const bool ok = tsr_displace(meshes, count, &map, read.displacement, reader->threads, reader->err);
    tsr_free(map.values);
    return ok || tsr_fail_within(reader->document, value);
}
