/* Finding the materials that an OBJ file uses. Only those are read, so the rest may have any fault. */
#include "import/encoding.h"
#include "import/obj/mtl.h"
#include "import/obj/reader.h"

typedef struct catalogue {
    const obj_reader *reader;
    tsr_arena *scratch;
    tsr_names libraries;
    tsr_names exact, loose; /* mtl_definition * */
    tsr_texture_set textures;
} catalogue;

/* In lower case, with one space between words. */
static char *loosen(tsr_arena *arena, const char *name) {
    char *loose = tsr_arena_text(arena, name), *out = loose;
    for (const unsigned char *c = (const unsigned char *)name; loose && *c; c++) {
        if (*c > ' ')
            *out++ = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
        else if (c[1] > ' ')
            *out++ = ' ';
    }
    if (loose) *out = 0;
    return loose;
}

/* The first definition of a name counts. */
static bool define(tsr_names *names, const char *name, mtl_definition *definition) {
    tsr_name *entry = name ? tsr_names_enter(names, name) : NULL;
    if (entry && !entry->item) entry->item = definition;
    return entry != NULL;
}

static bool list_definitions(catalogue *c, const char *path, tsr_bytes text) {
    bool has_statements = false, has_definitions = false;
    for (size_t number = 1; text.size; number++) {
        tsr_bytes line = tsr_text_without_byte_order_mark(tsr_text_take_line(&text));
        const tsr_bytes keyword = tsr_text_take_word(&line);
        has_statements |= keyword.size && keyword.data[0] != '#';
        if (!tsr_word_is(keyword, "newmtl")) continue;
        has_definitions = true;
        mtl_definition *definition = tsr_arena_alloc(c->scratch, 1, sizeof *definition);
        const char *name = tsr_text_keep(c->scratch, tsr_text_as_name(line));
        if (!definition || !define(&c->exact, name, definition) ||
            !define(&c->loose, loosen(c->scratch, name), definition))
            return tsr_fail_memory(c->reader->err);
        *definition = (mtl_definition){name, path, text, number};
    }
    return has_definitions || !has_statements ||
           tsr_fail(c->reader->err, TSR_ERR_INVALID, "%s: not an MTL file: it has no newmtl", path);
}

/* The line ends that it removes follow the joined line, so that later lines keep their numbers. */
static bool join_continued_lines(tsr_bytes *text, tsr_arena *arena) {
    uint8_t *joined = tsr_arena_alloc(arena, text->size + 1, 1), *out = joined;
    if (!joined) return false;
    for (size_t line_ends = 1; text->size; line_ends++) {
        tsr_bytes line = tsr_text_take_line(text);
        const bool goes_on = !memchr(line.data, '#', line.size) && tsr_text_take_continuation(&line);
        out = mempcpy(out, line.data, line.size);
        for (; !goes_on && line_ends; line_ends--)
            *out++ = '\n';
    }
    *text = (tsr_bytes){joined, (size_t)(out - joined)};
    return true;
}

static bool read_library(catalogue *c, const char *name) {
    tsr_error *err = c->reader->err;
    const char *path;
    tsr_bytes text;
    if (!name) return tsr_fail_memory(err);
    if (!tsr_source_read_asset(c->reader->source, name, c->scratch, &path, &text, err)) return false;
    if (!text.size && c->reader->materials.entries.count)
        return tsr_fail(err, TSR_ERR_INVALID, "%s: the file is empty", path);
    return (tsr_text_decode(&text, c->scratch, err) || tsr_fail_in(err, "%s", path)) &&
           (join_continued_lines(&text, c->scratch) || tsr_fail_memory(err)) &&
           list_definitions(c, path, text);
}

/* Names may hold spaces, so one ends only at ".mtl". */
static tsr_bytes take_library_name(tsr_bytes *names) {
    const uint8_t *start = names->data;
    for (tsr_bytes word; (word = tsr_text_take_word(names)).size;) {
        word.size -= word.data[word.size - 1] == '"';
        if (word.size >= 4 && tsr_word_is(tsr_bytes_after(word, word.size - 4), ".mtl")) break;
    }
    return tsr_text_as_name((tsr_bytes){start, (size_t)(names->data - start)});
}

static bool read_libraries(catalogue *c, const obj_library *library) {
    const obj_reader *reader = c->reader;
    const tsr_name *entry = tsr_names_enter(&c->libraries, library->names);
    if (!entry) return tsr_fail_memory(reader->err);
    tsr_bytes names = {(const uint8_t *)library->names, entry->uses == 1 ? strlen(library->names) : 0};
    for (tsr_bytes name; (name = take_library_name(&names)).size && name.data[0] != '#';) {
        if (read_library(c, tsr_text_keep(c->scratch, name))) continue;
        if (reader->source->options->assets.allows_missing) /* counting lines each time could take long */
            tsr_error_prefix(reader->err, "%s", reader->source->path);
        else
            tsr_fail_in_line(reader->source->file, library->place, reader->err);
        if (!tsr_source_excuse_missing(reader->source, reader->err)) return false;
    }
    return true;
}

static bool read_material(catalogue *c, const char *name, const tsr_material **result) {
    const tsr_source *source = c->reader->source;
    tsr_error *err = c->reader->err;
    const char *loose = loosen(c->scratch, name);
    if (!loose) return tsr_fail_memory(err);
    const tsr_name *entry = tsr_names_find(&c->exact, name);
    if (!entry) entry = tsr_names_find(&c->loose, loose);
    if (!entry)
        return tsr_source_warn(source, err, "%s: the material \"%.100s\" is not defined; using the default",
                               source->path, name);
    tsr_material *material = tsr_arena_alloc(&source->model->arena, 1, sizeof *material);
    *result = material;
    if (!material) return tsr_fail_memory(err);
    return tsr_mtl_read(source, entry->item, &c->textures, material, err) ||
           tsr_fail_in(err, "%s", source->path);
}

/* Scanners may leave out usemtl where there is just one texture to show. */
static bool read_implied_material(catalogue *c, obj_reader *reader) {
    if (reader->materials.entries.count || c->exact.entries.count != 1 || !reader->data.indices[OBJ_UV].count)
        return true;
    const tsr_material *only = NULL;
    if (!read_material(c, c->exact.entries.items[0]->text, &only)) return false;
    if (tsr_material_shows_texture(only)) reader->implied_material = only;
    return true;
}

/* Some exporters write transparency as d, and nobody means a whole model to be invisible. */
static bool settle_invisible(const obj_reader *reader, const tsr_material **materials) {
    bool shows_something = false;
    for (const obj_run *run = reader->runs.items; run != TSR_LIST_END(&reader->runs); run++)
        shows_something |=
            run->material == TSR_NONE || !materials[run->material] || materials[run->material]->opacity > 0;
    for (size_t i = 0; i < reader->materials.entries.count; i++) {
        tsr_material *material = (tsr_material *)materials[i];
        if (!material || material->opacity > 0) continue;
        if (!shows_something) material->opacity = 1, material->alpha_mode = TSR_ALPHA_OPAQUE;
        if (!tsr_source_warn(reader->source, reader->err, "%s: the material \"%.100s\" has d 0, %s",
                             reader->source->path, material->name,
                             shows_something ? "so it is invisible"
                                             : "but nothing would show; drawing it opaque"))
            return false;
    }
    return true;
}

bool tsr_obj_read_materials(obj_reader *reader, const tsr_material **materials) {
    catalogue c = {reader, reader->source->scratch};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->libraries.count; i++)
        ok = read_libraries(&c, &reader->libraries.items[i]);
    for (size_t i = 0; ok && i < reader->materials.entries.count; i++)
        ok = read_material(&c, reader->materials.entries.items[i]->text, &materials[i]);
    ok = ok && read_implied_material(&c, reader);
    tsr_names_free(&c.libraries);
    tsr_names_free(&c.exact);
    tsr_names_free(&c.loose);
    tsr_texture_set_free(&c.textures);
    return ok && settle_invisible(reader, materials);
}
