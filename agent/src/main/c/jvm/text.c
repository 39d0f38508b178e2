#include "jvm/text.h"

static bool is_surrogate(const uint8_t* bytes, uint8_t half) { return bytes[0] == 0xed && (bytes[1] & 0xf0) == half; }

void jvm_standardize_text(char* text) {
  uint8_t* out = (uint8_t*)text;
  for (const uint8_t* in = out; *in;) {
    if (is_surrogate(in, 0xa0) && in[2] && is_surrogate(in + 3, 0xb0) && in[5]) {
      const uint32_t point =
          0x10000u + ((in[1] & 0x0fu) << 16 | (in[2] & 0x3fu) << 10 | (in[4] & 0x0fu) << 6 | (in[5] & 0x3fu));
      *out++ = (uint8_t)(0xf0 | point >> 18);
      for (int shift = 12; shift >= 0; shift -= 6) *out++ = (uint8_t)(0x80 | (point >> shift & 0x3f));
      in += 6;
    } else {
      *out++ = *in++;
    }
  }
  *out = 0;
}

char* jvm_class_name(char* signature) {
  char* name = signature + 1;
  name[strlen(name) - 1] = 0;
  for (char* slash = name; (slash = strchr(slash, '/'));) *slash = '.';
  return name;
}
