/* Gives names, frames and paths their ids, and has each on disk before a record can use it. Any thread may call. */
#pragma once

#include "store/format.h"

void definitions_open(int file);

/* Writes no more. Only where no other thread can be here, as after a fork. */
void definitions_abandon(void);

/* Returns the same id for the same contents, or zero once the table is full or the file cannot be written. */
uint32_t define(DefinitionKind kind, uint32_t first, uint32_t second, const char* text, size_t length);

/* The same for a sample's frames and paths. Any code may be sampled, so they must not use up those of the GPU's calls.
 */
uint32_t define_sampled(DefinitionKind kind, uint32_t first, uint32_t second, const char* text, size_t length);

/* Returns zero for a null or empty text. */
uint32_t define_text(DefinitionKind kind, const char* text);

/* Returns zero unless the text, of at most LAYOUT_MAX_TEXT_BYTES, is a label already. */
uint32_t find_label(const char* text, size_t length);

/* How full the table of labels and nestings is, by entries or by bytes, whichever is more. */
unsigned labels_used_percent(void);

/* Takes keys and values in turn, and then NULL. */
__attribute__((sentinel)) void define_properties(DefinitionKind kind, ...);
