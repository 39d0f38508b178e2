#include "cuda/migrations.h"

#include "cuda/cupti_api.h"
#include "cuda/cupti_library.h"
#include "record/carriers.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/windows.h"

static const uint32_t EVENTS[] = {
    [MIGRATION_TO_DEVICE] = PAGES_TO_DEVICE,
    [MIGRATION_TO_HOST] = PAGES_TO_HOST,
    [MIGRATION_BETWEEN_DEVICES] = PAGES_BETWEEN_DEVICES,
    [MIGRATION_DEVICE_FAULTS] = PAGE_FAULTS_ON_DEVICE,
    [MIGRATION_HOST_FAULT] = PAGE_FAULT_ON_HOST,
};

int cuda_migrations_configure(void) {
  CuptiMigrationSetting wanted[COUNT_OF(EVENTS)];
  for (size_t i = 0; i < COUNT_OF(EVENTS); i++) {
    wanted[i] = (CuptiMigrationSetting){.scope = PAGES_OF_ALL_DEVICES, .event = EVENTS[i], .enable = true};
  }
  return cupti.configure_migrations(wanted, COUNT_OF(wanted));
}

void cuda_migration_write(const CuptiMigration* migration, int64_t offset_ns) {
  MigrationKind kind = 0;
  while (kind < COUNT_OF(EVENTS) && EVENTS[kind] != migration->event) kind++;
  const uint64_t begin_ns = migration->begin_ns + (uint64_t)offset_ns;
  Carrier* writer = carrier();
  if (kind == COUNT_OF(EVENTS) || !writer || !windows_overlap(begin_ns)) return;

  uint64_t fields[FIELD_MIGRATION_FAULTS + 1] = {
      [FIELD_BEGIN_NS] = begin_ns, [FIELD_EVENT_KIND] = EVENT_MIGRATION, [FIELD_MIGRATION_KIND] = kind};
  if (kind == MIGRATION_HOST_FAULT) {
    fields[FIELD_MIGRATION_FAULTS] = 1;
  } else {
    const bool arrives = kind == MIGRATION_TO_DEVICE || kind == MIGRATION_BETWEEN_DEVICES;
    fields[FIELD_DEVICE] = (arrives ? migration->to_device : migration->from_device) + 1;
    fields[FIELD_DURATION_NS] = migration->end_ns > migration->begin_ns ? migration->end_ns - migration->begin_ns : 0;
    fields[kind == MIGRATION_DEVICE_FAULTS ? FIELD_MIGRATION_FAULTS : FIELD_MIGRATION_BYTES] = migration->amount;
  }
  ring_write(&writer->ring, RECORD_DEVICE_EVENT, fields, COUNT_OF(fields), NULL);
}
