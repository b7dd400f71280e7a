#include "import/gltf/gltf.h"

#include "import/gltf/buffer.h"
#include "import/gltf/draco.h"
#include "import/gltf/extensions.h"
#include "import/gltf/motion.h"
#include "import/gltf/objects.h"

#include <string.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

/* Finds the JSON and the binary chunk of a GLB file. Chunks of other types are skipped. */
static bool unpack_glb(gltf_document *document, tsr_bytes file, tsr_bytes *json) {
    if (file.size < GLB_HEADER_SIZE) return gltf_invalid(document, NULL, "the file is cut short");
    const uint32_t version = gltf_load_unsigned(file.data + 4, 4);
    const size_t end = gltf_load_unsigned(file.data + 8, 4);
    if (version != 2)
        return gltf_fail(document, NULL, TSR_ERR_UNSUPPORTED, "this is GLB version %u; only 2 can be read",
                         version);
    if (end > file.size)
        return gltf_invalid(document, NULL, "the file is cut short: it has %zu of %zu bytes", file.size, end);
    *json = (tsr_bytes){0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= end && !document->binary_chunk.data;) {
        const uint8_t *header = file.data + at;
        const tsr_bytes chunk = {header + CHUNK_HEADER_SIZE, gltf_load_unsigned(header, 4)};
        if (chunk.size > end - at - CHUNK_HEADER_SIZE)
            return gltf_invalid(document, NULL, "the chunk at byte %zu runs past the end of the file", at);
        if (!json->data && !memcmp(header + 4, "JSON", 4)) *json = chunk;
        if (!memcmp(header + 4, "BIN\0", 4)) document->binary_chunk = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json->data) return gltf_invalid(document, NULL, "the first chunk is not JSON");
    while (json->size && !json->data[json->size - 1]) /* padding that should have been spaces */
        json->size--;
    return true;
}

static bool check_version(const gltf_document *document) {
    const cJSON *asset = NULL;
    const char *version = NULL, *least = "2.0";
    if (!tsr_gltf_object(document, document->root, "asset", &asset) ||
        !tsr_gltf_text(document, asset, "version", &version) ||
        !tsr_gltf_text(document, asset, "minVersion", &least))
        return false;
    if (!version) return gltf_invalid(document, NULL, "not a glTF file: asset.version is missing");
    const bool is_two = !strcmp(version, "2") || !strncmp(version, "2.", 2);
    if (is_two && !strcmp(least, "2.0")) return true;
    return gltf_fail(document, asset, TSR_ERR_UNSUPPORTED, "the file needs glTF %.20s; only 2.0 can be read",
                     is_two ? least : version);
}

bool tsr_gltf_read(const tsr_source *source, tsr_model *model, tsr_error *err) {
    gltf_document document = {.source = source, .model = model, .err = err};
    tsr_bytes json = source->contents;
    if (json.size >= 4 && !memcmp(json.data, "glTF", 4) && !unpack_glb(&document, source->contents, &json))
        return false;
    document.root = tsr_json_parse(json, source->path, TSR_JSON_PLAIN, err);
    const bool ok = document.root && check_version(&document) && tsr_gltf_check_extensions(&document) &&
                    tsr_gltf_index(&document) && tsr_gltf_keep_images(&document) &&
                    tsr_gltf_add_scene(&document) && tsr_gltf_add_skins(&document) &&
                    tsr_gltf_add_clips(&document);
    cJSON_Delete(document.root);
    tsr_gltf_free_draco(&document);
    tsr_names_free(&document.camera_names);
    tsr_names_free(&document.image_places);
    tsr_names_free(&document.converted_textures);
    tsr_free(document.vertex_numbers);
    return ok;
}
