/* A library that calls HIP on Java's behalf, as rocBLAS does. Tests build it with HIP as a dependency, and without. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void* hip;
static void* kernel;
static int (*launch)(void*, int, int, int, int, int, int, int, void*, void*, void*);

int vendor_open(void) {
  hip = dlopen("libamdhip64.so", RTLD_NOW);
  return !hip;
}

int vendor_set_up(void) {
  if (vendor_open()) return 1;
  int (*load)(void**, const char*) = dlsym(hip, "hipModuleLoad");
  int (*find)(void**, void*, const char*) = dlsym(hip, "hipModuleGetFunction");
  launch = dlsym(hip, "hipModuleLaunchKernel");
  void* module;
  return load(&module, getenv("TEST_KERNELS")) || find(&kernel, module, "EmptyKernel");
}

int vendor_launch(void) { return launch(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL); }

/* Returns the status of a call that fails, after another that succeeds. */
int vendor_fail(void) {
  int (*set_device)(int) = dlsym(hip, "hipSetDevice");
  return set_device(0) + set_device(99);
}

static void* launch_as_worker(void* unused) {
  pthread_setname_np(pthread_self(), "vendor-worker");
  return vendor_launch() ? &hip : unused;
}

int vendor_launch_on_own_thread(void) {
  pthread_t thread;
  void* failed;
  return pthread_create(&thread, NULL, launch_as_worker, NULL) || pthread_join(thread, &failed) || failed;
}

int vendor_launch_in_range(void) {
  void* roctx = dlopen("libroctx64.so", RTLD_NOW);
  int (*push)(const char*) = dlsym(roctx, "roctxRangePushA");
  int (*pop)(void) = dlsym(roctx, "roctxRangePop");
  void (*mark)(const char*) = dlsym(roctx, "roctxMarkA");
  push("native range");
  mark("native mark");
  const int status = vendor_launch();
  pop();
  return status;
}

/* A child that does not exec, as a data loader's worker is. Returns its pid. */
int vendor_fork_worker(void) {
  const int child = fork();
  if (!child) _exit((int)sleep(60));
  return child;
}

/* As another tracer does. */
static int decline(unsigned domain, unsigned operation, void* data) {
  return (void)domain, (void)operation, (void)data, -1;
}

int vendor_take_tracer_slot(void) {
  void (*register_tracer)(int (*)(unsigned, unsigned, void*)) = dlsym(hip, "hipRegisterTracerCallback");
  register_tracer(decline);
  return 0;
}

/* One native method for every step, with arguments in each kind of register and on the stack. */
JNIEXPORT jint JNICALL Java_dev_hiptrace_it_styles_Jni_step(JNIEnv* jni, jclass owner, jint step, jdouble half, jlong a,
                                                            jlong b, jlong c, jlong d, jfloat quarter, jlong e) {
  (void)jni, (void)owner;
  if (half != 0.5 || quarter != 0.25f || a != 1 || b != 2 || c != 3 || d != 4 || e != 5) return -1;
  return step == 0 ? vendor_open() : step == 1 ? vendor_set_up() : vendor_launch();
}
