#include "base/settings.h"

#include <fnmatch.h>

Settings settings;

static char* selected_apis;

void settings_select_apis(const char* patterns) { selected_apis = strdup(patterns); }

bool settings_select(const char* api_name) {
  char* patterns = selected_apis ? strdup(selected_apis) : NULL;
  if (!patterns) return true;
  bool any_included = false, included = false, excluded = false;
  char* rest;
  for (char* pattern = strtok_r(patterns, " ", &rest); pattern; pattern = strtok_r(NULL, " ", &rest)) {
    const bool excludes = *pattern == '!';
    const bool matches = fnmatch(pattern + excludes, api_name, FNM_CASEFOLD) == 0;
    any_included |= !excludes;
    *(excludes ? &excluded : &included) |= matches;
  }
  free(patterns);
  return (included || !any_included) && !excluded;
}
