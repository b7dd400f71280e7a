/* Most look-ups read only a map's bounds, so those must hold for every texel that a look-up could read. */
#include "random_scene.h"
#include "support/frames.h"

typedef struct census {
    size_t casting, sloping; /* look-ups that meet a caster; and those whose ceiling follows its slope */
} census;

static void check_look_up(const tsr_shadow_map *map, int x, int y, census *count) {
    const tsr_depth_bounds bounds =
        map->look_up_bounds[(size_t)(y / TSR_BLOCK_SIZE) * map->bounds_stride + (size_t)(x / TSR_BLOCK_SIZE)];
    const float ceiling =
        bounds.ceiling + (bounds.dx * (float)(x % TSR_BLOCK_SIZE) + bounds.dy * (float)(y % TSR_BLOCK_SIZE));
    float nearest = -INFINITY, farthest = INFINITY;
    for (int row = y; row < y + TSR_SHADOW_FOOTPRINT; row++) {
        for (int column = x; column < x + TSR_SHADOW_FOOTPRINT; column++) {
            const float depth = map->depth[(size_t)row * map->stride + (size_t)column];
            nearest = TSR_MAX(depth, nearest);
            farthest = TSR_MIN(depth, farthest);
        }
    }
    if (!(nearest <= ceiling && farthest >= bounds.farthest))
        fail_msg("at %d, %d the depths %g to %g leave %g to %g", x, y, farthest, nearest, bounds.farthest,
                 ceiling);
    const float slope = fabsf(bounds.dx) + fabsf(bounds.dy);
    const bool casts = nearest > (map->view.orthographic ? TSR_NO_CASTER : 0);
    count->casting += casts;
    count->sloping += casts && ceiling - nearest < 0.1f * slope;
}

static census check_maps(const char *scene, int frames) {
    census count = {0};
    tsr_renderer *renderer = open_scene(scene, NULL);
    for (int number = 0; number < frames; number++)
        begin_frame(renderer, number);
    for (size_t light = 0; light < renderer->shadows.light_count; light++) {
        const tsr_light_maps *maps = &renderer->shadows.maps[light];
        for (int i = 0; maps->has_casters && i < maps->count; i++) {
            const int last = maps->items[i].view.width - TSR_SHADOW_FOOTPRINT;
            for (int y = 0; y <= last; y++)
                for (int x = 0; x <= last; x++)
                    check_look_up(&maps->items[i], x, y, &count);
        }
    }
    close_scene(renderer);
    return count;
}

static void bounds_hold_in_maps_that_are_drawn_again(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++)
        assert_true(check_maps(random_scene(i), RANDOM_SCENE_FRAMES).casting > 100);
}

static void ceilings_lie_on_flat_faces(void **state) {
    (void)state;
    const census count = check_maps(
        "'meshes': {'box': {'shape': 'box'}},"
        "'lights': {'sun': {'direction': [1, -2, -1.5], 'shadow': {'size': 509}}},"
        "'nodes': [{'mesh': 'box'}, {'mesh': 'box', 'translation': [0, -3, 0], 'scale': [9, 1, 9]}]",
        1);
    assert_true(count.casting > 100000);
    assert_true(count.sloping > count.casting * 3 / 4); /* the rest are at edges */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_in_maps_that_are_drawn_again),
        cmocka_unit_test(ceilings_lie_on_flat_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
