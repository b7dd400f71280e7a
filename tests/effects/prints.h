/* Finished frames, with their effects and overlays. */
#ifndef TESTS_EFFECTS_PRINTS_H
#define TESTS_EFFECTS_PRINTS_H

#include "support/frames.h"

/* The meshes and the unlit materials of most scenes. "lamp" is ten times as bright as white. */
#define PROPS                                                                                                \
    "'meshes': {" SHAPES                                                                                     \
    "}, 'materials': {'white': {'type': 'unlit'}, 'red': {'type': 'unlit', 'color': [1, 0, 0]},"             \
    "'green': {'type': 'unlit', 'color': [0, 1, 0]}, 'lamp': {'type': 'unlit', 'color': [10, 10, 10]}}"

/* Has `pixels`, and in `hdr` the red, green and blue of an .hdr file. Both last until the program ends. */
frame print_frame(tsr_renderer *renderer, int number);

/* The same for a scene that is given without its outer braces. */
frame print_scene(int number, const char *format, ...) TSR_PRINTF(2);

/* Of one channel of `hdr`. */
double total_light(frame picture, int channel);

/* The message with which a scene is refused. */
const char *refusal(const char *members);

#endif
