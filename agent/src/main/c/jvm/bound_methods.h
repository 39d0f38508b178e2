/* The C function to which the JVM has bound each of the application's native methods. Any thread may call. */
#pragma once

#include <jni.h>

void bound_methods_add(jmethodID method, const void* function);

/* Returns null for a method that was bound before the probe was loaded, or past the limit. */
const void* bound_methods_find(jmethodID method);
