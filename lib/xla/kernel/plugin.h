#include "kernel.h"

// trellis_add_kernels lets the programs of a PJRT plugin for the CPU call the kernels, and reports whether it could.
int trellis_add_kernels(const char *path);

// trellis_add_cache gives a copy of a plugin's table of functions, whose compiler asks Go for a saved program first;
// or NULL if the plugin is too old.
void *trellis_add_cache(const char *path);

// trellis_call runs a kernel by its name, and reports whether there is one.
int trellis_call(const char *name, const Call *call);
