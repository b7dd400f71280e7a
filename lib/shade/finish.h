/* Kernel. The stages for a material with a finish: any of glTF's extensions to metallic-roughness. They
 * follow the KHR_materials_* specifications. Only the fields of a material's own features are set. */
#ifndef TSR_SHADE_FINISH_H
#define TSR_SHADE_FINISH_H

#include "shade/batch.h"

#define tsr_read_finish TSR_KERNEL(tsr_read_finish)
#define tsr_reflect_finish TSR_KERNEL(tsr_reflect_finish)
#define tsr_reflect_highlights TSR_KERNEL(tsr_reflect_highlights)
#define tsr_specular_lobe TSR_KERNEL(tsr_specular_lobe)
#define tsr_coat_lobe TSR_KERNEL(tsr_coat_lobe)
#define tsr_surround_finish TSR_KERNEL(tsr_surround_finish)
#define tsr_shade_film TSR_KERNEL(tsr_shade_film)
#define tsr_look_through_glass TSR_KERNEL(tsr_look_through_glass)

/* Sets the values that come from factors and maps. Call before the normals are bent. */
void tsr_read_finish(tsr_batch *batch);

/* Works out what depends on the eye, and adds the environment and what shows through glass. */
void tsr_surround_finish(tsr_batch *batch, const tsr_view_lights *lights);

enum { TSR_MATTE_LOBES = 1, TSR_GLOSSY_LOBES = 2, TSR_ALL_LOBES = 3 };

/* What the matte lobes of one vector, or all, send to the eye of a light of strength 1. `L` has length 1. */
vf3 tsr_reflect_finish(const tsr_batch *batch, size_t vector, const vf3 *L, unsigned chosen);

/* What the glossy lobes gather of such a light, before any Fresnel factor. The first serves a plain material
 * too. */
vf tsr_specular_lobe(const tsr_batch *batch, size_t vector, const vf3 *L);
vf tsr_coat_lobe(const tsr_batch *batch, size_t vector, const vf3 *L);

/* What reaches the eye of that. `edge` is the specular lobe's edge_share(). */
vf3 tsr_reflect_highlights(const tsr_batch *batch, size_t vector, vf specular, vf edge, vf coat);

/* Sets the reflectances of the film, from its thickness. */
void tsr_shade_film(tsr_batch *batch);

/* Gives the light that reaches each fragment from behind, and the share of an unknown background that would.
 */
void tsr_look_through_glass(tsr_batch *batch, const tsr_view_lights *lights, vf3 *light, vf3 *unknown);

#endif
