/* What kind of the JVM's generated code a return address is in. */
#pragma once

typedef enum { CODE_UNKNOWN, CODE_INTERPRETED, CODE_COMPILED, CODE_ENTRY } CodeKind;

typedef struct {
  /* An entry is where native code, or the JVM, has called Java. */
  CodeKind kind;
  /* Only of compiled code. */
  size_t frame_words;
} Code;

/* Returns false if this JVM does not describe its code. */
bool code_cache_connect(void);

/* Safe for any address, but right only while a frame returns to it, which keeps its code in place. */
Code code_at(uint64_t address);
