#include "nvtx/backend.h"

#include <errno.h>
#include <search.h>
#include <wchar.h>

#include "base/settings.h"
#include "jvm/opener.h"
#include "nvtx/api.h"
#include "nvtx/environment.h"
#include "record/backend.h"
#include "record/range_records.h"
#include "record/ranges.h"
#include "record/started_ranges.h"
#include "record/threads.h"
#include "store/format.h"
#include "store/status.h"

/* What a push or a pop returns when there is no tool, so the application sees no change. */
enum { NO_LEVEL = -2 };

enum { MAX_REGISTERED = 1 << 16 };

typedef enum { MARK, PUSH, POP, START, END } Operation;

typedef char Utf8[2048];

static const char* narrow(const wchar_t* wide, Utf8 text) {
  if (!wide) return NULL;
  char* out = text;
  for (; *wide && out + 4 < text + sizeof(Utf8); wide++) {
    const uint32_t point = (uint32_t)*wide <= 0x10ffff ? (uint32_t)*wide : '?';
    int tail = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (char)(tail ? 0xff80 >> tail | point >> 6 * tail : point);
    while (tail--) *out++ = (char)(0x80 | (point >> 6 * tail & 0x3f));
  }
  *out = 0;
  return text;
}

/* The handle of a domain or of a registered string is its text. */
static const char* keep(const char* text) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static void* kept;
  static size_t count;
  int (*compare)(const void*, const void*) = (int (*)(const void*, const void*))strcmp;
  if (!text) return NULL;
  const int saved_errno = errno;
  pthread_mutex_lock(&lock);
  char** found = tfind(text, &kept, compare);
  char* copy = !found && count < MAX_REGISTERED ? strdup(text) : NULL;
  if (copy && (found = tsearch(copy, &kept, compare))) count++;
  const char* handle = found ? *found : NULL;
  pthread_mutex_unlock(&lock);
  if (!handle) status_left_out(STATUS_LEFT_OUT_NVTX_STRINGS);
  errno = saved_errno;
  return handle;
}

/* Returns a started range's id. */
static uint64_t record(Operation operation, const char* domain, const char* name, uint64_t id) {
  static _Atomic uint64_t last_id;
  const int saved_errno = errno;
  Caller caller;
  if (caller_find(&caller) && !caller.carrier->in_own_call && opener_ask(caller.jni)) {
    const RangeSource source = {.origin = FROM_NVTX, .name = name, .group = domain};
    if (operation == MARK) range_mark(&caller, &source);
    if (operation == PUSH) range_push(&caller, &source);
    if (operation == POP) range_pop(&caller, FROM_NVTX, false);
    if (operation == START) range_start(&caller, &source, id = ++last_id);
    if (operation == END && id) range_stop(&caller, FROM_NVTX, id);
  }
  errno = saved_errno;
  return id;
}

static uint64_t record_wide(Operation operation, const char* domain, const wchar_t* name) {
  Utf8 text;
  return record(operation, domain, narrow(name, text), 0);
}

static uint64_t record_event(Operation operation, const char* domain, const NvtxEvent* event) {
  const int32_t type = event && event->size >= sizeof *event ? event->text_type : 0;
  if (type == NVTX_TEXT_WIDE) return record_wide(operation, domain, event->text);
  return record(operation, domain, type == NVTX_TEXT_ASCII || type == NVTX_TEXT_REGISTERED ? event->text : NULL, 0);
}

static int no_level(uint64_t unused) { return NO_LEVEL; }

static void mark_ex(const NvtxEvent* event) { record_event(MARK, NULL, event); }
static void mark_a(const char* name) { record(MARK, NULL, name, 0); }
static void mark_w(const wchar_t* name) { record_wide(MARK, NULL, name); }
static uint64_t start_ex(const NvtxEvent* event) { return record_event(START, NULL, event); }
static uint64_t start_a(const char* name) { return record(START, NULL, name, 0); }
static uint64_t start_w(const wchar_t* name) { return record_wide(START, NULL, name); }
static void end(uint64_t id) { record(END, NULL, NULL, id); }
static int push_ex(const NvtxEvent* event) { return no_level(record_event(PUSH, NULL, event)); }
static int push_a(const char* name) { return no_level(record(PUSH, NULL, name, 0)); }
static int push_w(const wchar_t* name) { return no_level(record_wide(PUSH, NULL, name)); }
static int pop(void) { return no_level(record(POP, NULL, NULL, 0)); }

static void domain_mark(const char* domain, const NvtxEvent* event) { record_event(MARK, domain, event); }
static uint64_t domain_start(const char* domain, const NvtxEvent* event) { return record_event(START, domain, event); }
static void domain_end(const char* domain, uint64_t id) { end(id); }
static int domain_push(const char* domain, const NvtxEvent* event) {
  return no_level(record_event(PUSH, domain, event));
}
static int domain_pop(const char* domain) { return pop(); }
static const char* keep_wide(const wchar_t* text) { return keep(narrow(text, (Utf8){0})); }
static const char* register_a(const char* domain, const char* text) { return keep(text); }
static const char* register_w(const char* domain, const wchar_t* text) { return keep_wide(text); }

static void* const CORE[] = {
    [NVTX_MARK_EX] = mark_ex, [NVTX_MARK_A] = mark_a,   [NVTX_MARK_W] = mark_w, [NVTX_START_EX] = start_ex,
    [NVTX_START_A] = start_a, [NVTX_START_W] = start_w, [NVTX_END] = end,       [NVTX_PUSH_EX] = push_ex,
    [NVTX_PUSH_A] = push_a,   [NVTX_PUSH_W] = push_w,   [NVTX_POP] = pop,
};

static void* const DOMAINS[] = {
    [NVTX_DOMAIN_MARK] = domain_mark, [NVTX_DOMAIN_START] = domain_start, [NVTX_DOMAIN_END] = domain_end,
    [NVTX_DOMAIN_PUSH] = domain_push, [NVTX_DOMAIN_POP] = domain_pop,     [NVTX_REGISTER_A] = register_a,
    [NVTX_REGISTER_W] = register_w,   [NVTX_CREATE_DOMAIN_A] = keep,      [NVTX_CREATE_DOMAIN_W] = keep_wide,
};

static void fill(const NvtxCallbacks* callbacks, int module, void* const* functions, size_t function_count) {
  void*** table;
  unsigned count;
  if (!callbacks->module_table(module, &table, &count)) return;
  for (size_t i = 0; i < function_count && i < count; i++) {
    if (functions[i] && table[i]) *table[i] = functions[i];
  }
}

/* NVTX calls this. */
EXPORTED int InitializeInjectionNvtx2(NvtxTables* tables) {
  const NvtxCallbacks* callbacks = tables(NVTX_TABLE_CALLBACKS);
  if (!callbacks) return 0;
  fill(callbacks, NVTX_MODULE_CORE, CORE, COUNT_OF(CORE));
  fill(callbacks, NVTX_MODULE_DOMAINS, DOMAINS, COUNT_OF(DOMAINS));
  return 1;
}

static void hook(void* library, const char* path) {
  if (!settings.annotate_only) nvtx_invite();
}

/* Libraries that use CUDA have NVTX compiled in, and name no symbol of it. */
static void invite_with_cuda(const char* runtime_name, const char* path) {
  if (strcmp(runtime_name, "CUDA") == 0) hook(NULL, path);
}

/* The libraries that Java bindings call. */
const Backend NVTX = {.symbol = "nvtxRangePushA", .hook = hook, .runtime_found = invite_with_cuda};
