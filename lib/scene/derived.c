#include "scene/derived.h"

#include "scene/linework.h"
#include "scene/sections.h"
#include "scene/sprites.h"

/* All that fleeting draws depend on, besides the lasting ones. */
typedef struct viewing {
    tsr_affine eye;
    double frame;
} viewing;

typedef struct tsr_derived {
    /* Whichever the pose does not have now: the meshes' own, or the derived ones. */
    tsr_draw_list draws;
    tsr_moving_list moving;
    tsr_box box;
    size_t fleeting_count;
    bool is_in_pose;

    uint64_t revision; /* of the pose, when all was made; 0 if that failed */
    size_t lasting_count;
    viewing viewed;

    tsr_linework linework;
    tsr_sections sections;
    tsr_made_list sprites;
} tsr_derived;

static void exchange(tsr_pose *pose) {
    tsr_derived *self = pose->derived;
    const tsr_pose was = *pose;
    pose->draws = self->draws, self->draws = was.draws;
    pose->moving = self->moving, self->moving = was.moving;
    pose->box = self->box, self->box = was.box;
    pose->fleeting_count = self->fleeting_count, self->fleeting_count = was.fleeting_count;
    self->is_in_pose = !self->is_in_pose;
}

void tsr_withdraw_derived(tsr_pose *pose) {
    if (pose->derived && pose->derived->is_in_pose) exchange(pose);
}

static bool make_lasting(tsr_pose *pose, const tsr_scene *scene, tsr_error *err) {
    tsr_derived *self = pose->derived;
    size_t first_cap;
    if (!tsr_draw_with_lines(&self->linework, &self->draws, &self->moving, pose, scene, err) ||
        !tsr_cut_and_cap(&self->sections, pose, scene, &first_cap, err) ||
        !tsr_draw_cap_borders(&self->linework, first_cap, pose, scene, err))
        return false;
    self->lasting_count = pose->draws.count;
    /* Kept shadow maps point into the list, so the fleeting draws must never move it. */
    size_t room = pose->draws.count + self->linework.silhouettes.count;
    for (const tsr_sprites *sprites = scene->additions->sprites; sprites; sprites = sprites->next)
        room++;
    return TSR_LIST_RESERVE(&pose->draws, room) || tsr_fail_memory(err);
}

static bool make_fleeting(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err) {
    tsr_derived *self = pose->derived;
    pose->draws.count = self->lasting_count;
    if (!tsr_draw_silhouettes(&self->linework, pose, err) ||
        !tsr_cut_fleeting(&self->sections, self->lasting_count, pose, scene, err) ||
        !tsr_draw_sprites(&self->sprites, pose, scene, frame, err))
        return false;
    pose->fleeting_count = pose->draws.count - self->lasting_count;
    if (tsr_sprites_cast_shadows(pose, scene)) {
        pose->fleeting_count = pose->moving.count = 0;
        pose->revision++;
    }
    pose->box = self->box;
    const bool widens_box = !pose->fleeting_count || tsr_box_is_empty(&pose->box);
    for (size_t i = self->lasting_count; widens_box && i < pose->draws.count; i++)
        tsr_box_add_draw(&pose->box, &pose->draws.items[i]);
    return true;
}

bool tsr_derive_draws(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err) {
    if (!scene->additions || pose->is_only_measured) return true;
    if (!pose->derived) pose->derived = tsr_alloc_zeroed(1, sizeof *pose->derived);
    tsr_derived *self = pose->derived;
    if (!self) return tsr_fail_memory(err);
    bool have_moved;
    if (!tsr_place_sections(&self->sections, pose, scene, frame, &have_moved, err)) return false;
    if (have_moved) pose->revision++;
    exchange(pose);
    const viewing now = {pose->eye, scene->additions->sprites ? frame : 0};
    const bool is_stale = self->revision != pose->revision;
    const bool has_fleeting = self->linework.silhouettes.count || scene->additions->sprites;
    if (!is_stale && (!has_fleeting || tsr_same_bits(&now, &self->viewed, sizeof now))) return true;
    self->revision = 0;
    pose->list_revision++;
    if ((is_stale && !make_lasting(pose, scene, err)) || !make_fleeting(pose, scene, frame, err))
        return false;
    self->revision = pose->revision;
    self->viewed = now;
    return true;
}

void tsr_derived_free(tsr_derived *derived) {
    if (!derived) return;
    tsr_free(derived->draws.items);
    tsr_free(derived->moving.items);
    tsr_linework_free(&derived->linework);
    tsr_sections_free(&derived->sections);
    tsr_made_list_free(&derived->sprites);
    tsr_free(derived);
}
