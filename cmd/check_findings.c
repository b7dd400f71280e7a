/* Saying how a test differs from its goldens. */
#include "check.h"
#include "tolerance.h"

enum { SITES_IN_A_LINE = 3 };

static const char *describe_site(const tsr_change_site *site) {
    if (!site->node) return "the background";
    return lasting_text("node %s (%smaterial %s)", site->node,
                        site->mesh ? lasting_text("mesh %s, ", site->mesh) : "", site->material);
}

static const char *describe_sites(const tsr_bad_frame *bad) {
    const tsr_comparison *comparison = &bad->comparison;
    size_t rest = comparison->differing_pixels ? comparison->differing_pixels : comparison->tolerated_pixels;
    const char *text = "";
    for (int i = 0; i < bad->site_count && i < SITES_IN_A_LINE; i++) {
        text = lasting_text("%s%s%zu on %s", text, i ? ", " : ": ", bad->sites[i].pixels,
                            describe_site(&bad->sites[i]));
        rest -= bad->sites[i].pixels;
    }
    return rest ? lasting_text("%s, %zu elsewhere", text, rest) : text;
}

static const char *describe_frame(const tsr_bad_frame *bad, const tsr_tolerance *tolerance) {
    const tsr_comparison *c = &bad->comparison;
    if (!bad->has_golden) return "no golden";
    if (c->failures & TSR_FAILS_SIZE)
        return lasting_text("the picture is %dx%d, the golden %dx%d", c->width, c->height, c->expected_width,
                            c->expected_height);
    return lasting_text("%s%s%s", describe_pixels(c), describe_sites(bad), describe_limits(c, tolerance));
}

static const tsr_bad_frame *first_bad(const tsr_check_result *result, bool has_golden) {
    for (size_t i = 0; i < result->bad_count; i++)
        if (result->bad[i].has_golden == has_golden) return &result->bad[i];
    return NULL;
}

static const char *join(const char *text, const char *more) {
    return text[0] ? lasting_text("%s; %s", text, more) : more;
}

static const char *describe_sequence(const finding *found) {
    const tsr_check_result *result = &found->result;
    const tsr_bad_frame *changed = first_bad(result, true), *missing = first_bad(result, false);
    const int count = found->job->frame_count;
    const char *text = "";
    if (changed)
        text = lasting_text("%zu of %d frames changed, first frame %d, worst frame %d",
                            result->bad_count - result->missing_count, count, changed->number,
                            result->worst->number);
    if (missing)
        text = join(text, lasting_text("no golden for %zu of %d frames, first frame %d",
                                       result->missing_count, count, missing->number));
    return text;
}

static const char *describe_stale(const tsr_check_result *result) {
    if (result->stale_count == 1)
        return lasting_text("the scene no longer has the frame of %s", result->stale[0]);
    return lasting_text("the scene no longer has the frames of %zu goldens, from %s", result->stale_count,
                        result->stale[0]);
}

static void note_frame(cJSON *notes, const finding *found, const tsr_bad_frame *bad) {
    add_text(notes, NULL, lasting_text("frame %d: %s", bad->number, describe_frame(bad, found->tolerance)));
}

static void note_revision(cJSON *notes, const tsr_check_result *result) {
    for (size_t i = 0; i < result->bad_count; i++) {
        const int revision = result->bad[i].golden_revision;
        if (!result->bad[i].has_golden || revision == TSR_NO_REVISION || revision == TSR_RENDER_REVISION)
            continue;
        add_text(
            notes, NULL,
            lasting_text(
                "the golden has render revision %d and this Tessera has %d, so the renderer may be the cause",
                revision, TSR_RENDER_REVISION));
        return;
    }
}

void add_summary(cJSON *test, const finding *found) {
    const tsr_check_result *result = &found->result;
    const bool is_sequence = tsr_scene_frame_count(found->job->scene) > 1;
    const char *message = "";
    if (result->bad_count)
        message = is_sequence ? describe_sequence(found) : describe_frame(result->bad, found->tolerance);
    add_text(test, "message", result->stale_count ? join(message, describe_stale(result)) : message);

    cJSON *notes = add_list(test, "notes");
    const tsr_bad_frame *first = first_bad(result, true);
    if (is_sequence && first) note_frame(notes, found, first);
    if (first != result->worst) note_frame(notes, found, result->worst);
    note_revision(notes, result);
}

static void add_sites(cJSON *frame, const tsr_bad_frame *bad) {
    cJSON *peak = add_list(frame, "peak");
    add_number(peak, NULL, bad->peak_x);
    add_number(peak, NULL, bad->peak_y);
    cJSON *changes = add_list(frame, "changes");
    for (const tsr_change_site *site = bad->sites; site < bad->sites + bad->site_count; site++) {
        cJSON *change = add_object(changes, NULL);
        add_number(change, "pixels", (double)site->pixels);
        add_text(change, "node", site->node);
        add_text(change, "mesh", site->mesh);
        add_text(change, "material", site->material);
    }
}

static void add_frame(cJSON *frame, const tsr_bad_frame *bad, const tsr_tolerance *tolerance) {
    add_number(frame, "frame", bad->number);
    add_text(frame, "status", bad->has_golden ? "changed" : "missing");
    add_text(frame, "message", describe_frame(bad, tolerance));
    add_text(frame, "golden", bad->golden);
    if (bad->pictures) add_text(frame, "pictures", bad->pictures);
    if (!bad->has_golden) return;
    if (bad->golden_revision != TSR_NO_REVISION) add_number(frame, "golden_revision", bad->golden_revision);
    add_comparison(frame, &bad->comparison);
    if (bad->site_count) add_sites(frame, bad);
}

void add_frames(cJSON *test, const finding *found) {
    const tsr_check_result *result = &found->result;
    add_number(test, "frames", found->job->frame_count);
    add_number(test, "changed_frames", (double)(result->bad_count - result->missing_count));
    add_number(test, "missing_frames", (double)result->missing_count);
    if (result->bad_count) add_number(test, "first_bad_frame", result->bad->number);
    if (result->worst) add_number(test, "worst_frame", result->worst->number);
    cJSON *frames = add_list(test, "bad_frames"), *stale = add_list(test, "stale_goldens");
    for (size_t i = 0; i < result->bad_count; i++)
        add_frame(add_object(frames, NULL), &result->bad[i], found->tolerance);
    for (size_t i = 0; i < result->stale_count; i++)
        add_text(stale, NULL, result->stale[i]);
}
