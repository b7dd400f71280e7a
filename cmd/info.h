/* The two forms in which `info` prints a scene's summary. */
#ifndef CMD_INFO_H
#define CMD_INFO_H

#include <tessera/summary.h>

void print_summary_text(const char *path, const tsr_summary *summary);
void print_summary_json(const char *path, const tsr_summary *summary);

/* The camera as an object of a scene file, with numbers that read back to the same bits. */
const char *camera_json(const tsr_camera_summary *camera);

#endif
