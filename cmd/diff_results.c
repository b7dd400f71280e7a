#include "diff_results.h"

#include "json.h"
#include "tolerance.h"

#include <math.h>

typedef enum verdict {
    VERDICT_SAME,
    VERDICT_TOLERATED,
    VERDICT_DIFFERENT,
    VERDICT_ONLY_IN_A,
    VERDICT_ONLY_IN_B,
    VERDICT_ERROR,
    VERDICT_COUNT
} verdict;

static const struct {
    const char *key, *words;
    exit_status status;
} VERDICTS[VERDICT_COUNT] = {
    {"same", "same", STATUS_OK},
    {"within_tolerance", "within tolerance", STATUS_OK},
    {"different", "different", STATUS_DIFFERENT},
    {"only_in_a", "only in", STATUS_DIFFERENT},
    {"only_in_b", "only in", STATUS_DIFFERENT},
    {"error", "not compared", STATUS_TROUBLE},
};

static verdict verdict_of_pair(const tsr_comparison *result) {
    if (result->failures) return VERDICT_DIFFERENT;
    return result->max_difference || result->antialiased_pixels ? VERDICT_TOLERATED : VERDICT_SAME;
}

static verdict verdict_of_entry(const tsr_folder_entry *entry) {
    if (entry->problem) return VERDICT_ERROR;
    if (!entry->paths[1]) return VERDICT_ONLY_IN_A;
    return entry->paths[0] ? verdict_of_pair(&entry->comparison) : VERDICT_ONLY_IN_B;
}

/* Those that describe_comparison() has not named as failing. */
static const char *describe_metrics(const tsr_comparison *result) {
    const char *text = "";
    if (isfinite(result->psnr) && !(result->failures & TSR_FAILS_PSNR))
        text = lasting_text("; PSNR %.2f dB", result->psnr);
    if (isfinite(result->ssim) && !(result->failures & TSR_FAILS_SSIM))
        text = lasting_text("%s; SSIM %.6f", text, result->ssim);
    if (isfinite(result->flip_mean) && !(result->failures & TSR_FAILS_FLIP))
        text = lasting_text("%s; mean FLIP %.6f", text, result->flip_mean);
    return text;
}

static const char *describe_picture(const tsr_comparison *result, const tsr_tolerance *tolerance) {
    if (result->failures & TSR_FAILS_SIZE)
        return lasting_text("the sizes are %dx%d and %dx%d", result->width, result->height,
                            result->expected_width, result->expected_height);
    const char *text = lasting_text("%s%s", describe_comparison(result, tolerance), describe_metrics(result));
    if (result->antialiased_pixels)
        text = lasting_text("%s; %zu anti-aliased", text, result->antialiased_pixels);
    if (result->ignored_pixels) text = lasting_text("%s; %zu ignored", text, result->ignored_pixels);
    return result->bits == 16 ? lasting_text("%s; at 16 bits", text) : text;
}

static const char *describe_pair(const tsr_comparison *result, const tsr_tolerance *tolerance) {
    const char *picture = describe_picture(result, tolerance);
    if (!result->frames) return picture;
    const bool lengths_differ = result->failures & TSR_FAILS_LENGTH;
    const char *length = lengths_differ ? lasting_text("the lengths are %d and %d frames; ", result->frames,
                                                       result->expected_frames)
                                        : "";
    const int shared = result->frames < result->expected_frames ? result->frames : result->expected_frames;
    if (result->bad_frames)
        return lasting_text("%s%d of %d frames changed, first frame %d, worst frame %d: %s", length,
                            result->bad_frames, shared, result->first_bad_frame, result->worst_frame,
                            picture);
    return lasting_text("%sin the worst of %d frames, %s", length, shared, picture);
}

void print_pair(FILE *stream, const tsr_comparison *result, const tsr_tolerance *tolerance) {
    print_line(stream, "%s: %s", VERDICTS[verdict_of_pair(result)].words, describe_pair(result, tolerance));
}

static void add_size(cJSON *object, const char *key, int width, int height) {
    cJSON *size = add_list(object, key);
    add_number(size, NULL, width);
    add_number(size, NULL, height);
}

static void add_pair(cJSON *object, const tsr_comparison *result) {
    add_size(object, "size_a", result->width, result->height);
    add_size(object, "size_b", result->expected_width, result->expected_height);
    add_comparison(object, result);
    if (!result->frames) return;
    add_number(object, "frames_a", result->frames);
    add_number(object, "frames_b", result->expected_frames);
    add_number(object, "changed_frames", result->bad_frames);
    if (result->bad_frames) add_number(object, "first_bad_frame", result->first_bad_frame);
    add_number(object, "worst_frame", result->worst_frame);
}

void print_pair_as_json(const tsr_comparison *result) {
    cJSON *object = json_object();
    add_text(object, "status", VERDICTS[verdict_of_pair(result)].key);
    add_pair(object, result);
    print_json(object);
    cJSON_Delete(object);
}

static void add_entry(cJSON *object, const tsr_folder_entry *entry) {
    const verdict outcome = verdict_of_entry(entry);
    add_text(object, "name", entry->name);
    add_text(object, "status", VERDICTS[outcome].key);
    if (outcome <= VERDICT_DIFFERENT && entry->comparison.width) add_pair(object, &entry->comparison);
    if (entry->drawing_path) add_text(object, "diff_image", entry->drawing_path);
    if (entry->problem) add_text(object, "error", entry->problem->message);
}

static void print_entries_as_json(const tsr_folder_diff *diff, const size_t counts[VERDICT_COUNT]) {
    cJSON *object = json_object(), *totals = add_object(object, "counts"), *files = add_list(object, "files");
    for (verdict v = VERDICT_SAME; v < VERDICT_COUNT; v++)
        add_number(totals, VERDICTS[v].key, (double)counts[v]);
    for (size_t i = 0; i < diff->count; i++)
        add_entry(add_object(files, NULL), &diff->entries[i]);
    print_json(object);
    cJSON_Delete(object);
}

static const char *words_for(verdict v, const char *const folders[2]) {
    if (v != VERDICT_ONLY_IN_A && v != VERDICT_ONLY_IN_B) return VERDICTS[v].words;
    return lasting_text("%s %s", VERDICTS[v].words, folders[v == VERDICT_ONLY_IN_B]);
}

static void print_entries(const tsr_folder_diff *diff, const size_t counts[VERDICT_COUNT],
                          const char *const folders[2], const tsr_tolerance *tolerance) {
    for (const tsr_folder_entry *entry = diff->entries; entry < diff->entries + diff->count; entry++) {
        const verdict v = verdict_of_entry(entry);
        if (v == VERDICT_TOLERATED || v == VERDICT_DIFFERENT)
            print_line(stdout, "%s: %s: %s", entry->name, VERDICTS[v].words,
                       describe_pair(&entry->comparison, tolerance));
        else if (v != VERDICT_SAME)
            print_line(stdout, "%s: %s", entry->name, words_for(v, folders));
    }
    const char *summary = lasting_text("%zu same", counts[VERDICT_SAME]);
    for (verdict v = VERDICT_TOLERATED; v < VERDICT_COUNT; v++)
        if (counts[v]) summary = lasting_text("%s, %zu %s", summary, counts[v], words_for(v, folders));
    print_line(stdout, "%s", summary);
}

exit_status print_folders(const tsr_folder_diff *diff, const char *const folders[2],
                          const tsr_tolerance *tolerance, bool as_json) {
    size_t counts[VERDICT_COUNT] = {0};
    exit_status status = STATUS_OK;
    for (size_t i = 0; i < diff->count; i++) {
        const verdict v = verdict_of_entry(&diff->entries[i]);
        counts[v]++;
        if (VERDICTS[v].status > status) status = VERDICTS[v].status;
        if (diff->entries[i].problem) print_error("%s", diff->entries[i].problem->message);
    }
    if (as_json)
        print_entries_as_json(diff, counts);
    else
        print_entries(diff, counts, folders, tolerance);
    return status;
}
