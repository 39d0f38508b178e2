/* The probe as a user of NVTX: it gives its ranges to a tool such as Nsight Systems. They have a domain of their own,
 * and so a stack that the application's pushes and pops do not disturb. */
#include "nvtx/annotator.h"

#include <dlfcn.h>

#include "nvtx/api.h"
#include "nvtx/environment.h"
#include "record/forwarding.h"
#include "store/notices.h"

enum { NVTX_VERSION = 3, MODULE_COUNT = 7, MAX_FUNCTIONS = 16 };

typedef struct {
  size_t size;
  uint32_t version, unused;
  void (*set_tool_version)(uint32_t version);
} NvtxVersion;

static void* functions[MODULE_COUNT][MAX_FUNCTIONS];
static void* domain;

static int module_table(int module, void**** table, unsigned* count) {
  static const unsigned COUNTS[MODULE_COUNT] = {0, 16, 9, 15, 7, 16, 7};
  static void** places[MODULE_COUNT][MAX_FUNCTIONS + 1];
  if (module <= 0 || module >= MODULE_COUNT) return 0;
  for (unsigned i = 1; i < COUNTS[module]; i++) places[module][i] = &functions[module][i];
  if (table) *table = places[module];
  if (count) *count = COUNTS[module];
  return 1;
}

static void ignore_version(uint32_t version) {}

static const void* tables(uint32_t id) {
  static const NvtxCallbacks CALLBACKS = {sizeof CALLBACKS, module_table};
  static const NvtxVersion VERSION = {sizeof VERSION, NVTX_VERSION, 0, ignore_version};
  return id == NVTX_TABLE_CALLBACKS ? (const void*)&CALLBACKS : id == NVTX_TABLE_VERSION ? &VERSION : NULL;
}

static struct {
  void (*mark)(void* domain, const NvtxEvent* event);
  uint64_t (*start)(void* domain, const NvtxEvent* event);
  void (*end)(void* domain, uint64_t id);
  int (*push)(void* domain, const NvtxEvent* event);
  int (*pop)(void* domain);
} tool;

static const NvtxEvent* named(NvtxEvent* event, const char* name) {
  *event = (NvtxEvent){.version = NVTX_VERSION, .size = sizeof *event, .text_type = NVTX_TEXT_ASCII, .text = name};
  return event;
}

static int push(const char* name) { return tool.push(domain, named(&(NvtxEvent){0}, name)); }
static int pop(void) { return tool.pop(domain); }
static uint64_t start(const char* name) { return tool.start(domain, named(&(NvtxEvent){0}, name)); }
static void stop(uint64_t id) { tool.end(domain, id); }
static void mark(const char* name) { tool.mark(domain, named(&(NvtxEvent){0}, name)); }

void nvtx_load_annotator(void) {
  static const Annotator ANNOTATOR = {push, pop, start, stop, mark};
  const char* path = nvtx_other_tool();
  if (!path) return;
  void* library = dlopen(path, RTLD_LAZY);
  int (*initialise)(NvtxTables * tables) = library ? dlsym(library, "InitializeInjectionNvtx2") : NULL;
  const bool ready = initialise && initialise(tables);
  void* const* given = functions[NVTX_MODULE_DOMAINS];
  void* (*create_domain)(const char* name) = given[NVTX_CREATE_DOMAIN_A];
  tool.mark = given[NVTX_DOMAIN_MARK];
  tool.start = given[NVTX_DOMAIN_START];
  tool.end = given[NVTX_DOMAIN_END];
  tool.push = given[NVTX_DOMAIN_PUSH];
  tool.pop = given[NVTX_DOMAIN_POP];
  if (!ready || !create_domain || !tool.mark || !tool.start || !tool.end || !tool.push || !tool.pop) {
    warn("%s=%s is no NVTX tool that takes ranges; none are passed on.", NVTX_VARIABLE, path);
    return;
  }
  domain = create_domain("hiptrace");
  forwarding_offer(&ANNOTATOR);
}
