#include "import/gltf/choice.h"

#include "import/choice.h"

bool tsr_gltf_choose(const gltf_document *document, const tsr_model_choice *choice, gltf_kind kind,
                     const char *noun, gltf_object **chosen) {
    if (!choice->text) return true;
    const gltf_table *table = &document->tables[kind];
    const char **names = tsr_arena_alloc(document->source->scratch, table->count, sizeof *names);
    if (!names) return gltf_fail_memory(document);
    for (size_t i = 0; i < table->count; i++)
        if (!tsr_gltf_text(document, table->items[i].json, "name", &names[i])) return false;
    size_t index;
    if (!tsr_choose(choice, names, table->count, noun, &index, document->err))
        return gltf_fail_in(document, NULL);
    *chosen = &table->items[index];
    return true;
}
