#include "base/module.h"

#include <dlfcn.h>
#include <stddef.h>

void *tsr_module_find(const char *file, const char *symbol, tsr_error *err) {
    void *module = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    void *address = module ? dlsym(module, symbol) : NULL;
    if (!address) tsr_error_set(err, TSR_ERR_UNSUPPORTED, "cannot load %s", dlerror());
    return address;
}
