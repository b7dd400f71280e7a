#include "import/obj/obj.h"

#include "import/obj/reader.h"

static bool fail_index(const obj_reader *reader, obj_attribute attribute, const char *noun) {
    const obj_extreme highest = reader->data.highest[attribute];
    tsr_error_set(reader->err, TSR_ERR_INVALID, "uses %s %lld, but there are %zu", noun,
                  (long long)highest.index, obj_count(&reader->data, attribute));
    return tsr_fail_in_line(reader->source->file, highest.place, reader->err);
}

static bool has_all(const obj_data *data, obj_attribute attribute) {
    return data->highest[attribute].index <= (int64_t)obj_count(data, attribute);
}

/* Exporters that were told to leave out UVs or normals may still write their indices. */
static bool check_indices(obj_reader *reader) {
    obj_data *data = &reader->data;
    if (!has_all(data, OBJ_POSITION)) return fail_index(reader, OBJ_POSITION, "vertex");
    if (!reader->runs.count && data->uvs.count)
        return tsr_fail(reader->err, TSR_ERR_INVALID,
                        "%s: the file is cut short: it has texture coordinates but no faces",
                        reader->source->path);
    if (!reader->runs.count && !data->colors.count &&
        !tsr_source_warn(reader->source, reader->err,
                         "%s: there are no faces; drawing the vertices as points", reader->source->path))
        return false;
    if (!data->uvs.count)
        data->indices[OBJ_UV].count = 0;
    else if (!has_all(data, OBJ_UV))
        return fail_index(reader, OBJ_UV, "texture coordinate");
    if (!data->normals.count) data->indices[OBJ_NORMAL].count = 0;
    return data->positions.count ||
           tsr_fail(reader->err, TSR_ERR_INVALID, "%s: the model has no vertices", reader->source->path);
}

static bool apply_paint(obj_reader *reader) {
    obj_data *data = &reader->data;
    const size_t count = reader->paint.count / 4;
    if (!count || data->colors.count) return true;
    if (count == obj_count(data, OBJ_POSITION))
        return TSR_LIST_APPEND(&data->colors, &reader->paint) || tsr_fail_memory(reader->err);
    return tsr_source_warn(reader->source, reader->err,
                           "%s: #MRGB is ignored: it has %zu colours for %zu vertices", reader->source->path,
                           count, obj_count(data, OBJ_POSITION));
}

static bool read_model(obj_reader *reader) {
    const tsr_source *source = reader->source;
    const tsr_piece_reader pieces = {tsr_obj_find_cut,      tsr_obj_parse,     tsr_obj_merge,
                                     tsr_obj_release_piece, sizeof(obj_piece), reader};
    if (!tsr_read_text_pieces(source->file, &pieces, source->options->threads, reader->err)) return false;
    const tsr_material **materials =
        tsr_arena_alloc(source->scratch, reader->materials.entries.count, sizeof *materials);
    if (!materials) return tsr_fail_memory(reader->err);
    return apply_paint(reader) && check_indices(reader) && tsr_obj_read_materials(reader, materials) &&
           (source->options->only_lists_files || tsr_obj_add_meshes(reader, materials) ||
            tsr_fail_in(reader->err, "%s", source->path));
}

bool tsr_obj_read(const tsr_source *source, tsr_model *model, tsr_error *err) {
    model->is_one_space = true;
    obj_reader reader = {.source = source, .err = err};
    const bool ok = read_model(&reader);
    tsr_obj_free_data(&reader.data);
    tsr_free(reader.paint.items);
    tsr_free(reader.runs.items);
    tsr_free(reader.libraries.items);
    tsr_names_free(&reader.nodes);
    tsr_names_free(&reader.materials);
    return ok;
}
