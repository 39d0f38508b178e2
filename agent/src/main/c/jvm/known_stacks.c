#include "jvm/known_stacks.h"

#include "jvm/frames.h"

/* Stacks with one anchor form a tree: the first word in which a stack differs from an entry leads to the next entry. */
enum { MAX_BRANCHES = 32, MAX_WORDS_OF_ONE = 1 << 13 };

static uint64_t first_key(const Anchor* anchor, uint64_t salt) {
  return (salt + (uint64_t)anchor->sp + (anchor->pc << 24) + ((uint64_t)anchor->fp << 44)) * 0x9e3779b97f4a7c15u | 1;
}

static size_t home_of(uint64_t key) { return key / (UINT64_MAX / MAX_KNOWN_STACKS + 1); }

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
    size_t word = stack->first_word;
    const size_t end = word + stack->word_count;
    while (word < end && top[known->positions[word]] == known->values[word]) word++;
    if (word == end) return stack;
    *key = hash_mix(*key + word, top[known->positions[word]]) | 1;
  }
  return NULL;
}

static bool has_words(const KnownStacks* known, const KnownStack* stack, const uint64_t* top) {
  const uint32_t* positions = &known->positions[stack->first_word];
  const uint64_t* values = &known->values[stack->first_word];
  uint64_t differences = 0;
#pragma GCC unroll 4
  for (size_t word = stack->word_count; word--;) differences |= top[positions[word]] ^ values[word];
  return !differences;
}

SOME_CALLS static KnownStack* find_unexpected(KnownStacks* known, const uint64_t* top, uint64_t key) {
  KnownStack* stack = search(known, top, &key);
  if (!stack || !stack->key) return NULL;
  known->last = known->stacks[known->last].next = (uint16_t)(stack - known->stacks);
  known->expected = stack->next;
  return stack;
}

/* A loop meets its stacks in the same order each time, so the expected one is tried before the tree is searched. */
KnownStack* known_stacks_find(KnownStacks* known, const Anchor* anchor, uint64_t salt) {
  if (!anchor) return NULL;
  const uint64_t key = first_key(anchor, salt);
  KnownStack* stack = &known->stacks[known->expected];
  if (stack->first_key != key || !has_words(known, stack, anchor->sp)) return find_unexpected(known, anchor->sp, key);
  known->last = known->expected;
  known->expected = stack->next;
  return stack;
}

KnownStack* known_stacks_add(KnownStacks* known, JNIEnv* jni, const Anchor* anchor, uint64_t salt) {
  if (!anchor) return NULL;
  if (known->stack_count == MAX_KNOWN_STACKS / 4 * 3 || known->word_count + MAX_WORDS_OF_ONE > MAX_KNOWN_WORDS) {
    memset(known, 0, offsetof(KnownStacks, positions));
  }
  const uint32_t first = known->word_count;
  Words words = {&known->positions[first], &known->values[first], MAX_WORDS_OF_ONE, 0};
  const size_t count = frames_list_words(jni, anchor, &words) || known->accepts_parts ? words.count : 0;
  uint64_t key = first_key(anchor, salt);
  KnownStack* stack = count ? search(known, anchor->sp, &key) : NULL;
  if (!stack || stack->key) return stack;
  *stack = (KnownStack){
      .key = key, .first_key = first_key(anchor, salt), .first_word = first, .word_count = (uint16_t)count};
  known->word_count += (uint32_t)count;
  known->stack_count++;
  return stack;
}

void known_stacks_prefetch(const KnownStacks* known) { __builtin_prefetch(&known->stacks[known->expected]); }
