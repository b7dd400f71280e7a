/* What the diff command prints. */
#ifndef CMD_DIFF_RESULTS_H
#define CMD_DIFF_RESULTS_H

#include "command.h"

#include <stdio.h>
#include <tessera/diff.h>

void print_pair(FILE *stream, const tsr_comparison *result, const tsr_tolerance *tolerance);
void print_pair_as_json(const tsr_comparison *result);

/* Returns the status that the entries call for. */
exit_status print_folders(const tsr_folder_diff *diff, const char *const folders[2],
                          const tsr_tolerance *tolerance, bool as_json);

#endif
