/* A rig as part of the records of a joined mesh, so that a refined mesh still bends. */
#ifndef TSR_GEOMETRY_RIG_RECORDS_H
#define TSR_GEOMETRY_RIG_RECORDS_H

#include "geometry/joined.h"
#include "geometry/rig.h"

/* Raises the layout's counts of joints and targets to the rig's. */
void tsr_rig_widen_layout(const tsr_rig *rig, tsr_record_layout *layout);

size_t tsr_rig_record_width(const tsr_record_layout *layout);

/* The record starts zeroed. */
void tsr_rig_write_record(const tsr_rig *rig, size_t row, const tsr_record_layout *layout, float *record);

/* Replaces the part's rig with one in `arena`, from the record that `used` names for each of its vertices.
 * False when memory runs out. */
bool tsr_rig_from_records(const tsr_joined *joined, const uint32_t *used, tsr_arena *arena,
                          tsr_geometry *part);

#endif
