/* Linking with Assimp would slow down every start of the program. */
#include "import/assimp/name.h"
#include "import/assimp/reader.h"

#include <dlfcn.h>
#include <pthread.h>

static assimp_library library;
static tsr_error failure;

static void load(void) {
    void *handle = dlopen(TSR_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool ok = handle != NULL;
#define FIND(name) ok = ok && (library.name = (__typeof__(library.name))dlsym(handle, #name));
    ASSIMP_FUNCTIONS(FIND)
    if (!ok) tsr_error_set(&failure, TSR_ERR_UNSUPPORTED, "this format needs Assimp: %s", dlerror());
}

const assimp_library *tsr_assimp_library(tsr_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (failure.status == TSR_OK) return &library;
    *err = failure;
    return NULL;
}
