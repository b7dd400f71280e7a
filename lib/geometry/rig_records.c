#include "geometry/rig_records.h"

#include "base/maths.h"

/* Tangents are made again. A blend of vertices follows more joints than any one of them. */
enum { KEPT_MORPHS = TSR_MORPHED_TANGENT, LEAST_SETS = 2 };

void tsr_rig_widen_layout(const tsr_rig *rig, tsr_record_layout *layout) {
    if (rig->set_count) layout->joint_count = TSR_MAX(rig->joint_count, layout->joint_count);
    layout->target_count = TSR_MAX(rig->target_count, layout->target_count);
}

size_t tsr_rig_record_width(const tsr_record_layout *layout) {
    return layout->joint_count + layout->target_count * KEPT_MORPHS * 3;
}

static size_t place_of_morph(const tsr_record_layout *layout, size_t target, size_t morphed) {
    return TSR_RECORD_RIG + layout->joint_count + (target * KEPT_MORPHS + morphed) * 3;
}

void tsr_rig_write_record(const tsr_rig *rig, size_t row, const tsr_record_layout *layout, float *record) {
    for (size_t i = 0; i < rig->set_count; i++) {
        const tsr_influence_set *set = &rig->influences[row * rig->set_count + i];
        for (int k = 0; k < TSR_JOINTS_PER_SET; k++)
            record[TSR_RECORD_RIG + set->joints[k]] += set->weights[k];
    }
    for (size_t target = 0; target < rig->target_count; target++)
        for (size_t morphed = 0; morphed < KEPT_MORPHS; morphed++)
            if (rig->targets[target].offsets[morphed])
                memcpy(record + place_of_morph(layout, target, morphed),
                       rig->targets[target].offsets[morphed] + 3 * row, sizeof(float[3]));
}

static float *weight_at(tsr_influence_set *sets, size_t slot) {
    return &sets[slot / TSR_JOINTS_PER_SET].weights[slot % TSR_JOINTS_PER_SET];
}

/* The sets start zeroed. */
static void keep_heaviest(const float *weights, size_t joint_count, tsr_influence_set *sets,
                          size_t set_count) {
    const size_t slots = set_count * TSR_JOINTS_PER_SET;
    for (size_t joint = 0, lightest = 0; joint < joint_count; joint++) {
        if (weights[joint] <= *weight_at(sets, lightest)) continue;
        *weight_at(sets, lightest) = weights[joint];
        sets[lightest / TSR_JOINTS_PER_SET].joints[lightest % TSR_JOINTS_PER_SET] = (uint16_t)joint;
        for (size_t slot = 0; slot < slots; slot++)
            if (*weight_at(sets, slot) < *weight_at(sets, lightest)) lightest = slot;
    }
    float total = 0;
    for (size_t slot = 0; slot < slots; slot++)
        total += *weight_at(sets, slot);
    for (size_t slot = 0; total > 0 && slot < slots; slot++)
        *weight_at(sets, slot) /= total;
}

static bool gather_targets(const tsr_joined *joined, const uint32_t *used, size_t count, tsr_arena *arena,
                           tsr_rig *rig) {
    tsr_morph_target *targets = tsr_arena_alloc(arena, rig->target_count, sizeof *targets);
    if (!targets) return false;
    for (size_t i = 0; i < rig->target_count * KEPT_MORPHS; i++) {
        const size_t target = i / KEPT_MORPHS, morphed = i % KEPT_MORPHS;
        if (morphed != TSR_MORPHED_POSITION && !rig->targets[target].offsets[morphed]) continue;
        float *offsets = tsr_arena_alloc(arena, count, sizeof(float[3]));
        if (!offsets) return false;
        for (size_t row = 0; row < count; row++)
            memcpy(offsets + 3 * row,
                   tsr_record_of(joined, used[row]) + place_of_morph(&joined->layout, target, morphed),
                   sizeof(float[3]));
        targets[target].offsets[morphed] = offsets;
    }
    rig->targets = targets;
    return true;
}

bool tsr_rig_from_records(const tsr_joined *joined, const uint32_t *used, tsr_arena *arena,
                          tsr_geometry *part) {
    const size_t count = part->vertex_count,
                 set_count = part->rig->set_count ? TSR_MAX(part->rig->set_count, LEAST_SETS) : 0;
    tsr_rig *rig = tsr_arena_alloc(arena, 1, sizeof *rig);
    tsr_influence_set *sets = tsr_arena_alloc(arena, count * set_count, sizeof *sets);
    part->rig_rows = tsr_arena_alloc(arena, count, sizeof *part->rig_rows);
    if (!rig || !sets || !part->rig_rows) return false;
    *rig =
        (tsr_rig){sets, set_count, joined->layout.joint_count, part->rig->targets, part->rig->target_count};
    part->rig = rig;
    for (size_t row = 0; row < count; row++) {
        part->rig_rows[row] = (uint32_t)row;
        if (set_count)
            keep_heaviest(tsr_record_of(joined, used[row]) + TSR_RECORD_RIG, rig->joint_count,
                          sets + row * set_count, set_count);
    }
    return gather_targets(joined, used, count, arena, rig);
}
