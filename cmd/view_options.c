#include "batch.h"

static bool edit_projection(void *work, argument given) {
    return add_edit(work, given, "view.type", "orthographic");
}

const option view_options[] = {
    {"--view", "SIDE[,SIDE...]", "front, back, left, right, top, bottom or iso", add_sides,
     .scene_path = "view.side"},
    {"--azimuth", "DEGREES", "From the front toward the right; default: 35", edit_value,
     .scene_path = "view.azimuth"},
    {"--elevation", "DEGREES", "Above the horizon; default: 25", edit_value, .scene_path = "view.elevation"},
    {"--orthographic", NULL, "No perspective", edit_projection},
    {"--margin", "FRACTION", "Empty space at each edge; default: 0.04", edit_value,
     .scene_path = "view.margin"},
    {"--up-axis", "AXIS", "Up in model files: y, z, x, -y, -z or -x", edit_value, .scene_path = "up_axis"},
    {0},
};
