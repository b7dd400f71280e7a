/* The pictures of a report. */
#ifndef TSR_COMPARE_REPORT_PICTURES_H
#define TSR_COMPARE_REPORT_PICTURES_H

#include "base/file.h"
#include "image/png_encode.h"

#include <tessera/compare.h>
#include <tessera/report.h>

/* The folder within the report's that holds them. */
#define TSR_REPORT_PICTURES "tessera-pictures"

/* Of one test, besides its worst. */
enum { TSR_MAX_REPORTED_FRAMES = 60 };

struct tsr_report {
    tsr_arena arena;
    const char *folder, *page;
    tsr_png_encoder encoder;
    tsr_image drawing;
    TSR_LIST(char) text;
};

typedef struct tsr_report_frame {
    size_t test;
    int number;
    const tsr_image *actual, *golden; /* `golden` may be NULL */
    const tsr_pixel_map *map;         /* of the two, if there is a golden */
    int threads;
} tsr_report_frame;

/* Gives how the paths of the frame's files start within the report, or NULL after a failure. The
 * text lasts as long as the report. */
const char *tsr_report_add_pictures(tsr_report *report, const tsr_report_frame *frame, tsr_error *err);

/* Takes back what the call above wrote. */
void tsr_report_remove_pictures(const tsr_report *report, const char *start);

/* Removes the files that are named as that call names them, and no others. */
bool tsr_report_clear_pictures(tsr_report *report, tsr_error *err);

#endif
