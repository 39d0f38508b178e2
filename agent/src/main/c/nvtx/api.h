/* NVTX has no library to hook. Each user carries a copy, which at its first call loads the tool that
 * NVTX_INJECTION64_PATH names and lets it fill tables of functions. The probe can be that tool, or such a user. */
#pragma once

#define NVTX_VARIABLE "NVTX_INJECTION64_PATH"

enum { NVTX_TABLE_CALLBACKS = 1, NVTX_TABLE_VERSION = 3 };
enum { NVTX_MODULE_CORE = 1, NVTX_MODULE_DOMAINS = 5 };
enum { NVTX_TEXT_ASCII = 1, NVTX_TEXT_WIDE, NVTX_TEXT_REGISTERED };

enum {
  NVTX_MARK_EX = 1,
  NVTX_MARK_A,
  NVTX_MARK_W,
  NVTX_START_EX,
  NVTX_START_A,
  NVTX_START_W,
  NVTX_END,
  NVTX_PUSH_EX,
  NVTX_PUSH_A,
  NVTX_PUSH_W,
  NVTX_POP,
};

enum {
  NVTX_DOMAIN_MARK = 1,
  NVTX_DOMAIN_START,
  NVTX_DOMAIN_END,
  NVTX_DOMAIN_PUSH,
  NVTX_DOMAIN_POP,
  NVTX_REGISTER_A = 10,
  NVTX_REGISTER_W,
  NVTX_CREATE_DOMAIN_A,
  NVTX_CREATE_DOMAIN_W,
};

typedef struct {
  uint16_t version, size;
  uint32_t unused_1[5];
  uint64_t unused_2;
  int32_t text_type;
  const void* text;
} NvtxEvent;

typedef struct {
  size_t size;
  /* Each entry of the table points to where a function is kept. Returns zero for an unknown module. */
  int (*module_table)(int module, void**** table, unsigned* count);
} NvtxCallbacks;

typedef const void* NvtxTables(uint32_t id);
