/* CUPTI comes with the toolkit, not with the driver, and is often off the loader's path. */
#include "cuda/cupti_library.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>

#include "base/libraries.h"
#include "base/settings.h"
#include "cuda/cupti_api.h"
#include "store/notices.h"

enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13 };

/* What cuptiGetVersion returns for 12.0, and for 14.0. */
enum { FIRST_VERSION = 18, END_VERSION = 140000 };

CuptiFunctions cupti;

/* Below a toolkit, a conda environment or a Python environment. */
static const char IN_PREFIX[] =
    "{lib64,extras/CUPTI/lib64,lib,targets/*/lib,lib/python3*/{site,dist}-packages/nvidia/{cu1?,cuda_cupti}/lib}";

/* From the folder of another library of the toolkit. */
static const char BESIDE[] = "{.,../extras/CUPTI/lib64,../../../extras/CUPTI/lib64,../../cuda_cupti/lib}";

static void* open_library(const char* path) { return dlopen(path, RTLD_LAZY | RTLD_LOCAL); }

static void* open_below(const char* root, const char* folders, const char* file) {
  char pattern[PATH_MAX];
  glob_t found;
  if (!root || !*root || snprintf(pattern, sizeof pattern, "%s/%s/%s", root, folders, file) >= PATH_MAX ||
      glob(pattern, GLOB_BRACE, NULL, &found) != 0) {
    return NULL;
  }
  void* library = NULL;
  for (size_t i = 0; i < found.gl_pathc && !library; i++) library = open_library(found.gl_pathv[i]);
  globfree(&found);
  return library;
}

/* Returns the first answer for the loaded libraries that name the symbol. */
static void* ask_loaded(const char* symbol, void* (*ask)(char* path, const char* detail), const char* detail) {
  void* answer = NULL;
  char** paths = libraries_naming(symbol);
  for (char** path = paths; path && *path; path++) {
    if (!answer && **path) answer = ask(*path, detail);
    free(*path);
  }
  free(paths);
  return answer;
}

static void* open_if_exports(char* path, const char* symbol) {
  void* library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  return library && dlsym(library, symbol) ? library : NULL;
}

static void* open_beside(char* path, const char* file) {
  char* slash = strrchr(path, '/');
  if (slash) *slash = 0;
  return slash ? open_below(path, BESIDE, file) : NULL;
}

static void* search(const char* file) {
  static const char* const NEIGHBOURS[] = {"cudaGetDeviceCount", "cublasCreate_v2"};
  static const char* const VARIABLES[] = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"};
  void* library = open_library(file);
  for (size_t i = 0; i < COUNT_OF(NEIGHBOURS) && !library; i++) library = ask_loaded(NEIGHBOURS[i], open_beside, file);
  for (size_t i = 0; i < COUNT_OF(VARIABLES) && !library; i++) {
    library = open_below(getenv(VARIABLES[i]), IN_PREFIX, file);
  }
  return library ? library : open_below("{/usr/local/cuda*,/opt/cuda,/usr/local}", IN_PREFIX, file);
}

static void* find(int driver_version) {
  static const char SYMBOL[] = "cuptiActivityGetNextRecord";
  /* A second copy in one process would fight the first over the driver. */
  void* library = ask_loaded(SYMBOL, open_if_exports, SYMBOL);
  const char* named = settings.cupti_path;
  /* A CUPTI does not run on a driver of an older major release. */
  const int newest = driver_version / 1000 == OLDEST_MAJOR ? OLDEST_MAJOR : NEWEST_MAJOR;
  for (int major = newest; major >= OLDEST_MAJOR && !library; major--) {
    char file[32];
    snprintf(file, sizeof file, "libcupti.so.%d", major);
    if (named) library = open_below(named, ".", file);
    if (!library) library = named ? open_below(named, IN_PREFIX, file) : search(file);
  }
  if (!library && named && !(library = open_library(named))) {
    warn("cannot load cupti=%s (%s), so CUDA is not traced.", named, dlerror());
  } else if (!library) {
    warn("CUPTI (libcupti.so.%d) was not found, so CUDA is not traced; install it, or name it with cupti=PATH.",
         newest);
  }
  return library;
}

void* cupti_load(int driver_version) {
  void* library = find(driver_version);
  if (!library) return NULL;
  cupti = (CuptiFunctions){
      .version = dlsym(library, "cuptiGetVersion"),
      .result_name = dlsym(library, "cuptiGetResultString"),
      .subscribe = dlsym(library, "cuptiSubscribe"),
      .enable_callback = dlsym(library, "cuptiEnableCallback"),
      .callback_name = dlsym(library, "cuptiGetCallbackName"),
      .device_of = dlsym(library, "cuptiGetDeviceId"),
      .node_id = dlsym(library, "cuptiGetGraphNodeId"),
      .read_clock = dlsym(library, "cuptiGetTimestamp"),
      .set_clock = dlsym(library, "cuptiActivityRegisterTimestampCallback"),
      .set_attribute = dlsym(library, "cuptiActivitySetAttribute"),
      .register_buffers = dlsym(library, "cuptiActivityRegisterCallbacks"),
      .configure_migrations = dlsym(library, "cuptiActivityConfigureUnifiedMemoryCounter"),
      .enable_activity = dlsym(library, "cuptiActivityEnable"),
      .disable_activity = dlsym(library, "cuptiActivityDisable"),
      .next_record = dlsym(library, "cuptiActivityGetNextRecord"),
      .dropped_records = dlsym(library, "cuptiActivityGetNumDroppedRecords"),
      .flush = dlsym(library, "cuptiActivityFlushAll"),
  };
  uint32_t version = 0;
  if (cupti.version) cupti.version(&version);
  if (version >= FIRST_VERSION && version < END_VERSION) return library;
  Dl_info found;
  warn("%s is not CUPTI 12 or 13, so CUDA is not traced; name one with cupti=PATH.",
       cupti.version && dladdr(cupti.version, &found) ? found.dli_fname : "the library that was found");
  return NULL;
}

const char* cupti_error(int result) {
  const char* name = NULL;
  cupti.result_name(result, &name);
  return name ? name : "an unknown error";
}
