#include "import/model.h"

#include "base/maths.h"
#include "import/assimp/assimp.h"
#include "import/encoding.h"
#include "import/gltf/gltf.h"
#include "import/obj/obj.h"
#include "import/ply/ply.h"
#include "import/stl/stl.h"
#include "import/text.h"

#include <string.h>
#include <strings.h>

typedef struct format {
    const char *extension; /* NULL for Assimp's formats */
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

/* What a download may leave under a model's name. */
static const struct {
    const char *start, *message;
    bool is_container; /* as some of Assimp's formats are */
} IMPOSTORS[] = {
    {"version https://git-lfs", "a Git LFS pointer, not a model; run git lfs pull"},
    {"<!doctype html", "a web page, not a model; download the raw file"},
    {"<html", "a web page, not a model; download the raw file"},
    {"PK\3\4", "a ZIP archive, not a model; unpack it", true},
    {"\x1f\x8b\x08", "compressed with gzip; unpack it", true},
};

static bool check_start(tsr_bytes start, const format *kind, tsr_error *err) {
    if (!start.size) return tsr_fail(err, TSR_ERR_INVALID, "the file is empty");
    while (start.size && (start.data[0] == '\n' || start.data[0] == '\r'))
        start = tsr_bytes_after(start, 1);
    for (size_t i = 0; i < TSR_COUNT_OF(IMPOSTORS); i++) {
        const size_t length = strlen(IMPOSTORS[i].start);
        if (start.size >= length && !strncasecmp((const char *)start.data, IMPOSTORS[i].start, length) &&
            (kind->extension || !IMPOSTORS[i].is_container))
            return tsr_fail(err, TSR_ERR_INVALID, "%s", IMPOSTORS[i].message);
    }
    return true;
}

/* Afterwards the file reads as UTF-8. */
static bool decode_file(tsr_file *file, tsr_arena *arena, tsr_error *err) {
    tsr_bytes text;
    if (!tsr_file_read_whole(file, arena, &text, err)) return false;
    if (!tsr_text_decode(&text, arena, err)) return tsr_fail_in(err, "%s", file->path);
    file->stand_in = text.data;
    file->size = text.size;
    return true;
}

static bool inspect(tsr_file *file, const format *kind, tsr_arena *arena, tsr_error *err) {
    uint8_t buffer[TSR_SNIFFED_SIZE];
    const tsr_bytes start = {buffer, TSR_MIN(sizeof buffer, file->size)};
    if (!tsr_file_read_at(file, 0, buffer, start.size, err) || !check_start(start, kind, err))
        return tsr_fail_in(err, "%s", file->path);
    return !kind->extension || !tsr_text_is_utf16(start) || decode_file(file, arena, err);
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
    const bool ok = inspect(&file, kind, &scratch, err) && tsr_source_list_file(&source, path, err) &&
                    (!kind->needs_contents || tsr_file_read_whole(&file, &scratch, &source.contents, err)) &&
                    kind->read(&source, model, err);
    tsr_arena_free(&scratch);
    tsr_file_close(&file);
    return ok;
}
