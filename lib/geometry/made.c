#include "geometry/made.h"

void *tsr_made_array(tsr_made *made, size_t count, size_t item_size) {
    return tsr_arena_adopt(&made->arena, tsr_alloc(count, item_size));
}

bool tsr_made_finish(tsr_made *made) {
    if (!made->geometry.primitive_count) return true;
    made->geometry.clusters = tsr_clusters_build(&made->geometry);
    return made->geometry.clusters != NULL;
}

void tsr_made_clear(tsr_made *made) {
    tsr_clusters_free(made->geometry.clusters);
    tsr_arena_free(&made->arena);
    *made = (tsr_made){0};
}

tsr_made *tsr_made_list_add(tsr_made_list *list) {
    if (list->used == list->all.count) {
        tsr_made *made = tsr_alloc_zeroed(1, sizeof *made);
        if (!made || !TSR_LIST_PUSH(&list->all, made)) {
            tsr_free(made);
            return NULL;
        }
    }
    return list->all.items[list->used++];
}

void tsr_made_list_clear(tsr_made_list *list) {
    while (list->used)
        tsr_made_clear(list->all.items[--list->used]);
}

void tsr_made_list_free(tsr_made_list *list) {
    tsr_made_list_clear(list);
    for (size_t i = 0; i < list->all.count; i++)
        tsr_free(list->all.items[i]);
    tsr_free(list->all.items);
    *list = (tsr_made_list){0};
}
