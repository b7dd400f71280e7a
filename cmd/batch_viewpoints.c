/* One --camera or --view is an edit like any other. Several make a picture each. */
#include "batch.h"

#include <string.h>

static void add_viewpoint(batch *work, const char *name, tsr_edit edit) {
    tsr_viewpoints *all = &work->viewpoints;
    tsr_viewpoint *items = lasting_memory(all->count + 1, sizeof *items);
    for (size_t i = 0; i < all->count; i++)
        items[i] = all->items[i];
    items[all->count] = (tsr_viewpoint){name, edit};
    all->items = items;
    if (all->count++) return;
    work->viewpoint_edit = work->edit_count;
    work->edits[work->edit_count++] = edit;
}

bool add_camera(void *work, argument given) {
    add_viewpoint(work, given.value,
                  (tsr_edit){"camera", quoted_name(given.value), lasting_text("--camera %s", given.value)});
    return true;
}

bool add_sides(void *work, argument given) {
    char *rest = (char *)lasting_text("%s", given.value);
    for (const char *side; (side = strsep(&rest, ", "));)
        if (side[0])
            add_viewpoint(work, side, (tsr_edit){"view.side", side, lasting_text("--view %s", side)});
    return given.value[strspn(given.value, ", ")] || reject(given, "expected a side, such as front");
}

void settle_viewpoints(batch *work) {
    tsr_viewpoints *all = &work->viewpoints;
    if (all->count == 1 && !all->has_all_cameras) *all = (tsr_viewpoints){.only_name = all->items[0].name};
    if (!all->count) return;
    work->edit_count--;
    for (size_t i = work->viewpoint_edit; i < work->edit_count; i++)
        work->edits[i] = work->edits[i + 1];
}
