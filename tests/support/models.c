#include "support/models.h"

tsr_model loaded;
tsr_error load_error;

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
    if (!tsr_model_load(path, &(tsr_model_options){.crease = 40, .threads = 2}, &loaded, &load_error)) {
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
