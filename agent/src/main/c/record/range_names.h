/* Keeps names that differ only in a counter, such as "request 17", from filling the table of labels. Once that is half
 * full, new names of such a family share the definition of their stem, "request *". Replay's RangeNames finds the
 * same stems. Any thread may call. */
#pragma once

typedef struct {
  /* Zero if there is no name, or the table is full. */
  uint32_t id;
  /* Whether the definition holds the name itself. If not, the record must carry it. */
  bool is_whole;
} RangeName;

RangeName range_name(const char* name);
