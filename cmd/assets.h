/* The options for the files that a model names. */
#ifndef CMD_ASSETS_H
#define CMD_ASSETS_H

#include "arguments.h"

#include <tessera/scene.h>

/* These apply to a tsr_asset_policy. */
extern const option asset_options[];

#endif
