/* What the parts of the OBJ reader share. Pieces of the file are parsed alone (parse.c) and joined in
 * order (merge.c); the whole then becomes meshes (meshes.c) with materials (libraries.c). */
#ifndef TSR_IMPORT_OBJ_READER_H
#define TSR_IMPORT_OBJ_READER_H

#include "import/materials.h"
#include "import/pieces.h"
#include "import/text.h"

typedef enum obj_attribute { OBJ_POSITION, OBJ_UV, OBJ_NORMAL, OBJ_ATTRIBUTES } obj_attribute;

/* The first lists of indices hold the attributes of triangles. Lines and points have only positions. */
enum { OBJ_LINE_ENDS = OBJ_ATTRIBUTES, OBJ_POINTS, OBJ_INDEX_LISTS, OBJ_PRIMITIVE_TYPES = TSR_POINTS + 1 };

static inline int obj_list_of(tsr_primitive_type type) {
    return type == TSR_TRIANGLES ? OBJ_POSITION : type == TSR_LINES ? OBJ_LINE_ENDS : OBJ_POINTS;
}

/* The comment in which ZBrush writes the colours of its vertices. */
#define OBJ_PAINT "#mrgb"

#define OBJ_ABSENT UINT32_MAX

/* In a piece, a negative index of the file is this plus its distance from the piece's first vertex. */
#define OBJ_RELATIVE 0xc0000000u

typedef TSR_LIST(uint32_t) obj_indices;
typedef TSR_LIST(float) obj_floats;

/* A face of more than three corners, which is stored as a fan until all positions are known. */
typedef struct obj_polygon {
    uint32_t first_triangle, corner_count;
} obj_polygon;

/* The most extreme index of an attribute, counted from 1, and its offset in the file. */
typedef struct obj_extreme {
    int64_t index;
    size_t place;
} obj_extreme;

/* `colors` and the indices of UVs and normals stop after the last vertex or corner that has one. */
typedef struct obj_data {
    TSR_LIST(double) positions;
    obj_floats colors, uvs, normals;
    obj_indices indices[OBJ_INDEX_LISTS];
    TSR_LIST(obj_polygon) polygons;
    obj_extreme highest[OBJ_ATTRIBUTES];
} obj_data;

static inline size_t obj_count(const obj_data *data, obj_attribute attribute) {
    return attribute == OBJ_POSITION ? data->positions.count / 3
           : attribute == OBJ_UV     ? data->uvs.count / 2
                                     : data->normals.count / 3;
}

/* Any line that holds no vertex or primitive. */
typedef struct obj_statement {
    tsr_bytes keyword, rest;
    size_t index_counts[OBJ_PRIMITIVE_TYPES]; /* before it, in its piece */
} obj_statement;

typedef struct obj_piece {
    obj_data data;
    obj_extreme lowest[OBJ_ATTRIBUTES]; /* of the negative indices, from the piece's first vertex */
    bool has_relative, has_short_face;
    TSR_LIST(obj_statement) statements;
    TSR_LIST(uint8_t) joined; /* a line with its continuations */
} obj_piece;

/* Primitives that follow one another with no change of state. */
typedef struct obj_run {
    int node, material; /* numbered in the order of first use; the material may be TSR_NONE */
    tsr_primitive_type type;
    uint32_t smoothing_group;
    size_t first, count; /* of indices */
} obj_run;

typedef struct obj_library {
    const char *names; /* all that follows "mtllib" */
    size_t place;
} obj_library;

typedef struct obj_reader {
    const tsr_source *source;
    tsr_error *err;
    obj_data data;
    obj_floats paint; /* as data.colors, from OBJ_PAINT */
    TSR_LIST(obj_run) runs;
    TSR_LIST(obj_library) libraries;
    tsr_names nodes, materials;           /* each entry's index is its place among the entries */
    const tsr_material *implied_material; /* for runs that name none; mostly NULL */

    const char *object, *group, *material; /* in force; NULL for none */
    uint32_t smoothing_group;
} obj_reader;

/* parse.c */
size_t tsr_obj_find_cut(tsr_bytes text);
bool tsr_obj_parse(tsr_piece *piece);
void tsr_obj_release_piece(void *state);
void tsr_obj_free_data(obj_data *data);
/* Each lengthens a list to `count` with the value for "none". False when memory runs out. */
bool tsr_obj_pad_indices(obj_indices *list, size_t count);
bool tsr_obj_pad_colors(obj_floats *colors, size_t count);

/* merge.c */
bool tsr_obj_merge(void *whole, tsr_piece *piece);

/* libraries.c. Fills in a material, or NULL, for each of reader->materials. The message names the file. */
bool tsr_obj_read_materials(obj_reader *reader, const tsr_material **materials);

/* meshes.c. Uses up the reader's data, whose indices have been checked. */
bool tsr_obj_add_meshes(obj_reader *reader, const tsr_material *const *materials);

#endif
