#include "jvm/stacks.h"

#include "jvm/jvm.h"
#include "jvm/source_maps.h"
#include "jvm/text.h"
#include "store/definitions.h"
#include "store/format.h"

enum { MAX_ATTEMPTS = 3 };

/* The JVM tells of a class before it changes it, and not when it has. This is ample for that. */
static const uint64_t FOREIGN_CHANGE_NS = 10 * NS_PER_S;

/* Odd while the agent is changing classes, on the thread named here. */
static _Atomic uint64_t generation;
static _Atomic pthread_t changing_thread;

static _Atomic uint64_t foreign_change_end_ns;

/* Plumbing that nobody would look for in a path. */
static const char* const DROPPED[] = {"java.lang.invoke.",
                                      "jdk.internal.foreign.",
                                      "jdk.internal.reflect.",
                                      "sun.reflect.",
                                      "jdk.internal.vm.",
                                      "java.lang.Hiptrace",
                                      "java.lang.VirtualThread$",
                                      "dev.hiptrace.agent.",
                                      NULL};
static const char* const API_CLASSES[] = {"dev.hiptrace.Hiptrace", "dev.hiptrace.Range", "dev.hiptrace.Recorder"};
static const char* const JDK[] = {"java.", "javax.", "jdk.", "sun.", "com.sun.proxy.", NULL};

uint64_t stacks_generation(void) {
  const uint64_t now = atomic_load_explicit(&generation, memory_order_acquire);
  /* Nothing that is learned in mid-change may be found again. */
  return now & 1 ? now_ns() : now;
}

void stacks_set_changing(bool changing) {
  changing_thread = changing ? pthread_self() : 0;
  if ((generation & 1) != changing) generation++;
}

bool stacks_are_changing(void) { return generation & 1; }

void stacks_class_will_change(void) {
  if (pthread_equal(changing_thread, pthread_self())) return;
  foreign_change_end_ns = now_ns() + FOREIGN_CHANGE_NS;
  generation += 2;
}

uint64_t stacks_last_foreign_change(void) { return atomic_load_explicit(&foreign_change_end_ns, memory_order_relaxed); }

/* A changed method keeps its id, so while one may be changing no line is taken from an earlier walk. */
static uint64_t lines_salt(void) {
  const uint64_t end_ns = foreign_change_end_ns, time_ns = end_ns ? now_ns() : 0;
  return hash_mix(stacks_generation(), time_ns < end_ns ? time_ns : 1);
}

static bool starts_with_any(const char* text, const char* const* prefixes) {
  while (*prefixes && strncmp(text, *prefixes, strlen(*prefixes)) != 0) prefixes++;
  return *prefixes != NULL;
}

static bool is_dropped(const char* class_name, const char* method_name) {
  for (size_t i = 0; i < COUNT_OF(API_CLASSES); i++) {
    if (strcmp(class_name, API_CLASSES[i]) == 0) return true;
  }
  const bool starts_thread = strcmp(method_name, "runWith") == 0 && starts_with_any(class_name, JDK);
  return starts_thread || starts_with_any(class_name, DROPPED);
}

static uint32_t line_of(const jvmtiFrameInfo* frame) {
  jint count;
  jvmtiLineNumberEntry* table;
  if (frame->location < 0 || (*jvmti)->GetLineNumberTable(jvmti, frame->method, &count, &table)) return 0;
  jvmtiLineNumberEntry best = {-1, 0};
  for (jint i = 0; i < count; i++) {
    if (table[i].start_location <= frame->location && table[i].start_location >= best.start_location) best = table[i];
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char*)table);
  return (uint32_t)best.line_number;
}

static uint32_t define_for(const WalkCache* cache, DefinitionKind kind, uint32_t first, uint32_t second,
                           const char* text, size_t length) {
  return (cache->is_for_samples ? define_sampled : define)(kind, first, second, text, length);
}

static Path define_frame(const WalkCache* cache, const jvmtiFrameInfo* frame, char* class_signature,
                         char* method_name) {
  /* Only a hidden class has a dot in its signature. Before JDK 15 a lambda's class is known by its name. */
  if (strchr(class_signature, '.') || strstr(class_signature, "$$Lambda$")) return (Path){0};
  const uint32_t line = source_maps_call_site(class_signature, line_of(frame));
  char* class_name = jvm_class_name(class_signature);
  if (is_dropped(class_name, method_name)) return (Path){0};

  jvm_standardize_text(class_name);
  jvm_standardize_text(method_name);
  const size_t class_bytes = strlen(class_name) + 1, method_bytes = strlen(method_name);
  char* text = malloc(class_bytes + method_bytes);
  if (!text) return (Path){.truncated = true};
  memcpy(mempcpy(text, class_name, class_bytes), method_name, method_bytes);
  const uint32_t id = define_for(cache, DEFINITION_FRAME, line, 0, text, class_bytes + method_bytes);
  free(text);
  return (Path){id, frame->location >= 0 && !starts_with_any(class_name, JDK), !id};
}

/* Returns a path of one frame, whose id is zero if it is dropped. */
static Path resolve_frame(JNIEnv* jni, const WalkCache* cache, const jvmtiFrameInfo* frame) {
  Path resolved = {.truncated = true};
  jclass owner = NULL;
  char *class_signature = NULL, *method_name = NULL;
  if (!(*jvmti)->GetMethodDeclaringClass(jvmti, frame->method, &owner) &&
      !(*jvmti)->GetClassSignature(jvmti, owner, &class_signature, NULL) &&
      !(*jvmti)->GetMethodName(jvmti, frame->method, &method_name, NULL, NULL)) {
    resolved = define_frame(cache, frame, class_signature, method_name);
  }
  jvm_drop(jni, owner);
  (*jvmti)->Deallocate(jvmti, (unsigned char*)class_signature);
  (*jvmti)->Deallocate(jvmti, (unsigned char*)method_name);
  return resolved;
}

static uint64_t hash_frame(uint64_t hash, const jvmtiFrameInfo* frame) {
  return hash_mix(hash_mix(hash, (uint64_t)frame->method), (uint64_t)frame->location);
}

static Path cached_frame(JNIEnv* jni, WalkCache* cache, uint64_t salt, const jvmtiFrameInfo* frame) {
  const uint64_t key = hash_frame(salt, frame);
  CachedPath* cached = &cache->frames[key % COUNT_OF(cache->frames)];
  if (cached->key != key) *cached = (CachedPath){key, resolve_frame(jni, cache, frame)};
  return cached->path;
}

static Path resolve_stack(JNIEnv* jni, WalkCache* cache, uint64_t salt, jint count, unsigned skipped) {
  jint innermost = 0;
  while (skipped && innermost < count) skipped -= cached_frame(jni, cache, salt, &cache->walked[innermost++]).id != 0;
  Path path = {.truncated = count == COUNT_OF(cache->walked)};
  for (jint i = count - 1; i >= innermost; i--) {
    const Path frame = cached_frame(jni, cache, salt, &cache->walked[i]);
    const uint32_t longer = frame.id ? define_for(cache, DEFINITION_PATH, path.id, frame.id, "", 0) : path.id;
    const bool is_missing = frame.truncated || (frame.id && !longer);
    path.truncated |= is_missing;
    /* The frames further in might be found as the path of a stack that this one is not. */
    if (is_missing && cache->is_for_samples) break;
    path.app_frames += frame.app_frames;
    if (longer) path.id = longer;
  }
  return path;
}

static uint64_t hash_stack(uint64_t hash, const WalkCache* cache, jint count) {
  for (jint i = 0; i < count; i++) hash = hash_frame(hash, &cache->walked[i]);
  return hash;
}

Path stacks_resolve(JNIEnv* jni, WalkCache* cache, jint count) {
  const uint64_t salt = lines_salt(), key = hash_stack(salt, cache, count);
  CachedPath* cached = &cache->stacks[key % COUNT_OF(cache->stacks)];
  if (cached->key != key) *cached = (CachedPath){key, resolve_stack(jni, cache, salt, count, 0)};
  return cached->path;
}

static uint64_t walk(jthread thread, WalkCache* cache, uint64_t salt, jint* count) {
  if ((*jvmti)->GetStackTrace(jvmti, thread, 0, COUNT_OF(cache->walked), cache->walked, count)) *count = 0;
  return hash_stack(salt, cache, *count);
}

SOME_CALLS Path stacks_walk(JNIEnv* jni, jthread thread, WalkCache* cache, unsigned skipped) {
  for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const uint64_t salt = lines_salt();
    jint count;
    const uint64_t key = walk(thread, cache, salt + skipped, &count);
    CachedPath* cached = &cache->stacks[key % COUNT_OF(cache->stacks)];
    if (cached->key == key) return cached->path;
    const Path path = resolve_stack(jni, cache, salt, count, skipped);
    /* A running method gets a new id when its class changes, so the same walk again proves that the lines hold. */
    if (walk(thread, cache, salt + skipped, &count) == key) {
      *cached = (CachedPath){key, path};
      return path;
    }
  }
  return (Path){.truncated = true};
}

Path stacks_walk_own(JNIEnv* jni, WalkCache* cache, unsigned skipped) {
  const jthread self = jvm_self();
  const Path path = stacks_walk(jni, self, cache, skipped);
  jvm_drop(jni, self);
  return path;
}
