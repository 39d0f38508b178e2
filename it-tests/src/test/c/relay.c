/* Makes a call on Java's behalf, so that it comes from native code. A function ignores the arguments that it lacks. */
#include <stdint.h>

typedef int (*Function)(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t,
                        int64_t);

int relay(Function function, const int64_t* a) {
  return function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
}
