#include "store/contexts.h"

#include "store/status.h"

/* Each of the last 131,072 launches may have a context of its own. */
enum { MAX_LIVE_BYTES = 64 << 20 };

enum { REPLACEMENT = 0xfffd };

static atomic_size_t live_bytes;

static bool is_surrogate(uint32_t unit, uint32_t half) { return (unit & 0xfc00) == half; }

static char* put_utf8(char* out, uint32_t point) {
  static const uint8_t LEADS[] = {0, 0xc0, 0xe0, 0xf0};
  const int trailing = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *out++ = (char)(LEADS[trailing] | point >> 6 * trailing);
  for (int i = trailing; i--;) *out++ = (char)(0x80 | (point >> 6 * i & 0x3f));
  return out;
}

static size_t to_utf8(const uint16_t* chars, size_t count, char* text) {
  char* out = text;
  for (size_t i = 0; i < count; i++) {
    uint32_t point = chars[i];
    if (is_surrogate(point, 0xd800) && i + 1 < count && is_surrogate(chars[i + 1], 0xdc00)) {
      point = 0x10000 + ((point & 0x3ff) << 10 | (chars[++i] & 0x3ffu));
    } else if (is_surrogate(point, 0xd800) || is_surrogate(point, 0xdc00)) {
      point = REPLACEMENT;
    }
    out = put_utf8(out, point);
  }
  return (size_t)(out - text);
}

SOME_CALLS Context* context_create(const uint16_t* chars, size_t count) {
  char text[MAX_CONTEXT_BYTES];
  const size_t bytes = to_utf8(chars, count, text);
  Context* context = live_bytes < MAX_LIVE_BYTES ? malloc(sizeof *context + bytes) : NULL;
  if (!context) {
    status_left_out(STATUS_LEFT_OUT_CONTEXTS_IN_USE);
    return NULL;
  }
  live_bytes += bytes;
  *context = (Context){.references = 1, .bytes = (uint32_t)bytes, .hash = hash_bytes(0, text, bytes) | 1};
  memcpy(context->text, text, bytes);
  return context;
}

bool contexts_are_crowded(void) { return live_bytes > MAX_LIVE_BYTES / 2; }

SOME_CALLS void context_free(Context* context) {
  live_bytes -= context->bytes;
  free(context);
}
