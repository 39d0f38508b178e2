#include "hip/releases.h"

/* No call reports HipCallData's layout, and a wrong guess corrupts the caller's stack, so these are the last releases
 * whose headers were read. */
enum { LAST_MINOR_OF_6 = 5, LAST_MINOR_OF_7 = 18 };

HipRelease hip_release_of(int version, bool previews_7) {
  const int major = version / 10000000, minor = version / 100000 % 100;
  if (major == 6 && minor <= 3) return (HipRelease){true, RESULT_IS_LAST_ERROR, false};
  if (major == 6 && minor == 4) return (HipRelease){true, previews_7 ? RESULT_UNKNOWN : RESULT_IS_LAST_ERROR, true};
  if (major == 6 && minor <= LAST_MINOR_OF_6) return (HipRelease){true, RESULT_UNKNOWN, true};
  if (major == 7 && minor <= LAST_MINOR_OF_7) return (HipRelease){true, RESULT_HAS_OWN_SLOT, true};
  return (HipRelease){0};
}
