/* The native half of Engine: like PyTorch's autograd, it uses the GPU only from a worker of its own. Built with
 * BYSTANDER, it is another library, in which a thread waits for ever. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#ifdef BYSTANDER

JNIEXPORT void JNICALL Java_dev_hiptrace_it_portable_Engine_waitElsewhere(JNIEnv* jni, jclass engine) {
  sem_t never;
  sem_init(&never, 0, 0);
  for (;;) sem_wait(&never);
}

#else

static int (*launch)(void*, int, int, int, int, int, int, int, void*, void*, void*);
static int (*push_range)(const char*);
static int (*pop_range)(void);
static void *hip, *kernel;
static sem_t asked, done;
static _Atomic int grid, askers;
static const char* _Atomic flag_file;

static void* work(void* unused) {
  pthread_setname_np(pthread_self(), "engine");
  sem_wait(&asked);
  int (*load)(void**, const char*) = dlsym(hip, "hipModuleLoad");
  int (*find)(void**, void*, const char*) = dlsym(hip, "hipModuleGetFunction");
  void* module;
  if (load(&module, getenv("TEST_KERNELS")) || find(&kernel, module, "EmptyKernel")) abort();
  for (;; sem_wait(&asked)) {
    const int waiting = askers;
    for (int i = 1; i < waiting; i++) sem_wait(&asked);
    while (flag_file && access(flag_file, F_OK)) usleep(1000);
    push_range("operator");
    if (launch(kernel, grid, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL)) abort();
    pop_range();
    if (flag_file) unlink(flag_file);
    for (int i = 0; i < waiting; i++) sem_post(&done);
  }
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  void* roctx = dlopen("libroctx64.so", RTLD_NOW);
  if (!roctx || !(hip = dlopen("libamdhip64.so", RTLD_NOW))) return JNI_ERR;
  launch = dlsym(hip, "hipModuleLaunchKernel");
  push_range = dlsym(roctx, "roctxRangePushA");
  pop_range = dlsym(roctx, "roctxRangePop");
  sem_init(&asked, 0, 0);
  sem_init(&done, 0, 0);
  pthread_t worker;
  return pthread_create(&worker, NULL, work, NULL) ? JNI_ERR : JNI_VERSION_1_8;
}

JNIEXPORT void JNICALL Java_dev_hiptrace_it_portable_Engine_run(JNIEnv* jni, jclass engine, jint blocks, jint threads) {
  grid = blocks;
  askers = threads;
  sem_post(&asked);
  sem_wait(&done);
}

JNIEXPORT void JNICALL Java_dev_hiptrace_it_portable_Engine_spin(JNIEnv* jni, jclass engine, jint blocks) {
  grid = blocks;
  askers = 1;
  sem_post(&asked);
  while (sem_trywait(&done)) continue;
}

JNIEXPORT void JNICALL Java_dev_hiptrace_it_portable_Engine_submit(JNIEnv* jni, jclass engine, jint blocks) {
  flag_file = "go";
  grid = blocks;
  askers = 0;
  sem_post(&asked);
}

#endif
