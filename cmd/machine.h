/* The options that choose how the work is done, and never change its result. */
#ifndef CMD_MACHINE_H
#define CMD_MACHINE_H

#include "arguments.h"

/* These apply to a tsr_render_options. */
extern const option machine_options[];

#endif
