#include "post/fringes.h"

#include "post/kernels.h"

/* Most runs of pixels have no fringe, which one comparison tells. */
enum { RUN = 16 };

static quad light_at(const tsr_film *film, int x, int y) {
    const float *first = tsr_channels_at(&film->light, x, y);
    const ptrdiff_t step = film->light.step;
    return (quad){first[0], first[step], first[2 * step], first[3 * step]};
}

static quad difference_at(const tsr_film *film, const tsr_fringe *fringe, int y) {
    return light_at(film, fringe->x + fringe->to_neighbour[0], y + fringe->to_neighbour[1]) -
           light_at(film, fringe->x, y);
}

/* How much of the pixel the blurs leave where it is. */
static float sharpness_at(const tsr_film *film, tsr_lens lens, int x, int y) {
    float blur = fabsf((*tsr_channels_at(&film->depth, x, y) - lens.focus) * lens.gain);
    for (int axis = 0; axis < film->streaks.count; axis++)
        blur = TSR_MAX(fabsf(tsr_channels_at(&film->streaks, x, y)[axis * film->streaks.step]), blur);
    return TSR_CLAMP(1.5f - blur, 0, 1);
}

/* The first that is clearly behind, trying the sides before the corners. */
static bool find_neighbour(const tsr_film *film, tsr_fringe *fringe, int y) {
    static const int8_t AROUND[8][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    const float depth = *tsr_channels_at(&film->depth, fringe->x, y),
                limit = depth - TSR_DEPTH_GAP * fabsf(depth);
    for (int i = 0; i < 8; i++) {
        const int other_x = fringe->x + AROUND[i][0], other_y = y + AROUND[i][1];
        if (other_x < 0 || other_x >= film->depth.width || other_y < 0 || other_y >= film->depth.height ||
            *tsr_channels_at(&film->depth, other_x, other_y) >= limit)
            continue;
        memcpy(fringe->to_neighbour, AROUND[i], sizeof AROUND[i]);
        return true;
    }
    return false;
}

static bool note_row(tsr_fringe_row *row, const tsr_film *film, tsr_lens lens, int y) {
    static const float ZEROS[RUN];
    const float *shares = tsr_channels_at(&film->depth, 0, y) + film->depth.step;
    row->count = 0;
    for (int x = 0; x < film->depth.width; x++) {
        if (x % RUN == 0 && tsr_same_bits(shares + x, ZEROS, sizeof ZEROS)) x += RUN - 1;
        if (shares[x] == 0) continue;
        tsr_fringe fringe = {.share = shares[x] * sharpness_at(film, lens, x, y), .x = (int16_t)x};
        if (fringe.share == 0 || !find_neighbour(film, &fringe, y)) continue;
        fringe.difference = difference_at(film, &fringe, y);
        if (!TSR_LIST_PUSH(row, fringe)) return false;
    }
    return true;
}

bool tsr_note_fringes(tsr_fringes *fringes, const tsr_film *film, tsr_lens lens, const tsr_crew *crew) {
    if (!fringes->rows) fringes->rows = tsr_alloc_zeroed((size_t)film->light.height, sizeof *fringes->rows);
    if (!fringes->rows) return false;
    fringes->height = film->light.height;
    bool ok = true;
#pragma omp parallel for num_threads(crew->threads) schedule(dynamic, 16) reduction(&& : ok)
    for (int y = 0; y < fringes->height; y++)
        ok = ok && note_row(&fringes->rows[y], film, lens, y);
    return ok;
}

/* Light past white would make the outline jagged again. */
static void mend(const tsr_film *film, const tsr_fringe *fringe, int y) {
    const float white = 1 / TSR_MAX(film->exposure, 1e-9f);
    for (int c = 0; c < 4; c++) {
        float *light = tsr_channels_at(&film->light, fringe->x, y) + c * film->light.step;
        *light += TSR_MIN(fringe->difference[c], c < 3 ? white : 1) * fringe->share;
        *light = TSR_CLAMP(*light, 0, c < 3 ? INFINITY : 1);
    }
}

void tsr_mend_fringes(const tsr_fringes *fringes, const tsr_film *film, const tsr_crew *crew) {
    /* A neighbour may be a fringe too, so all are read before any is written. */
#pragma omp parallel num_threads(crew->threads)
    for (int round = 0; round < 2; round++) {
#pragma omp for schedule(dynamic, 16)
        for (int y = 0; y < fringes->height; y++) {
            for (size_t i = 0; i < fringes->rows[y].count; i++) {
                tsr_fringe *fringe = &fringes->rows[y].items[i];
                if (round == 0)
                    fringe->difference = difference_at(film, fringe, y) - fringe->difference;
                else
                    mend(film, fringe, y);
            }
        }
    }
}

void tsr_fringes_free(tsr_fringes *fringes) {
    for (int y = 0; y < fringes->height; y++)
        tsr_free(fringes->rows[y].items);
    tsr_free(fringes->rows);
}
