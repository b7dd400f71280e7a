/* Each makes one of the tables of baked.h, for tsr_free(), or gives NULL when memory runs out. */
#ifndef TSR_BAKED_MAKERS_H
#define TSR_BAKED_MAKERS_H

#include "baked/baked.h"

tsr_hdr_levels *tsr_make_studio_panorama(void);
tsr_hdr_levels *tsr_make_albedo_table(void);

#endif
