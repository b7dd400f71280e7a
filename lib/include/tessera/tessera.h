/* All of Tessera's public interface. */
#ifndef TESSERA_TESSERA_H
#define TESSERA_TESSERA_H

#include <tessera/error.h>
#include <tessera/image.h>
#include <tessera/render.h>
#include <tessera/scene.h>

#endif
