#include "record/range_names.h"

#include "store/definitions.h"
#include "store/format.h"
#include "store/notices.h"

/* A small family, such as a model's layers, keeps its names even if it comes late. */
enum { HALF_FULL_PERCENT = 50, SMALL_FAMILY = 128, CROWDED_PERCENT = 75, SMALL_FAMILY_IF_CROWDED = 16 };

enum { MAX_EXAMPLE_BYTES = 80 };

/* By the stem's hash, and counted up to SMALL_FAMILY. Families that collide only seem larger. */
static _Atomic uint8_t family_sizes[1 << 16];

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

static const char* find_text(const char* name, size_t length, const char* text) {
  return memmem(name, length, text, strlen(text));
}

/* PyTorch writes "aten::mm, seq = 3, op_id = 4711, sizes = ...". Returns the end of the operator, or null. */
static const char* operator_end(const char* name, size_t length) {
  const char* id = find_text(name, length, ", op_id = ");
  const char* sequence = id ? find_text(name, (size_t)(id - name), ", seq = ") : NULL;
  return sequence ? sequence : id;
}

/* Copies the name with a star for each number that no letter follows. Returns zero if there is no such number. */
static size_t replace_numbers(const char* name, size_t length, bool after_letters, char* stem) {
  size_t stem_length = 0;
  bool replaced = false;
  for (size_t begin = 0, end; begin < length; begin = end) {
    const bool is_number = is_digit(name[begin]);
    for (end = begin + 1; end < length && is_digit(name[end]) == is_number;) end++;
    const bool ends_word = end == length || !is_letter(name[end]);
    if (is_number && ends_word && (after_letters || !begin || !is_letter(name[begin - 1]))) {
      stem[stem_length++] = '*';
      replaced = true;
    } else {
      memcpy(stem + stem_length, name + begin, end - begin);
      stem_length += end - begin;
    }
  }
  return replaced ? stem_length : 0;
}

/* In "fc1 step 17" only the number that stands alone counts, but "step17" has no other. */
static size_t find_stem(const char* name, size_t length, char* stem) {
  const size_t stem_length = replace_numbers(name, length, false, stem);
  return stem_length || memchr(name, '*', length) ? stem_length : replace_numbers(name, length, true, stem);
}

static RangeName define_whole(const char* name, size_t length) {
  const uint32_t id = define(DEFINITION_LABEL, 0, 0, name, length);
  return (RangeName){id, id != 0};
}

static RangeName define_stem(const char* stem, size_t length) {
  static atomic_bool told;
  if (!told && !atomic_exchange(&told, true)) {
    notice("so many names differ only in a counter that later calls and ops list such ranges without it, as in '%.*s'",
           (int)(length < MAX_EXAMPLE_BYTES ? length : MAX_EXAMPLE_BYTES), stem);
  }
  return (RangeName){define(DEFINITION_LABEL, 0, 0, stem, length), false};
}

/* Apart, so that a known name needs no large frame. */
SOME_CALLS static RangeName new_name(const char* name, size_t length, unsigned used_percent) {
  char stem[LAYOUT_MAX_TEXT_BYTES];
  const size_t stem_length = find_stem(name, length, stem);
  if (!stem_length) return define_whole(name, length);
  _Atomic uint8_t* family = &family_sizes[hash_bytes(0, stem, stem_length) % COUNT_OF(family_sizes)];
  const uint8_t size = *family;
  if (size < SMALL_FAMILY) *family = size + 1;
  const bool is_small = size < (used_percent < CROWDED_PERCENT ? SMALL_FAMILY : SMALL_FAMILY_IF_CROWDED);
  return is_small || used_percent < HALF_FULL_PERCENT ? define_whole(name, length) : define_stem(stem, stem_length);
}

RangeName range_name(const char* name) {
  if (!name || !*name) return (RangeName){0};
  const size_t length = strnlen(name, LAYOUT_MAX_TEXT_BYTES);
  const unsigned used_percent = labels_used_percent();
  /* An op_id never comes again, so a search for the whole name would only miss the cache. */
  const char* end = used_percent < HALF_FULL_PERCENT ? NULL : operator_end(name, length);
  if (end) return define_stem(name, (size_t)(end - name));
  const uint32_t id = find_label(name, length);
  return id ? (RangeName){id, true} : new_name(name, length, used_percent);
}
