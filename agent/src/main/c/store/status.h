/* The words of the status file, which is mapped so that it outlives a crash. Any thread may call. */
#pragma once

#include "store/format.h"

/* Returns zero or an errno. */
int status_open(int file);

/* Readers tell a live process from a dead one by this lock, also across pid namespaces. It lasts while any process has
 * this opening of the file, or a mapping of it, so it must not be the one that status_open was given. */
void status_lock(int file);

/* For a forked child: writes no more, and lets go of the lock. */
void status_abandon(void);

void status_set(StatusWord word, uint64_t value);
void status_add(StatusWord word, uint64_t count);

/* Counts one thing that a full table left out, under one of the words STATUS_LEFT_OUT_*. The reader makes a notice of
 * each, so this takes no lock, and works when the table of definitions is itself full. */
void status_left_out(StatusWord what);

uint64_t status_get(StatusWord word);
