#include "jvm/bound_methods.h"

#include <sys/param.h>

enum { MAX_METHODS = 1 << 14 };

static struct {
  _Atomic jmethodID method;
  const void* function;
} bound[MAX_METHODS];

static atomic_size_t count;

void bound_methods_add(jmethodID method, const void* function) {
  const size_t index = count++;
  if (index >= MAX_METHODS) return;
  bound[index].function = function;
  bound[index].method = method;
}

const void* bound_methods_find(jmethodID method) {
  const size_t added = count;
  for (size_t index = MIN(added, MAX_METHODS); index--;) {
    if (bound[index].method == method) return bound[index].function;
  }
  return NULL;
}
