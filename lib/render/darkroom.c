#include "render/darkroom.h"

#include "post/bloom.h"
#include "post/fringes.h"
#include "post/overlays.h"
#include "render/kernels.h"
#include "render/later_pose.h"

/* A lens whose aperture is not given is so many times narrower than its focus is far. */
enum { USUAL_FOCAL_RATIO = 40 };

struct tsr_darkroom {
    tsr_film film;
    tsr_later_pose later;
    tsr_fringes fringes;
    tsr_glow glow;
    tsr_sprites *sprites;
};

/* The effects as they are at one frame. Those that are off are zero. */
typedef struct settings {
    tsr_depth_of_field depth_of_field;
    tsr_motion_blur motion_blur;
    tsr_bloom bloom;
    tsr_grade grade;
    bool is_graded;
} settings;

static settings settings_at(const tsr_scene *scene, int frame) {
    const tsr_effects *effects = scene->effects;
    settings now = {.is_graded = effects && effects->grade};
    if (!effects) return now;
    if (effects->depth_of_field) now.depth_of_field = *effects->depth_of_field;
    if (effects->motion_blur) now.motion_blur = *effects->motion_blur;
    if (effects->bloom) now.bloom = *effects->bloom;
    if (effects->grade) now.grade = *effects->grade;
    const double seconds = tsr_animation_seconds(&scene->animation, frame);
    tsr_tracks_apply(now.depth_of_field.tracks, seconds, &now.depth_of_field);
    tsr_tracks_apply(now.motion_blur.tracks, seconds, &now.motion_blur);
    tsr_tracks_apply(now.bloom.tracks, seconds, &now.bloom);
    tsr_tracks_apply(now.grade.tracks, seconds, &now.grade);
    /* A cubic curve can overshoot. */
    now.grade.lut_strength = TSR_CLAMP(now.grade.lut_strength, 0, 1);
    return now;
}

/* A thin lens. A point at distance d spreads over aperture * |d - focus| / d of the plane in focus; with
 * parallel rays, the last d is the focus distance. No gain means no blur. */
static tsr_lens lens_of(const tsr_depth_of_field *asked, const tsr_pose *pose, const tsr_pass *pass) {
    const tsr_view *view = &pass->raster.view;
    const double distance = isnan(asked->focus_distance) ? pose->eye_distance : asked->focus_distance,
                 aperture = isnan(asked->aperture) ? distance / USUAL_FOCAL_RATIO : asked->aperture;
    if (!(distance > 0 && aperture > 0)) return (tsr_lens){0};
    const double gain = aperture / 2 * view->zoom[1] / pass->output->supersample *
                        (view->orthographic ? 1 / distance : view->scale);
    return (tsr_lens){
        tsr_depth_at_distance(view->orthographic, (float)TSR_CLAMP(distance * view->scale, 1e-20, 1e20)),
        (float)TSR_MIN(gain, 1e30)};
}

static bool reserve_if(bool is_needed, tsr_channels *channels, const tsr_output *output, int count) {
    if (is_needed) return tsr_channels_reserve(channels, output->width, output->height, count);
    tsr_free(channels->memory);
    *channels = (tsr_channels){0};
    return true;
}

static bool load_film(tsr_film *film, const tsr_output *output, tsr_print print, bool blurs, bool streaks) {
    const bool has_edges = print.pixels && (blurs || output->samples * output->supersample > 1);
    film->exposure = output->exposure;
    return reserve_if(true, &film->light, output, 4) && reserve_if(has_edges, &film->edges, output, 3) &&
           reserve_if(has_edges && blurs, &film->sharpness, output, 1) &&
           reserve_if(blurs, &film->depth, output, 2) && reserve_if(blurs, &film->spare, output, 4) &&
           reserve_if(streaks, &film->streaks, output, 2) &&
           (!blurs || tsr_channels_reserve(&film->written, (output->width + 3) / 4, output->height, 1));
}

static bool blur_film(tsr_darkroom *room, tsr_lens lens, const tsr_crew *crew) {
    tsr_film *film = &room->film;
    if (!tsr_note_fringes(&room->fringes, film, lens, crew) ||
        (lens.gain > 0 && !tsr_defocus(film, lens, crew)) ||
        (film->streaks.memory && !tsr_draw_streaks(film, crew)))
        return false;
    tsr_mend_fringes(&room->fringes, film, crew);
    return true;
}

static bool print_through_film(tsr_renderer *renderer, int frame, tsr_pass pass, tsr_print print,
                               const tsr_crew *crew, tsr_error *err) {
    tsr_darkroom *room = renderer->darkroom;
    tsr_film *film = &room->film;
    const settings now = settings_at(renderer->scene, frame);
    const tsr_lens lens = lens_of(&now.depth_of_field, &renderer->pose, &pass);
    film->motion = (tsr_frame_motion){0};
    if (now.motion_blur.shutter > 0 && !tsr_find_motion(&room->later, renderer, frame, &pass.raster.view,
                                                        now.motion_blur.shutter, &film->motion, err))
        return false;
    const bool streaks = film->motion.gain != 0, blurs = streaks || lens.gain > 0,
               blooms = now.bloom.intensity > 0;
    if (!load_film(film, pass.output, print, blurs, streaks)) return tsr_fail_memory(err);
    pass.target.film = film;
    if (!tsr_pass_run(&pass, renderer->workers, err)) return false;
    if ((blurs && !blur_film(room, lens, crew)) ||
        (blooms && !tsr_spread_glow(&room->glow, film, &now.bloom, crew)))
        return tsr_fail_memory(err);
    const tsr_development development = {film, pass.output, blooms ? room->glow.levels : NULL,
                                         now.is_graded ? &now.grade : NULL, print};
#pragma omp parallel for num_threads(crew->threads) schedule(dynamic, 16)
    for (int y = 0; y < pass.output->height; y++)
        crew->kernels->develop_row(&development, y);
    return true;
}

bool tsr_print_frame(tsr_renderer *renderer, int frame, tsr_pass pass, tsr_print print, tsr_error *err) {
    const tsr_scene *scene = renderer->scene;
    const bool needs_film = scene->effects || print.light;
    if (!renderer->darkroom && (needs_film || scene->overlays)) {
        renderer->darkroom = tsr_alloc_zeroed(1, sizeof *renderer->darkroom);
        if (!renderer->darkroom) return tsr_fail_memory(err);
    }
    const tsr_crew crew = {tsr_workers_kernels(renderer->workers)->effects,
                           tsr_workers_threads(renderer->workers)};
    if (!needs_film) pass.target.pixels = print.pixels;
    if (!(needs_film ? print_through_film(renderer, frame, pass, print, &crew, err)
                     : tsr_pass_run(&pass, renderer->workers, err)))
        return false;
    return !scene->overlays || tsr_draw_overlays(&renderer->darkroom->sprites, scene, frame, print, &crew) ||
           tsr_fail_memory(err);
}

void tsr_darkroom_free(tsr_darkroom *darkroom) {
    if (!darkroom) return;
    const tsr_film *film = &darkroom->film;
    const tsr_channels *all[] = {&film->light,   &film->edges, &film->sharpness, &film->depth,
                                 &film->streaks, &film->spare, &film->written};
    for (size_t i = 0; i < TSR_COUNT_OF(all); i++)
        tsr_free(all[i]->memory);
    tsr_later_pose_free(&darkroom->later);
    tsr_fringes_free(&darkroom->fringes);
    tsr_glow_free(&darkroom->glow);
    tsr_sprites_free(darkroom->sprites);
    tsr_free(darkroom);
}
