/* KHR_materials_pbrSpecularGlossiness, as the metallic-roughness material that reflects as much. */
#ifndef TSR_IMPORT_GLTF_GLOSSINESS_H
#define TSR_IMPORT_GLTF_GLOSSINESS_H

#include "import/gltf/document.h"

/* Takes a material whose colour and colour map are the diffuse ones, and whose specular map has glossiness
 * in its alpha. Maps are converted texel by texel, when the scene is prepared. */
bool tsr_gltf_convert_glossiness(gltf_document *document, const cJSON *extension, tsr_material *material);

#endif
