/* A pixel on the outline of something sharp counts as all that, so a blur passes it by. But some of its
 * samples show what is behind. So that the outline stays smooth, that share changes as a neighbour behind it
 * does. */
#ifndef TSR_POST_FRINGES_H
#define TSR_POST_FRINGES_H

#include "base/quad.h"
#include "post/defocus.h"

typedef struct tsr_fringe {
    quad difference; /* the neighbour's light less its own, before the blurs */
    float share;
    int16_t x;
    int8_t to_neighbour[2];
} tsr_fringe;

typedef TSR_LIST(tsr_fringe) tsr_fringe_row;

/* Zeroed, it is empty. It serves films of one size. */
typedef struct tsr_fringes {
    tsr_fringe_row *rows;
    int height;
} tsr_fringes;

struct tsr_crew;

/* Before the blurs, and after them. The first is false when memory runs out. */
bool tsr_note_fringes(tsr_fringes *fringes, const tsr_film *film, tsr_lens lens, const struct tsr_crew *crew);
void tsr_mend_fringes(const tsr_fringes *fringes, const tsr_film *film, const struct tsr_crew *crew);

void tsr_fringes_free(tsr_fringes *fringes);

#endif
