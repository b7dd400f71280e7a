#include "import/gltf/glossiness.h"

#include "base/maths.h"
#include "image/srgb_tables.h"
#include "import/image_pair.h"

#include <string.h>

/* What a surface that is no metal reflects, seen straight on. */
static const float DIELECTRIC = 0.04f;

enum { DIFFUSE, SPECULAR, SOURCE_COUNT };

/* Linear RGB, with opacity in the diffuse alpha and glossiness in the specular one. */
typedef struct reflectance {
    float of[SOURCE_COUNT][4];
} reflectance;

/* The base colour if it `is_color`, or else the metal and roughness. */
typedef struct converted_texture {
    tsr_texture texture;
    const tsr_texture *sources[SOURCE_COUNT]; /* at least one is not NULL */
    reflectance factors;
} converted_texture;

static float brightest(const float *rgb) {
    return TSR_MAX(TSR_MAX(rgb[0], rgb[1]), rgb[2]);
}

/* With k for DIELECTRIC, a base colour c and a metalness m scatter d = c (1 - m) and mirror
 * s = k (1 - m) + c m. So c = d + s - k (1 - m), and taking c out leaves a quadratic in 1 - m, which is
 * solved for the mean of the channels. Returns m. */
static float solve(const reflectance *from, float base[3]) {
    const float *diffuse = from->of[DIFFUSE], *specular = from->of[SPECULAR];
    const float scattered = (1 - brightest(specular)) / (1 - DIELECTRIC);
    const float d = (diffuse[0] + diffuse[1] + diffuse[2]) * scattered / 3,
                s = (specular[0] + specular[1] + specular[2]) / 3;
    const float discriminant = (d + s) * (d + s) - 4 * DIELECTRIC * d;
    const float matte = s > DIELECTRIC ? 2 * d / (d + s + sqrtf(TSR_MAX(discriminant, 0))) : 1;
    for (int i = 0; i < 3; i++)
        base[i] = TSR_CLAMP(diffuse[i] * scattered + TSR_MAX(specular[i] - DIELECTRIC * matte, 0), 0, 1);
    return TSR_CLAMP(1 - matte, 0, 1);
}

static void read_texel(const tsr_image *image, const tsr_srgb_tables *srgb, int x, int y, float rgba[4]) {
    const uint8_t *texel = image->pixels + 4 * ((size_t)y * (size_t)image->width + (size_t)x);
    for (int i = 0; i < 3; i++)
        rgba[i] = srgb->linear[texel[i]] * (1.0f / TSR_LINEAR_ONE);
    rgba[3] = texel[3] * (1.0f / 255);
}

/* Reads `image` as if it were stretched to the size of `like`. */
static void read_stretched(const tsr_image *image, const tsr_image *like, const tsr_srgb_tables *srgb, int x,
                           int y, float rgba[4]) {
    if (image->width == like->width && image->height == like->height) {
        read_texel(image, srgb, x, y, rgba);
        return;
    }
    const float u = TSR_MAX((x + 0.5f) * image->width / like->width - 0.5f, 0),
                v = TSR_MAX((y + 0.5f) * image->height / like->height - 0.5f, 0);
    const int left = (int)u, top = (int)v;
    memset(rgba, 0, sizeof(float[4]));
    for (int corner = 0; corner < 4; corner++) {
        const int across = corner % 2, down = corner / 2;
        const float weight = (across ? u - left : 1 - (u - left)) * (down ? v - top : 1 - (v - top));
        float texel[4];
        read_texel(image, srgb, TSR_MIN(left + across, image->width - 1),
                   TSR_MIN(top + down, image->height - 1), texel);
        for (int i = 0; i < 4; i++)
            rgba[i] += weight * texel[i];
    }
}

static uint8_t to_byte(float fraction) {
    return (uint8_t)(fraction * 255 + 0.5f);
}

static void convert_texels(const tsr_texture *texture, const tsr_image *sources, tsr_image *image) {
    const converted_texture *self = (const converted_texture *)texture;
    tsr_srgb_tables srgb;
    tsr_srgb_tables_fill(&srgb);
    uint8_t *out = image->pixels;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, out += 4) {
            reflectance here = self->factors;
            for (int source = 0; source < SOURCE_COUNT; source++) {
                float texel[4] = {1, 1, 1, 1};
                if (self->sources[source]) read_stretched(&sources[source], image, &srgb, x, y, texel);
                for (int i = 0; i < 4; i++)
                    here.of[source][i] *= texel[i];
            }
            float base[3];
            const float metallic = solve(&here, base);
            if (self->texture.is_color) {
                for (int i = 0; i < 3; i++)
                    out[i] = srgb.codes[(int)(base[i] * TSR_LINEAR_ONE + 0.5f)];
                out[3] = to_byte(here.of[DIFFUSE][3]);
            } else {
                memcpy(out, (uint8_t[]){255, to_byte(1 - here.of[SPECULAR][3]), to_byte(metallic), 255}, 4);
            }
        }
    }
}

static bool make_image(const tsr_texture *texture, tsr_image *image, tsr_error *err) {
    return tsr_mix_image_pair(texture, ((const converted_texture *)texture)->sources, convert_texels, image,
                              err);
}

/* Materials with the same maps and factors share the result. */
static bool find_texture(gltf_document *document, converted_texture wanted, bool is_color,
                         tsr_texture **texture) {
    const tsr_texture *diffuse = wanted.sources[DIFFUSE], *specular = wanted.sources[SPECULAR];
    const float *d = wanted.factors.of[DIFFUSE], *s = wanted.factors.of[SPECULAR];
    const char *key = tsr_arena_format(document->source->scratch, "%d %p %p %a %a %a %a %a %a %a", is_color,
                                       (const void *)diffuse, (const void *)specular, d[0], d[1], d[2], s[0],
                                       s[1], s[2], s[3]);
    tsr_name *known = key ? tsr_names_enter(&document->converted_textures, key) : NULL;
    if (!known) return gltf_fail_memory(document);
    if (!known->item) {
        tsr_arena *arena = &document->model->arena;
        wanted.texture = diffuse && (is_color || !specular) ? *diffuse : *specular;
        wanted.texture.is_color = is_color;
        wanted.texture.make_image = make_image;
        if (diffuse && specular)
            wanted.texture.name = tsr_arena_format(arena, "%s with %s", diffuse->name, specular->name);
        known->item = tsr_arena_alloc(arena, 1, sizeof wanted);
        if (!known->item || !wanted.texture.name) return gltf_fail_memory(document);
        memcpy(known->item, &wanted, sizeof wanted);
    }
    *texture = known->item;
    return true;
}

static bool lie_alike(const tsr_map *a, const tsr_map *b) {
    bool alike = a->uv_set == b->uv_set;
    for (int i = 0; i < 6; i++)
        alike &= a->uv_transform[i / 3][i % 3] == b->uv_transform[i / 3][i % 3];
    return alike;
}

static bool convert_maps(gltf_document *document, const reflectance *factors, tsr_material *material) {
    tsr_map *color = &material->maps[TSR_MAP_COLOR], *metal = &material->maps[TSR_MAP_METAL_ROUGHNESS];
    const tsr_map specular = material->maps[TSR_MAP_SPECULAR];
    material->maps[TSR_MAP_SPECULAR].texture = NULL;
    const bool may_be_metal = brightest(factors->of[SPECULAR]) > DIELECTRIC;
    const bool are_apart = color->texture && specular.texture && !lie_alike(color, &specular);
    const bool converts_color = may_be_metal && !are_apart && (color->texture || specular.texture);
    const converted_texture wanted = {.sources = {converts_color ? color->texture : NULL, specular.texture},
                                      .factors = *factors};
    if (converts_color || specular.texture) {
        *metal = specular.texture ? specular : *color;
        material->metallic = converts_color;
        material->roughness = 1;
        if (!find_texture(document, wanted, false, &metal->texture)) return false;
    }
    for (int i = 0; i < 3; i++)
        if (converts_color || (are_apart && may_be_metal))
            material->color[i] = converts_color ? 1 : factors->of[DIFFUSE][i];
    if (converts_color) {
        *color = *metal;
        return find_texture(document, wanted, true, &color->texture);
    }
    return !are_apart || !may_be_metal ||
           tsr_source_warn(
               document->source, document->err,
               "%s: the material \"%.100s\" is drawn without its specular colour, whose map has other "
               "coordinates than the diffuse one",
               document->source->path, material->name);
}

bool tsr_gltf_convert_glossiness(gltf_document *document, const cJSON *extension, tsr_material *material) {
    reflectance factors = {{{material->color[0], material->color[1], material->color[2], 1}, {1, 1, 1, 1}}};
    float *specular = factors.of[SPECULAR];
    if (!tsr_gltf_floats(document, extension, "specularFactor", 3, specular) ||
        !tsr_gltf_floats(document, extension, "glossinessFactor", 1, &specular[3]))
        return false;
    tsr_map *maps = material->maps;
    if (maps[TSR_MAP_COLOR].texture && maps[TSR_MAP_COLOR].texture->is_missing)
        maps[TSR_MAP_COLOR].texture = NULL;
    if (maps[TSR_MAP_SPECULAR].texture && maps[TSR_MAP_SPECULAR].texture->is_missing) {
        /* Its factors are mostly 1, to be masked by the map, and would make a mirror. */
        maps[TSR_MAP_SPECULAR].texture = NULL;
        memset(specular, 0, sizeof(float[4]));
    }
    for (int i = 0; i < 4; i++) {
        factors.of[DIFFUSE][i] = TSR_MIN(factors.of[DIFFUSE][i], 1);
        specular[i] = TSR_CLAMP(specular[i], 0, 1);
    }
    material->metallic = solve(&factors, material->color);
    material->roughness = 1 - specular[3];
    return convert_maps(document, &factors, material);
}
