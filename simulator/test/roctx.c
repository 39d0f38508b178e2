/* Opens one roctx library by name and checks its results. Usage: roctx libroctx64|librocprofiler-sdk-roctx */
#include <dlfcn.h>
#include <string.h>

#include "hip_api.h"

typedef struct {
  const char* message;
  uint64_t id;
} CallData;

static char reported[256];

static int tracer(uint32_t domain, uint32_t operation, CallData* data) {
  EXPECT(domain == 6);
  sprintf(strchr(reported, 0), "%u:%s:%lu ", operation, data->message ? data->message : "", data->id);
  return 0;
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  char name[64];
  snprintf(name, sizeof name, "%s.so", argv[1]);
  void* library = dlopen(name, RTLD_NOW);
  EXPECT(library);
  void (*mark)(const char*) = dlsym(library, "roctxMarkA");
  int (*push)(const char*) = dlsym(library, "roctxRangePushA");
  int (*pop)(void) = dlsym(library, "roctxRangePop");
  uint64_t (*start)(const char*) = dlsym(library, "roctxRangeStartA");
  void (*stop)(uint64_t) = dlsym(library, "roctxRangeStop");
  void (*register_tracer)(void*) = dlsym(library, "roctxRegisterTracerCallback");
  int (*pause)(uint64_t) = dlsym(library, "roctxProfilerPause");
  int (*resume)(uint64_t) = dlsym(library, "roctxProfilerResume");

  const int old_generation = !strcmp(argv[1], "libroctx64");
  EXPECT(old_generation ? register_tracer && !pause && !resume : !register_tracer && pause && resume);
  if (old_generation) register_tracer(tracer);
  mark("here");
  EXPECT(push("outer") == 0 && push(NULL) == 1);
  EXPECT(pop() == 1 && pop() == 0 && pop() == -1);
  stop(start("span"));
  if (old_generation) {
    EXPECT(!strcmp(reported, "0:here:0 1:outer:0 1::0 2::0 2::0 2::0 3:span:1 4::1 "));
  } else {
    EXPECT(pause(0) == 0 && resume(42) == 0);
  }
}
