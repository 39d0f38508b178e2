#include "record/signatures.h"

#include <stdio.h>

#include "base/settings.h"
#include "store/definitions.h"
#include "store/format.h"

enum { MAX_NAME_BYTES = 200, MAX_LINE_BYTES = 1024 };

static const struct {
  const char* word;
  bool has_device, tracked, gives_work, runs_kernels;
} CATEGORIES[] = {
    [CATEGORY_OTHER] = {.word = "other", .has_device = true},
    [CATEGORY_QUERY] = {.word = "query"},
    [CATEGORY_POLL] = {.word = "poll"},
    [CATEGORY_LAST_ERROR] = {.word = "last_error"},
    [CATEGORY_ALLOCATE] = {.word = "allocate", .has_device = true, .tracked = true},
    [CATEGORY_FREE] = {.word = "free", .has_device = true, .tracked = true},
    [CATEGORY_ALLOCATE_HOST] = {.word = "allocate_host", .has_device = true, .tracked = true},
    [CATEGORY_FREE_HOST] = {.word = "free_host", .has_device = true, .tracked = true},
    [CATEGORY_COPY] = {.word = "copy", .has_device = true, .gives_work = true},
    [CATEGORY_FILL] = {.word = "fill", .has_device = true, .gives_work = true},
    [CATEGORY_LAUNCH] = {.word = "launch", .has_device = true, .gives_work = true, .runs_kernels = true},
    [CATEGORY_GRAPH_LAUNCH] = {.word = "graph_launch", .has_device = true, .gives_work = true, .runs_kernels = true},
    [CATEGORY_SYNC] = {.word = "sync", .has_device = true},
    [CATEGORY_MODULE_LOAD] = {.word = "module_load", .has_device = true},
    [CATEGORY_MODULE_UNLOAD] = {.word = "module_unload", .has_device = true},
    [CATEGORY_STREAM_CREATE] = {.word = "stream_create", .has_device = true},
    [CATEGORY_STREAM_DESTROY] = {.word = "stream_destroy", .has_device = true},
    [CATEGORY_EVENT_CREATE] = {.word = "event_create", .has_device = true},
    [CATEGORY_EVENT_DESTROY] = {.word = "event_destroy", .has_device = true},
    [CATEGORY_CAPTURE_BEGIN] = {.word = "capture_begin", .has_device = true, .tracked = true},
    [CATEGORY_CAPTURE_END] = {.word = "capture_end", .has_device = true, .tracked = true},
    [CATEGORY_PROFILER_START] = {.word = "profiler_start", .has_device = true, .tracked = true},
    [CATEGORY_PROFILER_STOP] = {.word = "profiler_stop", .has_device = true, .tracked = true},
    [CATEGORY_RESET] = {.word = "reset", .has_device = true},
};

/* In the order of the enums. */
static const char TYPES[] =
    "ptr u64 u32 i32 u16 u8 f32 text handle stream to from size kind function symbol grid threads block shared32 "
    "shared64 array to_type from_type ";
static const char DIRECTIONS[] = "host_to_host host_to_device device_to_host device_to_device ";

/* Returns -1 for a word that is not in the list. */
static int index_in(const char* list, const char* word, size_t length) {
  for (int index = 0; *list; index++, list = strchr(list, ' ') + 1) {
    if (strncmp(list, word, length) == 0 && list[length] == ' ') return index;
  }
  return -1;
}

static uint8_t size_of(ParameterType type) {
  switch (type) {
    case TYPE_U8:
      return 1;
    case TYPE_U16:
      return 2;
    case TYPE_U32:
    case TYPE_I32:
    case TYPE_F32:
    case TYPE_KIND:
    case TYPE_GRID:
    case TYPE_THREADS:
    case TYPE_BLOCK:
    case TYPE_SHARED32:
    case TYPE_TO_TYPE:
    case TYPE_FROM_TYPE:
      return 4;
    default:
      return 8;
  }
}

/* Lays a member out as C does, and returns its offset. */
static uint16_t place(uint16_t* end, uint8_t size) {
  const uint16_t offset = (uint16_t)((*end + size - 1) / size * size);
  *end = offset + size;
  return offset;
}

/* `ends` holds the end so far of the arguments, and of the structure that the first one points to. */
static void add_parameter(Signature* signature, const char* word, ArgumentLayout layout, uint16_t ends[2]) {
  Parameter parameter = {.returned = *word == '*', .indirect = *word == '>'};
  word += parameter.returned || parameter.indirect;
  const char* name = strchr(word, ':') + 1;
  parameter.type = (uint8_t)index_in(TYPES, word, (size_t)(name - 1 - word));
  parameter.size = size_of(parameter.type);
  if (!parameter.returned && !parameter.indirect && parameter.type != TYPE_TEXT) parameter.plain_size = parameter.size;
  uint16_t* end = &ends[parameter.indirect];
  parameter.offset = place(end, parameter.returned ? sizeof(void*) : parameter.size);
  if (parameter.returned && layout == ARGUMENTS_WITH_VALUES) place(end, parameter.size);

  const bool recorded = name[0] != '_' || (name[1] && name[1] != ' ');
  if (!recorded || signature->parameter_count == COUNT_OF(signature->parameters)) return;
  uint8_t* first = &signature->field_of[parameter.type];
  if (!*first) *first = FIELD_CALL_ARGUMENTS + signature->parameter_count;
  signature->outputs |= (uint32_t)parameter.returned << signature->parameter_count;
  signature->parameters[signature->parameter_count++] = parameter;
}

static bool is_word(const char* word, size_t length, const char* wanted) {
  return strncmp(wanted, word, length) == 0 && !wanted[length];
}

static void set_category(Signature* signature, const char* word, size_t length) {
  for (size_t i = 0; i < COUNT_OF(CATEGORIES); i++) {
    if (!is_word(word, length, CATEGORIES[i].word)) continue;
    signature->category = (Category)i;
    signature->has_device = CATEGORIES[i].has_device;
    signature->tracked = CATEGORIES[i].tracked;
    signature->gives_work = CATEGORIES[i].gives_work;
    signature->runs_kernels = CATEGORIES[i].runs_kernels;
  }
}

/* Passes over those that only the reader needs. */
static void set_attribute(Signature* signature, const char* word, size_t length) {
  const int direction = index_in(DIRECTIONS, word, length);
  if (direction >= 0) signature->direction = (uint8_t)(DIRECTION_HOST_TO_HOST + direction);
  if (*word == 'x') signature->element_bytes = (uint8_t)(word[1] - '0');
  signature->is_async |= is_word(word, length, "async");
  signature->is_managed |= is_word(word, length, "managed");
  signature->is_on_any_device |= is_word(word, length, "any_device");
}

static void parse(Signature* signature, const char* line, ArgumentLayout layout) {
  const char* word = strchr(line, ' ') + 1;
  set_category(signature, word, strcspn(word, " "));
  uint16_t ends[2] = {0};
  while ((word = strchr(word, ' '))) {
    const size_t length = strcspn(++word, " ");
    if (memchr(word, ':', length)) {
      add_parameter(signature, word, layout, ends);
    } else if (word[*word == '>'] == '+') {
      ends[*word == '>'] += (uint16_t)strtoul(strchr(word, '+'), NULL, 10);
    } else {
      set_attribute(signature, word, length);
    }
  }
}

static const char* find_line(const char* name, size_t length, const char* const* lines) {
  while (*lines && (strncmp(*lines, name, length) != 0 || (*lines)[length] != ' ')) lines++;
  return *lines;
}

static const char* line_of(const char* name, const char* const* lines) {
  const char* of_release = find_line(name, strlen(name), lines);
  return of_release ? of_release : find_line(name, strcspn(name, "@"), lines);
}

Signature signature_peek(const char* name, const FunctionTable* table) {
  const char* line = line_of(name, table->lines);
  Signature signature = {0};
  if (line) parse(&signature, line, table->layout);
  return signature;
}

FEW_CALLS Signature* signature_create(const char* name, const FunctionTable* table) {
  Signature* signature = calloc(1, sizeof *signature);
  if (!signature) return NULL;
  const char* known = line_of(name, table->lines);
  const char* category = known ? strchr(known, ' ') + 1 : "other unknown_stream";
  const int category_length = (int)strcspn(category, " ");
  char function[MAX_NAME_BYTES], line[MAX_LINE_BYTES];
  snprintf(function, sizeof function, "%.*s", (int)strcspn(name, "@"), name);
  snprintf(line, sizeof line, "%s %.*s runtime=%s%s", function, category_length, category, table->runtime,
           category + category_length);

  signature->element_bytes = 1;
  signature->ask_memory = table->ask_memory;
  parse(signature, line, table->layout);
  signature->id = define_text(DEFINITION_SIGNATURE, line);
  signature->selected = settings_select(function) != SELECTION_LEFT_OUT;
  return signature;
}

/* Each size has a variable of its own: a narrow store into a wide one would stall the load that follows. */
static uint64_t load(const void* address, uint8_t size) {
  uint64_t wide;
  uint32_t word;
  uint16_t half;
  if (size == sizeof wide) return memcpy(&wide, address, sizeof wide), wide;
  if (size == sizeof word) return memcpy(&word, address, sizeof word), word;
  if (size == sizeof half) return memcpy(&half, address, sizeof half), half;
  return *(const uint8_t*)address;
}

static uint64_t read_parameter(const Parameter* parameter, const char* arguments) {
  const char* base = parameter->indirect ? (const char*)load(arguments, sizeof base) : arguments;
  if (!base) return 0;
  const char* address = base + parameter->offset;
  if (parameter->returned) address = (const char*)load(address, sizeof address);
  const uint64_t value = address ? load(address, parameter->size) : 0;
  return parameter->type == TYPE_TEXT ? define_text(DEFINITION_NAME, (const char*)value) : value;
}

static uint64_t read_input(const Parameter* parameter, const char* arguments) {
  if (parameter->plain_size) return load(arguments + parameter->offset, parameter->plain_size);
  return parameter->returned ? 0 : read_parameter(parameter, arguments);
}

void signature_read_inputs(const Signature* signature, const void* arguments, uint64_t* fields) {
  const unsigned count = signature->parameter_count;
  for (unsigned i = 0; i < count; i++)
    fields[FIELD_CALL_ARGUMENTS + i] = read_input(&signature->parameters[i], arguments);
}

void signature_read_outputs(const Signature* signature, const void* arguments, uint64_t* fields) {
  for (uint32_t left = signature->outputs; left; left &= left - 1) {
    const int i = __builtin_ctz(left);
    fields[FIELD_CALL_ARGUMENTS + i] = read_parameter(&signature->parameters[i], arguments);
  }
}

uint64_t signature_bytes(const Signature* signature, const uint64_t* fields) {
  if (!signature->field_of[TYPE_SIZE]) return 0;
  uint64_t bytes = signature->element_bytes;
  for (unsigned i = 0; i < signature->parameter_count; i++) {
    const uint64_t value = fields[FIELD_CALL_ARGUMENTS + i];
    if (signature->parameters[i].type == TYPE_SIZE) bytes *= value;
    if (signature->parameters[i].type == TYPE_ARRAY && value) return 0;
  }
  return bytes;
}

bool signature_is_empty(const Signature* signature, const uint64_t* fields) {
  if (!signature->field_of[TYPE_SIZE]) return false;
  for (unsigned i = 0; i < signature->parameter_count; i++) {
    if (signature->parameters[i].type == TYPE_SIZE && !fields[FIELD_CALL_ARGUMENTS + i]) return true;
  }
  return false;
}
