#include "render/floor_shade.h"

#include "render/plan_view.h"
#include "render/sky_samples.h"

enum { SIDE = 384, TEXELS = SIDE * SIDE, DIRECTIONS = 48 };
/* Layer i is blurred by about 2^i texels. A direction adds this much, over two layers. */
enum { LAYERS = 6, WHOLE = 256 };
/* A blur's reach, with which the rows of the picture are padded. */
enum { PAD = 2 << (LAYERS - 1), STRIDE = SIDE + 2 * PAD };

typedef struct tsr_floor_picture {
    tsr_hdr_levels *picture;
    uint64_t pose_revision; /* 0 until drawn */
    tsr_vec3 environment_x;
} tsr_floor_picture;

/* The square of floor that the picture shows. */
typedef struct patch {
    tsr_vec3 corner, footprint;
    double texel, margin;
} patch;

typedef struct cast {
    uint16_t (*layers)[TEXELS];
    float blur_per_height;
} cast;

void tsr_floor_picture_free(tsr_floor_picture *kept) {
    if (kept) tsr_free(kept->picture);
    tsr_free(kept);
}

static patch patch_under(const tsr_box *box) {
    const tsr_vec3 size = tsr_v3_sub(box->max, box->min), middle = tsr_box_center(box);
    const double width = TSR_MAX(size.x, size.z), margin = 1.6 * size.y + 0.1 * width,
                 half = width / 2 + margin;
    return (patch){tsr_v3(middle.x - half, box->min.y, middle.z - half), size, 2 * half / SIDE, margin};
}

/* Sums of integers do not depend on the order of the directions. */
static void add_silhouette(const tsr_plan *plan, const float *depths, size_t stride) {
    const cast *from = plan->purpose;
#pragma omp critical(tsr_floor_layers)
    for (size_t y = 0; y < SIDE; y++) {
        for (size_t x = 0; x < SIDE; x++) {
            const float depth = depths[y * stride + x];
            if (depth <= plan->floor) continue;
            const int blur =
                (int)TSR_CLAMP(-depth * from->blur_per_height * WHOLE, WHOLE, (WHOLE << (LAYERS - 1)) - 1);
            const int layer = __builtin_clz(WHOLE) - __builtin_clz((unsigned)blur),
                      to_next = (blur >> layer) - WHOLE;
            from->layers[layer][y * SIDE + x] += (uint16_t)(WHOLE - to_next);
            from->layers[layer + 1][y * SIDE + x] += (uint16_t)to_next;
        }
    }
}

/* Seen from under the floor, so that the nearest is the lowest. */
static bool cast_silhouettes(const tsr_floor_request *request, const patch *on, tsr_renderer *renderer,
                             uint16_t (*layers)[TEXELS], tsr_error *err) {
    const tsr_pose *pose = &renderer->pose;
    tsr_sky_sample samples[DIRECTIONS];
    tsr_sample_sky(request->follows_environment ? pose->environment.panorama : NULL, samples, DIRECTIONS);
    const double gain = 1 / on->texel;
    cast casts[DIRECTIONS];
    tsr_plan plans[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++) {
        const tsr_vec3 toward = request->follows_environment
                                    ? tsr_affine_direction(&pose->environment_axes, samples[i].toward)
                                    : samples[i].toward;
        const double rise = TSR_MAX(toward.y, 0.05);
        tsr_affine oblique = {
            {{gain, -gain * toward.x / rise, 0}, {0, -gain * toward.z / rise, gain}, {0, -gain, 0}}};
        const tsr_vec3 corner = tsr_affine_direction(&oblique, on->corner);
        for (int row = 0; row < 3; row++)
            oblique.m[row][3] = -corner.at[row] - (row < 2 ? 0.5 : 0);
        casts[i] = (cast){layers, (float)(0.35 * samples[i].spread / (rise * sqrt(rise)))};
        plans[i] = (tsr_plan){oblique, SIDE, SIDE, -2 * SIDE, 1, request->itself, &casts[i]};
    }
    return tsr_draw_plans(renderer, plans, DIRECTIONS, add_silhouette, err);
}

TSR_INLINE quad quad_at(const float *floats) {
    quad four;
    memcpy(&four, floats, sizeof four);
    return four;
}

/* A binomial filter whose taps are `step` floats apart. The padding stays zero. */
static void blur(const float *from, float *to, ptrdiff_t step) {
    for (ptrdiff_t y = PAD; y < PAD + SIDE; y++) {
        for (ptrdiff_t at = y * STRIDE + PAD; at < y * STRIDE + PAD + SIDE; at += 4) {
            const float *middle = from + at;
            const quad sum = (quad_at(middle - 2 * step) + quad_at(middle + 2 * step)) * 0.0625f +
                             (quad_at(middle - step) + quad_at(middle + step)) * 0.25f +
                             quad_at(middle) * 0.375f;
            memcpy(to + at, &sum, sizeof sum);
        }
    }
}

/* From 1 near the footprint to 0 just inside the patch's edge. */
static float fade_at(const patch *on, int x, int y) {
    const double across = TSR_MAX(fabs(x + 0.5 - SIDE / 2.0) * on->texel - on->footprint.x / 2, 0),
                 down = TSR_MAX(fabs(y + 0.5 - SIDE / 2.0) * on->texel - on->footprint.z / 2, 0);
    const double t =
        TSR_CLAMP(1.4 * (1 - sqrt(across * across + down * down) / (on->margin - on->texel)), 0, 1);
    return (float)(t * t * (3 - 2 * t));
}

/* The widest layer goes in first, and so passes through every blur. */
static void merge_layers(uint16_t (*layers)[TEXELS], float (*planes)[STRIDE * STRIDE], const patch *on,
                         tsr_hdr_levels *picture) {
    float *sum = planes[0] + (ptrdiff_t)PAD * STRIDE + PAD;
    for (int layer = LAYERS - 1; layer >= 0; layer--) {
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                sum[y * STRIDE + x] += (float)layers[layer][y * SIDE + x];
        blur(planes[0], planes[1], 1 << layer);
        blur(planes[1], planes[0], STRIDE << layer);
    }
    for (int y = 0; y < SIDE; y++) {
        quad *row = picture->texels + tsr_hdr_row(picture, 0, y);
        for (int x = 0; x < SIDE; x++)
            row[x] = (quad){sum[y * STRIDE + x] * (1.0f / (WHOLE * DIRECTIONS)), fade_at(on, x, y)};
    }
    tsr_hdr_fill_apron(picture, 0, false);
}

static bool draw_picture(tsr_floor_picture *kept, const tsr_floor_request *request, const patch *on,
                         tsr_renderer *renderer, tsr_error *err) {
    if (!kept->picture) kept->picture = tsr_hdr_levels_create(1, (int[]){SIDE}, (int[]){SIDE});
    uint16_t(*layers)[TEXELS] = tsr_alloc_zeroed(LAYERS, sizeof *layers);
    float(*planes)[STRIDE * STRIDE] = tsr_alloc_zeroed(2, sizeof *planes);
    const bool ok = kept->picture && layers && planes ? cast_silhouettes(request, on, renderer, layers, err)
                                                      : tsr_fail_memory(err);
    if (ok) merge_layers(layers, planes, on, kept->picture);
    tsr_free(layers);
    tsr_free(planes);
    return ok;
}

static void aim(tsr_floor_shade *shade, const patch *on, const tsr_view *view) {
    const double gain = 1 / (on->texel * SIDE);
    const tsr_affine to_floor = {{{gain, 0, 0, -gain * on->corner.x},
                                  {0, 0, gain, -gain * on->corner.z},
                                  {0, view->scale, 0, -view->scale * on->corner.y}}};
    const tsr_affine to_world = tsr_view_to_world(view),
                     from_view = tsr_affine_multiply(&to_floor, &to_world);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            shade->from_view[row][column] = (float)from_view.m[row][column];
}

bool tsr_update_floor_shade(tsr_floor_picture **kept, const tsr_floor_request *request,
                            tsr_renderer *renderer, const tsr_view *view, tsr_floor_shade *shade,
                            tsr_error *err) {
    if (tsr_box_is_empty(&request->box)) return true;
    const patch on = patch_under(&request->box);
    if (!(on.texel > 0)) return true;
    if (!*kept) *kept = tsr_alloc_zeroed(1, sizeof **kept);
    tsr_floor_picture *self = *kept;
    if (!self) return tsr_fail_memory(err);
    const tsr_pose *pose = &renderer->pose;
    const tsr_vec3 environment_x =
        request->follows_environment ? tsr_affine_column(&pose->environment_axes, 0) : tsr_v3(0, 0, 0);
    if (self->pose_revision != pose->revision ||
        !tsr_same_bits(&self->environment_x, &environment_x, sizeof environment_x)) {
        if (!draw_picture(self, request, &on, renderer, err)) return false;
        self->pose_revision = pose->revision;
        self->environment_x = environment_x;
    }
    shade->picture = self->picture;
    aim(shade, &on, view);
    return true;
}

/* Only where all shade is known to be many pixels wide. */
static int choose_step(const tsr_scene *scene, const tsr_view *view) {
    bool is_soft = scene->ground.fades_at_edges;
    for (size_t i = 0; i < scene->graph.lights.count; i++)
        is_soft &= !scene->graph.lights.items[i].shadow_size;
    const int side = TSR_MIN(view->width, view->height);
    return !is_soft || side < 500 ? 1 : side < 1000 ? 2 : 4;
}

bool tsr_update_ground(tsr_renderer *renderer, const tsr_view *view, tsr_error *err) {
    const tsr_scene *scene = renderer->scene;
    if (!scene->ground.is_on) return true;
    tsr_view_ground *ground = &renderer->lights.ground;
    ground->opacity = scene->ground.opacity;
    ground->step = choose_step(scene, view);
    ground->fades_at_edges = scene->ground.fades_at_edges;
    /* The studio moves with the camera and is nearly even, so it is taken as even and drawn once. */
    const tsr_floor_request request = {scene->ground.box, .follows_environment = scene->environment.name};
    return tsr_update_floor_shade(&renderer->ground, &request, renderer, view, &ground->shade, err);
}
