/* AMD's compiler library, which HIP has loaded. The first two are called once HIP is initialised. */
#pragma once

/* Keeps the JVM's signals from breaking HIP's first compilation. */
void hip_compiler_warm_up(void);

/* Done ahead of time, since dlsym would clear the application's dlerror. */
void hip_compiler_find_demangler(void);

/* Spells a C++ name just as HIP does. Returns null if it cannot, and otherwise the caller frees it. */
char* hip_compiler_demangle(const char* name);
