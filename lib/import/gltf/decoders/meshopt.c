#include "meshopt.h"

#include <meshoptimizer.h>

const tsr_meshopt_decoder tsr_meshopt_decoders[TSR_MESHOPT_MODE_COUNT] = {
    [TSR_MESHOPT_ATTRIBUTES] = meshopt_decodeVertexBuffer,
    [TSR_MESHOPT_TRIANGLES] = meshopt_decodeIndexBuffer,
    [TSR_MESHOPT_INDICES] = meshopt_decodeIndexSequence,
};
