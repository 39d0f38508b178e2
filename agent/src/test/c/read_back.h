/* Reads what the probe has written, as the drain and the reader do. */
#pragma once

#include "store/format.h"

typedef struct {
  uint32_t kind;
  uint64_t fields[LAYOUT_MAX_FIELDS];
  /* Points into the chunk. */
  const uint8_t* text;
  size_t text_bytes;
  /* Likewise; null if there is none. */
  const uint8_t* context;
  size_t context_bytes;
} Record;

/* Delivers the records that no earlier pass has, and gives sealed chunks back. One thread at a time. */
void drain_pass(void (*sink)(const Record* record));

/* Drains on a thread of its own, until drain_stop makes a last pass. */
void drain_start(void (*sink)(const Record* record));
void drain_stop(void);

/* Makes a pass, and returns how many records it found. They are in `collected` until the next call. */
size_t collect(void);
extern Record collected[];

/* A definition's text, read from the file, and valid until the next call. */
const char* defined_text(uint64_t id);

/* Reads the whole file, checking each entry, and returns their number. */
uint32_t count_definitions(void);
