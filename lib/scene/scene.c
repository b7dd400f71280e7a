#include "scene/scene.h"

#include "geometry/clusters.h"

tsr_output tsr_output_defaults(void) {
    return (tsr_output){.width = 1280,
                        .height = 720,
                        .samples = 4,
                        .supersample = 1,
                        .background = {0, 0, 0, 1},
                        .exposure = 1,
                        .texture_probes = 1};
}

tsr_animation tsr_animation_defaults(void) {
    return (tsr_animation){.frames = 1, .fps = 30, .turntable = {.node = TSR_NONE}, .moment = NAN};
}

tsr_scene *tsr_scene_create(void) {
    tsr_scene *scene = tsr_alloc(1, sizeof *scene);
    if (!scene) return NULL;
    *scene = (tsr_scene){
        .camera = TSR_NONE,
        .view = tsr_camera_defaults(),
        .output = tsr_output_defaults(),
        .animation = tsr_animation_defaults(),
        .tolerance = tsr_tolerance_defaults(),
    };
    return scene;
}

void tsr_model_free(tsr_model *model) {
    tsr_graph_free(&model->graph);
    tsr_free(model->files.items);
    tsr_warnings_free(&model->warnings);
    tsr_arena_free(&model->arena);
    *model = (tsr_model){0};
}

void tsr_scene_free(tsr_scene *scene) {
    if (!scene) return;
    for (size_t i = 0; i < scene->prepared.count; i++) {
        tsr_free(scene->prepared.items[i].mipmap);

        tsr_clusters_free(scene->prepared.items[i].clusters);
        tsr_arena_free(&scene->prepared.items[i].arena);
    }
    tsr_free(scene->prepared.items);
    tsr_free(scene->own_panorama);
    tsr_free(scene->sky.picture);
    tsr_free(scene->sky.halves);
    tsr_image_free(&scene->mask);
    for (size_t i = 0; i < scene->models.count; i++)
        if (!scene->models.items[i]->is_lent) tsr_model_free(scene->models.items[i]);
    tsr_free(scene->models.items);
    tsr_graph_free(&scene->graph);
    tsr_free(scene->files.items);
    tsr_free(scene->loose_textures.items);
    tsr_free(scene->tracked_materials.items);
    tsr_free(scene->lod_uses.items);
    tsr_warnings_free(&scene->warnings);
    tsr_arena_free(&scene->arena);
    tsr_free(scene);
}

size_t tsr_scene_warning_count(const tsr_scene *scene) {
    return scene->warnings.messages.count;
}

const char *tsr_scene_warning(const tsr_scene *scene, size_t index) {
    return scene->warnings.messages.items[index];
}

tsr_tolerance tsr_scene_tolerance(const tsr_scene *scene) {
    return scene->tolerance;
}

int tsr_scene_frame_count(const tsr_scene *scene) {
    return scene->animation.frames;
}
