#include "hip/compiler.h"

#include <dlfcn.h>

enum { DATA_SOURCE = 1, DATA_BYTES = 9, LANGUAGE_OPENCL = 1, ACTION_PREPROCESS = 0, ATTEMPTS = 20 };

static int (*create_data)(int kind, uint64_t* data);
static int (*set_data)(uint64_t data, size_t size, const char* bytes);
static int (*get_data)(uint64_t data, size_t* size, char* bytes);
static int (*release_data)(uint64_t data);
static int (*_Atomic demangle)(uint64_t mangled, uint64_t* demangled);

static void* loaded_library(void) {
  void* library = dlopen("libamd_comgr.so.2", RTLD_LAZY | RTLD_NOLOAD);
  return library ? library : dlopen("libamd_comgr.so.3", RTLD_LAZY | RTLD_NOLOAD);
}

/* The library's handles are structures of one word, which are passed as that word. Returns zero for success. */
static int call(void* library, const char* name, uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  int (*function)(uint64_t, uint64_t, uint64_t, uint64_t) = dlsym(library, name);
  return function ? function(a, b, c, d) : -1;
}

static uint64_t create_set(void* library) {
  uint64_t set = 0;
  call(library, "amd_comgr_create_data_set", (uint64_t)&set, 0, 0, 0);
  return set;
}

/* The first time that AMD's compiler library runs, its LLVM takes SIGSEGV over until that run ends. The JVM raises
 * SIGSEGV in normal work; LLVM then deletes its files, the compilation fails, and if it was of HIP's own kernels, HIP
 * crashes. The agent's threads would make that likelier, so the first run is one whose failure does not matter. */
void hip_compiler_warm_up(void) {
  void* library = loaded_library();
  if (!library) return;
  /* The library refuses a null handle, so a step that fails only makes the later ones fail. */
  uint64_t source = 0, action = 0;
  const uint64_t input = create_set(library), output = create_set(library);
  call(library, "amd_comgr_create_data", DATA_SOURCE, (uint64_t)&source, 0, 0);
  call(library, "amd_comgr_set_data", source, 1, (uint64_t) "\n", 0);
  call(library, "amd_comgr_set_data_name", source, (uint64_t) "empty.cl", 0, 0);
  call(library, "amd_comgr_data_set_add", input, source, 0, 0);
  call(library, "amd_comgr_create_action_info", (uint64_t)&action, 0, 0, 0);
  call(library, "amd_comgr_action_info_set_language", action, LANGUAGE_OPENCL, 0, 0);
  call(library, "amd_comgr_action_info_set_isa_name", action, (uint64_t) "amdgcn-amd-amdhsa--gfx90a", 0, 0);
  /* After a signal, LLVM takes it over again in its next run. */
  for (int i = 0; i < ATTEMPTS && call(library, "amd_comgr_do_action", ACTION_PREPROCESS, action, input, output); i++) {
  }
  call(library, "amd_comgr_destroy_action_info", action, 0, 0, 0);
  call(library, "amd_comgr_release_data", source, 0, 0, 0);
  call(library, "amd_comgr_destroy_data_set", input, 0, 0, 0);
  call(library, "amd_comgr_destroy_data_set", output, 0, 0, 0);
}

void hip_compiler_find_demangler(void) {
  void* library = demangle ? NULL : loaded_library();
  if (!library) return;
  create_data = dlsym(library, "amd_comgr_create_data");
  set_data = dlsym(library, "amd_comgr_set_data");
  get_data = dlsym(library, "amd_comgr_get_data");
  release_data = dlsym(library, "amd_comgr_release_data");
  if (create_data && set_data && get_data && release_data) demangle = dlsym(library, "amd_comgr_demangle_symbol_name");
}

char* hip_compiler_demangle(const char* name) {
  uint64_t mangled, demangled;
  if (!demangle || strncmp(name, "_Z", 2) != 0 || create_data(DATA_BYTES, &mangled) != 0) return NULL;
  char* text = NULL;
  if (set_data(mangled, strlen(name), name) == 0 && demangle(mangled, &demangled) == 0) {
    size_t size = 0;
    if (get_data(demangled, &size, NULL) == 0 && (text = calloc(1, size + 1))) get_data(demangled, &size, text);
    release_data(demangled);
  }
  release_data(mangled);
  return text;
}
