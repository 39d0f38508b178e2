/* The trace's files, as the disk sees them. */
#pragma once

/* Makes a new file in an open folder, for its owner alone. Returns it, or -1 with errno set. */
int create_file(int folder, const char* name);

/* Gives part of a file real blocks: a store to a hole in a mapped file on a full disk raises SIGBUS. Returns zero or an
 * errno. */
int take_blocks(int file, size_t offset, size_t length);
