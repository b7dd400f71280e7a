#include "import/scene/additions.h"

tsr_additions *tsr_additions_of(tsr_reader *reader) {
    tsr_scene *scene = reader->scene;
    if (!scene->additions) scene->additions = tsr_arena_alloc(&scene->arena, 1, sizeof *scene->additions);
    if (!scene->additions) tsr_error_set(reader->err, TSR_ERR_MEMORY, "out of memory");
    return scene->additions;
}

bool tsr_use_material(tsr_reader *reader, const tsr_material *material) {
    tsr_additions *additions = tsr_additions_of(reader);
    tsr_material_link *link = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *link);
    if (!additions || !link) return tsr_fail_memory(reader->err);
    *link = (tsr_material_link){material, additions->materials};
    additions->materials = link;
    return true;
}
