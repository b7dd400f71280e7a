#include "import/model.h"

#include "import/assimp/assimp.h"
#include "import/gltf/gltf.h"
#include "import/obj/obj.h"
#include "import/ply/ply.h"
#include "import/stl/stl.h"

#include <string.h>
#include <strings.h>

typedef struct format {
    const char *extension;
    bool (*read)(const tsr_source *source, tsr_model *model, tsr_error *err);
    bool needs_contents;
} format;

static const format FORMATS[] = {
    {".gltf", tsr_gltf_read, true}, {".glb", tsr_gltf_read, true}, {".obj", tsr_obj_read, false},
    {".ply", tsr_ply_read, true},   {".stl", tsr_stl_read, false},
};

static const char *const ASSIMP_EXTENSIONS[] = {
    ".3ds", ".3mf", ".ac",  ".amf", ".ase", ".b3d",     ".blend", ".cob", ".dae",  ".dxf", ".fbx", ".ifc",
    ".iqm", ".lwo", ".lxo", ".md2", ".md3", ".md5mesh", ".mdc",   ".mdl", ".ms3d", ".nff", ".off", ".ogex",
    ".pmx", ".q3o", ".q3s", ".sib", ".smd", ".x",       ".x3d",   ".xgl", ".zae",  ".zgl",
};

static const format *format_of(const char *path) {
    static const format THROUGH_ASSIMP = {NULL, tsr_assimp_read, true};
    const char *extension = tsr_path_extension(path);
    for (size_t i = 0; i < TSR_COUNT_OF(FORMATS); i++)
        if (!strcasecmp(extension, FORMATS[i].extension)) return &FORMATS[i];
    for (size_t i = 0; i < TSR_COUNT_OF(ASSIMP_EXTENSIONS); i++)
        if (!strcasecmp(extension, ASSIMP_EXTENSIONS[i])) return &THROUGH_ASSIMP;
    return NULL;
}

bool tsr_is_model_path(const char *path) {
    return format_of(path) != NULL;
}

static bool check_start(const tsr_file *file, tsr_error *err) {
    static const char POINTER[] = "version https://git-lfs";
    uint8_t start[sizeof POINTER - 1];
    if (!file->size) return tsr_fail(err, TSR_ERR_INVALID, "the file is empty");
    return file->size < sizeof start ||
           (tsr_file_read_at(file, 0, start, sizeof start, err) &&
            (memcmp(start, POINTER, sizeof start) != 0 ||
             tsr_fail(err, TSR_ERR_INVALID, "a Git LFS pointer, not a model; run git lfs pull")));
}

bool tsr_model_load(const char *path, const tsr_model_options *options, tsr_model *model, tsr_error *err) {
    const format *kind = format_of(path);
    if (!kind)
        return tsr_fail(
            err, TSR_ERR_UNSUPPORTED,
            "%s: unknown kind of model; expected a name that ends as in .glb, .gltf, .obj, .stl, .ply or .fbx",
            path);
    if ((options->scene.text || options->variant.text) && kind->read != tsr_gltf_read)
        return tsr_fail(err, TSR_ERR_INVALID, "%s: only glTF files have %s to choose from", path,
                        options->scene.text ? "scenes" : "variants");
    tsr_file file;
    if (!tsr_file_open(path, &file, err)) return false;
    tsr_arena scratch = {0};
    tsr_source source = {
        .path = path, .file = &file, .options = options, .scratch = &scratch, .model = model};
    const bool ok = (check_start(&file, err) || tsr_fail_in(err, "%s", path)) &&
                    tsr_source_list_file(&source, path, err) &&
                    (!kind->needs_contents || tsr_file_read_whole(&file, &scratch, &source.contents, err)) &&
                    kind->read(&source, model, err);
    tsr_arena_free(&scratch);
    tsr_file_close(&file);
    return ok;
}
