#include "meshes.h"

static void write_noise(void) {
    uint16_t values[16 * 16];
    uint64_t seed = 5;
    for (size_t i = 0; i < TSR_COUNT_OF(values); i++)
        values[i] = (uint16_t)random_between(&seed, 0, 65536);
    write_heights("noise.png", 16, 16, values);
}

static void a_ramp_tilts_a_plane_and_its_normals(void **state) {
    (void)state;
    write_heights("ramp.png", 2, 1, (uint16_t[]){0, 65535});
    const soup mesh = soup_of(
        "'shape': 'plane', 'displacement': {'file': 'ramp.png', 'height': 0.375, 'middle': 0.5, 'edge_length': 0.1}");
    assert_int_equal(mesh.triangle_count, 2 * 16 * 16);
    FOR_EACH_CORNER (c, mesh) {
        assert_vector(c->position, c->u - 0.5, 0.75 * fmax(-0.25, fmin(c->u - 0.5, 0.25)), c->v - 0.5);
        if (fabs(c->position.x) < 0.24) assert_vector(c->normal, -0.6, 0.8, 0);
        if (fabs(c->position.x) > 0.26) assert_vector(c->normal, 0, 1, 0);
    }
}

static void an_even_map_grows_a_box_and_keeps_a_sphere_smooth(void **state) {
    (void)state;
    write_heights("white.png", 1, 1, (uint16_t[]){65535});
    const soup box = soup_of("'shape': 'box', 'displacement': {'file': 'white.png', 'height': 0.5}");
    assert_near(volume_of(box), 8, 1e-5);
    FOR_EACH_CORNER (c, box)
        assert_near(tsr_v3_dot(c->normal, c->position), 1, 1e-5);
    const soup ball = soup_of(
        "'shape': 'sphere', 'segments': 32, 'displacement': {'file': 'white.png', 'edge_length': 0.04}");
    FOR_EACH_CORNER (c, ball) {
        assert_near(tsr_v3_length(c->position), 0.55, 0.006);
        assert_near(tsr_v3_length(tsr_v3_sub(c->normal, tsr_v3_unit(c->position))), 0, 0.02);
    }
}

static void nothing_cracks_at_seams_hard_edges_or_materials(void **state) {
    (void)state;
    write_noise();
    scratch_text("spike.obj", "v 0 0 0\nv 2 0 0\nv 0 0.3 0\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 0.3 1\ns off\n"
                              "f 1/1 3/2 2/3\nf 1/2 2/1 4/3\ng other\nf 1/3 4/2 3/1\nf 2 3 4\n");
    static const char *const MESHES[] = {"'shape': 'box'",
                                         "'shape': 'sphere', 'segments': 12",
                                         "'shape': 'cylinder', 'segments': 12",
                                         "'shape': 'cone', 'segments': 24",
                                         "'shape': 'torus', 'segments': 12",
                                         "'file': 'spike.obj'",
                                         "'shape': 'box', 'subdivision': 2"};
    for (size_t i = 0; i < TSR_COUNT_OF(MESHES); i++) {
        const soup plain = soup_of(MESHES[i]);
        const double volume = volume_of(plain);
        const soup mesh = soup_of(text(
            "%s, 'displacement': {'file': 'noise.png', 'uv_scale': 1.3, 'edge_length': 0.07}", MESHES[i]));
        assert_true(mesh.triangle_count > plain.triangle_count);
        assert_int_equal(open_edges(mesh), 0);
        assert_true(volume_of(mesh) > 1.05 * volume);
    }
}

static void no_edge_is_left_longer_than_asked(void **state) {
    (void)state;
    write_noise();
    const soup mesh = soup_of(
        "'shape': 'cylinder', 'segments': 9, 'displacement': {'file': 'noise.png', 'height': 0, 'edge_length': 0.04}");
    assert_int_equal(open_edges(mesh), 0);
    for (size_t i = 0; i < 3 * mesh.triangle_count; i++)
        assert_true(tsr_v3_length(tsr_v3_sub(mesh.corners[i].position,
                                             mesh.corners[i - i % 3 + (i + 1) % 3].position)) <= 0.04);
}

/* Its 32 sides take 1024 steps each. */
static void a_long_thin_mesh_grows_with_its_length_alone(void **state) {
    (void)state;
    write_noise();
    const soup pipe = soup_of(
        "'shape': 'cylinder', 'segments': 32, 'radius': 0.01, 'height': 10, 'displacement': {'file': 'noise.png', 'height': 0.001, 'edge_length': 0.015}");
    assert_in_range(pipe.triangle_count, 2 * 32 * 1024, 4 * 32 * 1024 + 64);
    assert_int_equal(open_edges(pipe), 0);
}

/* A step of 2 in the middle of a floor, lit at 45 degrees from its high side. */
static void what_rises_casts_a_shadow(void **state) {
    (void)state;
    uint16_t step[64] = {[0 ... 31] = 65535};
    write_heights("step.png", 64, 1, step);
    const frame picture = render(
        "'output': {'width': 40, 'height': 40},"
        "'cameras': {'main': {'type': 'orthographic', 'position': [0, 20, 0], 'height': 10}},"
        "'lights': {'sun': {'direction': [1, -1, 0], 'shadow': {'size': 512}}}, 'nodes': [{'mesh': 'm', 'scale': 10}],"
        "'meshes': {'m': {'shape': 'plane', 'displacement': {'file': 'step.png', 'height': 0.2, 'edge_length': 0.02}}}");
    for (int x = 2; x < 38; x++)
        if (x < 18 || x > 29)
            assert_true(AT(picture, hdr, x, 20)[0] > 0.4);
        else if (x > 20 && x < 27)
            assert_true(AT(picture, hdr, x, 20)[0] == 0);
}

static void mistakes_are_named(void **state) {
    (void)state;
    write_noise();
    assert_refused("'positions': [[0,0,0], [1,0,0], [0,1,0]], 'displacement': 'noise.png'",
                   "displacement: the mesh has no texture coordinates");
    assert_refused("'shape': 'box', 'displacement': {'file': 'noise.png', 'edge_length': 1e-5}",
                   "with an \"edge_length\" of 1e-05: it would make more than 67108864 triangles");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ramp_tilts_a_plane_and_its_normals),
        cmocka_unit_test(an_even_map_grows_a_box_and_keeps_a_sphere_smooth),
        cmocka_unit_test(nothing_cracks_at_seams_hard_edges_or_materials),
        cmocka_unit_test(no_edge_is_left_longer_than_asked),
        cmocka_unit_test(a_long_thin_mesh_grows_with_its_length_alone),
        cmocka_unit_test(what_rises_casts_a_shadow),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
