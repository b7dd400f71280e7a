#include "random_scene.h"

#include "base/limit.h"
#include "support/rigs.h"

enum { TEXTURES = 3, MATERIALS = 12, LOOSE_VERTICES = 24, NODES = 30 };

static uint64_t seed;
static int first_texture;

static double between(double low, double high) {
    return random_between(&seed, low, high);
}

static int below(int count) {
    return (int)between(0, count);
}

#define ONE_OF(...) ((const char *[]){__VA_ARGS__})[below(TSR_COUNT_OF(((const char *[]){__VA_ARGS__})))]

static const char *triple(double low, double high) {
    tsr_vec3 v;
    for (int axis = 0; axis < 3; axis++)
        v.at[axis] = between(low, high);
    return vector(v);
}

static void write_textures(void) {
    static const int SIZES[TEXTURES][2] = {{16, 16}, {37, 21}, {1, 5}};
    uint8_t texels[4 * 37 * 21];
    for (int i = 0; i < TEXTURES; i++) {
        for (size_t byte = 0; byte < sizeof texels; byte++)
            texels[byte] = (uint8_t)below(256);
        write_texture(text("%d.png", first_texture + i), SIZES[i][0], SIZES[i][1], texels);
    }
}

static const char *wrap(void) {
    return ONE_OF("repeat", "repeat", "clamp", "mirror", "border");
}

/* Half of the materials have none of the features. */
static const char *finish(void) {
    const char *const features[] = {
        text("'ior': %g, 'specular_strength': %g, 'specular_texture': '%d.png'", between(1, 2.5),
             between(0, 1), first_texture),
        text("'clearcoat': %g, 'clearcoat_normal_texture': '%d.png'", between(0, 1), first_texture + 1),
        text("'sheen': %s, 'sheen_roughness': %g", triple(0, 1), between(0, 1)),
        text("'transmission': %g, 'thickness': %g, 'attenuation_color': %s, 'attenuation_distance': 1",
             between(0, 1), between(0, 1), triple(0, 1)),
        text("'iridescence': %g, 'iridescence_thickness_texture': '%d.png'", between(0, 1), first_texture),
        text("'anisotropy': %g, 'anisotropy_angle': %g", between(0, 1), between(0, 360)),
    };
    const char *keys = "'normal_scale': 1";
    for (size_t i = below(2) ? 0 : TSR_COUNT_OF(features); i < TSR_COUNT_OF(features); i++)
        if (below(2)) keys = append(keys, features[i]);
    return keys;
}

/* Makes a part of the scene without using up the numbers that the rest is made from. */
static const char *aside(const char *(*make)(void)) {
    const uint64_t kept = seed;
    seed = ~seed;
    const char *made = make();
    seed = kept;
    return made;
}

/* Half of the materials have none of these either. */
static const char *style(void) {
    const char *const features[] = {
        text("'shading': '%s'", ONE_OF("flat", "gouraud")),
        "'highlight': 'blinn'",
        text("'height_texture': '%d.png', 'parallax': %s", first_texture + 1,
             ONE_OF("true", "true", "false")),
        text("'subsurface': %g", between(0, 1)),
        text("'light_map': '%d.png'", first_texture),
    };
    const char *keys = text("'matcap': '%d.png', 'bands': %d", first_texture, 2 + below(4));
    for (size_t i = below(2) ? 0 : TSR_COUNT_OF(features); i < TSR_COUNT_OF(features); i++)
        if (below(2)) keys = append(keys, features[i]);
    return keys;
}

static const char *material(void) {
    static const char *const MAPS[] = {"texture", "normal_texture", "occlusion_texture", "emissive_texture",
                                       "metallic_roughness_texture"};
    const char *keys =
        text("'type': '%s', 'color': %s, 'emissive': %s, 'specular': %s, 'shininess': %g, 'metallic': %g,"
             "'roughness': %g, 'uv_scale': %g, 'opacity': %g, 'alpha_mode': '%s', "
             "'line_width': %g, 'point_size': %g, 'blended_shadow': %s, 'double_sided': %s",
             ONE_OF("pbr", "pbr", "pbr", "pbr", "phong", "phong", "unlit", "toon", "matcap"), triple(0.1, 1),
             triple(0, 0.1), triple(0, below(2)), between(0, 90), between(0, 1), between(0, 1),
             between(-3, 9), between(0.4, 1), ONE_OF("opaque", "opaque", "mask", "blend"), between(0.3, 6),
             between(0.5, 20), ONE_OF("true", "false"), ONE_OF("true", "true", "false"));
    keys =
        append(keys, "'keyframes': [{'frame': 0, 'alpha_cutoff': 0.6}, {'frame': 3, 'alpha_cutoff': 0.2}]");
    keys = append(keys, finish());
    keys = append(keys, aside(style));
    for (size_t i = 0; i < TSR_COUNT_OF(MAPS); i++)
        if (below(2))
            keys =
                append(keys, text("'%s': {'file': '%d.png', 'filter': '%s', 'wrap': ['%s', '%s']}", MAPS[i],
                                  first_texture + below(TEXTURES),
                                  ONE_OF("trilinear", "trilinear", "bilinear", "nearest"), wrap(), wrap()));
    return keys;
}

static const char *loose_vertices(void) {
    const char *positions = "", *colors = "", *uvs = "";
    for (int i = 0; i < LOOSE_VERTICES; i++) {
        positions = append(positions, triple(-1, 1));
        colors = append(colors, triple(0, 1));
        uvs = append(uvs, text("[%g, %g]", between(-1, 2), between(-1, 2)));
    }
    return text("'positions': [%s], 'colors': [%s], 'uvs': [%s]", positions, colors, uvs);
}

static const char *strokes(const char *topology) {
    const char *normals = "";
    for (int i = 0; i < LOOSE_VERTICES; i++)
        normals = append(normals, triple(-1, 1));
    return text("'topology': '%s', %s%s", topology, loose_vertices(),
                below(2) ? text(", 'normals': [%s]", normals) : "");
}

static const char *sprites(void) {
    if (first_texture / TEXTURES % 2) return "{}";
    return text("{'particles': {'rate': 60, 'size': 0.6, 'spread': 90, 'spin': 50, 'alpha_mode': '%s'}},"
                "{'billboard': {'material': '2'}, 'translation': %s}",
                ONE_OF("add", "add", "blend"), triple(-1, 1));
}

/* Some nodes come twice with different materials, so that depths tie. */
static const char *nodes(void) {
    const char *list = "", *added = aside(sprites);
    for (int i = 0; i < NODES; i++) {
        const char *place = text("'mesh': '%s', 'translation': %s, 'rotation': %s, 'scale': %s",
                                 ONE_OF("plane", "box", "globe", "ring", "cone", "loose", "wire", "dots"),
                                 triple(-2, 2), triple(0, 360), below(4) ? triple(0.3, 2) : triple(-3, 3));
        for (int copies = below(5) ? 1 : 2; copies > 0; copies--)
            list = append(list, text("{%s, 'material': '%d', 'cast_shadow': %s, 'receive_shadow': %s}", place,
                                     below(MATERIALS), i % 7 ? "true" : "false", i % 5 ? "true" : "false"));
    }
    return text(
        "{'mesh': 'plane', 'material': '0', 'translation': [0, -2, 0], 'scale': %s},"
        "{'name': 'group', 'children': [%s]},"
        "{'mesh': 'ribbon', 'material': '1', 'clip': 'all', 'keyframes': ["
        "  {'frame': 0, 'rotation': [0, 0, 0], 'interpolation': 'ease'}, {'frame': 3, 'rotation': [20, 70, 10]}]},"
        "{'mesh': 'ring', 'keyframes': [{'frame': 0, 'visible': false}, {'frame': 2, 'visible': true}]}",
        ONE_OF("9", "9", "3000"), append(list, added));
}

/* Odd scenes have lights with no size. */
static const char *lights(int number) {
    const double size = number % 2 ? 0 : between(0.1, 1);
    const char *panel =
        number % 2
            ? ""
            : text(
                  "'panel': {'type': 'rectangle', 'position': [1, 3, 1], 'direction': [%g, -1, 0], 'size': [%g, 1],"
                  "          'intensity': 3, 'shadow': %s},",
                  between(-2, 2), 4 * size, number % 4 ? "{'size': 64}" : "false");
    return text(
        "%s'sky': {'type': 'ambient', 'color': %s},"
        "'sun': {'direction': [%g, -1, %g], 'intensity': 0.6, 'angular_size': %g, 'shadow': {'size': %d, 'cascades': %d}},"
        "'bulb': {'type': 'point', 'position': %s, 'range': %g, 'intensity': 2, 'radius': %g, 'shadow': %s},"
        "'spot': {'type': 'spot', 'node': 'group', 'position': [%g, %g, 0], 'intensity': 9,"
        "         'inner_angle': 10, 'outer_angle': %g, 'radius': %g, 'shadow': {'size': %d}}",
        panel, triple(0, 0.3), between(-1, 1), between(-1, 1), 30 * size, TSR_MIN_SHADOW_SIDE + below(200),
        1 + number % 3, triple(-2, 2), between(1, 4), size / 2, number % 3 ? "{'size': 75}" : "false",
        between(-1, 1), between(1, 5), between(20, 90), size, TSR_MIN_SHADOW_SIDE + below(200));
}

static const char *cookie_lights(void) {
    const int number = first_texture / TEXTURES;
    const char *list = "";
    for (int i = 0; i < number % 3; i++)
        list = text("%s'cookie %d': {'type': '%s', 'position': %s, 'cookie_sequence': ['%d.png', '%d.png'],"
                    "'cookie_scroll': [3, 1], 'cookie_scale': %g, 'shadow': %s},",
                    list, i, (const char *[]){"spot", "point", "directional"}[(number / 3 + i) % 3],
                    triple(0, 2), first_texture, first_texture + 1, between(0.1, 2),
                    i ? "{'size': 40}" : "false");
    return list;
}

static const char *decals(void) {
    const char *list = "";
    for (int i = below(8); i > 0; i--)
        list = append(list, text("{'texture': '%d.png', 'translation': %s, 'rotation': %s, 'scale': %s, %s}",
                                 first_texture + below(TEXTURES), triple(-2, 2), triple(0, 90), triple(1, 5),
                                 ONE_OF("'node': 'group'", "'receivers': ['group']", "'opacity': 0.7")));
    return text("'decals': [%s],", list);
}

static const char *additions(void) {
    const int number = first_texture / TEXTURES;
    return text("'outline': %s, 'wireframe': %s, 'sections': {%s},", number % 3 == 1 ? "true" : "false",
                number % 5 == 2 ? "{'style': 'bresenham', 'opacity': 0.7}" : "false",
                number % 4 > 1
                    ? text("'a': {'node': 'group', 'normal': %s, 'corner': true}, 'b': {'corner': true,"
                           "'keyframes': [{'frame': 0, 'offset': 1}, {'frame': 3, 'offset': 0}]}",
                           triple(0.1, 1))
                    : "");
}

static const char *environment(int number) {
    if (number % 3 == 0) return "";
    return text("'environment': {'rotation': %g, 'visible': %s, 'blur': %s},", between(0, 360),
                ONE_OF("true", "false", "false"), ONE_OF("0", "0.3"));
}

/* The maps cost as much as many frames, so only some scenes have them. */
static const char *surroundings(int number) {
    return text("%s %s %s 'ground': %s,", environment(number), aside(decals), aside(additions),
                number == 2 || number == 3 ? "true" : "false");
}

static const char *output_options(void) {
    return text(
        "'tonemap': '%s', 'anisotropic_filtering': %s, 'alpha_to_coverage': %s, 'specular_antialiasing': %s",
        ONE_OF("none", "neutral", "aces"), ONE_OF("1", "1", "4", "16"), ONE_OF("true", "false"),
        ONE_OF("true", "false"));
}

const char *random_scene(int number) {
    seed = 0x9E3779B97F4A7C15u * (uint64_t)(number + 1);
    first_texture = number * TEXTURES;
    write_textures();
    write_ribbon("ribbon.gltf", 50);
    const char *materials = "";
    for (int i = 0; i < MATERIALS; i++)
        materials = append(materials, text("'%d': {%s}", i, material()));
    const int supersample = number % 2 ? 1 : 1 + number / 2 % 4;
    return text(
        "'output': {'width': %d, 'height': %d, 'msaa': %d, 'supersample': %d, 'background': %s, %s}, %s"
        "'cameras': {'main': {'type': '%s', 'position': [%g, %g, %g], 'fov': 60, %s}},"
        "'lights': {%s}, 'materials': {%s}, 'nodes': [%s],"
        "'meshes': {'plane': {'shape': 'plane'}, 'box': {'shape': 'box'}, 'loose': {%s},"
        "           'wire': {%s}, 'dots': {%s}, 'ribbon': {'file': 'ribbon.gltf'},"
        "           'globe': {'shape': 'sphere', 'segments': 24}, 'cone': {'shape': 'cone'},"
        "           'ring': {'shape': 'torus', 'segments': 32}},"
        "'animation': {'frames': %d, 'turntable': {%s}}",
        (70 + below(70)) / supersample, (66 + below(30)) / supersample, 1 << number % 5, supersample,
        below(2) ? triple(0, 1) : "'transparent'",
        text("%s, 'ambient_occlusion': %s", output_options(), number == 3 || number == 6 ? "true" : "false"),
        surroundings(number), number % 4 == 3 ? "orthographic" : "perspective", between(-3, 3), between(0, 3),
        between(2, 5), ONE_OF("'near': 1.5", "'far': 7", "'far': 1e9"),
        text("%s %s", aside(cookie_lights), lights(number)), materials, nodes(), loose_vertices(),
        strokes("line_loop"), strokes("points"), RANDOM_SCENE_FRAMES, number % 3 ? "'node': 'group'" : "");
}
