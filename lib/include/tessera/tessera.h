/* All of Tessera's public interface. */
#ifndef TESSERA_TESSERA_H
#define TESSERA_TESSERA_H

#ifdef __cplusplus
extern "C" {
#endif

#include <tessera/abandon.h>
#include <tessera/compare.h>
#include <tessera/dependencies.h>
#include <tessera/destination.h>
#include <tessera/diff.h>
#include <tessera/error.h>
#include <tessera/goldens.h>
#include <tessera/guess.h>
#include <tessera/image.h>
#include <tessera/inputs.h>
#include <tessera/job.h>
#include <tessera/memory.h>
#include <tessera/paths.h>
#include <tessera/render.h>
#include <tessera/report.h>
#include <tessera/revision.h>
#include <tessera/save.h>
#include <tessera/scene.h>
#include <tessera/schema.h>
#include <tessera/summary.h>
#include <tessera/tolerance.h>

#ifdef __cplusplus
}
#endif

#endif
