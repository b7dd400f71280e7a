#include "baked/baked.h"
#include "import/environment_file.h"
#include "import/scene/reader.h"
#include "import/shared.h"

typedef struct draft {
    const cJSON *file;
    tsr_environment environment;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"file", TSR_KEY_TEXT, AT(file),
     "An equirectangular image, best `.hdr`: +Y at the top, +X in the middle, +Z at three quarters of the width.",
     .if_absent = "the built-in studio, which moves with the camera"},
    {"intensity", TSR_KEY_NUMBER, AT(environment.intensity), "Multiplies its light.", .range = {0, 1e9}},
    {"rotation", TSR_KEY_NUMBER, AT(environment.rotation), "Turns it about +Y, as a node is turned."},
    {"visible", TSR_KEY_FLAG, AT(environment.visible),
     "Draws it as the background, whatever `background` and `sky` say."},
    {"blur", TSR_KEY_NUMBER, AT(environment.blur),
     "Blurs that background, as a surface of this roughness would.", TSR_FRACTION},
};

static void set_defaults(void *target) {
    ((draft *)target)->environment.intensity = 1;
}

const tsr_section tsr_environment_section = {TSR_SECTION("environment", KEYS, draft), set_defaults};

bool tsr_read_environment(tsr_reader *reader, const cJSON *value, bool has_lights) {
    tsr_scene *scene = reader->scene;
    if (!value && has_lights) return true;
    draft read;
    if (!tsr_read_object(reader->document, cJSON_IsString(value) ? NULL : value, &tsr_environment_section,
                         &read))
        return false;
    if (cJSON_IsString(value)) read.file = value;
    scene->environment = read.environment;
    if (!read.file) {
        scene->environment.panorama = tsr_studio_panorama;
        scene->studio_lights = !has_lights;
        return true;
    }
    const char *path = tsr_find_file(reader, read.file);
    if (!path) return false;
    scene->environment.name = tsr_arena_text(&scene->arena, path);
    if (!scene->environment.name || !TSR_LIST_PUSH(&scene->files, scene->environment.name))
        return tsr_fail_memory(reader->err);
    const tsr_hdr_levels *lent = tsr_shared_panorama(reader->loan, path, reader->threads);
    if (!lent) scene->own_panorama = tsr_environment_load(path, reader->threads, reader->err);
    scene->environment.panorama = lent ? lent : scene->own_panorama;
    return scene->environment.panorama || tsr_fail_within(reader->document, read.file);
}
