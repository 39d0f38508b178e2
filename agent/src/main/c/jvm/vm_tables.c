#include "jvm/vm_tables.h"

#include <dlfcn.h>
#include <stdio.h>

/* Each table's own layout is in variables such as gHotSpotVMStructEntryOffsetOffset. */
static uint64_t layout(const char* table, const char* what) {
  char name[96];
  snprintf(name, sizeof name, "gHotSpotVM%s%s", table, what);
  const uint64_t* value = dlsym(RTLD_DEFAULT, name);
  return value ? *value : 0;
}

/* `field` is null for the table of types. */
static const char* find_entry(const char* table, const char* type, const char* field) {
  const uint64_t stride = layout(table, "EntryArrayStride"), type_at = layout(table, "EntryTypeNameOffset");
  const uint64_t field_at = field ? layout(table, "EntryFieldNameOffset") : 0;
  const char* entry = (const char*)layout(table, "s");
  for (; entry && stride && VM_FIELD(char*, entry, type_at); entry += stride) {
    if (strcmp(VM_FIELD(char*, entry, type_at), type) != 0) continue;
    if (!field || strcmp(VM_FIELD(char*, entry, field_at), field) == 0) return entry;
  }
  return NULL;
}

ptrdiff_t vm_field_offset(const char* type, const char* field) {
  const char* entry = find_entry("Struct", type, field);
  return entry ? VM_FIELD(ptrdiff_t, entry, layout("Struct", "EntryOffsetOffset")) : -1;
}

const void* vm_static_address(const char* type, const char* field) {
  const char* entry = find_entry("Struct", type, field);
  return entry ? VM_FIELD(void*, entry, layout("Struct", "EntryAddressOffset")) : NULL;
}

size_t vm_type_size(const char* type) {
  const char* entry = find_entry("Type", type, NULL);
  return entry ? VM_FIELD(size_t, entry, layout("Type", "EntrySizeOffset")) : 0;
}

bool vm_flag_was_turned_on(const char* name) {
  /* A flag's origin: a command line, an environment variable or a file of flags. */
  enum { ORIGIN_MASK = 15, FIRST_BY_USER = 1, LAST_BY_USER = 3 };
  const char* type = vm_type_size("JVMFlag") ? "JVMFlag" : "Flag";
  const char* const* flags = vm_static_address(type, "flags");
  const size_t *count = vm_static_address(type, "numFlags"), size = vm_type_size(type);
  const ptrdiff_t name_at = vm_field_offset(type, "_name"), value_at = vm_field_offset(type, "_addr");
  const ptrdiff_t origin_at = vm_field_offset(type, "_flags");
  if (!flags || !count || name_at < 0 || value_at < 0 || origin_at < 0) return false;
  for (const char* flag = *flags; flag < *flags + *count * size; flag += size) {
    if (!VM_FIELD(char*, flag, name_at) || strcmp(VM_FIELD(char*, flag, name_at), name) != 0) continue;
    const int origin = VM_FIELD(int, flag, origin_at) & ORIGIN_MASK;
    return *VM_FIELD(bool*, flag, value_at) && origin >= FIRST_BY_USER && origin <= LAST_BY_USER;
  }
  return false;
}
