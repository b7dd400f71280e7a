/* What the parts of the PLY reader share. Their messages leave out the place, which ply.c adds. */
#ifndef TSR_IMPORT_PLY_READER_H
#define TSR_IMPORT_PLY_READER_H

#include "import/source.h"
#include "import/text.h"

typedef enum ply_encoding { PLY_TEXT, PLY_NATIVE_ORDER, PLY_SWAPPED_ORDER } ply_encoding;

typedef enum ply_type {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
} ply_type;

static inline size_t ply_size_of(ply_type type) {
    static const uint8_t SIZES[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return SIZES[type];
}

/* What a property means. The lists come last. */
typedef enum ply_role {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_U,
    PLY_V,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_TEXTURE,
    PLY_EDGE_START,
    PLY_EDGE_END,
    PLY_UNUSED,
    PLY_CORNERS,
    PLY_CORNER_UVS,
    PLY_ROLE_COUNT,
} ply_role;

typedef struct ply_property {
    ply_role role;
    ply_type type, count_type;
    bool is_list;
    bool is_harmonic; /* the red of a Gaussian splat: the first coefficient of its spherical harmonics */
    size_t offset;    /* in a binary record whose lists are empty */
} ply_property;

typedef enum ply_kind { PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_EDGES, PLY_OTHER } ply_kind;

typedef struct ply_element {
    tsr_bytes name;
    ply_kind kind;
    size_t count;
    TSR_LIST(ply_property) properties;
    size_t least_size; /* of a binary record whose lists are empty */
    size_t list_count;
} ply_element;

typedef struct ply_cursor {
    tsr_bytes unread;
    size_t line; /* the last one read */
} ply_cursor;

typedef TSR_LIST(double) ply_list;

typedef struct ply_faces {
    TSR_LIST(uint32_t) indices;  /* of triangles, or in a file with no faces of lines or points */
    TSR_LIST(float) colors;      /* 4 for each triangle, or none */
    TSR_LIST(float) uvs;         /* 6 for each triangle, or none */
    TSR_LIST(uint32_t) textures; /* 1 for each triangle, or none */
    TSR_LIST(uint32_t) points;   /* a geometry's `face_points`, or none */
} ply_faces;

typedef struct ply_reader {
    const tsr_source *source;
    tsr_arena *arena; /* the model's */
    tsr_error *err;
    ply_cursor at;
    ply_encoding encoding;
    TSR_LIST(ply_element) elements;
    TSR_LIST(tsr_bytes) texture_files;
    bool ignores_lines; /* in text, a record may start and end anywhere */
    bool is_cloud;      /* there are no faces or edges */

    size_t record; /* the one being read, or SIZE_MAX between elements */
    /* Its values, by role. */
    double scalars[PLY_UNUSED + 1];
    ply_list lists[PLY_ROLE_COUNT - PLY_UNUSED]; /* from PLY_UNUSED on */

    tsr_geometry geometry;
    ply_faces faces;
} ply_reader;

static inline bool ply_has_lines(const ply_reader *reader) {
    return reader->encoding == PLY_TEXT && !reader->ignores_lines;
}

/* In PLY, v runs up the image. Exporters write NaN for a corner with no UV. */
static inline void ply_convert_uv(float uv[2]) {
    uv[0] = isfinite(uv[0]) ? uv[0] : 0;
    uv[1] = isfinite(uv[1]) ? 1 - uv[1] : 0;
}

/* ply.c */
void tsr_ply_free_reader(ply_reader *reader);

/* header.c */
bool tsr_ply_read_header(ply_reader *reader);
/* The property with this role, or NULL. */
const ply_property *tsr_ply_find(const ply_element *element, ply_role role);
bool tsr_ply_has_all(const ply_element *element, ply_role first, ply_role last);

/* records.c */
/* Checks the count of an element that has properties against the bytes that are left. */
bool tsr_ply_check_room(const ply_reader *reader, const ply_element *element);
bool tsr_ply_read_record(ply_reader *reader, const ply_element *element);
/* Passes over blank lines and comments. False at the end of the file. */
bool tsr_ply_take_filled_line(ply_cursor *at, tsr_bytes *line);

/* pieces.c. `read` takes the records from reader->record up to `end`. It may be given a reader of its own,
 * whose faces are then added to the main one's in order. */
typedef bool ply_range_reader(ply_reader *reader, const ply_element *element, size_t end,
                              const void *context);
bool tsr_ply_read_in_pieces(ply_reader *reader, const ply_element *element, ply_range_reader *read,
                            const void *context);

/* vertices.c */
bool tsr_ply_read_vertices(ply_reader *reader, const ply_element *element);
/* Turns RGBA values as the element stores them into linear ones. */
void tsr_ply_convert_colors(const ply_element *element, float *colors, size_t count);

/* faces.c. All need the vertices. */
bool tsr_ply_read_faces(ply_reader *reader, const ply_element *element);
bool tsr_ply_read_strips(ply_reader *reader, const ply_element *element);
bool tsr_ply_read_edges(ply_reader *reader, const ply_element *element);

/* model.c. The message names the file. */
bool tsr_ply_add_model(ply_reader *reader);

#endif
