#include "record/carriers.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

__thread Carrier* current_carrier;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t exit_key;
static void (*finish_carrier)(Carrier* ended);

/* A new thread takes over an ended one's ring, so that short-lived threads use up no chunks. */
static Carrier* free_carriers;

static void carrier_exit(void* value) {
  Carrier* ended = value;
  finish_carrier(ended);
  ended->native_thread = ended->platform_thread = NULL;
  ended->in_own_call = false;
  /* They were of a stack that is gone. */
  free(ended->memo.stacks);
  ended->memo.stacks = NULL;
  current_carrier = NULL;
  pthread_mutex_lock(&lock);
  ended->next_free = free_carriers;
  free_carriers = ended;
  pthread_mutex_unlock(&lock);
}

void carriers_on_end(void (*finish)(Carrier* ended)) {
  finish_carrier = finish;
  pthread_key_create(&exit_key, carrier_exit);
}

FEW_CALLS Carrier* carrier_create(void) {
  const int saved_errno = errno;
  pthread_mutex_lock(&lock);
  Carrier* created = free_carriers;
  if (created) free_carriers = created->next_free;
  pthread_mutex_unlock(&lock);
  if (!created && !(created = calloc(1, sizeof *created))) return NULL;
  created->tid = (int)syscall(SYS_gettid);
  created->error_number = &errno;
  pthread_setspecific(exit_key, created);
  errno = saved_errno;
  return current_carrier = created;
}

bool own_call_begin(void) {
  Carrier* current = carrier();
  if (!current) return false;
  const bool outer = current->in_own_call;
  current->in_own_call = true;
  return outer;
}

void own_call_end(bool outer) {
  if (current_carrier) current_carrier->in_own_call = outer;
}
