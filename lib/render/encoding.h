/* Rendering a job and taking its frames through a format. */
#ifndef TSR_RENDER_ENCODING_H
#define TSR_RENDER_ENCODING_H

#include "base/writer.h"
#include "render/format/format.h"
#include "render/layout.h"

/* Where the frames of one or more jobs go, one after another. */
typedef struct tsr_outlet {
    tsr_writer writer;
    bool has_head;
    uint32_t head_checksum;
    bool is_broken; /* a job failed after it began to write */
} tsr_outlet;

/* Appends the job to an outlet whose writer is open, and whose other fields started zeroed. */
bool tsr_encode_to_outlet(const tsr_format_info *format, const tsr_job *job, tsr_outlet *outlet,
                          tsr_error *err);

/* Writes the job as one file, whole or not at all. */
bool tsr_encode_to_file(const tsr_format_info *format, const tsr_job *job, const char *path, tsr_error *err);

/* Writes each frame as a file of its own. */
bool tsr_encode_to_files(const tsr_format_info *format, const tsr_job *job, const tsr_layout *layout,
                         tsr_error *err);

#endif
