/* How the keys of a scene file are described. Each key is one row of a table, which gives the
 * parser, its messages, the JSON Schema and the tables of docs/scene-format.md. */
#ifndef TSR_IMPORT_SCENE_SCHEMA_H
#define TSR_IMPORT_SCENE_SCHEMA_H

#include "import/scene/document.h"
#include "scene/curve.h"

#include <math.h>

/* No number may be larger, so that each is a finite float too. */
#define TSR_LARGEST_NUMBER 1e30

typedef enum tsr_key_type {
    /* Stored as the field says. */
    TSR_KEY_FLAG,         /* bool */
    TSR_KEY_INTEGER,      /* int */
    TSR_KEY_POWER_OF_TWO, /* int */
    TSR_KEY_NUMBER,       /* float or double */
    TSR_KEY_VECTOR,       /* as many floats or doubles as the field holds */
    TSR_KEY_SCALE,        /* the same, or one number for all */
    TSR_KEY_COLOR,        /* 3 floats, linear */
    TSR_KEY_BACKDROP,     /* 4 floats: a colour with alpha 1, or all 0 for "transparent" */
    TSR_KEY_CHOICE,       /* an enum: the index in `choices` */
    TSR_KEY_CHOICE_PAIR,  /* 2 enums, or one choice for both */

    /* Stored as a const cJSON *, for the owner of the table to go on with. */
    TSR_KEY_TEXT,
    TSR_KEY_NAME_OR_INDEX,
    TSR_KEY_OBJECT,          /* a `section` */
    TSR_KEY_OBJECT_OR_FLAG,  /* true stands for {} */
    TSR_KEY_OBJECT_OR_FILE,  /* a string stands for the section's first key */
    TSR_KEY_OBJECTS_BY_NAME, /* names, each with a `section` */
    TSR_KEY_LIST,            /* of a `section`, or of an `item` */

} tsr_key_type;

/* All zero, it allows any number. */
typedef struct tsr_range {
    double min, max;
    bool excludes_min, excludes_max;
    bool max_is_limit; /* one of limit.h, rather than the end of what makes sense */
} tsr_range;

#define TSR_NOT_NEGATIVE .range = {0, INFINITY}
#define TSR_POSITIVE .range = {0, INFINITY, .excludes_min = true}
#define TSR_FRACTION .range = {0, 1}
#define TSR_UP_TO_LIMIT(min, limit) .range = {min, limit, .max_is_limit = true}
#define TSR_CHOICES(...)                                                                                     \
    .choices = (const char *const[]) {                                                                       \
        __VA_ARGS__, NULL                                                                                    \
    }
#define TSR_BIT(choice) (1u << (choice))

typedef struct tsr_field {
    size_t offset, size;
    bool is_float; /* as against double, for numbers */
} tsr_field;

#define TSR_FIELD(type, member)                                                                                                        \
    {                                                                                                                                  \
        offsetof(type, member), sizeof(((type *)0)->member), _Generic(((type *)0)->member, float: true, float *: true, default: false) \
    }

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows are written in this order. */
typedef struct tsr_key {
    const char *name;
    tsr_key_type type;
    tsr_field field;
    const char *help; /* sentences, in Markdown */
    tsr_range range;
    const char *const *choices; /* ending in NULL */
    const struct tsr_section *section;
    const struct tsr_key *item;
    const struct tsr_key *alternative; /* another form, which the owner of the table reads itself */
    const char *if_absent;             /* the default in words, where it is not the field's initial value */
    unsigned only_for;                 /* TSR_BITs of the choices of the section's first key; 0 for all */
    const char *needs;                 /* a key that must be there too */
    const char *excludes[4];           /* keys that must not */
    tsr_curve_kind arc; /* for a rotation or a direction: how keyframes go from one to the next */
} tsr_key;

/* One kind of object, read into a struct of `size` bytes. */
typedef struct tsr_section {
    const char *noun; /* such as "light" */
    const tsr_key *keys;
    size_t key_count, size;
    void (*set_defaults)(void *target); /* NULL leaves the struct zeroed */
    bool ignores_other_types;           /* once the type is stated, keys for other types may stay */
} tsr_section;

#define TSR_SECTION(noun, keys, type) noun, keys, TSR_COUNT_OF(keys), sizeof(type)

/* Every other section is reached from this one's keys. */
extern const tsr_section tsr_scene_section;

typedef struct tsr_phrase {
    char text[256];
} tsr_phrase;

/* What the key takes, such as "a number from 0 to 1". */
tsr_phrase tsr_key_describe(const tsr_key *key);

/* The choices of `key` that have a bit in `mask`, such as `"point" or "spot"`. */
tsr_phrase tsr_key_list_choices(const tsr_key *key, unsigned mask);

/* How many numbers a field holds. */
static inline size_t tsr_field_length(const tsr_field *field) {
    return field->size / (field->is_float ? sizeof(float) : sizeof(double));
}

/* Checks one value, and stores it in the key's field of `target`. */
bool tsr_read_value(const tsr_document *document, const cJSON *value, const tsr_key *key, void *target);

/* Fills `target` with the section's defaults and then with the keys of `object`, which may be NULL. */
bool tsr_read_object(const tsr_document *document, const cJSON *object, const tsr_section *section,
                     void *target);

/* NULL when the section has no such key. */
const tsr_key *tsr_find_key(const tsr_section *section, const char *name);

/* Checks that `member` suits the other keys of `object`, which has been read into `target`. */
bool tsr_check_key(const tsr_document *document, const cJSON *object, const cJSON *member, const tsr_key *key,
                   const tsr_section *section, const void *target);

/* The member of `object`, or else that of the first of its keyframes that has one, or else NULL. */
const cJSON *tsr_stated(const cJSON *object, const char *key);

/* Says that `value` is not what `expected` describes. It is false. */
bool tsr_fail_expected(const tsr_document *document, const cJSON *value, const char *expected);

#endif
