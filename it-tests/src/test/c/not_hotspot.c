/* Preloaded, this hides the table that only HotSpot exports behind an empty one. */
static const char NO_ENTRIES[256];

const char* gHotSpotVMStructs = NO_ENTRIES;
