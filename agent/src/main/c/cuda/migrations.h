/* Pages of managed memory that the driver moves, and the faults that ask for them. */
#pragma once

#include "cuda/cupti_api.h"

/* Says which of them CUPTI is to report. Only once CUDA is initialised. Returns CUPTI's result. */
int cuda_migrations_configure(void);

/* The offset brings the record's times to the trace's clock. */
void cuda_migration_write(const CuptiMigration* migration, int64_t offset_ns);
