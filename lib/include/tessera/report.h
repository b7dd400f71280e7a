/* The files in which a check tells its results. None replaces a file of another kind. */
#ifndef TESSERA_REPORT_H
#define TESSERA_REPORT_H

#include <tessera/error.h>

/* A folder with a web page, index.html, and the pictures that it shows. One thread at a time may use
 * a report. */
typedef struct tsr_report tsr_report;

/* Empties an earlier report in the folder, leaving all else alone. `folder` is read only during the call. */
tsr_report *tsr_report_open(const char *folder, tsr_error *err);

/* Writes the page. `results` is JSON in UTF-8, as docs/check.md describes it. */
bool tsr_report_finish(tsr_report *report, const char *results, tsr_error *err);

/* The page's path. It lasts as long as the report. */
const char *tsr_report_path(const tsr_report *report);

/* Accepts NULL. */
void tsr_report_free(tsr_report *report);

/* Empties the file, so that a run which never finishes leaves no earlier results. Fails if the file
 * holds anything but JUnit results. A stream is left alone. */
bool tsr_junit_start(const char *path, tsr_error *err);

bool tsr_junit_finish(const char *path, const char *xml, tsr_error *err);

#endif
