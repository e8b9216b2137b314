// The structs hold the leading fields of those in OpenXLA's pjrt_c_api.h.
#include "compile.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define HEADER   \
	size_t size; \
	void *extension

typedef void *Function(void *arguments);
typedef struct { HEADER; struct { HEADER; int major, minor; } version; Function *functions[]; } Table;
typedef struct { HEADER; const char *name; size_t name_length; int type; const char *text; size_t length; } Option;
typedef struct { HEADER; const char *code; size_t length; const char *format; size_t format_length; } Program;

// The places of functions in a Table.
enum { ERROR_MESSAGE = 1, INITIALISE = 3, DESTROY_EXECUTABLE = 40, SERIALISE = 49, CREATE_TOPOLOGY = 82, COMPILE = 89 };

// call gives a copy of the function's error, or NULL.
static char *call(Table *plugin, int function, void *arguments) {
	struct { HEADER; void *error; const char *text; size_t length; } message = {sizeof message, NULL, plugin->functions[function](arguments)};
	if (!message.error) return NULL;
	plugin->functions[ERROR_MESSAGE](&message);
	return strndup(message.text, message.length);
}

char *open_compiler(Compiler *c, const char *path, const char *card) {
	void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
	Table *(*get_table)(void) = library ? (Table * (*)(void)) dlsym(library, "GetPjrtApi") : NULL;
	if (!get_table) return strdup(dlerror());
	c->plugin = get_table();
	struct { HEADER; } start = {sizeof start};
	char *error = call(c->plugin, INITIALISE, &start);
	if (error) return error;
	Option options[] = {
		{sizeof(Option), NULL, "target_config", 13, 0, card, strlen(card)},
		{sizeof(Option), NULL, "topology", 8, 0, "1x1x1", 5},
	};
	struct { HEADER; const char *name; size_t length; Option *options; size_t count; void *topology; } create = {sizeof create, NULL, "", 0, options, 2};
	error = call(c->plugin, CREATE_TOPOLOGY, &create);
	c->topology = create.topology;
	return error;
}

char *compile(Compiler *c, const char *text, size_t length, char **compiled, size_t *compiled_length) {
	// A CompileOptionsProto as go-xla's: portable, for one replica and one partition on any device.
	static const char options[] = "\x1a\x0f\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x20\x01\x28\x01\x20\x01";
	Program program = {sizeof program, NULL, text, length, "mlir", 4};
	struct { HEADER; void *topology; Program *program; const char *options; size_t length; void *client, *executable; } work = {
		sizeof work, NULL, c->topology, &program, options, sizeof options - 1};
	char *error = call(c->plugin, COMPILE, &work);
	if (error) return error;
	struct { HEADER; void *executable; char *bytes; size_t length; void *owner; void (*release)(void *); } serial = {sizeof serial, NULL, work.executable};
	error = call(c->plugin, SERIALISE, &serial);
	if (error) return error;
	*compiled = memcpy(malloc(serial.length), serial.bytes, serial.length);
	*compiled_length = serial.length;
	serial.release(serial.owner);
	struct { HEADER; void *executable; } destroy = {sizeof destroy, NULL, work.executable};
	return call(c->plugin, DESTROY_EXECUTABLE, &destroy);
}
