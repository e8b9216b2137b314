// Two things that XLA's plugin can do and go-xla does not offer: call our kernels, and save compiled programs.
// The structs hold the leading fields of those in OpenXLA's pjrt_c_api.h, pjrt_c_api_ffi_extension.h and ffi/api/c_api.h.
#include "plugin.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"

const Variant *trellis_variant = &trellis_portable;

int trellis_call(const char *name, const Call *call) {
#define TRY(kernel)                    \
	if (strcmp(name, #kernel) == 0) {  \
		trellis_variant->kernel(call); \
		return 1;                      \
	}
	EACH_KERNEL(TRY)
	return 0;
}

// Every struct of these interfaces starts with its size and a list of extensions.
#define HEADER   \
	size_t size; \
	struct Extension *extension

typedef struct Extension {
	size_t size;
	int type;
	struct Extension *next;
	void *fields[3];
} Extension;

typedef struct { HEADER; int major, minor; } Version;

// The foreign function interface.

typedef struct { HEADER; int64_t count; int *types; Array **arrays; } Arrays;
typedef struct { HEADER; Version version; } Runtime;
typedef struct { HEADER; Runtime *runtime; void *context; int stage; Arrays in, out; } Frame;
typedef struct { size_t size; Version version; uint32_t traits; } Metadata;

enum { METADATA_QUERY = 1, FFI_EXTENSION = 5, REGISTER_HANDLER = 2 };

static void *handle(Frame *f, void (*kernel)(const Call *)) {
	if (f->extension && f->extension->type == METADATA_QUERY) {
		Metadata *metadata = f->extension->fields[0];
		metadata->version = f->runtime->version;
		metadata->traits = 0;
	} else {
		kernel(&(Call){f->in.count, f->out.count, f->in.arrays, f->out.arrays});
	}
	return NULL;
}

#define HANDLER(kernel) \
	static void *handle_##kernel(Frame *f) { return handle(f, trellis_variant->kernel); }
EACH_KERNEL(HANDLER)

// A function of the plugin takes a struct of arguments and results, and gives an error or NULL.
typedef void *Function(void *arguments);

static int add_handler(Extension *ffi, const char *name, void *(*handler)(Frame *)) {
	struct Registration {
		size_t size;
		const char *name;
		size_t name_length;
		void *(*handler)(Frame *);
		const char *platform;
		size_t platform_length;
		int traits;
	} arguments = {offsetof(struct Registration, traits) + sizeof(int), name, strlen(name), handler, "Host", 4, 0};
	return ((Function *)ffi->fields[REGISTER_HANDLER])(&arguments) == NULL;
}

// Saved programs.

typedef struct { HEADER; Version version; Function *functions[]; } Table;

// The places of functions in a Table, which later versions only add to.
enum { DESTROY_ERROR = 0, COMPILE = 20, DESTROY_EXECUTABLE = 40, SERIALISE = 49, GET_EXECUTABLE = 51, LOAD = 56 };

// The struct layouts here are those of this version of the interface, which the pinned CPU plugin has.
// Later versions add fields to the ends of structs, and take zeros in them for the defaults.
enum { MAJOR = 0, MINOR = 81 };

typedef struct { HEADER; char *code; size_t length; } Program;
typedef struct { HEADER; void *client; Program *program; char *options; size_t options_length; void *loaded; } Compilation;

static Table *plugin;

// succeeds calls a function of the plugin, and drops any error.
static int succeeds(int function, void *arguments) {
	struct { HEADER; void *error; } failure = {sizeof failure, NULL, plugin->functions[function](arguments)};
	if (failure.error) plugin->functions[DESTROY_ERROR](&failure);
	return failure.error == NULL;
}

static int load(Compilation *c, char *key) {
	struct { HEADER; void *client; char *bytes; size_t length; void *loaded; char *options; size_t options_length; void *later[4]; } saved = {.size = sizeof saved, .client = c->client};
	saved.bytes = trellisFindProgram(key, &saved.length);
	int loaded = saved.bytes && succeeds(LOAD, &saved);
	free(saved.bytes);
	c->loaded = saved.loaded;
	return loaded;
}

static void save(void *loaded, char *key) {
	struct { HEADER; void *loaded, *executable; } get = {.size = sizeof get, .loaded = loaded};
	if (!succeeds(GET_EXECUTABLE, &get)) return;
	struct { HEADER; void *executable; char *bytes; size_t length; void *owner; void (*release)(void *); void *later[4]; } serial = {.size = sizeof serial, .executable = get.executable};
	if (succeeds(SERIALISE, &serial)) {
		trellisKeepProgram(key, serial.bytes, serial.length);
		serial.release(serial.owner);
	}
	struct { HEADER; void *executable; } destroy = {.size = sizeof destroy, .executable = get.executable};
	succeeds(DESTROY_EXECUTABLE, &destroy);
}

static void *compile(void *arguments) {
	Compilation *c = arguments;
	char *key = trellisProgramKey(c->program->code, c->program->length, c->options, c->options_length);
	void *error = NULL;
	if (!load(c, key)) {
		error = plugin->functions[COMPILE](c);
		if (!error) save(c->loaded, key);
	}
	free(key);
	return error;
}

static Table *table_of(const char *path) {
	void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
	Table *(*get_table)(void) = library ? (Table * (*)(void)) dlsym(library, "GetPjrtApi") : NULL;
	return get_table ? get_table() : NULL;
}

int trellis_add_kernels(const char *path) {
	Table *table = table_of(path);
	if (!table || table->version.major != MAJOR || table->version.minor != MINOR) return 0;
	Extension *ffi = table->extension;
	while (ffi && ffi->type != FFI_EXTENSION) ffi = ffi->next;
#define ADD(kernel) \
	if (!ffi || !add_handler(ffi, "trellis_" #kernel, handle_##kernel)) return 0;
	EACH_KERNEL(ADD)
	return 1;
}

void *trellis_add_cache(const char *path) {
	// go-xla reads a table as long as its own header's, which may be longer than the plugin's.
	enum { ROOM = 4096 };
	plugin = table_of(path);
	if (!plugin || plugin->version.major != MAJOR || plugin->version.minor < MINOR || plugin->size > ROOM) return NULL;
	Table *copy = memcpy(memset(trellis_allocate(ROOM), 0, ROOM), plugin, plugin->size);
	copy->functions[COMPILE] = compile;
	return copy;
}
