#include <stddef.h>

typedef struct { void *plugin, *topology; } Compiler;

// Each function gives an error or NULL. The caller frees that, and what is compiled.
char *open_compiler(Compiler *c, const char *path, const char *card);
char *compile(Compiler *c, const char *text, size_t length, char **compiled, size_t *compiled_length);
