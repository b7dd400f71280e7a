#include "import/model.h"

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

static const format *format_of(const char *path) {
    for (size_t i = 0; i < TSR_COUNT_OF(FORMATS); i++)
        if (!strcasecmp(tsr_path_extension(path), FORMATS[i].extension)) return &FORMATS[i];
    return NULL;
}

bool tsr_is_model_path(const char *path) {
    return format_of(path) != NULL;
}

static bool fail_unknown_format(const char *path, tsr_error *err) {
    char known[TSR_COUNT_OF(FORMATS) * 16], *end = known;
    for (size_t i = 0; i < TSR_COUNT_OF(FORMATS); i++) {
        if (i) end = stpcpy(end, i + 1 < TSR_COUNT_OF(FORMATS) ? ", " : " or ");
        end = stpcpy(end, FORMATS[i].extension);
    }
    return tsr_fail(err, TSR_ERR_UNSUPPORTED, "%s: unknown kind of model; expected a name that ends in %s",
                    path, known);
}

bool tsr_model_load(const char *path, const tsr_model_options *options, tsr_model *model, tsr_error *err) {
    const format *kind = format_of(path);
    if (!kind) return fail_unknown_format(path, err);
    if ((options->scene.text || options->variant.text) && kind->read != tsr_gltf_read)
        return tsr_fail(err, TSR_ERR_INVALID, "%s: only glTF files have %s to choose from", path,
                        options->scene.text ? "scenes" : "variants");
    tsr_file file;
    if (!tsr_file_open(path, &file, err)) return false;
    tsr_arena scratch = {0};
    tsr_source source = {
        .path = path, .file = &file, .options = options, .scratch = &scratch, .model = model};
    const bool ok = (file.size || tsr_fail(err, TSR_ERR_INVALID, "%s: the file is empty", path)) &&
                    tsr_source_list_file(&source, path, err) &&
                    (!kind->needs_contents || tsr_file_read_whole(&file, &scratch, &source.contents, err)) &&
                    kind->read(&source, model, err);
    tsr_arena_free(&scratch);
    tsr_file_close(&file);
    return ok;
}
