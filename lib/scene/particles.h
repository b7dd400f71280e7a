/* Where an emitter's particles are at one moment. Each follows from its number and the seed alone, so no
 * frame needs those before it. */
#ifndef TSR_SCENE_PARTICLES_H
#define TSR_SCENE_PARTICLES_H

#include "scene/additions.h"
#include "scene/pose.h"

typedef struct tsr_particle {
    tsr_vec3 position; /* in world space */
    float size, degrees;
    float color[4];    /* linear RGBA */
    tsr_vec3 velocity; /* in world units a second */
} tsr_particle;

/* Its owner passes `items` to tsr_free(). */
typedef TSR_LIST(tsr_particle) tsr_particles;

/* The most that are ever alive at once, or a few more. */
double tsr_most_particles(const tsr_emitter *emitter);

/* Fills an empty list with those that are alive and can be seen, the oldest first. */
bool tsr_find_particles(const tsr_sprites *sprites, const tsr_scene *scene, const tsr_places *places,
                        double frame, tsr_particles *particles, tsr_error *err);

/* The greatest dot product of `direction` with any point of a particle that is born here, in all its life. */
double tsr_particles_reach(const tsr_emitter *emitter, const tsr_affine *to_world, tsr_vec3 direction);

#endif
