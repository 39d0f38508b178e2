/* Compiles only if the probe's declarations agree with NVIDIA's headers. CuptiDeclarationsTest does that. */
#include <cupti.h>
#include <cupti_pcsampling.h>
#include <stdbool.h>

#include "cuda/counters_api.h"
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
SAME(DEVICE_WARP_SIZE, CU_DEVICE_ATTRIBUTE_WARP_SIZE);
SAME(DEVICE_UNITS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
SAME(DEVICE_MEMORY_KHZ, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
SAME(DEVICE_MEMORY_BITS, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
SAME(DEVICE_THREADS_PER_UNIT, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
SAME(DEVICE_SHARED_BYTES_PER_UNIT, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
SAME(DEVICE_REGISTERS_PER_UNIT, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
SAME(DEVICE_BLOCKS_PER_UNIT, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
SAME(DEVICE_RESERVED_SHARED_BYTES, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
SAME(CAPTURE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED);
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

/* The test defines Kernel, Copy, PeerCopy, Fill and Migration as the release's newest records. */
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

SAME(ACTIVITY_MIGRATION, CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
SAME(PAGES_TO_DEVICE, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD);
SAME(PAGES_TO_HOST, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH);
SAME(PAGES_BETWEEN_DEVICES, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD);
SAME(PAGE_FAULT_ON_HOST, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT);
SAME(PAGE_FAULTS_ON_DEVICE, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT);
SAME(PAGES_OF_ALL_DEVICES, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES);
SAME(sizeof(CuptiMigrationSetting), sizeof(CUpti_ActivityUnifiedMemoryCounterConfig));
MEMBER(CuptiMigrationSetting, event, CUpti_ActivityUnifiedMemoryCounterConfig, kind);
MEMBER(CuptiMigrationSetting, enable, CUpti_ActivityUnifiedMemoryCounterConfig, enable);
MEMBER(CuptiMigration, event, Migration, counterKind);
MEMBER(CuptiMigration, amount, Migration, value);
MEMBER(CuptiMigration, begin_ns, Migration, start);
MEMBER(CuptiMigration, end_ns, Migration, end);
MEMBER(CuptiMigration, from_device, Migration, srcId);
MEMBER(CuptiMigration, to_device, Migration, dstId);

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

/* From 12.6. Only the newest releases' headers can be read as C. */
#if CUPTI_API_VERSION >= 130000
#include <cupti_pmsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_target.h>

SAME(PROFILER_SAMPLES, CUPTI_PROFILER_TYPE_PM_SAMPLING);
SAME(TRIGGER_BY_CYCLES, CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_SYSCLK_INTERVAL);
SAME(TRIGGER_BY_TIME, CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_TIME_INTERVAL);
SAME(DECODED_UNTIL_FULL, CUPTI_PM_SAMPLING_DECODE_STOP_REASON_COUNTER_DATA_FULL);
SAME(ERROR_NO_PRIVILEGE, CUPTI_ERROR_INSUFFICIENT_PRIVILEGES);
SAME(sizeof(CuptiRequest), CUpti_Profiler_Initialize_Params_STRUCT_SIZE);
MEMBER(CuptiChipName, device, CUpti_Device_GetChipName_Params, deviceIndex);
MEMBER(CuptiChipName, chip, CUpti_Device_GetChipName_Params, pChipName);
MEMBER(CuptiAvailability, device, CUpti_PmSampling_GetCounterAvailability_Params, deviceIndex);
MEMBER(CuptiAvailability, bytes, CUpti_PmSampling_GetCounterAvailability_Params, counterAvailabilityImageSize);
MEMBER(CuptiAvailability, image, CUpti_PmSampling_GetCounterAvailability_Params, pCounterAvailabilityImage);
MEMBER(CuptiNewEvaluator, profiler, CUpti_Profiler_Host_Initialize_Params, profilerType);
MEMBER(CuptiNewEvaluator, chip, CUpti_Profiler_Host_Initialize_Params, pChipName);
MEMBER(CuptiNewEvaluator, availability, CUpti_Profiler_Host_Initialize_Params, pCounterAvailabilityImage);
MEMBER(CuptiNewEvaluator, evaluator, CUpti_Profiler_Host_Initialize_Params, pHostObject);
MEMBER(CuptiEvaluator, evaluator, CUpti_Profiler_Host_Deinitialize_Params, pHostObject);
MEMBER(CuptiAddMetrics, names, CUpti_Profiler_Host_ConfigAddMetrics_Params, ppMetricNames);
MEMBER(CuptiAddMetrics, count, CUpti_Profiler_Host_ConfigAddMetrics_Params, numMetrics);
MEMBER(CuptiConfigurationSize, bytes, CUpti_Profiler_Host_GetConfigImageSize_Params, configImageSize);
MEMBER(CuptiImage, bytes, CUpti_Profiler_Host_GetConfigImage_Params, configImageSize);
MEMBER(CuptiImage, image, CUpti_Profiler_Host_GetConfigImage_Params, pConfigImage);
MEMBER(CuptiImage, bytes, CUpti_PmSampling_CounterDataImage_Initialize_Params, counterDataSize);
MEMBER(CuptiImage, image, CUpti_PmSampling_CounterDataImage_Initialize_Params, pCounterData);
MEMBER(CuptiNewSampler, device, CUpti_PmSampling_Enable_Params, deviceIndex);
MEMBER(CuptiNewSampler, sampler, CUpti_PmSampling_Enable_Params, pPmSamplingObject);
MEMBER(CuptiSampler, sampler, CUpti_PmSampling_Start_Params, pPmSamplingObject);
MEMBER(CuptiConfigure, bytes, CUpti_PmSampling_SetConfig_Params, configSize);
MEMBER(CuptiConfigure, image, CUpti_PmSampling_SetConfig_Params, pConfig);
MEMBER(CuptiConfigure, buffer_bytes, CUpti_PmSampling_SetConfig_Params, hardwareBufferSize);
MEMBER(CuptiConfigure, interval_ns, CUpti_PmSampling_SetConfig_Params, samplingInterval);
MEMBER(CuptiConfigure, trigger, CUpti_PmSampling_SetConfig_Params, triggerMode);
MEMBER(CuptiConfigure, keeps_latest, CUpti_PmSampling_SetConfig_Params, hwBufferAppendMode);
MEMBER(CuptiDataSize, names, CUpti_PmSampling_GetCounterDataSize_Params, pMetricNames);
MEMBER(CuptiDataSize, max_samples, CUpti_PmSampling_GetCounterDataSize_Params, maxSamples);
MEMBER(CuptiDataSize, bytes, CUpti_PmSampling_GetCounterDataSize_Params, counterDataSize);
MEMBER(CuptiDecode, image, CUpti_PmSampling_DecodeData_Params, pCounterDataImage);
MEMBER(CuptiDecode, bytes, CUpti_PmSampling_DecodeData_Params, counterDataImageSize);
MEMBER(CuptiDecode, stop_reason, CUpti_PmSampling_DecodeData_Params, decodeStopReason);
MEMBER(CuptiDecode, overflowed, CUpti_PmSampling_DecodeData_Params, overflow);
MEMBER(CuptiSampleCount, image, CUpti_PmSampling_GetCounterDataInfo_Params, pCounterDataImage);
MEMBER(CuptiSampleCount, completed, CUpti_PmSampling_GetCounterDataInfo_Params, numCompletedSamples);
MEMBER(CuptiSampleTimes, index, CUpti_PmSampling_CounterData_GetSampleInfo_Params, sampleIndex);
MEMBER(CuptiSampleTimes, begin_ns, CUpti_PmSampling_CounterData_GetSampleInfo_Params, startTimestamp);
MEMBER(CuptiSampleTimes, end_ns, CUpti_PmSampling_CounterData_GetSampleInfo_Params, endTimestamp);
MEMBER(CuptiEvaluate, index, CUpti_Profiler_Host_EvaluateToGpuValues_Params, rangeIndex);
MEMBER(CuptiEvaluate, names, CUpti_Profiler_Host_EvaluateToGpuValues_Params, ppMetricNames);
MEMBER(CuptiEvaluate, values, CUpti_Profiler_Host_EvaluateToGpuValues_Params, pMetricValues);
#endif
