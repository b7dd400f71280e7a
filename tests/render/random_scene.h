/* Seeded scenes that mix every feature of the renderer. */
#ifndef TESTS_RENDER_RANDOM_SCENE_H
#define TESTS_RENDER_RANDOM_SCENE_H

enum { RANDOM_SCENE_FRAMES = 3 };

/* Text for open_scene(); it also writes the textures. The number chooses the sample count, the
 * supersampling, the projection and the turntable in rotation, and seeds all the rest. */
const char *random_scene(int number);

#endif
