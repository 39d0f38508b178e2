/* The tables in which HotSpot describes its own structures to debuggers. They are searched, so ask once. */
#pragma once

/* Returns a negative number if there is no such field. */
ptrdiff_t vm_field_offset(const char* type, const char* field);

/* Returns null if there is no such static field. */
const void* vm_static_address(const char* type, const char* field);

/* Returns zero if there is no such type. */
size_t vm_type_size(const char* type);

/* Whether a boolean flag is on because the user said so, and not by this JVM's own default. */
bool vm_flag_was_turned_on(const char* name);

/* Reads a field. */
#define VM_FIELD(type, object, offset) (*(type const*)((const char*)(object) + (offset)))
