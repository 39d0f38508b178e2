/* Looks at the shared libraries in the process without dlopen or dlsym, which would clear the application's dlerror. */
#pragma once

/* Grows with each library that is loaded. */
uint64_t libraries_loaded(void);

/* The paths of those that export or import a symbol, and then NULL. The caller frees each path and the array. The
 * symbol's address must stay valid: it is the key under which answers are remembered. */
char** libraries_naming(const char* symbol);

/* Whether a library that names the symbol has the text among its constants. Each is searched until it fails once. */
bool libraries_hold_text(const char* symbol, const char* text);
