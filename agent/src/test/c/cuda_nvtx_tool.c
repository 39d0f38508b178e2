/* An NVTX tool, on NVIDIA's own declarations, that prints what it is given. */
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static const char* create(const char* name) { return name; }

static int say(const char* what, const char* domain, const nvtxEventAttributes_t* event) {
  const int named = event && event->size == sizeof *event && event->messageType == NVTX_MESSAGE_TYPE_ASCII;
  return dprintf(1, "%s %s%s%s\n", domain, what, named ? " " : "", named ? event->message.ascii : "");
}

static void mark(const char* domain, const nvtxEventAttributes_t* event) { say("mark", domain, event); }
static nvtxRangeId_t start(const char* domain, const nvtxEventAttributes_t* event) {
  return say("start", domain, event);
}
static void end(const char* domain, nvtxRangeId_t id) { say("end", domain, NULL); }
static int push(const char* domain, const nvtxEventAttributes_t* event) { return say("push", domain, event); }
static int pop(const char* domain) { return say("pop", domain, NULL); }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t tables) {
  const NvtxExportTableCallbacks* callbacks = tables(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable table;
  unsigned count;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &count) || count < NVTX_CBID_CORE2_SIZE)
    return 0;
  *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)create;
  *table[NVTX_CBID_CORE2_DomainMarkEx] = (NvtxFunctionPointer)mark;
  *table[NVTX_CBID_CORE2_DomainRangeStartEx] = (NvtxFunctionPointer)start;
  *table[NVTX_CBID_CORE2_DomainRangeEnd] = (NvtxFunctionPointer)end;
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
