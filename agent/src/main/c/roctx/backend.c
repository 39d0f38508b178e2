#include "roctx/backend.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

#include "base/settings.h"
#include "jvm/opener.h"
#include "record/backend.h"
#include "record/carriers.h"
#include "record/forwarding.h"
#include "record/range_records.h"
#include "record/ranges.h"
#include "record/started_ranges.h"
#include "record/threads.h"
#include "store/windows.h"

enum { DOMAIN_ROCTX = 6 };
enum { ROCTX_MARK, ROCTX_PUSH, ROCTX_POP, ROCTX_START, ROCTX_STOP };

typedef struct {
  const char* message;
  uint64_t id;
} RoctxCall;

static Annotator classic, sdk;
static int (*sdk_pause)(uint64_t tid), (*sdk_resume)(uint64_t tid);
static atomic_bool classic_hooked, sdk_hooked;

/* The two libraries count their ids apart. */
static uint64_t own_id(const Annotator* library, uint64_t id) { return id * 2 + (library == &sdk); }

/* Returns how many of our own ranges lie below the application's on the library's stack. */
static int record(const Annotator* library, int operation, const char* message, uint64_t id) {
  Caller caller;
  if (!caller_find(&caller) || caller.carrier->in_own_call || !opener_ask(caller.jni)) return 0;
  const bool shared = library == other_tool;
  const RangeSource source = {.origin = FROM_ROCTX, .name = message, .known_to_tool = shared};
  if (operation == ROCTX_MARK) range_mark(&caller, &source);
  if (operation == ROCTX_PUSH) range_push(&caller, &source);
  if (operation == ROCTX_POP) range_pop(&caller, FROM_ROCTX, shared);
  if (operation == ROCTX_START) range_start(&caller, &source, own_id(library, id));
  if (operation == ROCTX_STOP) range_stop(&caller, FROM_ROCTX, own_id(library, id));
  return shared ? ranges_forwarded(caller.thread) : 0;
}

/* The library calls this before it changes its stack. */
static int on_roctx(uint32_t domain, uint32_t operation, void* data) {
  const RoctxCall* call = data;
  if (domain != DOMAIN_ROCTX || !call || operation > ROCTX_STOP) return 0;
  const bool named = operation != ROCTX_POP && operation != ROCTX_STOP;
  record(&classic, (int)operation, named ? call->message : NULL, operation >= ROCTX_START ? call->id : 0);
  return 0;
}

/* The level that is returned is the one that the application would have got without our ranges. */
static int change_level(const Annotator* library, int operation, const char* message) {
  const int ours = record(library, operation, message, 0);
  const bool outer = own_call_begin();
  const int level = operation == ROCTX_PUSH ? library->push(message) : library->pop();
  own_call_end(outer);
  return level >= ours ? level - ours : level;
}

static uint64_t start(const Annotator* library, const char* message) {
  const bool outer = own_call_begin();
  const uint64_t id = library->start(message);
  own_call_end(outer);
  record(library, ROCTX_START, message, id);
  return id;
}

static void stop(const Annotator* library, uint64_t id) {
  record(library, ROCTX_STOP, NULL, id);
  const bool outer = own_call_begin();
  library->stop(id);
  own_call_end(outer);
}

static void mark(const Annotator* library, const char* message) {
  record(library, ROCTX_MARK, message, 0);
  const bool outer = own_call_begin();
  library->mark(message);
  own_call_end(outer);
}

static int control(uint64_t tid, bool on) {
  Caller caller;
  if (caller_find(&caller) && opener_ask(caller.jni)) windows_set((int)tid, on);
  return on ? sdk_resume(tid) : sdk_pause(tid);
}

static int classic_push(const char* message) { return change_level(&classic, ROCTX_PUSH, message); }
static int classic_pop(void) { return change_level(&classic, ROCTX_POP, NULL); }
static uint64_t classic_start(const char* message) { return start(&classic, message); }
static void classic_stop(uint64_t id) { stop(&classic, id); }
static void classic_mark(const char* message) { mark(&classic, message); }

static int sdk_push(const char* message) { return change_level(&sdk, ROCTX_PUSH, message); }
static int sdk_pop(void) { return change_level(&sdk, ROCTX_POP, NULL); }
static uint64_t sdk_start(const char* message) { return start(&sdk, message); }
static void sdk_stop(uint64_t id) { stop(&sdk, id); }
static void sdk_mark(const char* message) { mark(&sdk, message); }
static int pause_tracing(uint64_t tid) { return control(tid, false); }
static int resume_tracing(uint64_t tid) { return control(tid, true); }

static void* replacement(const Annotator* library, const Annotator* ours, void* function) {
  if (function == library->push) return ours->push;
  if (function == library->pop) return ours->pop;
  if (function == library->start) return ours->start;
  if (function == library->stop) return ours->stop;
  return function == library->mark ? ours->mark : function;
}

void* roctx_redirect(void* function) {
  static const Annotator for_classic = {classic_push, classic_pop, classic_start, classic_stop, classic_mark};
  static const Annotator for_sdk = {sdk_push, sdk_pop, sdk_start, sdk_stop, sdk_mark};
  if (classic_hooked) function = replacement(&classic, &for_classic, function);
  if (!sdk_hooked) return function;
  if (function == sdk_pause) return pause_tracing;
  return function == sdk_resume ? resume_tracing : replacement(&sdk, &for_sdk, function);
}

static bool bind(Annotator* functions, void* library) {
  *functions =
      (Annotator){dlsym(library, "roctxRangePushA"), dlsym(library, "roctxRangePop"),
                  dlsym(library, "roctxRangeStartA"), dlsym(library, "roctxRangeStop"), dlsym(library, "roctxMarkA")};
  if (!functions->push || !functions->pop || !functions->start || !functions->stop || !functions->mark) return false;
  forwarding_offer(functions);
  return true;
}

static void hook_classic(void* library, const char* path) {
  classic_hooked = bind(&classic, library);
  void (*register_callback)(int (*)(uint32_t, uint32_t, void*)) = dlsym(library, ROCTX_CLASSIC.symbol);
  /* Like HIP, the library has one slot, which the other tool needs. */
  if (classic_hooked && !settings.annotate_only) register_callback(on_roctx);
}

static void hook_sdk(void* library, const char* path) {
  sdk_pause = dlsym(library, ROCTX_SDK.symbol);
  sdk_resume = dlsym(library, "roctxProfilerResume");
  sdk_hooked = sdk_resume && bind(&sdk, library);
}

void roctx_load(const char* runtime_path) {
  /* Packages without headers, and Python wheels, hold a library only under its soname. */
  static const char* const NAMES[] = {"librocprofiler-sdk-roctx.so", "librocprofiler-sdk-roctx.so.1", "libroctx64.so",
                                      "libroctx64.so.4"};
  enum { FIRST_CLASSIC = 2 };
  const char* slash = runtime_path ? strrchr(runtime_path, '/') : NULL;
  const int folder_length = slash ? (int)(slash + 1 - runtime_path) : 0;
  /* roctracer's tools see only their own generation. */
  for (size_t i = forwards_ids() ? FIRST_CLASSIC : 0; i < COUNT_OF(NAMES) && !other_tool; i++) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", folder_length, slash ? runtime_path : "", NAMES[i]);
    if (dlopen(path, RTLD_NOW | RTLD_LOCAL)) return;
  }
}

static void load_beside(const char* runtime_name, const char* path) {
  if (settings.annotate_only) roctx_load(path);
}

const Backend ROCTX_CLASSIC = {.symbol = "roctxRegisterTracerCallback", .hook = hook_classic};
const Backend ROCTX_SDK = {.symbol = "roctxProfilerPause", .hook = hook_sdk, .runtime_found = load_beside};
