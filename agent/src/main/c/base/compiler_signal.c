#include "base/compiler_signal.h"

#include <dlfcn.h>
#include <signal.h>

bool compiler_has_signal(void) {
  /* Naming a handler takes the loader's lock and a search of its symbols, and the JVM's is asked about all the time. */
  static void* _Atomic harmless;
  struct sigaction action;
  Dl_info handler;
  if (sigaction(SIGSEGV, NULL, &action) != 0 || (void*)action.sa_handler == harmless) return false;
  const bool is_compilers = dladdr(action.sa_handler, &handler) &&
                            (strstr(handler.dli_fname, "libLLVM") || strstr(handler.dli_fname, "comgr"));
  if (!is_compilers) harmless = action.sa_handler;
  return is_compilers;
}
