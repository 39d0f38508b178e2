/* Compiles only if the probe's declarations agree with NVIDIA's headers. CuptiDeclarationsTest does that. */
#include <cupti.h>
#include <cupti_pcsampling.h>

#include "cuda/cupti_api.h"
#include "nvtx/api.h"

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours)
#define MEMBER(Ours, ours, Theirs, theirs)              \
  SAME(offsetof(Ours, ours), offsetof(Theirs, theirs)); \
  SAME(sizeof(((Ours*)0)->ours), sizeof(((Theirs*)0)->theirs))

SAME(DOMAIN_DRIVER, CUPTI_CB_DOMAIN_DRIVER_API);
SAME(DOMAIN_RUNTIME, CUPTI_CB_DOMAIN_RUNTIME_API);
SAME(DOMAIN_RESOURCE, CUPTI_CB_DOMAIN_RESOURCE);
SAME(SITE_ENTER, CUPTI_API_ENTER);
SAME(SITE_EXIT, CUPTI_API_EXIT);
SAME(RESOURCE_CONTEXT_ENDING, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
SAME(RESOURCE_NODE_CREATED, CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED);
SAME(RESOURCE_NODE_CLONED, CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED);
SAME(ACTIVITY_COPY, CUPTI_ACTIVITY_KIND_MEMCPY);
SAME(ACTIVITY_FILL, CUPTI_ACTIVITY_KIND_MEMSET);
SAME(ACTIVITY_KERNEL, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
SAME(ACTIVITY_CHILD_KERNEL, CUPTI_ACTIVITY_KIND_CDP_KERNEL);
SAME(ACTIVITY_PEER_COPY, CUPTI_ACTIVITY_KIND_MEMCPY2);
SAME(ATTRIBUTE_ZEROED_BUFFERS, CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER);
SAME(FLUSH_FORCED, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
SAME(HOST_PAGEABLE, CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE);
SAME(HOST_PINNED, CUPTI_ACTIVITY_MEMORY_KIND_PINNED);
SAME(COPY_TO_DEVICE, CUPTI_ACTIVITY_MEMCPY_KIND_HTOD);
SAME(COPY_FROM_DEVICE, CUPTI_ACTIVITY_MEMCPY_KIND_DTOH);
SAME(COPY_TO_ARRAY, CUPTI_ACTIVITY_MEMCPY_KIND_HTOA);
SAME(COPY_FROM_ARRAY, CUPTI_ACTIVITY_MEMCPY_KIND_ATOH);
SAME(COPY_ON_HOST, CUPTI_ACTIVITY_MEMCPY_KIND_HTOH);
SAME(ERROR_SECOND_SUBSCRIBER, CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED);
SAME(DEVICE_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(DEVICE_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
SAME(POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
SAME(POINTER_IS_MANAGED, CU_POINTER_ATTRIBUTE_IS_MANAGED);
SAME(MEMORY_TYPE_HOST, CU_MEMORYTYPE_HOST);

MEMBER(CuptiCall, site, CUpti_CallbackData, callbackSite);
MEMBER(CuptiCall, arguments, CUpti_CallbackData, functionParams);
MEMBER(CuptiCall, result, CUpti_CallbackData, functionReturnValue);
MEMBER(CuptiCall, kernel_name, CUpti_CallbackData, symbolName);
MEMBER(CuptiCall, context, CUpti_CallbackData, context);
MEMBER(CuptiCall, context_id, CUpti_CallbackData, contextUid);
MEMBER(CuptiCall, correlation_id, CUpti_CallbackData, correlationId);
MEMBER(CuptiResource, context, CUpti_ResourceData, context);
MEMBER(CuptiResource, graph, CUpti_ResourceData, resourceDescriptor);
MEMBER(CuptiGraph, node, CUpti_GraphData, node);
MEMBER(CuptiGraph, original_node, CUpti_GraphData, originalNode);

/* The test defines Kernel, Copy, PeerCopy and Fill as the release's newest records. */
#define KERNEL(Ours, Theirs)                                       \
  MEMBER(Ours, kind, Theirs, kind);                                \
  MEMBER(Ours, registers, Theirs, registersPerThread);             \
  MEMBER(Ours, begin_ns, Theirs, start);                           \
  MEMBER(Ours, end_ns, Theirs, end);                               \
  MEMBER(Ours, device, Theirs, deviceId);                          \
  MEMBER(Ours, grid[0], Theirs, gridX);                            \
  MEMBER(Ours, grid[2], Theirs, gridZ);                            \
  MEMBER(Ours, block[0], Theirs, blockX);                          \
  MEMBER(Ours, block[2], Theirs, blockZ);                          \
  MEMBER(Ours, static_shared_bytes, Theirs, staticSharedMemory);   \
  MEMBER(Ours, dynamic_shared_bytes, Theirs, dynamicSharedMemory); \
  MEMBER(Ours, correlation_id, Theirs, correlationId);             \
  MEMBER(Ours, name, Theirs, name)
KERNEL(CuptiKernel, Kernel);
MEMBER(CuptiKernel, graph_node_id, Kernel, graphNodeId);
KERNEL(CuptiChildKernel, CUpti_ActivityCdpKernel);

#define TRANSFER(Theirs, id)                       \
  MEMBER(CuptiTransfer, kind, Theirs, kind);       \
  MEMBER(CuptiTransfer, bytes, Theirs, bytes);     \
  MEMBER(CuptiTransfer, begin_ns, Theirs, start);  \
  MEMBER(CuptiTransfer, end_ns, Theirs, end);      \
  MEMBER(CuptiTransfer, device, Theirs, deviceId); \
  MEMBER(CuptiTransfer, id, Theirs, correlationId)
TRANSFER(Copy, correlation_id);
TRANSFER(Fill, correlation_id);
TRANSFER(PeerCopy, peer.correlation_id);
MEMBER(CuptiTransfer, graph_node_id, Copy, graphNodeId);
MEMBER(CuptiTransfer, graph_node_id, Fill, graphNodeId);
MEMBER(CuptiTransfer, peer_graph_node_id, PeerCopy, graphNodeId);
MEMBER(CuptiTransfer, peer.from_device, PeerCopy, srcDeviceId);
MEMBER(CuptiTransfer, peer.to_device, PeerCopy, dstDeviceId);
MEMBER(CuptiTransfer, copy_kind, Copy, copyKind);
MEMBER(CuptiTransfer, copy_kind, PeerCopy, copyKind);
MEMBER(CuptiTransfer, from_memory, Copy, srcKind);
MEMBER(CuptiTransfer, to_memory, Copy, dstKind);

/* From 12.4, as pc_sampling.c asks. */
#if CUPTI_API_VERSION >= 22
SAME(SAMPLING_STALL_REASONS, CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_STALL_REASON);
SAME(SAMPLING_MODE, CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_COLLECTION_MODE);
SAME(SAMPLING_BUFFER, CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_DATA_BUFFER);
SAME(SAMPLING_ONE_KERNEL_AT_A_TIME, CUPTI_PC_SAMPLING_COLLECTION_MODE_KERNEL_SERIALIZED);
SAME(STALL_NAME_BYTES, CUPTI_STALL_REASON_STRING_SIZE);
SAME(sizeof(CuptiStall), sizeof(CUpti_PCSamplingStallReason));
MEMBER(CuptiStall, count, CUpti_PCSamplingStallReason, samples);
SAME(sizeof(CuptiInstruction), sizeof(CUpti_PCSamplingPCData));
MEMBER(CuptiInstruction, offset, CUpti_PCSamplingPCData, pcOffset);
MEMBER(CuptiInstruction, kernel_name, CUpti_PCSamplingPCData, functionName);
MEMBER(CuptiInstruction, stall_count, CUpti_PCSamplingPCData, stallReasonCount);
MEMBER(CuptiInstruction, stalls, CUpti_PCSamplingPCData, stallReason);
MEMBER(CuptiInstruction, correlation_id, CUpti_PCSamplingPCData, correlationId);
SAME(sizeof(CuptiSamples), sizeof(CUpti_PCSamplingData));
MEMBER(CuptiSamples, capacity, CUpti_PCSamplingData, collectNumPcs);
MEMBER(CuptiSamples, dropped, CUpti_PCSamplingData, droppedSamples);
MEMBER(CuptiSamples, count, CUpti_PCSamplingData, totalNumPcs);
MEMBER(CuptiSamples, remaining, CUpti_PCSamplingData, remainingNumPcs);
MEMBER(CuptiSamples, instructions, CUpti_PCSamplingData, pPcData);
SAME(sizeof(CuptiSamplingAttribute), sizeof(CUpti_PCSamplingConfigurationInfo));
MEMBER(CuptiSamplingAttribute, values, CUpti_PCSamplingConfigurationInfo, attributeData);
MEMBER(CuptiSamplingAttribute, values[1], CUpti_PCSamplingConfigurationInfo,
       attributeData.stallReasonData.pStallReasonIndex);
MEMBER(CuptiSamplingRequest, context, CUpti_PCSamplingEnableParams, ctx);
SAME(offsetof(CuptiSamplingRequest, values), CUpti_PCSamplingEnableParamsSize);
SAME(offsetof(CuptiSamplingRequest, values), CUpti_PCSamplingDisableParamsSize);
MEMBER(CuptiSamplingRequest, values[0], CUpti_PCSamplingGetDataParams, pcSamplingData);
MEMBER(CuptiSamplingRequest, values[0], CUpti_PCSamplingGetNumStallReasonsParams, numStallReasons);
MEMBER(CuptiSamplingRequest, values[1], CUpti_PCSamplingConfigurationInfoParams, pPCSamplingConfigurationInfo);
MEMBER(CuptiSamplingRequest, values[1], CUpti_PCSamplingGetStallReasonsParams, stallReasonIndex);
MEMBER(CuptiSamplingRequest, values[2], CUpti_PCSamplingGetStallReasonsParams, stallReasons);
#endif

/* Older releases are packaged without these headers. */
#if CUPTI_API_VERSION >= 22
#include <nvtx3/nvToolsExt.h>

SAME(sizeof(NvtxEvent), sizeof(nvtxEventAttributes_t));
MEMBER(NvtxEvent, size, nvtxEventAttributes_t, size);
MEMBER(NvtxEvent, text_type, nvtxEventAttributes_t, messageType);
MEMBER(NvtxEvent, text, nvtxEventAttributes_t, message);
MEMBER(NvtxCallbacks, module_table, NvtxExportTableCallbacks, GetModuleFunctionTable);
SAME(NVTX_TABLE_VERSION, NVTX_ETID_VERSIONINFO);
#endif
