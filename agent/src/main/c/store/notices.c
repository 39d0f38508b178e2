#include "store/notices.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "store/definitions.h"
#include "store/format.h"
#include "store/state.h"
#include "store/status.h"

enum { MAX_NOTICES = 1000, MAX_NOTICE_BYTES = 1024 };

static void say(bool aloud, const char* format, va_list arguments) {
  static atomic_uint count;
  char text[MAX_NOTICE_BYTES];
  vsnprintf(text, sizeof text, format, arguments);
  if (aloud) dprintf(STDERR_FILENO, "hiptrace: %s\n", text);
  if (count++ < MAX_NOTICES) {
    define_text(DEFINITION_NOTICE, text);
  } else {
    status_left_out(STATUS_LEFT_OUT_NOTICES);
  }
}

void notice(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(false, format, arguments);
  va_end(arguments);
}

void warn(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(true, format, arguments);
  va_end(arguments);
}

void fail(const char* reason) {
  if (trace_cut_short(reason)) notice("%s. Tracing is off.", reason);
}
