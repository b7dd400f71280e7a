/* Drawing frames. The pixels depend on the scene and the frame number alone. */
#ifndef TESSERA_RENDER_H
#define TESSERA_RENDER_H

#include <tessera/image.h>
#include <tessera/scene.h>

typedef enum tsr_isa { TSR_ISA_GENERIC, TSR_ISA_AVX2, TSR_ISA_AVX512, TSR_ISA_NEON, TSR_ISA_COUNT } tsr_isa;

/* "generic", "avx2", "avx512" or "neon". */
const char *tsr_isa_name(tsr_isa isa);

/* Whether both this build and this CPU have the instruction set. */
bool tsr_isa_available(tsr_isa isa);

typedef struct tsr_render_options {
    int threads; /* at least 1 */
    tsr_isa isa;
} tsr_render_options;

/* Every core that the process's affinity and CPU quota allow, and the best instruction set available. */
tsr_render_options tsr_render_defaults(void);

/* Keeps buffers and shadow maps from one frame of a scene to the next. One thread at a time may
 * call a renderer; several renderers may share a scene. */
typedef struct tsr_renderer tsr_renderer;

/* `scene` must outlive the renderer. Fails if the instruction set is not available. */
tsr_renderer *tsr_renderer_create(const tsr_scene *scene, const tsr_render_options *options, tsr_error *err);

/* Accepts NULL. */
void tsr_renderer_free(tsr_renderer *renderer);

/* Draws a frame into `image`, resizing it as tsr_image_reserve() does. Frames may come in any order. */
bool tsr_render_frame(tsr_renderer *renderer, int frame, tsr_image *image, tsr_error *err);

#endif
