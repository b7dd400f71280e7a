/* Six square faces around the eye, each as it is seen from inside. Safe to call from any thread. */
#ifndef TSR_IMAGE_CUBE_MAP_H
#define TSR_IMAGE_CUBE_MAP_H

#include "image/hdr_levels.h"

/* In the order right (+X), left, up (+Y), down, front (-Z) and back. Up and down border on the front. */
enum { TSR_CUBE_FACES = 6 };

typedef struct tsr_cube_face {
    const tsr_hdr_levels *picture; /* in its first level */
    int left, top, side;
    bool is_upside_down;
} tsr_cube_face;

/* Finds the faces in a cross or a strip. False if the picture has the shape of neither. */
bool tsr_cut_cube_faces(const tsr_hdr_levels *picture, tsr_cube_face faces[TSR_CUBE_FACES]);

/* A panorama that is not blurred yet, for tsr_free(). NULL when memory runs out. */
tsr_hdr_levels *tsr_panorama_from_cube(const tsr_cube_face faces[TSR_CUBE_FACES], int threads);

#endif
