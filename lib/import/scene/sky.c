#include "base/maths.h"
#include "image/cube_map.h"
#include "image/halves.h"
#include "image/panorama.h"
#include "import/environment_file.h"
#include "import/scene/keyframes.h"

enum { AS_PANORAMA, AS_CUBE, AS_FLAT };

typedef struct draft {
    tsr_sky sky;
    int projection;
    bool illuminates;
    const cJSON *file, *faces, *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)
#define OF_GRADIENT .excludes = {"file", "faces"}

static const tsr_key FACE = {.type = TSR_KEY_TEXT};

static const tsr_key KEYS[] = {
    {"file", TSR_KEY_TEXT, AT(file), "An image, which may be `.hdr`.", .if_absent = "a gradient",
     .excludes = {"faces"}},
    {"projection", TSR_KEY_CHOICE, AT(projection),
     "Equirectangular, as an environment is; six faces in a cross or a strip; or filling the picture.",
     TSR_CHOICES([AS_PANORAMA] = "panorama", [AS_CUBE] = "cube", [AS_FLAT] = "flat"),
     .if_absent = "`\"panorama\"` if the image is twice as wide as high, or else `\"flat\"`",
     .needs = "file"},
    {"faces", TSR_KEY_LIST, AT(faces),
     "The six square images of a cube map: right (+X), left, up, down, front (-Z) and back.", .item = &FACE},
    {"zenith", TSR_KEY_COLOR, AT(sky.zenith), "The gradient's colour straight up.", TSR_NOT_NEGATIVE,
     OF_GRADIENT},
    {"horizon", TSR_KEY_COLOR, AT(sky.horizon), "Its colour at the horizon.", TSR_NOT_NEGATIVE, OF_GRADIENT},
    {"nadir", TSR_KEY_COLOR, AT(sky.nadir), "Its colour straight down.", TSR_NOT_NEGATIVE,
     .if_absent = "`horizon`", OF_GRADIENT},
    {"sharpness", TSR_KEY_NUMBER, AT(sky.sharpness),
     "The horizon's share of the colour is `(1 - sin(angle from it)) ^ sharpness`.", .range = {1, 1000},
     OF_GRADIENT},
    {"intensity", TSR_KEY_NUMBER, AT(sky.intensity), "Multiplies its light.", .range = {0, 1e9}},
    {"rotation", TSR_KEY_NUMBER, AT(sky.rotation),
     "Turns a panorama or a cube about +Y, as a node is turned."},
    {"illuminates", TSR_KEY_FLAG, AT(illuminates),
     "Makes it the scene's `environment` too, as it is at frame 0."},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->sky = (tsr_sky){.type = TSR_SKY_GRADIENT,
                                       .zenith = {0.06f, 0.2f, 0.6f},
                                       .horizon = {0.65f, 0.76f, 0.87f},
                                       .nadir = {NAN, NAN, NAN},
                                       .sharpness = 5,
                                       .intensity = 1};
}

const tsr_section tsr_sky_section = {TSR_SECTION("sky", KEYS, draft), set_defaults};

static const tsr_keyframed KEYFRAMED = {&tsr_sky_section, sizeof(tsr_sky)};

static bool read_picture(tsr_reader *reader, const cJSON *name, tsr_hdr_levels **picture) {
    const char *path = tsr_find_file(reader, name);
    if (!path) return false;
    path = tsr_arena_text(&reader->scene->arena, path);
    if (!path || !TSR_LIST_PUSH(&reader->scene->files, path)) return tsr_fail_memory(reader->err);
    *picture = tsr_read_linear_picture(path, reader->err);
    if (!*picture) tsr_fail_within(reader->document, name);
    return *picture;
}

static bool unfold_cube(tsr_reader *reader, const tsr_cube_face faces[TSR_CUBE_FACES], tsr_sky *sky) {
    tsr_hdr_levels *panorama = tsr_panorama_from_cube(faces, reader->threads);
    tsr_free(sky->picture);
    sky->picture = panorama;
    sky->type = TSR_SKY_PANORAMA;
    return panorama || tsr_fail_memory(reader->err);
}

static bool read_face(tsr_reader *reader, const cJSON *name, tsr_hdr_levels **picture, tsr_cube_face *face) {
    if (!cJSON_IsString(name)) return tsr_fail_expected(reader->document, name, "a file name");
    if (!read_picture(reader, name, picture)) return false;
    const int width = (*picture)->widths[0], height = (*picture)->heights[0];
    *face = (tsr_cube_face){*picture, .side = width};
    return width == height ||
           tsr_fail_at(reader->document, name, "the image is %d x %d; expected a square", width, height);
}

static bool read_faces(tsr_reader *reader, const cJSON *names, tsr_sky *sky) {
    if (cJSON_GetArraySize(names) != TSR_CUBE_FACES)
        return tsr_fail_at(reader->document, names,
                           "expected six images (right, left, up, down, front and back), not %d",
                           cJSON_GetArraySize(names));
    tsr_hdr_levels *pictures[TSR_CUBE_FACES] = {0};
    tsr_cube_face faces[TSR_CUBE_FACES];
    bool ok = true;
    for (int i = 0; ok && i < TSR_CUBE_FACES; i++)
        ok = read_face(reader, cJSON_GetArrayItem(names, i), &pictures[i], &faces[i]);
    ok = ok && unfold_cube(reader, faces, sky);
    for (int i = 0; i < TSR_CUBE_FACES; i++)
        tsr_free(pictures[i]);
    return ok;
}

static bool read_file(tsr_reader *reader, const draft *read, bool states_projection, tsr_sky *sky) {
    if (!read_picture(reader, read->file, &sky->picture)) return false;
    const int width = sky->picture->widths[0], height = sky->picture->heights[0];
    const bool is_flat =
        states_projection ? read->projection == AS_FLAT : fabs(width - 2.0 * height) > 0.01 * width;
    sky->type = is_flat ? TSR_SKY_FLAT : TSR_SKY_PANORAMA;
    if (read->projection != AS_CUBE) return true;
    tsr_cube_face faces[TSR_CUBE_FACES];
    if (tsr_cut_cube_faces(sky->picture, faces)) return unfold_cube(reader, faces, sky);
    return tsr_fail_at(
        reader->document, read->file,
        "the image is %d x %d; expected square faces in a grid of 4 x 3, 3 x 4, 6 x 1 or 1 x 6", width,
        height);
}

static tsr_hdr_levels *paint_gradient(const tsr_sky *sky) {
    enum { ROWS = 64 };
    tsr_hdr_levels *panorama = tsr_panorama_create(2 * ROWS, ROWS);
    for (int y = 0; panorama && y < ROWS; y++) {
        const double rise = tsr_panorama_direction(0, (y + 0.5) / ROWS).y;
        const float *pole = rise > 0 ? sky->zenith : tsr_sky_nadir(sky);
        const float share = (float)tsr_pow(1 - fabs(rise), sky->sharpness);
        quad color = {0};
        for (int c = 0; c < 3; c++)
            color[c] = pole[c] + (sky->horizon[c] - pole[c]) * share;
        for (size_t x = 0; x < 2 * ROWS; x++)
            panorama->texels[tsr_hdr_row(panorama, 0, y) + x] = color;
    }
    return panorama;
}

static bool illuminate(tsr_reader *reader, const cJSON *flag, tsr_sky *sky) {
    if (sky->type == TSR_SKY_FLAT)
        return tsr_fail_at(reader->document, flag,
                           "a flat image cannot light the scene; expected a panorama");
    if (tsr_member(reader->document->root, "environment"))
        return tsr_fail_at(reader->document, flag, "expected this or \"environment\", not both");
    if (sky->type == TSR_SKY_GRADIENT) sky->picture = paint_gradient(sky);
    if (!sky->picture) return tsr_fail_memory(reader->err);
    reader->scene->environment = (tsr_environment){sky->picture, "sky", sky->intensity, sky->rotation};
    reader->scene->studio_lights = false;
    return tsr_blur_environment(sky->picture, reader->threads, reader->err);
}

bool tsr_read_sky(tsr_reader *reader, const cJSON *value) {
    if (!value) return true;
    const cJSON *object = cJSON_IsString(value) ? NULL : value;
    draft read;
    if (!tsr_read_object(reader->document, object, &tsr_sky_section, &read) ||
        !tsr_read_keyframes(reader, object, &KEYFRAMED, &read, &read.sky.tracks))
        return false;
    if (!object) read.file = value;
    tsr_sky *sky = &reader->scene->sky;
    *sky = read.sky;
    if ((read.file && !read_file(reader, &read, tsr_member(object, "projection"), sky)) ||
        (read.faces && !read_faces(reader, read.faces, sky)))
        return false;
    if (sky->picture) {
        tsr_hdr_fill_apron(sky->picture, 0, sky->type == TSR_SKY_PANORAMA);
        sky->halves = tsr_hdr_halves(sky->picture, sky->type == TSR_SKY_PANORAMA);
        if (!sky->halves) return tsr_fail_memory(reader->err);
    }
    return !read.illuminates || illuminate(reader, tsr_member(object, "illuminates"), sky);
}
