#include "base/settings.h"

#include <fnmatch.h>

Settings settings;

static char* selected_apis;

void settings_select_apis(const char* patterns) { selected_apis = strdup(patterns); }

Selection settings_select(const char* api_name) {
  if (!settings.record_calls) return SELECTION_LEFT_OUT;
  char* patterns = selected_apis ? strdup(selected_apis) : NULL;
  if (!patterns) return SELECTION_BY_DEFAULT;
  bool any_included = false, included = false, excluded = false;
  char* rest;
  for (char* pattern = strtok_r(patterns, " ", &rest); pattern; pattern = strtok_r(NULL, " ", &rest)) {
    const bool excludes = *pattern == '!';
    const bool matches = fnmatch(pattern + excludes, api_name, FNM_CASEFOLD) == 0;
    any_included |= !excludes;
    *(excludes ? &excluded : &included) |= matches;
  }
  free(patterns);
  if (excluded || (any_included && !included)) return SELECTION_LEFT_OUT;
  return included ? SELECTION_BY_NAME : SELECTION_BY_DEFAULT;
}
