/* An image together with the way it is sampled. */
#ifndef TSR_IMAGE_TEXTURE_H
#define TSR_IMAGE_TEXTURE_H

#include "base/file.h"

#include <pthread.h>

#include <tessera/image.h>

typedef enum tsr_wrap { TSR_WRAP_REPEAT, TSR_WRAP_CLAMP, TSR_WRAP_MIRROR, TSR_WRAP_BORDER } tsr_wrap;
typedef enum tsr_filter { TSR_FILTER_LINEAR, TSR_FILTER_NEAREST } tsr_filter;
typedef enum tsr_mip_filter { TSR_MIP_LINEAR, TSR_MIP_NEAREST, TSR_MIP_NONE } tsr_mip_filter;

/* Zeroed, a sampler repeats and filters trilinearly. */
typedef struct tsr_sampler {
    tsr_wrap wrap[2]; /* along u and v */
    tsr_filter magnify, minify;
    tsr_mip_filter mip;
    float border[4]; /* linear RGBA, from 0 to 1 */
} tsr_sampler;

/* A mipmap that the textures of several scenes use. The first to be prepared builds it. */
typedef struct tsr_kept_mipmap {
    pthread_mutex_t lock;
    struct tsr_mipmap *mipmap;
} tsr_kept_mipmap;

typedef struct tsr_texture {
    const char *name; /* the file or the place in a model, for messages */
    tsr_bytes file;   /* still encoded */
    bool is_color;    /* sRGB colour, as against linear data such as normals */
    bool is_missing;  /* could not be read, and is left out of its materials when the scene is prepared */
    tsr_sampler sampler;
    /* If not NULL, gives the image in place of decoding `file`. It may be called from any thread. */
    bool (*make_image)(const struct tsr_texture *texture, tsr_image *image, tsr_error *err);
    struct tsr_mipmap *mipmap; /* NULL until the scene is prepared */
    tsr_kept_mipmap *kept;     /* if not NULL, it owns the mipmap */
} tsr_texture;

enum { TSR_TEXTURE_SETTINGS_SIZE = 160 };

/* Text that is the same only for textures that make the same mipmap of one file. */
void tsr_texture_settings(const tsr_texture *texture, char text[TSR_TEXTURE_SETTINGS_SIZE]);

#endif
