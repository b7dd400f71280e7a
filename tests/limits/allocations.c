/* Any scenes or models given as arguments are tried instead of the usual ones. */
#include "base/file.h"
#include "image/decode.h"
#include "limits/failing.h"
#include "support/frames.h"
#include "support/shell.h"

#include <glob.h>
#include <isa-l/crc64.h>
#include <stdio.h>
#include <tessera/tessera.h>

static const tsr_edit TINY[] = {{"output.width", "24", "test"}, {"output.height", "14", "test"}};

static tsr_load_options load_options(void) {
    return (tsr_load_options){.edits = TINY, .edit_count = TSR_COUNT_OF(TINY), .threads = 1};
}

static tsr_render_options one_thread;

static uint64_t add_bytes(uint64_t sum, const void *data, size_t size) {
    return crc64_ecma_refl(sum, data, size);
}

static uint64_t add_image(uint64_t sum, const tsr_image *image) {
    return add_bytes(sum, image->pixels, 4 * (size_t)image->width * (size_t)image->height);
}

static bool draw(const char *path, uint64_t *result, tsr_error *err) {
    const tsr_load_options options = load_options();
    tsr_scene *scene = tsr_scene_load(path, &options, err);
    tsr_renderer *renderer = scene ? tsr_renderer_create(scene, &one_thread, err) : NULL;
    tsr_image image = {0};
    tsr_summary summary = {0};
    const bool ok = renderer && tsr_scene_summarize(scene, 0, &summary, err) &&
                    tsr_render_frame(renderer, summary.frames / 2, &image, err);
    if (ok) *result = add_image(tsr_scene_warning_count(scene) + summary.counts.triangles, &image);
    tsr_summary_free(&summary);
    tsr_image_free(&image);
    tsr_renderer_free(renderer);
    tsr_scene_free(scene);
    return ok;
}

static bool decode(const char *path, uint64_t *result, tsr_error *err) {
    tsr_image image = {0};
    const bool ok = tsr_image_read(path, &image, err);
    if (ok) *result = add_image(0, &image);
    tsr_image_free(&image);
    return ok;
}

static void try_each(fallible_work *work, const char *pattern) {
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        fail_each_allocation(work, found.gl_pathv[i]);
    globfree(&found);
}

static void scenes(void **state) {
    (void)state;
    try_each(draw, SOURCE_FOLDER "/scenes/{techniques/*,finishes,glass,orrery,softbox}.json");
}

static void images(void **state) {
    (void)state;
    run(0, "tessera render still.json -o still.png; ffmpeg -v error -i still.png a.jpg a.bmp a.tga a.webp"
           " -pix_fmt pal8 a.png");
    try_each(decode, "{still.png,a.*}");
}

static void models(void **state) {
    (void)state;
    run(0, "tessera render still.json -o t.png\n"
           "printf 'newmtl m\\nmap_Kd t.png\\nmap_d t.png\\nmap_Pr t.png\\nbump t.png\\n' >t.mtl\n"
           "printf 'mtllib t.mtl\\nv 0 0 0 1 0 0\\nv 2 0 0\\nv 1 1 0\\nv 2 2 0\\nv 0 2 1\\nvt 0 0\\nvt 1 1\\n"
           "g a\\nusemtl m\\ns 1\\nf 1/1 2/2 3/1 4/2 \\\\\\n5/1\\nf 1 2\\nl 1 3\\np 2\\nx\\n' >a.obj\n"
           "printf 'solid\\nfacet normal 0 0 1\\nouter loop\\nvertex 0 0 0\\nvertex 1 0 0\\nvertex 0 1 0\\n"
           "endloop\\nendfacet\\nendsolid\\n' >a.stl\n"
           "printf 'OFF\\n3 1 0\\n0 0 0\\n1 0 0\\n0 1 0\\n3 0 1 2\\n' >a.off");
    try_each(draw, "a.*");
    fail_each_allocation(draw, write_triangle_model());
    try_each(draw, "/usr/share/assimp/models/{STL/Spider_binary.stl,PLY/{cube_binary,points}.ply,"
                   "glTF2/{BoxTextured-glTF{,-Embedded,-pbrSpecularGlossiness}/*.gltf,simple_skin/*.gltf,"
                   "BoxTextured-glTF-Binary/*.glb,glTF-Sample-Models/AnimatedMorphCube-glTF/*.gltf},"
                   "Collada/duck.dae}");
}

static void compressed_and_animated_models(void **state) {
    (void)state;
    try_each(draw, corpus_path(
                       "gltf/{Fox/glTF-Binary,BoxTextured/glTF-Meshopt,SimpleInstancing/glTF-Binary}/*.glb"));
    if (HAS_DRACO) try_each(draw, corpus_path("gltf/RiggedSimple/glTF-Draco/*.gltf"));
}

static bool add_file(uint64_t *result, const char *path, tsr_error *err) {
    tsr_arena arena = {0};
    tsr_bytes file;
    const bool ok = tsr_file_read(path, &arena, &file, err);
    if (ok) *result = add_bytes(*result, file.data, file.size);
    tsr_arena_free(&arena);
    return ok;
}

/* One input, planned and loaded. */
typedef struct batch {
    tsr_load_options load;
    tsr_inputs inputs;
    tsr_scene *scene;
    tsr_job job;
} batch;

static bool open_batch(batch *self, const char *path, tsr_error *err) {
    static const tsr_viewpoints USUAL = {0};
    *self = (batch){load_options()};
    if (!tsr_inputs_find(&path, 1, &self->inputs, err) ||
        !tsr_inputs_plan(&self->inputs, &self->load, &USUAL, err))
        return false;
    self->scene = tsr_input_load(self->inputs.items, &self->inputs.load, err);
    self->job = (tsr_job){self->inputs.items, self->scene, .render = one_thread};
    return self->scene && tsr_job_choose_frames(&self->job, (tsr_frame_range){0, 1, 1}, err);
}

static void close_batch(batch *self) {
    tsr_scene_free(self->scene);
    tsr_inputs_free(&self->inputs);
}

static batch loaded;

static bool write_format(const char *name, uint64_t *result, tsr_error *err) {
    tsr_format format = 0;
    while (strcmp(tsr_format_name(format), name) != 0)
        format++;
    tsr_destination *destination = tsr_destination_create("out/", format, &loaded.inputs, err);
    char path[PATH_MAX];
    const bool ok = destination && tsr_destination_write(destination, &loaded.job, err);
    if (ok) tsr_destination_path(destination, &loaded.job, 0, path);
    tsr_destination_free(destination);
    return ok && add_file(result, path, err);
}

static void formats(void **state) {
    (void)state;
    tsr_error err;
    assert_true(open_batch(&loaded, "spin.json", &err));
    for (tsr_format format = 0; format < TSR_FORMAT_COUNT; format++)
        fail_each_allocation_afresh(write_format, tsr_format_name(format));
    close_batch(&loaded);
    assert_string_equal(run(0, "find . -name '.?*'").out, "");
}

static bool load_batch(const char *folder, uint64_t *result, tsr_error *err) {
    batch work;
    const bool ok = open_batch(&work, folder, err);
    *result = work.inputs.count;
    close_batch(&work);
    return ok;
}

static bool resume(const char *rules, uint64_t *result, tsr_error *err) {
    tsr_destination *destination = tsr_destination_create("out/", TSR_FORMAT_PNG, &loaded.inputs, err);
    if (destination) tsr_destination_resume(destination);
    tsr_dependencies *dependencies = destination ? tsr_dependencies_open(rules, destination, err) : NULL;
    bool ok = dependencies && tsr_destination_write(destination, &loaded.job, err);
    if (ok) tsr_dependencies_add(dependencies, &loaded.job);
    if (dependencies && !ok) tsr_dependencies_discard(dependencies);
    ok = ok && tsr_dependencies_finish(dependencies, err) && add_file(result, rules, err);
    tsr_destination_free(destination);
    return ok;
}

static bool check(const char *folder, uint64_t *result, tsr_error *err) {
    const tsr_golden_options options = {folder, .report = tsr_report_open("report", err)};
    tsr_goldens *goldens = options.report ? tsr_goldens_open(&options, &loaded.inputs, err) : NULL;
    const tsr_tolerance tolerance = tsr_scene_tolerance(loaded.scene);
    tsr_check_result found = {0};
    tsr_unused_goldens unused;
    const bool ok = goldens && tsr_goldens_check(goldens, &loaded.job, &tolerance, &found, err) &&
                    tsr_goldens_find_unused(goldens, false, &unused, err) &&
                    tsr_report_finish(options.report, "{}", err);
    *result = found.bad_count;
    tsr_check_result_free(&found);
    tsr_goldens_free(goldens);
    tsr_report_free(options.report);
    return ok;
}

static void batches(void **state) {
    (void)state;
    run(0,
        "tessera render spin.json --size 24x14 --frames 0:0 --background '#ffffff' -o golden/\n"
        "mkdir in; cp " SOURCE_FOLDER "/scenes/{models/pot.obj,textures/rock.png} in/\n"
        "echo '{\"animation\": {\"frames\": 2}, \"materials\": {\"m\": {\"texture\": \"rock.png\"}},"
        "\"meshes\": {\"m\": {\"file\": \"pot.obj\"}}, \"nodes\": [{\"mesh\": \"m\", \"material\": \"m\"}]}' |"
        "tee in/a.json >in/b.json");
    fail_each_allocation(load_batch, "in");
    tsr_error err;
    assert_true(open_batch(&loaded, "spin.json", &err));
    fail_each_allocation_afresh(resume, "rules.d");
    fail_each_allocation_afresh(check, "golden");
    close_batch(&loaded);
}

static tsr_compare_options all_metrics(void) {
    tsr_compare_options options = tsr_compare_defaults();
    options.wants_ssim = options.wants_flip = true;
    options.work = one_thread;
    return options;
}

static bool diff_files(const char *name, uint64_t *result, tsr_error *err) {
    char paths[2][PATH_MAX];
    for (int i = 0; i < 2; i++)
        snprintf(paths[i], PATH_MAX, "%c/%s", 'a' + i, name);
    const tsr_compare_options options = all_metrics();
    tsr_comparison found = {0};
    const bool ok = tsr_diff_files((const char *[]){paths[0], paths[1]}, "diff.png", &options, &found, err);
    *result = found.differing_pixels;
    return ok;
}

static bool diff_folders(const char *drawings, uint64_t *result, tsr_error *err) {
    const tsr_compare_options options = all_metrics();
    tsr_folder_diff diff = {0};
    bool ok = tsr_diff_folders((const char *[]){"a", "b"}, drawings, &options, &diff, err);
    for (size_t i = 0; ok && i < diff.count; i++) {
        ok = !diff.entries[i].problem;
        if (!ok) *err = *diff.entries[i].problem;
        *result += diff.entries[i].comparison.differing_pixels;
    }
    tsr_folder_diff_free(&diff);
    return ok;
}

static void comparisons(void **state) {
    (void)state;
    run(0,
        "tessera render still.json -o a/x.png; tessera render still.json --background '#ffffff' -o b/x.png");
    fail_each_allocation_afresh(diff_folders, "diffs");
    run(0,
        "tessera render spin.json --frames 0:1 -o a/x.apng; tessera render spin.json --frames 0:9:9 -o b/x.apng;"
        "tessera render still.json --format depth -o a/deep.png;"
        "tessera render spin.json --frames 9 --format depth -o b/deep.png");
    fail_each_allocation_afresh(diff_files, "x.apng");
    fail_each_allocation_afresh(diff_files, "deep.png");
}

static void arguments(void **state) {
    for (char **path = *state; *path; path++)
        fail_each_allocation(draw, *path);
}

int main(int argc, char **argv) {
    one_thread = (tsr_render_options){1, tsr_render_defaults().isa};
    const struct CMUnitTest given[] = {cmocka_unit_test_prestate(arguments, argv + 1)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes), cmocka_unit_test(compressed_and_animated_models),
        shell_test(images),       shell_test(models),
        shell_test(formats),      shell_test(batches),
        shell_test(comparisons),
    };
    return argc > 1 ? cmocka_run_group_tests(given, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
}
