#include "kernel.h"

// trellis_register lets the programs of a PJRT plugin for the CPU call the kernels. It gives a copy of the plugin's
// table of functions, whose compiler asks Go for a saved program first; or NULL if the plugin cannot be extended.
void *trellis_register(const char *path);

// trellis_call runs a kernel by its name, and reports whether there is one.
int trellis_call(const char *name, const Call *call);
