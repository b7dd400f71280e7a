#include "scene/sprites.h"

#include "base/maths.h"
#include "scene/effects.h"
#include "scene/particles.h"

/* From the middle to the right edge and to the top, for a size of 1. */
typedef struct facing {
    tsr_vec3 right, up;
} facing;

static const tsr_sprites *first_shown(const tsr_sprites *sprites, const tsr_pose *pose) {
    while (sprites && !pose->places.is_shown[sprites->node])
        sprites = sprites->next;
    return sprites;
}

#define FOR_EACH_SHOWN(pose, scene)                                                                          \
    for (const tsr_sprites *sprites = first_shown((scene)->additions->sprites, pose); sprites;               \
         sprites = first_shown(sprites->next, pose))

static tsr_draw draw_of(const tsr_sprites *sprites, const tsr_pose *pose, const tsr_geometry *geometry) {
    return (tsr_draw){.to_world = tsr_affine_identity(),
                      .geometry = geometry,
                      .material = tsr_posed_material(pose, sprites->material),
                      .node = sprites->node,
                      .shadow_bans = pose->places.shadow_bans[sprites->node]};
}

static double billboard_side(const tsr_sprites *sprites, const tsr_pose *pose, int axis) {
    return sprites->size[axis] *
           tsr_v3_length(tsr_affine_column(&pose->places.to_world[sprites->node], axis));
}

static facing face_camera(const tsr_sprites *sprites, const tsr_pose *pose) {
    facing face = {tsr_affine_column(&pose->eye, 0), tsr_affine_column(&pose->eye, 1)};
    if (sprites->is_upright) {
        face.up = tsr_v3_unit(tsr_affine_column(&pose->places.to_world[sprites->node], 1));
        const tsr_vec3 level = tsr_v3_cross(face.up, tsr_affine_column(&pose->eye, 2));
        if (tsr_v3_length(level) > 1e-6) face.right = tsr_v3_unit(level);
    }
    return (facing){tsr_v3_scale(face.right, sprites->emitter ? 0.5 : billboard_side(sprites, pose, 0) / 2),
                    tsr_v3_scale(face.up, sprites->emitter ? 0.5 : billboard_side(sprites, pose, 1) / 2)};
}

static facing turned(facing face, double degrees) {
    const double c = tsr_cos_degrees(degrees), s = tsr_sin_degrees(degrees);
    return (facing){tsr_v3_add(tsr_v3_scale(face.right, c), tsr_v3_scale(face.up, s)),
                    tsr_v3_sub(tsr_v3_scale(face.up, c), tsr_v3_scale(face.right, s))};
}

/* False if it is out of range. */
static bool write_rectangle(const tsr_geometry *geometry, size_t number, const tsr_particle *particle,
                            facing face) {
    static const float UVS[4][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
    static const uint32_t CORNERS[6] = {0, 1, 2, 2, 1, 3};
    if (particle->degrees != 0) face = turned(face, particle->degrees);
    const tsr_vec3 middle = tsr_v3_sub(particle->position, geometry->origin);
    for (size_t corner = 0, vertex = 4 * number; corner < 4; corner++, vertex++) {
        const double right = corner / 2 ? particle->size : -particle->size,
                     up = corner % 2 ? -particle->size : particle->size;
        for (size_t axis = 0; axis < 3; axis++) {
            const double at = middle.at[axis] + right * face.right.at[axis] + up * face.up.at[axis];
            if (!(fabs(at) + fabs(geometry->origin.at[axis]) < TSR_LARGEST_COORDINATE)) return false;
            geometry->positions[3 * vertex + axis] = (float)at;
            if (geometry->velocities)
                geometry->velocities[3 * vertex + axis] =
                    (float)TSR_CLAMP(particle->velocity.at[axis], -1e30, 1e30);
        }
        memcpy(geometry->colors + 4 * vertex, particle->color, sizeof particle->color);
    }
    memcpy(geometry->uvs[0] + 8 * number, UVS, sizeof UVS);
    for (size_t i = 0; i < 6; i++)
        geometry->indices[6 * number + i] = 4 * (uint32_t)number + CORNERS[i];
    return true;
}

static bool add_draw(tsr_made_list *geometries, const tsr_sprites *sprites, const tsr_particle *particles,
                     size_t count, bool is_blurred, tsr_pose *pose, tsr_error *err) {
    if (!count) return true;
    tsr_made *made = tsr_made_list_add(geometries);
    if (!made) return tsr_fail_memory(err);
    tsr_geometry *geometry = &made->geometry;
    *geometry = (tsr_geometry){.vertex_count = 4 * (uint32_t)count,
                               .primitive_count = 2 * (uint32_t)count,
                               .origin = tsr_affine_column(&pose->places.to_world[sprites->node], 3),
                               .positions = tsr_made_array(made, count, sizeof(float[4][3])),
                               .uvs = {tsr_made_array(made, count, sizeof(float[4][2]))},
                               .colors = tsr_made_array(made, count, sizeof(float[4][4])),
                               .indices = tsr_made_array(made, count, sizeof(uint32_t[6]))};
    if (is_blurred) geometry->velocities = tsr_made_array(made, count, sizeof(float[4][3]));
    if ((is_blurred && !geometry->velocities) || !geometry->positions || !geometry->uvs[0] ||
        !geometry->colors || !geometry->indices)
        return tsr_fail_memory(err);
    const facing face = face_camera(sprites, pose);
    for (size_t i = 0; i < count; i++)
        if (!write_rectangle(geometry, i, &particles[i], face))
            return tsr_fail(err, TSR_ERR_LIMIT, "a %s reaches more than %g units from the origin",
                            sprites->emitter ? "particle" : "billboard", TSR_LARGEST_COORDINATE);
    tsr_draw draw = draw_of(sprites, pose, geometry);
    for (int row = 0; row < 3; row++)
        draw.to_world.m[row][3] = geometry->origin.at[row];
    if (!tsr_made_finish(made) || !TSR_LIST_PUSH(&pose->draws, draw)) return tsr_fail_memory(err);
    /* Or it could be taken for the floor. */
    geometry->clusters->flat = false;
    return true;
}

bool tsr_draw_sprites(tsr_made_list *geometries, tsr_pose *pose, const tsr_scene *scene, double frame,
                      tsr_error *err) {
    tsr_made_list_clear(geometries);
    tsr_particles particles = {0};
    bool ok = true;
    FOR_EACH_SHOWN(pose, scene) {
        const tsr_particle billboard = {
            tsr_affine_column(&pose->places.to_world[sprites->node], 3), 1, 0, {1, 1, 1, 1}};
        particles.count = 0;
        ok = ok &&
             (sprites->emitter ? tsr_find_particles(sprites, scene, &pose->places, frame, &particles, err)
                               : TSR_LIST_PUSH(&particles, billboard) || tsr_fail_memory(err));
        const bool is_blurred = sprites->emitter && scene->effects && scene->effects->motion_blur;
        ok = ok && add_draw(geometries, sprites, particles.items, particles.count, is_blurred, pose, err);
    }
    tsr_free(particles.items);
    return ok;
}

bool tsr_sprites_cast_shadows(const tsr_pose *pose, const tsr_scene *scene) {
    static const tsr_geometry ANY_TRIANGLES = {.type = TSR_TRIANGLES};
    FOR_EACH_SHOWN(pose, scene) {
        const tsr_draw draw = draw_of(sprites, pose, &ANY_TRIANGLES);
        if (tsr_draw_casts_shadow(&draw)) return true;
    }
    return false;
}

static double billboard_reach(const tsr_sprites *sprites, const tsr_pose *pose, tsr_vec3 direction) {
    const tsr_affine *to_world = &pose->places.to_world[sprites->node];
    const double width = billboard_side(sprites, pose, 0), height = billboard_side(sprites, pose, 1);
    const tsr_vec3 up = tsr_v3_unit(tsr_affine_column(to_world, 1));
    const double span = sprites->is_upright ? height * fabs(tsr_v3_dot(up, direction)) +
                                                  width * tsr_v3_length(tsr_v3_cross(up, direction))
                                            : TSR_MAX(width, height) * tsr_v3_length(direction);
    return tsr_v3_dot(direction, tsr_affine_column(to_world, 3)) + span / 2;
}

double tsr_sprites_reach(const tsr_pose *pose, const tsr_scene *scene, tsr_vec3 direction, double at_least) {
    if (!scene->additions) return at_least;
    FOR_EACH_SHOWN(pose, scene) {
        const double reach =
            sprites->emitter
                ? tsr_particles_reach(sprites->emitter, &pose->places.to_world[sprites->node], direction)
                : billboard_reach(sprites, pose, direction);
        at_least = TSR_MAX(reach, at_least);
    }
    return at_least;
}
