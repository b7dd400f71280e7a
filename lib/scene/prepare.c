/* The work between reading a scene and drawing it. Every texture and geometry is a job of its own,
 * and the longest start first, so that one slow JPEG overlaps all the rest. */
#include "geometry/clusters.h"
#include "geometry/tangents.h"
#include "image/decode.h"
#include "image/mipmap.h"
#include "scene/framing.h"

#include <stdlib.h>

enum { NO_TANGENTS = -1 };
/* A triangle takes about as long to cluster as this many bytes of an image take to decode. */
enum { BYTES_PER_TRIANGLE = 2 };

typedef struct job {
    tsr_texture *texture; /* or else */
    tsr_geometry *geometry;
    int tangent_uv_set;
    size_t order, cost;
    tsr_arena arena;
} job;

typedef TSR_LIST(job) job_list;

static bool add_texture_jobs(job_list *jobs, const tsr_material *material) {
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++) {
        tsr_texture *texture = material->maps[slot].texture;
        if (texture && !texture->mipmap &&
            !TSR_LIST_PUSH(jobs, (job){texture, NULL, NO_TANGENTS, jobs->count, texture->file.size}))
            return false;
    }
    return true;
}

static bool add_geometry_job(job_list *jobs, tsr_geometry *geometry, const tsr_material *material) {
    if (geometry->clusters || !geometry->primitive_count) return true;
    const tsr_map *map = &material->maps[TSR_MAP_NORMAL];
    const bool needs_tangents =
        geometry->type == TSR_TRIANGLES && map->texture && !geometry->tangents && geometry->uvs[map->uv_set];
    return TSR_LIST_PUSH(jobs, (job){NULL, geometry, needs_tangents ? map->uv_set : NO_TANGENTS, jobs->count,
                                     (size_t)geometry->primitive_count * BYTES_PER_TRIANGLE});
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
            if (!add_texture_jobs(jobs, material) || !add_geometry_job(jobs, part->geometry, material))
                return false;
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
    bool ok = tsr_image_decode(texture->file, &image, err);
    if (ok) texture->mipmap = tsr_mipmap_build(&image, texture->is_color, &texture->sampler);
    tsr_image_free(&image);
    ok = ok && (texture->mipmap || tsr_fail_memory(err));
    return ok || tsr_fail_in(err, "%s", texture->name);
}

static bool run_job(job *j, tsr_error *err) {
    if (j->texture) return prepare_texture(j->texture, err);
    if (j->tangent_uv_set != NO_TANGENTS &&
        !tsr_geometry_add_tangents(j->geometry, j->tangent_uv_set, &j->arena, err))
        return false;
    j->geometry->clusters = tsr_clusters_build(j->geometry);
    return j->geometry->clusters || tsr_fail_memory(err);
}

/* Reports the failure that comes first in the scene, whichever thread meets it. */
static bool run_jobs(job_list *jobs, int threads, tsr_error *err) {
    size_t first_failure = SIZE_MAX;
    /* Each job writes only to its own subject and arena. */
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < jobs->count; i++) {
        tsr_error failure;
        if (run_job(&jobs->items[i], &failure)) continue;
#pragma omp critical(tsr_prepare_failure)
        if (jobs->items[i].order < first_failure) {
            first_failure = jobs->items[i].order;
            *err = failure;
        }
    }
    return first_failure == SIZE_MAX;
}

bool tsr_scene_prepare(tsr_scene *scene, int threads, tsr_error *err) {
    job_list jobs = {0};
    bool ok = add_jobs(&jobs, &scene->graph);
    merge_jobs(&jobs);
    ok = ok && TSR_LIST_RESERVE(&scene->prepared, scene->prepared.count + jobs.count);
    if (ok) {
        ok = run_jobs(&jobs, threads, err);
        for (const job *j = jobs.items; j < jobs.items + jobs.count; j++)
            scene->prepared.items[scene->prepared.count++] = (tsr_prepared){
                j->texture ? j->texture->mipmap : NULL, j->geometry ? j->geometry->clusters : NULL, j->arena};
    } else {
        ok = tsr_fail_memory(err);
    }
    tsr_free(jobs.items);
    scene->view =
        scene->camera == TSR_NONE ? tsr_camera_defaults() : scene->graph.cameras.items[scene->camera];
    return ok && (scene->view.aim != TSR_AIM_AUTOMATIC || tsr_frame_camera(scene, &scene->view, err));
}
