#include "import/gltf/choice.h"

#include <stdlib.h>
#include <string.h>
#include <tessera/guess.h>

static bool fail_to_choose(const gltf_document *document, const char *noun, size_t count, tsr_guess *guess) {
    if (!count)
        return gltf_invalid(document, NULL, "no %s \"%.100s\"; the file has none", noun, guess->wrong);
    return gltf_invalid(document, NULL, "no %s \"%.100s\" among the file's %zu, counted from 0%s%s", noun,
                        guess->wrong, count, guess->options[0] ? "; " : "",
                        guess->options[0] ? tsr_guess_advice(guess) : "");
}

bool tsr_gltf_choose(const gltf_document *document, const tsr_model_choice *choice, gltf_kind kind,
                     const char *noun, gltf_object **chosen) {
    if (!choice->text) return true;
    const gltf_table *table = &document->tables[kind];
    tsr_guess guess = {.wrong = choice->text};
    for (size_t i = 0; i < table->count && !choice->is_index; i++) {
        const char *name = NULL;
        if (!tsr_gltf_text(document, table->items[i].json, "name", &name)) return false;
        if (!name) continue;
        if (!strcmp(name, choice->text)) {
            *chosen = &table->items[i];
            return true;
        }
        tsr_guess_consider(&guess, name);
    }
    const size_t digits = strspn(choice->text, "0123456789"), index = strtoul(choice->text, NULL, 10);
    if (!digits || choice->text[digits] || index >= table->count)
        return fail_to_choose(document, noun, table->count, &guess);
    *chosen = &table->items[index];
    return true;
}
