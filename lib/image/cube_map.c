#include "image/cube_map.h"

#include "base/maths.h"
#include "image/panorama.h"

enum { NARROWEST_PANORAMA = 1024, WIDEST_PANORAMA = 8192, BACK = 5 };

bool tsr_cut_cube_faces(const tsr_hdr_levels *picture, tsr_cube_face faces[TSR_CUBE_FACES]) {
    static const struct {
        int across, down, cells[TSR_CUBE_FACES];
    } LAYOUTS[] = {{4, 3, {6, 4, 1, 9, 5, 7}},
                   {3, 4, {5, 3, 1, 7, 4, 10}},
                   {6, 1, {0, 1, 2, 3, 4, 5}},
                   {1, 6, {0, 1, 2, 3, 4, 5}}};
    for (size_t i = 0; i < TSR_COUNT_OF(LAYOUTS); i++) {
        const int across = LAYOUTS[i].across, side = picture->widths[0] / across;
        if (side * across != picture->widths[0] || side * LAYOUTS[i].down != picture->heights[0]) continue;
        for (int face = 0; face < TSR_CUBE_FACES; face++) {
            const int cell = LAYOUTS[i].cells[face];
            faces[face] = (tsr_cube_face){picture, cell % across * side, cell / across * side, side,
                                          across == 3 && face == BACK};
        }
        return true;
    }
    return false;
}

/* Both run from -1 to 1. */
static quad filter_face(const tsr_cube_face *face, double right, double down) {
    const double half = face->side / 2.0, gain = face->is_upside_down ? -half : half, last = face->side - 1;
    const double x = TSR_CLAMP(half - 0.5 + right * gain, 0, last),
                 y = TSR_CLAMP(half - 0.5 + down * gain, 0, last);
    const int column = (int)x, row = (int)y;
    quad rows[2];
    for (int i = 0; i < 2; i++) {
        const quad *texels = face->picture->texels + face->left + column +
                             tsr_hdr_row(face->picture, 0, face->top + row + (i && row < last));
        rows[i] = texels[0] + (texels[column < last] - texels[0]) * (float)(x - column);
    }
    return rows[0] + (rows[1] - rows[0]) * (float)(y - row);
}

static quad look_along(const tsr_cube_face faces[TSR_CUBE_FACES], tsr_vec3 d) {
    const double x = fabs(d.x), y = fabs(d.y), z = fabs(d.z);
    if (x >= y && x >= z) return filter_face(&faces[d.x < 0], d.z / d.x, -d.y / x);
    if (y >= z) return filter_face(&faces[2 + (d.y < 0)], d.x / y, -d.z / d.y);
    return filter_face(&faces[4 + (d.z > 0)], -d.x / d.z, -d.y / z);
}

tsr_hdr_levels *tsr_panorama_from_cube(const tsr_cube_face faces[TSR_CUBE_FACES], int threads) {
    int side = 0;
    for (int face = 0; face < TSR_CUBE_FACES; face++)
        side = TSR_MAX(faces[face].side, side);
    const int width = TSR_CLAMP(4 * side, NARROWEST_PANORAMA, WIDEST_PANORAMA), height = width / 2;
    tsr_vec3 *equator = tsr_alloc((size_t)width, sizeof *equator);
    tsr_hdr_levels *panorama = equator ? tsr_panorama_create(width, height) : NULL;
    if (panorama) {
        for (int x = 0; x < width; x++)
            equator[x] = tsr_panorama_direction((x + 0.5) / width, 0.5);
            /* Each row is written by one thread. */
#pragma omp parallel for num_threads(threads) schedule(dynamic, 16)
        for (int y = 0; y < height; y++) {
            const tsr_vec3 middle = tsr_panorama_direction(0.5, (y + 0.5) / height);
            quad *row = panorama->texels + tsr_hdr_row(panorama, 0, y);
            for (int x = 0; x < width; x++)
                row[x] =
                    look_along(faces, tsr_v3(middle.x * equator[x].x, middle.y, middle.x * equator[x].z));
        }
    }
    tsr_free(equator);
    return panorama;
}
