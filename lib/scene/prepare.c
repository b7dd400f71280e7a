/* The work between reading a scene and drawing it. Every texture and geometry is a job of its own,
 * and the longest start first, so that one slow JPEG overlaps all the rest. */
#include "geometry/clusters.h"
#include "geometry/point_normals.h"
#include "geometry/tangents.h"
#include "image/decode.h"
#include "image/mipmap.h"
#include "scene/additions.h"
#include "scene/framing.h"
#include "scene/lod.h"
#include "scene/missing.h"
#include "scene/planes.h"
#include "scene/survey.h"

#include <stdlib.h>

enum { NO_TANGENTS = -1 };
/* A triangle takes about as long to cluster as this many bytes of an image take to decode. */
enum { BYTES_PER_TRIANGLE = 2 };

typedef struct job {
    tsr_texture *texture; /* or else */
    tsr_geometry *geometry;
    int tangent_uv_set;
    size_t order, cost;
    bool is_bare_cloud;
    tsr_arena arena;
    const tsr_error *failure; /* in `arena` */
} job;

typedef TSR_LIST(job) job_list;

static bool add_texture_job(job_list *jobs, tsr_texture *texture) {
    return !texture || texture->mipmap || texture->is_missing ||
           TSR_LIST_PUSH(jobs, (job){texture, NULL, NO_TANGENTS, jobs->count, texture->file.size});
}

static bool add_texture_jobs(job_list *jobs, const tsr_material *material) {
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++)
        if (!add_texture_job(jobs, material->maps[slot].texture)) return false;
    return true;
}

/* With nothing of its own to colour or light it by, it would be a flat silhouette. */
static bool is_bare_cloud(const tsr_part *part) {
    const tsr_geometry *geometry = part->geometry;
    return geometry->type == TSR_POINTS && geometry->primitive_count >= TSR_LEAST_CLOUD_POINTS &&
           !geometry->normals && !geometry->colors && !part->material;
}

static bool add_geometry_job(job_list *jobs, const tsr_part *part, const tsr_material *material) {
    tsr_geometry *geometry = part->geometry;
    if (geometry->clusters || !geometry->primitive_count) return true;
    const tsr_map *map = tsr_material_tangent_map(material);
    const bool needs_tangents =
        geometry->type == TSR_TRIANGLES && map && !geometry->tangents && geometry->uvs[map->uv_set];
    return TSR_LIST_PUSH(jobs,
                         (job){NULL, geometry, needs_tangents ? map->uv_set : NO_TANGENTS, jobs->count,
                               (size_t)geometry->primitive_count * BYTES_PER_TRIANGLE, is_bare_cloud(part)});
}

static bool add_jobs(job_list *jobs, const tsr_graph *graph) {
    const tsr_node *last = NULL;
    for (size_t n = 0; n < graph->nodes.count; n++) {
        const tsr_node *node = &graph->nodes.items[n];
        if (!node->mesh || (last && last->mesh == node->mesh && last->material == node->material)) continue;
        last = node;
        for (size_t i = 0; i < node->mesh->part_count; i++) {
            const tsr_part *part = &node->mesh->parts[i];
            const tsr_material *material = node->material ? node->material : part->material;
            if (!material) material = tsr_material_fallback();
            if (!add_texture_jobs(jobs, material) || !add_geometry_job(jobs, part, material)) return false;
        }
    }
    return true;
}

static uintptr_t subject_of(const job *j) {
    return j->texture ? (uintptr_t)j->texture : (uintptr_t)j->geometry;
}

static int by_cost_then_subject(const void *left, const void *right) {
    const job *a = left, *b = right;
    if (a->cost != b->cost) return a->cost > b->cost ? -1 : 1;
    if (subject_of(a) != subject_of(b)) return subject_of(a) < subject_of(b) ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Leaves one job for each subject. Its first use with a normal map chooses the tangents. */
static void merge_jobs(job_list *jobs) {
    if (!jobs->count) return;
    qsort(jobs->items, jobs->count, sizeof(job), by_cost_then_subject);
    job *last = jobs->items;
    for (const job *next = last + 1; next < jobs->items + jobs->count; next++) {
        if (subject_of(next) != subject_of(last))
            *++last = *next;
        else if (last->tangent_uv_set == NO_TANGENTS)
            last->tangent_uv_set = next->tangent_uv_set;
    }
    jobs->count = (size_t)(last - jobs->items) + 1;
}

static bool prepare_texture(tsr_texture *texture, tsr_error *err) {
    tsr_image image = {0};
    bool ok = texture->make_image ? texture->make_image(texture, &image, err)
                                  : tsr_image_decode(texture->file, &image, err);
    if (ok) texture->mipmap = tsr_mipmap_build(&image, texture->is_color, &texture->sampler);
    tsr_image_free(&image);
    ok = ok && (texture->mipmap || tsr_fail_memory(err));
    return ok || tsr_fail_in(err, "%s", texture->name);
}

static bool prepare_kept_texture(tsr_texture *texture, tsr_error *err) {
    tsr_kept_mipmap *kept = texture->kept;
    pthread_mutex_lock(&kept->lock);
    if (!kept->mipmap && prepare_texture(texture, err)) kept->mipmap = texture->mipmap;
    texture->mipmap = kept->mipmap;
    pthread_mutex_unlock(&kept->lock);
    return texture->mipmap;
}

static bool run_job(job *j, tsr_error *err) {
    if (j->texture) return (j->texture->kept ? prepare_kept_texture : prepare_texture)(j->texture, err);
    if (j->tangent_uv_set != NO_TANGENTS &&
        !tsr_geometry_add_tangents(j->geometry, j->tangent_uv_set, &j->arena, err))
        return false;
    j->geometry->clusters = tsr_clusters_build(j->geometry);
    if (!j->geometry->clusters) return tsr_fail_memory(err);
    return !j->is_bare_cloud || tsr_geometry_add_point_normals(j->geometry, &j->arena, err);
}

static void run_jobs(job_list *jobs, int threads) {
    static const tsr_error NO_MEMORY = {TSR_ERR_MEMORY, "out of memory"};
    /* Each job writes only to its own subject and arena. */
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < jobs->count; i++) {
        job *j = &jobs->items[i];
        tsr_error failure;
        if (run_job(j, &failure)) continue;
        tsr_error *kept = tsr_arena_alloc(&j->arena, 1, sizeof *kept);
        if (kept) *kept = failure;
        j->failure = kept ? kept : &NO_MEMORY;
    }
}

static int by_order(const void *left, const void *right) {
    return ((const job *)left)->order < ((const job *)right)->order ? -1 : 1;
}

/* Goes in the order of the scene, whichever thread met a failure first. */
static bool settle_failures(tsr_scene *scene, job_list *jobs, tsr_error *err) {
    if (jobs->count) qsort(jobs->items, jobs->count, sizeof(job), by_order);
    for (size_t i = 0; i < jobs->count; i++) {
        const job *j = &jobs->items[i];
        if (!j->failure) continue;
        *err = *j->failure;
        if (!j->texture || !tsr_excuse_missing(scene->allows_missing, &scene->warnings, err)) return false;
        j->texture->is_missing = true;
    }
    if (scene->allows_missing) tsr_drop_missing_textures(scene);
    return true;
}

static bool measure_first_frame(tsr_scene *scene, int threads, tsr_error *err) {
    tsr_pose pose = {.threads = threads, .is_only_measured = true};
    const bool ok = tsr_pose_draws(&pose, scene, 0, err);
    scene->first_box = pose.box;
    tsr_pose_free(&pose);
    return ok;
}

bool tsr_scene_prepare(tsr_scene *scene, int threads, tsr_error *err) {

    job_list jobs = {0};
    bool ok = add_jobs(&jobs, &scene->graph);
    for (size_t i = 0; ok && i < scene->loose_textures.count; i++)
        ok = add_texture_job(&jobs, scene->loose_textures.items[i]);
    for (const tsr_material_link *link = tsr_added_materials(scene); ok && link; link = link->next)
        ok = add_texture_jobs(&jobs, link->material);
    merge_jobs(&jobs);
    ok = ok && TSR_LIST_RESERVE(&scene->prepared, scene->prepared.count + jobs.count);
    if (ok) {
        run_jobs(&jobs, threads);
        ok = settle_failures(scene, &jobs, err);
        for (const job *j = jobs.items; j != TSR_LIST_END(&jobs); j++)
            scene->prepared.items[scene->prepared.count++] =
                (tsr_prepared){j->texture && !j->texture->kept ? j->texture->mipmap : NULL,
                               j->geometry ? j->geometry->clusters : NULL, j->arena};
    } else {
        ok = tsr_fail_memory(err);
    }
    tsr_free(jobs.items);
    tsr_measure_lods(scene);
    ok = ok && tsr_check_planes(scene, threads, err);
    if (scene->camera != TSR_NONE) scene->view = scene->graph.cameras.items[scene->camera];
    if (ok && scene->view.aim == TSR_AIM_ANGLES && tsr_box_may_change(scene))
        ok = measure_first_frame(scene, threads, err);
    return ok && tsr_survey_scene(scene, threads, err) &&
           (scene->view.aim != TSR_AIM_AUTOMATIC || tsr_frame_camera(scene, &scene->view, threads, err));
}
