/* What works out the tables of baked.h. */
#ifndef TSR_BAKED_MAKERS_H
#define TSR_BAKED_MAKERS_H

#include "baked/baked.h"

/* For tsr_free(); NULL when memory runs out. */
tsr_hdr_levels *tsr_make_studio_panorama(void);

void tsr_make_albedo_tables(tsr_albedo_table *specular, tsr_albedo_table *direct, tsr_albedo_table *sheen);

#endif
