/* Kotlin and Scala give inlined code lines past the file's end, and a map from those to the lines that inlined it. */
#pragma once

/* The JVM gives such maps only to agents that are native from its start, so Java passes on those that it sees. The name
 * is the internal one, and the map is the lines SOURCE#FILE,REPEAT:FIRST,STEP. Any thread may call. */
void source_maps_add(const char* class_name, const char* map);

/* Takes the class's signature. Returns the line itself if it is not of inlined code. */
uint32_t source_maps_call_site(const char* class_signature, uint32_t line);
