#include "support/models.h"

tsr_model loaded;
tsr_error load_error;
static int load_threads = 2;

int free_model(void **state) {
    (void)state;
    tsr_model_free(&loaded);
    return 0;
}

static void assert_finite(const float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(values[i])) fail_msg("value %zu is not finite", i);
}

static void assert_valid(const tsr_geometry *geometry) {
    const size_t count = geometry->vertex_count;
    assert_non_null(geometry->positions);
    assert_finite(geometry->positions, 3 * count);
    assert_finite(geometry->normals, 3 * count);
    assert_finite(geometry->tangents, 4 * count);
    assert_finite(geometry->colors, 4 * count);
    for (int set = 0; set < TSR_UV_SETS; set++)
        assert_finite(geometry->uvs[set], 2 * count);
    for (size_t i = 0; i < tsr_corner_count(geometry) * geometry->primitive_count; i++)
        assert_true(geometry->indices[i] < count);
}

bool try_load(const char *path) {
    tsr_model_free(&loaded);
    if (!tsr_model_load(path, &(tsr_model_options){.crease = 40, .threads = load_threads}, &loaded,
                        &load_error)) {
        assert_contains(load_error.message, path);
        return false;
    }
    for (size_t i = 0; i < loaded.graph.nodes.count; i++) {
        const tsr_node *node = &loaded.graph.nodes.items[i];
        assert_true(node->parent >= TSR_NONE && node->parent < (int)i);
        for (size_t part = 0; node->mesh && part < node->mesh->part_count; part++)
            assert_valid(node->mesh->parts[part].geometry);
    }
    return true;
}

const tsr_geometry *load(const char *path) {
    if (!try_load(path)) fail_msg("%s", load_error.message);
    for (size_t i = 0; i < loaded.graph.nodes.count; i++) {
        const tsr_mesh *mesh = loaded.graph.nodes.items[i].mesh;
        if (mesh && mesh->part_count) return mesh->parts[0].geometry;
    }
    return NULL;
}

void assert_refused(const char *path, tsr_status status, const char *message_part) {
    if (try_load(path)) fail_msg("loaded, but expected \"%s\"", message_part);
    assert_contains(load_error.message, message_part);
    assert_int_equal(load_error.status, status);
}

const char *first_warning(void) {
    return loaded.warnings.messages.count ? loaded.warnings.messages.items[0] : NULL;
}

const tsr_part *part_of(size_t node, size_t part) {
    assert_true(node < loaded.graph.nodes.count && part < loaded.graph.nodes.items[node].mesh->part_count);
    return &loaded.graph.nodes.items[node].mesh->parts[part];
}

double facing_area(const tsr_geometry *geometry) {
    double area = 0;
    for (size_t i = 0; i < geometry->primitive_count; i++) {
        tsr_vec3 p[3];
        for (size_t k = 0; k < 3; k++)
            p[k] = tsr_v3_from_floats(geometry->positions + 3 * tsr_corner_vertex(geometry, i, k));
        area += tsr_v3_cross(tsr_v3_sub(p[1], p[0]), tsr_v3_sub(p[2], p[0])).z / 2;
    }
    return area;
}

void load_on_any_threads(const char *path) {
    load_threads = 1;
    const tsr_geometry *one = load(path);
    tsr_model first = loaded;
    loaded = (tsr_model){0};
    for (load_threads = 7; load_threads >= 2; load_threads -= 5) {
        const tsr_geometry *many = load(path);
        assert_int_equal(many->vertex_count, one->vertex_count);
        assert_int_equal(many->primitive_count, one->primitive_count);
        assert_memory_equal(many->indices, one->indices, one->primitive_count * sizeof(uint32_t[3]));
        assert_memory_equal(many->positions, one->positions, one->vertex_count * sizeof(float[3]));
        assert_memory_equal(many->normals, one->normals, one->vertex_count * sizeof(float[3]));
    }
    load_threads = 2;
    tsr_model_free(&first);
}

size_t count_triangles(void) {
    size_t count = 0;
    for (size_t i = 0; i < loaded.graph.nodes.count; i++) {
        const tsr_mesh *mesh = loaded.graph.nodes.items[i].mesh;
        for (size_t part = 0; mesh && part < mesh->part_count; part++)
            count += mesh->parts[part].geometry->primitive_count;
    }
    return count;
}

void load_damaged_copies(const char *name, const void *data, size_t size, size_t whole_from) {
    static const uint8_t DAMAGE[] = {0xff, '9', '0'};
    uint8_t *copy = memcpy(test_malloc(size), data, size);
    load(scratch_file(name, copy, size));
    for (size_t at = 0; at < size; at++) {
        if (try_load(scratch_file(name, copy, at)) && at < whole_from)
            fail_msg("loaded, though cut at byte %zu", at);
        const uint8_t original = copy[at];
        for (size_t i = 0; i < sizeof DAMAGE; i++) {
            copy[at] = DAMAGE[i];
            try_load(scratch_file(name, copy, size));
        }
        copy[at] = original;
    }
    test_free(copy);
}
