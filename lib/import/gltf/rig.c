/* The joints, weights and morph targets of a primitive. */
#include "geometry/rig.h"
#include "base/limit.h"
#include "base/maths.h"
#include "import/gltf/motion.h"

#include <stdio.h>

typedef struct rig_reader {
    gltf_document *document;
    const uint32_t *picks;
    size_t row_count, element_count; /* every pick is below the second */
} rig_reader;

void *tsr_gltf_motion_memory(gltf_document *document, const cJSON *at, size_t count, size_t item_size) {
    if (count > (TSR_MAX_MOTION_BYTES - document->motion_bytes) / item_size) {
        gltf_fail(document, at, TSR_ERR_LIMIT,
                  "the skins, morph targets and animations need more than %d MiB",
                  TSR_MAX_MOTION_BYTES >> 20);
        return NULL;
    }
    document->motion_bytes += count * item_size;
    void *memory = tsr_arena_alloc(&document->model->arena, count, item_size);
    if (!memory) gltf_fail_memory(document);
    return memory;
}

static const cJSON *member_of_set(const cJSON *attributes, const char *prefix, size_t set) {
    char name[32];
    snprintf(name, sizeof name, "%s_%zu", prefix, set);
    return tsr_gltf_member(attributes, name);
}

static size_t count_sets(const cJSON *attributes) {
    size_t count = 0;
    while (count < TSR_MAX_JOINT_SETS && cJSON_IsNumber(member_of_set(attributes, "JOINTS", count)) &&
           cJSON_IsNumber(member_of_set(attributes, "WEIGHTS", count)))
        count++;
    return count;
}

bool tsr_gltf_is_rigged(const cJSON *primitive) {
    return count_sets(tsr_gltf_member(primitive, "attributes")) ||
           cJSON_GetArraySize(tsr_gltf_member(primitive, "targets"));
}

static bool find_attribute(const rig_reader *reader, const cJSON *object, const char *name, size_t width,
                           gltf_accessor **accessor) {
    if (!tsr_gltf_accessor(reader->document, object, name, accessor)) return false;
    if (!*accessor) return true;
    const cJSON *at = tsr_gltf_at(object, name);
    if ((*accessor)->width < width || (*accessor)->width > 4)
        return gltf_invalid(reader->document, at, "expected an accessor of type VEC%zu", width);
    return (*accessor)->count >= reader->element_count ||
           gltf_invalid(reader->document, at, "it has %u elements, fewer than POSITION", (*accessor)->count);
}

static bool read_set(const rig_reader *reader, const cJSON *attributes, size_t set, tsr_rig *rig,
                     tsr_influence_set *influences) {
    const cJSON *joints_json = member_of_set(attributes, "JOINTS", set);
    const cJSON *weights_json = member_of_set(attributes, "WEIGHTS", set);
    gltf_accessor *joints = NULL, *weights = NULL;
    if (!find_attribute(reader, attributes, joints_json->string, TSR_JOINTS_PER_SET, &joints) ||
        !find_attribute(reader, attributes, weights_json->string, TSR_JOINTS_PER_SET, &weights))
        return false;
    for (size_t row = 0; row < reader->row_count; row++) {
        tsr_influence_set *out = &influences[row * rig->set_count + set];
        float numbers[TSR_JOINTS_PER_SET];
        tsr_gltf_read_floats(joints, reader->picks + row, 1, TSR_JOINTS_PER_SET, numbers);
        tsr_gltf_read_floats(weights, reader->picks + row, 1, TSR_JOINTS_PER_SET, out->weights);
        for (int i = 0; i < TSR_JOINTS_PER_SET; i++) {
            /* Exporters leave anything as the joint of an unused weight. */
            if (!(out->weights[i] > 0 && isfinite(out->weights[i]))) {
                out->weights[i] = 0;
                continue;
            }
            if (!(numbers[i] >= 0 && numbers[i] <= UINT16_MAX))
                return gltf_invalid(reader->document, joints_json, "element %u has no valid joint",
                                    reader->picks[row]);
            out->joints[i] = (uint16_t)numbers[i];
            rig->joint_count = TSR_MAX((size_t)out->joints[i] + 1, rig->joint_count);
        }
    }
    return true;
}

/* A vertex with no weight follows the first joint. */
static void normalize_weights(tsr_influence_set *sets, size_t count) {
    double sum = 0;
    for (size_t set = 0; set < count; set++)
        for (int i = 0; i < TSR_JOINTS_PER_SET; i++)
            sum += sets[set].weights[i];
    if (sum == 0) sets->weights[0] = 1;
    for (size_t set = 0; sum > 0 && set < count; set++)
        for (int i = 0; i < TSR_JOINTS_PER_SET; i++)
            sets[set].weights[i] = (float)(sets[set].weights[i] / sum);
}

static bool read_influences(const rig_reader *reader, const cJSON *attributes, tsr_rig *rig) {
    rig->set_count = count_sets(attributes);
    if (!rig->set_count) return true;
    const cJSON *excess = member_of_set(attributes, "JOINTS", TSR_MAX_JOINT_SETS);
    if (excess)
        return gltf_fail(reader->document, excess, TSR_ERR_LIMIT, "a vertex may follow at most %d joints",
                         TSR_MAX_JOINT_SETS * TSR_JOINTS_PER_SET);
    tsr_influence_set *influences = tsr_gltf_motion_memory(reader->document, attributes, reader->row_count,
                                                           rig->set_count * sizeof *influences);
    if (!influences) return false;
    rig->influences = influences;
    rig->joint_count = 1;
    for (size_t set = 0; set < rig->set_count; set++)
        if (!read_set(reader, attributes, set, rig, influences)) return false;
    for (size_t row = 0; row < reader->row_count; row++)
        normalize_weights(influences + row * rig->set_count, rig->set_count);
    return true;
}

static bool read_target(const rig_reader *reader, const cJSON *json, tsr_morph_target *target) {
    static const char *const NAMES[TSR_MORPHED_COUNT] = {"POSITION", "NORMAL", "TANGENT"};
    for (int attribute = 0; attribute < TSR_MORPHED_COUNT; attribute++) {
        gltf_accessor *accessor = NULL;
        if (!find_attribute(reader, json, NAMES[attribute], 3, &accessor)) return false;
        if (!accessor) continue;
        float *offsets = tsr_gltf_motion_memory(reader->document, json, reader->row_count, sizeof(float[3]));
        if (!offsets) return false;
        tsr_gltf_read_floats(accessor, reader->picks, reader->row_count, 3, offsets);
        for (size_t i = 0; i < 3 * reader->row_count; i++) {
            if (!isfinite(offsets[i])) offsets[i] = 0;
            if (offsets[i] != 0) target->offsets[attribute] = offsets;
        }
    }
    return true;
}

static bool read_targets(const rig_reader *reader, const cJSON *primitive, tsr_rig *rig) {
    const cJSON *list = NULL, *json;
    if (!tsr_gltf_array(reader->document, primitive, "targets", &list)) return false;
    tsr_morph_target *targets =
        tsr_gltf_motion_memory(reader->document, list, (size_t)cJSON_GetArraySize(list), sizeof *targets);
    if (!targets) return false;
    rig->targets = targets;
    cJSON_ArrayForEach(json, list) {
        if (!read_target(reader, json, &targets[rig->target_count++])) return false;
    }
    return true;
}

bool tsr_gltf_add_rig(gltf_document *document, const cJSON *primitive, const uint32_t *picks,
                      tsr_geometry *geometry) {
    if (!tsr_gltf_is_rigged(primitive)) return true;
    rig_reader reader = {document, picks, geometry->vertex_count};
    tsr_rig *rig = tsr_arena_alloc(&document->model->arena, 1, sizeof *rig);
    geometry->rig_rows = tsr_arena_alloc(&document->model->arena, reader.row_count, sizeof(uint32_t));
    if (!rig || !geometry->rig_rows) return gltf_fail_memory(document);
    geometry->rig = rig;
    for (uint32_t row = 0; row < reader.row_count; row++) {
        geometry->rig_rows[row] = row;
        reader.element_count = TSR_MAX((size_t)picks[row] + 1, reader.element_count);
    }
    return read_influences(&reader, tsr_gltf_at(primitive, "attributes"), rig) &&
           read_targets(&reader, primitive, rig);
}
