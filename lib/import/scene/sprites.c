/* Billboards and emitters of particles. */
#include "base/maths.h"
#include "import/scene/additions.h"
#include "import/scene/inline_mesh.h"
#include "import/scene/material.h"
#include "scene/particles.h"

enum { DISC_SIDE = 128 };

typedef struct draft {
    tsr_sprites sprites;
    tsr_emitter emitter;
    float color[3], opacity;
    tsr_alpha_mode alpha_mode;
    const cJSON *texture, *material, *sizes, *colors, *opacities;
} draft;

#define AT(member) TSR_FIELD(draft, member)
#define LOOK_KEYS                                                                                            \
    {"color", TSR_KEY_COLOR, AT(color), "It is unlit.", TSR_NOT_NEGATIVE},                                   \
        {"opacity", TSR_KEY_NUMBER, AT(opacity), "It multiplies the texture's alpha.", TSR_FRACTION},        \
        {"texture",           TSR_KEY_OBJECT_OR_FILE,          AT(texture),                                  \
         "sRGB, with alpha.", .section = &tsr_texture_section, .if_absent = "a soft disc"},                  \
        {"alpha_mode", TSR_KEY_CHOICE, AT(alpha_mode), "As a material's.", TSR_ALPHA_MODES}, {               \
        "material", TSR_KEY_TEXT, AT(material), "One of `materials`, for lighting or keyframes.",            \
            .excludes = {                                                                                    \
                "color",                                                                                     \
                "opacity",                                                                                   \
                "texture",                                                                                   \
                "alpha_mode"                                                                                 \
            }                                                                                                \
    }

static const tsr_key BILLBOARD_KEYS[] = {
    {"size", TSR_KEY_SCALE, AT(sprites.size), "Width and height, times the node's scale in X and Y.",
     TSR_POSITIVE},
    {"upright", TSR_KEY_FLAG, AT(sprites.is_upright),
     "It turns only about the node's Y axis, as a tree should."},
    LOOK_KEYS,
};

static const tsr_key FACTOR_ITEM = {
    .type = TSR_KEY_NUMBER, .field = {.size = sizeof(float), .is_float = true}, TSR_NOT_NEGATIVE};
static const tsr_key SHARE_ITEM = {
    .type = TSR_KEY_NUMBER, .field = {.size = sizeof(float), .is_float = true}, TSR_FRACTION};

static const tsr_key EMITTER_KEYS[] = {
    {"rate", TSR_KEY_NUMBER, AT(emitter.rate), "Particles born each second.", TSR_NOT_NEGATIVE,
     .if_absent = "`100`, or `0` with `burst`"},
    {"burst", TSR_KEY_INTEGER, AT(emitter.burst), "Particles born all at once, at `start`.",
     TSR_UP_TO_LIMIT(0, TSR_MAX_PARTICLES)},
    {"start", TSR_KEY_NUMBER, AT(emitter.start), "The second at which births begin.",
     .if_absent = "long ago, or `0` with `burst`"},
    {"stop", TSR_KEY_NUMBER, AT(emitter.stop), "The second at which they end.", .if_absent = "never"},
    {"life", TSR_KEY_NUMBER, AT(emitter.life), "In seconds.", TSR_POSITIVE},
    {"life_variation", TSR_KEY_NUMBER, AT(emitter.life_variation),
     "Each life is longer or shorter by up to this share.", TSR_FRACTION},
    {"extent", TSR_KEY_SCALE, AT(emitter.extent),
     "The sides of the box around the node's origin in which they are born.", TSR_NOT_NEGATIVE},
    {"velocity", TSR_KEY_VECTOR, AT(emitter.velocity), "At birth, in the node's units each second."},
    {"spread", TSR_KEY_NUMBER, AT(emitter.spread), "The widest angle from `velocity`. 180 is all around.",
     .range = {0, 180}},
    {"speed_variation", TSR_KEY_NUMBER, AT(emitter.speed_variation),
     "Each is faster or slower by up to this share.", TSR_FRACTION},
    {"gravity", TSR_KEY_VECTOR, AT(emitter.gravity),
     "An acceleration in world space, such as `[0, -9.8, 0]`."},
    {"drag", TSR_KEY_NUMBER, AT(emitter.drag), "They slow down by this times their velocity, each second.",
     TSR_NOT_NEGATIVE},
    {"attached", TSR_KEY_FLAG, AT(emitter.is_attached),
     "`true` carries them along with the node. Otherwise they are left behind."},
    {"size", TSR_KEY_NUMBER, AT(emitter.size), "The side of each, times the node's mean scale.",
     TSR_POSITIVE},
    {"size_variation", TSR_KEY_NUMBER, AT(emitter.size_variation),
     "Each is larger or smaller by up to this share.", TSR_FRACTION},
    {"spin", TSR_KEY_NUMBER, AT(emitter.spin),
     "Degrees each second. Unless it is 0, each starts at any angle and turns either way."},
    {"size_over_life", TSR_KEY_LIST, AT(sizes), "Factors, evenly spaced from birth to death.",
     .item = &FACTOR_ITEM, .if_absent = "`[1]`"},
    {"color_over_life", TSR_KEY_LIST, AT(colors), "The same for the colour.", .item = &tsr_color_item,
     .if_absent = "white"},
    {"opacity_over_life", TSR_KEY_LIST, AT(opacities), "The same for the opacity.", .item = &SHARE_ITEM,
     .if_absent = "`[1, 1, 0]`"},
    {"seed", TSR_KEY_INTEGER, AT(emitter.seed), "Another gives other particles.", TSR_NOT_NEGATIVE,
     .if_absent = "the number of emitters before this one"},
    LOOK_KEYS,
};

static void set_defaults(void *target) {
    static const float FADE[] = {1, 1, 0};
    *(draft *)target = (draft){.sprites = {.size = {1, 1}},
                               .emitter = {.rate = 100,
                                           .start = -INFINITY,
                                           .stop = INFINITY,
                                           .life = 2,
                                           .life_variation = 0.2,
                                           .velocity = tsr_v3(0, 1, 0),
                                           .spread = 20,
                                           .speed_variation = 0.2,
                                           .size = 0.1,
                                           .size_variation = 0.2,
                                           .opacities = {FADE, TSR_COUNT_OF(FADE)}},
                               .color = {1, 1, 1},
                               .opacity = 1,
                               .alpha_mode = TSR_ALPHA_BLEND};
}

const tsr_section tsr_billboard_section = {TSR_SECTION("billboard", BILLBOARD_KEYS, draft), set_defaults};
const tsr_section tsr_emitter_section = {TSR_SECTION("emitter", EMITTER_KEYS, draft), set_defaults};

/* The square of 1 - r^2, which meets 0 smoothly at the rim. */
static bool make_disc(const tsr_texture *texture, tsr_image *image, tsr_error *err) {
    (void)texture;
    if (!tsr_image_reserve(image, DISC_SIDE, DISC_SIDE, err)) return false;
    for (int row = 0; row < DISC_SIDE; row++) {
        for (int column = 0; column < DISC_SIDE; column++) {
            const double x = (2.0 * column + 1) / DISC_SIDE - 1, y = (2.0 * row + 1) / DISC_SIDE - 1;
            const double inside = TSR_MAX(1 - x * x - y * y, 0);
            memset(image->pixels + 4 * (size_t)(row * DISC_SIDE + column), (int)(255 * inside * inside + 0.5),
                   4);
        }
    }
    return true;
}

static tsr_texture *soft_disc(tsr_reader *reader, tsr_additions *additions) {
    if (additions->soft_disc) return additions->soft_disc;
    additions->soft_disc = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *additions->soft_disc);
    if (additions->soft_disc)
        *additions->soft_disc = (tsr_texture){.name = "soft disc",
                                              .sampler = {.wrap = {TSR_WRAP_CLAMP, TSR_WRAP_CLAMP}},
                                              .make_image = make_disc};
    return additions->soft_disc;
}

/* The sprites get a copy of a named material, since it may need a shape and a mode. */
static bool choose_material(tsr_reader *reader, tsr_additions *additions, draft *read) {
    const tsr_material *named = NULL;
    if (!tsr_find_material(reader, read->material, &named)) return false;
    tsr_material material = named ? *named : tsr_material_defaults();
    if (!named) {
        material.name = "sprite";
        material.type = TSR_MATERIAL_UNLIT;
        material.opacity = read->opacity;
        memcpy(material.color, read->color, sizeof material.color);
    }
    if (!named || material.implies_alpha_mode) material.alpha_mode = read->alpha_mode;
    material.implies_alpha_mode = false;
    tsr_map *maps = material.maps;
    if (!tsr_read_texture(reader, read->texture, true, &maps[TSR_MAP_COLOR].texture)) return false;
    if (!maps[TSR_MAP_COLOR].texture && !maps[TSR_MAP_OPACITY].texture) {
        maps[TSR_MAP_OPACITY].texture = soft_disc(reader, additions);
        if (!maps[TSR_MAP_OPACITY].texture) return tsr_fail_memory(reader->err);
    }
    read->sprites.material = tsr_keep_material(reader, &material);
    return read->sprites.material && tsr_use_material(reader, read->sprites.material);
}

static bool add_sprites(tsr_reader *reader, draft *read, int node) {
    tsr_additions *additions = tsr_additions_of(reader);
    if (!additions || !choose_material(reader, additions, read)) return false;
    tsr_sprites *sprites = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *sprites);
    if (!sprites) return tsr_fail_memory(reader->err);
    *sprites = read->sprites;
    sprites->node = node;
    *(additions->last_sprites ? &additions->last_sprites->next : &additions->sprites) = sprites;
    additions->last_sprites = sprites;
    return true;
}

bool tsr_read_billboard(tsr_reader *reader, const cJSON *value, int node) {
    if (!value || cJSON_IsFalse(value)) return true;
    draft read;
    return tsr_read_object(reader->document, cJSON_IsTrue(value) ? NULL : value, &tsr_billboard_section,
                           &read) &&
           add_sprites(reader, &read, node);
}

static bool read_over_life(tsr_reader *reader, const cJSON *list, const tsr_key *item, tsr_over_life *stops) {
    if (!list) return true;
    const int count = cJSON_GetArraySize(list);
    if (count < 1 || count > TSR_MAX_LIFE_STOPS)
        return tsr_refuse_at(reader->document, list, count ? TSR_ERR_LIMIT : TSR_ERR_INVALID,
                             "expected from 1 to %d items, not %d", TSR_MAX_LIFE_STOPS, count);
    float *next = tsr_arena_alloc(&reader->scene->arena, (size_t)count, item->field.size);
    if (!next) return tsr_fail_memory(reader->err);
    *stops = (tsr_over_life){next, count};
    for (const cJSON *value = list->child; value; value = value->next, next += tsr_field_length(&item->field))
        if (!tsr_read_value(reader->document, value, item, next)) return false;
    return true;
}

static bool settle_births(tsr_reader *reader, const cJSON *value, tsr_emitter *emitter) {
    tsr_additions *additions = tsr_additions_of(reader);
    if (!additions) return false;
    if (!tsr_member(value, "seed")) emitter->seed = additions->emitter_count;
    if (emitter->burst && !tsr_member(value, "rate")) emitter->rate = 0;
    if (emitter->burst && !tsr_member(value, "start")) emitter->start = 0;
    if (emitter->stop < emitter->start)
        return tsr_fail_at(reader->document, tsr_member(value, "stop"),
                           "expected at least \"start\" (%g), not %g", emitter->start, emitter->stop);
    additions->emitter_count++;
    additions->most_particles += tsr_most_particles(emitter);
    return additions->most_particles <= TSR_MAX_PARTICLES ||
           tsr_refuse_at(
               reader->document, value, TSR_ERR_LIMIT,
               "the scene may have %.3g particles alive at once; the limit is %d, so lower \"rate\" or \"life\"",
               additions->most_particles, TSR_MAX_PARTICLES);
}

bool tsr_read_emitter(tsr_reader *reader, const cJSON *value, int node) {
    if (!value || cJSON_IsFalse(value)) return true;
    draft read;
    if (!tsr_read_object(reader->document, cJSON_IsTrue(value) ? NULL : value, &tsr_emitter_section, &read) ||
        !read_over_life(reader, read.sizes, &FACTOR_ITEM, &read.emitter.sizes) ||
        !read_over_life(reader, read.colors, &tsr_color_item, &read.emitter.colors) ||
        !read_over_life(reader, read.opacities, &SHARE_ITEM, &read.emitter.opacities) ||
        !settle_births(reader, value, &read.emitter))
        return false;
    tsr_emitter *emitter = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *emitter);
    if (!emitter) return tsr_fail_memory(reader->err);
    *emitter = read.emitter;
    read.sprites.emitter = emitter;
    return add_sprites(reader, &read, node);
}
