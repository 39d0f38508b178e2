#include "jvm/known_stacks.h"

#include "jvm/frames.h"

/* Stacks with one anchor form a tree: the first word in which a stack differs from an entry leads to the next entry. */
enum { MAX_BRANCHES = 32, MAX_WORDS_OF_ONE = 1 << 13 };

static uint64_t first_key(const Anchor* anchor, uint64_t salt) {
  return hash_mix(salt + (uint64_t)anchor->sp + (anchor->pc << 20), (uint64_t)anchor->fp << 12) | 1;
}

static size_t home_of(uint64_t key) { return (key >> 40) % MAX_KNOWN_STACKS; }

/* Returns the key's entry, or the empty one where it belongs. */
static KnownStack* entry_of(KnownStacks* known, uint64_t key) {
  size_t index = home_of(key);
  while (known->stacks[index].key != key && known->stacks[index].key) index = (index + 1) % MAX_KNOWN_STACKS;
  return &known->stacks[index];
}

/* Returns the stack's entry, or else an empty one with `key` set for it, or null if the tree is too deep. */
static KnownStack* search(KnownStacks* known, const uint64_t* top, uint64_t* key) {
  for (int branch = 0; branch < MAX_BRANCHES; branch++) {
    KnownStack* stack = entry_of(known, *key);
    const uint32_t end = stack->first_word + stack->word_count;
    uint32_t word = stack->first_word;
    while (word < end && top[known->positions[word]] == known->values[word]) word++;
    if (word == end) return stack;
    *key = hash_mix(*key + word, top[known->positions[word]]) | 1;
  }
  return NULL;
}

KnownStack* known_stacks_find(KnownStacks* known, JNIEnv* jni, uint64_t salt) {
  const Anchor* anchor = frames_anchor(jni);
  if (!anchor) return NULL;
  KnownStack* stack = search(known, anchor->sp, &(uint64_t){first_key(anchor, salt)});
  return stack && stack->key ? stack : NULL;
}

KnownStack* known_stacks_add(KnownStacks* known, JNIEnv* jni, uint64_t salt) {
  const Anchor* anchor = frames_anchor(jni);
  if (!anchor) return NULL;
  if (known->stack_count == MAX_KNOWN_STACKS / 4 * 3 || known->word_count + MAX_WORDS_OF_ONE > MAX_KNOWN_WORDS) {
    memset(known, 0, offsetof(KnownStacks, positions));
  }
  const uint32_t first = known->word_count;
  const size_t count = frames_list_words(jni, &known->positions[first], MAX_WORDS_OF_ONE);
  uint64_t key = first_key(anchor, salt);
  KnownStack* stack = count ? search(known, anchor->sp, &key) : NULL;
  if (!stack || stack->key) return stack;
  for (size_t word = first; word < first + count; word++) known->values[word] = anchor->sp[known->positions[word]];
  *stack = (KnownStack){.key = key, .first_word = first, .word_count = (uint16_t)count};
  known->word_count += (uint32_t)count;
  known->stack_count++;
  return stack;
}

void known_stacks_prefetch(const KnownStacks* known, JNIEnv* jni, uint64_t salt) {
  const Anchor* anchor = frames_anchor(jni);
  if (anchor) __builtin_prefetch(&known->stacks[home_of(first_key(anchor, salt))]);
}
