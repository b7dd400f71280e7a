#include "import/assimp/assimp.h"

bool tsr_assimp_read(const tsr_source *source, tsr_model *model, tsr_error *err) {
    (void)model;
    return tsr_fail(err, TSR_ERR_UNSUPPORTED,
                    "%s: this format needs Assimp, and Tessera was built without it", source->path);
}
