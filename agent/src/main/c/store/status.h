/* The words of the status file, which is mapped so that it outlives a crash. Any thread may call. */
#pragma once

#include "store/format.h"

/* Returns zero or an errno. */
int status_open(int file);

/* Writes no more. */
void status_abandon(void);

void status_set(StatusWord word, uint64_t value);
void status_add(StatusWord word, uint64_t count);
uint64_t status_get(StatusWord word);
void* status_words(void);
