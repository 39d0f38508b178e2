#include "hip/turns.h"

#include "record/streams.h"

/* Streams share slots by a hash, at the price of a needless wait now and then. */
enum { SHARED_SLOT = 0, SLOTS = 1024, EVERY_SLOT = SLOTS, NO_SLOT = -1 };

/* A claim lasts longer only if it has come to wait for work that was launched meanwhile. */
static const uint64_t MAX_HOLD_UP_NS = 500 * NS_PER_MS;

static atomic_int calls[SLOTS];
static _Atomic uint64_t destroyed_ns[SLOTS];
static atomic_int claimed = NO_SLOT;
static _Atomic uint64_t claimed_ns;

static int slot_of(uint64_t stream) {
  if (stream <= STREAM_PER_THREAD || stream == HIP_EVERY_STREAM) return SHARED_SLOT;
  return 1 + (int)(hash_mix(0, stream) % (SLOTS - 1));
}

static bool must_wait(int slot, bool destroys) {
  const int claim = claimed;
  if (claim == NO_SLOT || (claim != slot && claim != EVERY_SLOT && slot != SHARED_SLOT)) return false;
  return destroys || now_ns() < claimed_ns + MAX_HOLD_UP_NS;
}

/* Each side announces itself and then looks for the other, so at least one sees the other. The application yields. */
void hip_turn_begin(uint64_t stream, bool destroys) {
  const int slot = slot_of(stream);
  for (calls[slot]++; must_wait(slot, destroys); calls[slot]++) {
    calls[slot]--;
    while (must_wait(slot, destroys)) sleep_us(50);
  }
  if (destroys && stream > STREAM_PER_THREAD) destroyed_ns[slot] = now_ns();
}

void hip_turn_end(uint64_t stream) { calls[slot_of(stream)]--; }

static bool is_in_use(int claim) {
  if (claim != EVERY_SLOT) return calls[claim] || calls[SHARED_SLOT];
  for (int slot = 0; slot < SLOTS; slot++) {
    if (calls[slot]) return true;
  }
  return false;
}

bool hip_claim(uint64_t stream, uint64_t deadline_ns) {
  const int claim = stream == HIP_EVERY_STREAM ? EVERY_SLOT : slot_of(stream);
  claimed_ns = now_ns();
  claimed = claim;
  while (is_in_use(claim)) {
    if (now_ns() >= deadline_ns) {
      hip_claim_end();
      return false;
    }
    sleep_us(50);
  }
  return true;
}

void hip_claim_end(void) { claimed = NO_SLOT; }

bool hip_stream_may_be_gone(uint64_t stream, uint64_t since_ns) {
  return destroyed_ns[slot_of(stream)] >= since_ns || destroyed_ns[SHARED_SLOT] >= since_ns;
}
