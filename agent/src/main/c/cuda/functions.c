/* Each line follows the function's parameter structure in CUPTI's headers, as far as it is recorded. Other functions
 * are recorded by name. A line whose name ends in "@" and a release is for the runtime's function of that release
 * alone. The Java class Signature describes the syntax. */
#include "cuda/functions.h"

#include <fnmatch.h>
#include <stdio.h>

#include "cuda/driver.h"
#include "record/signatures.h"

static const char* const LINES[] = {
    "cuInit other u32:Flags",
    "cuDriverGetVersion query *i32:driverVersion",
    "cuDeviceGet query *i32:device i32:ordinal",
    "cuDeviceGetCount query *i32:count",
    "cuDeviceGetAttribute query *i32:pi i32:attrib i32:dev",
    "cuDeviceGetName query",
    "cuDeviceCanAccessPeer query *i32:canAccessPeer i32:dev i32:peerDev",
    "cuCtxGetCurrent query *ptr:pctx",
    "cuCtxGetDevice query *i32:device",
    "cuCtxGetDevice_v2 query *i32:device ptr:ctx",
    "cuMemGetInfo_v2 query *u64:free *u64:total",
    "cuPointerGetAttribute query",
    "cuPointerGetAttributes query",
    "cuModuleGetFunction query *ptr:hfunc ptr:hmod text:name",
    "cuLibraryGetKernel query *ptr:pKernel ptr:library text:name",
    "cuEventElapsedTime query *f32:pMilliseconds ptr:hStart ptr:hEnd",
    "cuEventElapsedTime_v2 query *f32:pMilliseconds ptr:hStart ptr:hEnd",
    "cuStreamIsCapturing query stream:hStream *i32:captureStatus",
    "cuEventQuery poll ptr:hEvent",
    "cuStreamQuery poll stream:hStream",
    "cuDevicePrimaryCtxRetain other *ptr:pctx i32:dev",
    "cuCtxCreate_v2 other *ptr:pctx u32:flags i32:dev",
    "cuCtxCreate_v4 other *ptr:pctx ptr:ctxCreateParams u32:flags i32:dev",
    "cuCtxSetCurrent other ptr:ctx",
    "cuCtxPushCurrent_v2 other ptr:ctx",
    "cuCtxPopCurrent_v2 other *ptr:pctx",
    "cuCtxEnablePeerAccess other ptr:peerContext u32:Flags",
    "cuModuleGetGlobal_v2 other *ptr:dptr *u64:bytes ptr:hmod text:name",
    "cuLibraryGetGlobal other *ptr:dptr *u64:bytes ptr:library text:name",
    "cuLibraryGetManaged other *ptr:dptr *u64:bytes ptr:library text:name",
    "cuIpcOpenMemHandle_v2 other *ptr:pdptr",
    "cuIpcCloseMemHandle other ptr:dptr",
    "cuMemPoolImportPointer other *ptr:ptr_out ptr:pool",
    "cuExternalMemoryGetMappedBuffer other *ptr:devPtr ptr:extMem",
    "cuGraphicsResourceGetMappedPointer_v2 other *ptr:pDevPtr *u64:pSize ptr:resource",
    "cuMemHostGetDevicePointer_v2 query *ptr:pdptr ptr:p",
    "cuEventRecord other ptr:hEvent stream:hStream",
    "cuEventRecordWithFlags other ptr:hEvent stream:hStream u32:flags",
    "cuStreamWaitEvent other stream:hStream ptr:hEvent u32:Flags",
    "cuStreamAddCallback other stream:hStream ptr:callback ptr:userData u32:flags",
    "cuLaunchHostFunc other stream:hStream ptr:fn ptr:userData",
    "cuLaunchHostFunc_v2 other stream:hStream ptr:fn ptr:userData u32:syncMode",
    "cuMemPrefetchAsync other async ptr:devPtr u64:count i32:dstDevice stream:hStream",
    "cuMemPrefetchAsync_v2 other async ptr:devPtr u64:count +16 stream:hStream",
    "cuMemPrefetchBatchAsync other async +16 u64:count +32 stream:hStream",
    "cuMemDiscardBatchAsync other async +16 u64:count +8 stream:hStream",
    "cuMemDiscardAndPrefetchBatchAsync other async +16 u64:count +32 stream:hStream",
    "cuMemBatchDecompressAsync other async +8 u64:count +16 stream:stream",
    "cuMemMapArrayAsync other async +8 u32:count stream:hStream",
    "cuStreamAttachMemAsync other async stream:hStream ptr:dptr u64:length u32:flags",
    "cuStreamBatchMemOp_v2 other stream:stream u32:count",
    "cuStreamWaitValue32_v2 other stream:stream ptr:addr u32:value u32:flags",
    "cuStreamWaitValue64_v2 other stream:stream ptr:addr u64:value u32:flags",
    "cuStreamWriteValue32_v2 other stream:stream ptr:addr u32:value u32:flags",
    "cuStreamWriteValue64_v2 other stream:stream ptr:addr u64:value u32:flags",
    "cuSignalExternalSemaphoresAsync other async +16 u32:numExtSems stream:stream",
    "cuWaitExternalSemaphoresAsync other async +16 u32:numExtSems stream:stream",
    "cuGraphicsMapResources other u32:count +12 stream:hStream",
    "cuGraphicsUnmapResources other u32:count +12 stream:hStream",
    "cuGraphCreate other graph *handle:phGraph u32:flags",
    "cuGraphDestroy other graph handle:hGraph",
    "cuGraphInstantiate_v2 other graph *handle:phGraphExec ptr:hGraph",
    "cuGraphInstantiateWithFlags other graph *handle:phGraphExec ptr:hGraph u64:flags",
    "cuGraphInstantiateWithParams other graph *handle:phGraphExec ptr:hGraph",
    "cuGraphUpload other graph ptr:hGraphExec stream:hStream",
    "cuGraphExecDestroy other graph handle:hGraphExec",
    "cuMemAlloc_v2 allocate *handle:dptr size:bytesize",
    "cuMemAllocPitch_v2 allocate *handle:dptr *u64:pPitch size:WidthInBytes size:Height u32:ElementSizeBytes",
    "cuMemAllocManaged allocate managed *handle:dptr size:bytesize u32:flags",
    "cuMemAllocAsync allocate async *handle:dptr size:bytesize stream:hStream",
    "cuMemAllocFromPoolAsync allocate async *handle:dptr size:bytesize ptr:pool stream:hStream",
    "cuMemMap allocate handle:ptr size:size u64:offset",
    "cuMemFree_v2 free handle:dptr",
    "cuMemFreeAsync free async handle:dptr stream:hStream",
    "cuMemUnmap free handle:ptr u64:size",
    "cuMemAllocHost_v2 allocate_host *handle:pp size:bytesize",
    "cuMemHostAlloc allocate_host *handle:pp size:bytesize u32:Flags",
    "cuMemHostRegister_v2 allocate_host handle:p size:bytesize u32:Flags",
    "cuMemFreeHost free_host handle:p",
    "cuMemHostUnregister free_host handle:p",
    "cuMemcpy copy to:dst from:src size:ByteCount",
    "cuMemcpyAsync copy async to:dst from:src size:ByteCount stream:hStream",
    "cuMemcpyHtoD_v2 copy host_to_device to:dstDevice from:srcHost size:ByteCount",
    "cuMemcpyHtoDAsync_v2 copy async host_to_device to:dstDevice from:srcHost size:ByteCount stream:hStream",
    "cuMemcpyDtoH_v2 copy device_to_host to:dstHost from:srcDevice size:ByteCount",
    "cuMemcpyDtoHAsync_v2 copy async device_to_host to:dstHost from:srcDevice size:ByteCount stream:hStream",
    "cuMemcpyDtoD_v2 copy device_to_device to:dstDevice from:srcDevice size:ByteCount",
    "cuMemcpyDtoDAsync_v2 copy async device_to_device to:dstDevice from:srcDevice size:ByteCount stream:hStream",
    "cuMemcpyHtoA_v2 copy host_to_device ptr:dstArray u64:dstOffset from:srcHost size:ByteCount",
    "cuMemcpyHtoAAsync_v2 copy async host_to_device ptr:dstArray u64:dstOffset from:srcHost size:ByteCount "
    "stream:hStream",
    "cuMemcpyAtoH_v2 copy device_to_host to:dstHost ptr:srcArray u64:srcOffset size:ByteCount",
    "cuMemcpyAtoHAsync_v2 copy async device_to_host to:dstHost ptr:srcArray u64:srcOffset size:ByteCount "
    "stream:hStream",
    "cuMemcpyPeer copy device_to_device to:dstDevice ptr:dstContext from:srcDevice ptr:srcContext size:ByteCount",
    "cuMemcpyPeerAsync copy async device_to_device to:dstDevice ptr:dstContext from:srcDevice ptr:srcContext "
    "size:ByteCount stream:hStream",
    "cuMemcpy2D_v2 copy ptr:pCopy >+16 >from_type:srcMemoryType >from:srcHost >from:srcDevice >+32 "
    ">to_type:dstMemoryType >to:dstHost >to:dstDevice >+16 >size:WidthInBytes >size:Height",
    "cuMemcpy2DAsync_v2 copy async ptr:pCopy stream:hStream >+16 >from_type:srcMemoryType >from:srcHost "
    ">from:srcDevice >+32 >to_type:dstMemoryType >to:dstHost >to:dstDevice >+16 >size:WidthInBytes >size:Height",
    "cuMemcpy3D_v2 copy ptr:pCopy >+32 >from_type:srcMemoryType >from:srcHost >from:srcDevice >+64 "
    ">to_type:dstMemoryType >to:dstHost >to:dstDevice >+32 >size:WidthInBytes >size:Height >size:Depth",
    "cuMemcpy3DAsync_v2 copy async ptr:pCopy stream:hStream >+32 >from_type:srcMemoryType >from:srcHost "
    ">from:srcDevice >+64 >to_type:dstMemoryType >to:dstHost >to:dstDevice >+32 >size:WidthInBytes >size:Height "
    ">size:Depth",
    "cuMemcpy3DPeer copy ptr:pCopy >+32 >from_type:srcMemoryType >from:srcHost >from:srcDevice >+64 "
    ">to_type:dstMemoryType >to:dstHost >to:dstDevice >+32 >size:WidthInBytes >size:Height >size:Depth",
    "cuMemcpy3DPeerAsync copy async ptr:pCopy stream:hStream >+32 >from_type:srcMemoryType >from:srcHost "
    ">from:srcDevice >+64 >to_type:dstMemoryType >to:dstHost >to:dstDevice >+32 >size:WidthInBytes >size:Height "
    ">size:Depth",
    "cuMemcpy2DUnaligned_v2 copy ptr:pCopy >+16 >from_type:srcMemoryType >from:srcHost >from:srcDevice >+32 "
    ">to_type:dstMemoryType >to:dstHost >to:dstDevice >+16 >size:WidthInBytes >size:Height",
    "cuMemcpyDtoA_v2 copy device_to_device ptr:dstArray u64:dstOffset from:srcDevice size:ByteCount",
    "cuMemcpyAtoD_v2 copy device_to_device to:dstDevice ptr:srcArray u64:srcOffset size:ByteCount",
    "cuMemcpyAtoA_v2 copy device_to_device ptr:dstArray u64:dstOffset ptr:srcArray u64:srcOffset size:ByteCount",
    "cuMemcpyWithAttributesAsync copy async to:dst from:src size:size ptr:attr stream:hStream",
    "cuMemcpy3DWithAttributesAsync copy async ptr:op u64:flags stream:hStream",
    "cuMemcpy_v2 copy",
    "cuMemcpyBatchAsync copy async ptr:dsts ptr:srcs ptr:sizes u64:count ptr:_ ptr:_ u64:_ ptr:_ stream:hStream",
    "cuMemcpyBatchAsync_v2 copy async ptr:dsts ptr:srcs ptr:sizes u64:count ptr:_ ptr:_ u64:_ stream:hStream",
    "cuMemcpy3DBatchAsync copy async u64:numOps ptr:opList ptr:_ u64:flags stream:hStream",
    "cuMemcpy3DBatchAsync_v2 copy async u64:numOps ptr:opList u64:flags stream:hStream",
    "cuMemsetD8_v2 fill ptr:dstDevice u8:uc size:N",
    "cuMemsetD8Async fill async ptr:dstDevice u8:uc size:N stream:hStream",
    "cuMemsetD2D8_v2 fill ptr:dstDevice u64:dstPitch u8:uc size:Width size:Height",
    "cuMemsetD2D8Async fill async ptr:dstDevice u64:dstPitch u8:uc size:Width size:Height stream:hStream",
    "cuMemsetD16_v2 fill x2 ptr:dstDevice u16:us size:N",
    "cuMemsetD16Async fill async x2 ptr:dstDevice u16:us size:N stream:hStream",
    "cuMemsetD2D16_v2 fill x2 ptr:dstDevice u64:dstPitch u16:us size:Width size:Height",
    "cuMemsetD2D16Async fill async x2 ptr:dstDevice u64:dstPitch u16:us size:Width size:Height stream:hStream",
    "cuMemsetD32_v2 fill x4 ptr:dstDevice u32:ui size:N",
    "cuMemsetD32Async fill async x4 ptr:dstDevice u32:ui size:N stream:hStream",
    "cuMemsetD2D32_v2 fill x4 ptr:dstDevice u64:dstPitch u32:ui size:Width size:Height",
    "cuMemsetD2D32Async fill async x4 ptr:dstDevice u64:dstPitch u32:ui size:Width size:Height stream:hStream",
    "cuLaunchKernel launch function:f grid:gridDimX grid:gridDimY grid:gridDimZ block:blockDimX block:blockDimY "
    "block:blockDimZ shared32:sharedMemBytes stream:hStream",
    "cuLaunchCooperativeKernel launch function:f grid:gridDimX grid:gridDimY grid:gridDimZ block:blockDimX "
    "block:blockDimY block:blockDimZ shared32:sharedMemBytes stream:hStream",
    "cuLaunchKernelEx launch ptr:config function:f >grid:gridDimX >grid:gridDimY >grid:gridDimZ >block:blockDimX "
    ">block:blockDimY >block:blockDimZ >shared32:sharedMemBytes >stream:hStream",
    "cuLaunchCooperativeKernelMultiDevice launch unknown_stream ptr:launchParamsList u32:numDevices u32:flags",
    "cuLaunch launch function:f",
    "cuLaunchGrid launch function:f i32:grid_width i32:grid_height",
    "cuLaunchGridAsync launch async function:f i32:grid_width i32:grid_height stream:hStream",
    "cuGraphLaunch graph_launch graph ptr:hGraphExec stream:hStream",
    "cuGraphLaunchWithArguments graph_launch graph unknown_stream",
    "cuCtxSynchronize sync",
    "cuCtxSynchronize_v2 sync ptr:ctx",
    "cuStreamSynchronize sync stream:hStream",
    "cuEventSynchronize sync ptr:hEvent",
    "cuModuleLoad module_load *handle:module text:fname",
    "cuModuleLoadData module_load *handle:module ptr:image",
    "cuModuleLoadDataEx module_load *handle:module ptr:image u32:numOptions ptr:options",
    "cuModuleLoadFatBinary module_load *handle:module ptr:fatCubin",
    "cuLibraryLoadData module_load *handle:library ptr:code",
    "cuLibraryLoadFromFile module_load *handle:library text:fileName",
    "cuModuleUnload module_unload handle:hmod",
    "cuLibraryUnload module_unload handle:library",
    "cuStreamCreate stream_create *handle:phStream u32:Flags",
    "cuStreamCreateWithPriority stream_create *handle:phStream u32:flags i32:priority",
    "cuGreenCtxStreamCreate stream_create *handle:phStream ptr:greenCtx u32:flags i32:priority",
    "cuStreamDestroy_v2 stream_destroy handle:hStream",
    "cuEventCreate event_create *handle:phEvent u32:Flags",
    "cuEventDestroy_v2 event_destroy handle:hEvent",
    "cuStreamBeginCapture capture_begin stream:hStream",
    "cuStreamBeginCapture_v2 capture_begin stream:hStream i32:mode",
    "cuStreamBeginCaptureToGraph capture_begin graph stream:hStream ptr:hGraph",
    "cuStreamEndCapture capture_end stream:hStream *ptr:phGraph",
    "cuProfilerStart profiler_start",
    "cuProfilerStop profiler_stop",
    "cuCtxDestroy_v2 reset ptr:ctx",
    "cuDevicePrimaryCtxReset_v2 reset i32:dev",
    "cudaGetDevice query *i32:device",
    "cudaGetDeviceCount query *i32:count",
    "cudaGetDeviceProperties query",
    "cudaGetDeviceProperties_v2 query",
    "cudaDeviceGetAttribute query *i32:value i32:attr i32:device",
    "cudaDeviceCanAccessPeer query *i32:canAccessPeer i32:device i32:peerDevice",
    "cudaMemGetInfo query *u64:free *u64:total",
    "cudaPointerGetAttributes query",
    "cudaEventElapsedTime query *f32:ms ptr:start ptr:end",
    "cudaStreamIsCapturing query stream:stream *i32:pCaptureStatus",
    "cudaEventQuery poll ptr:event",
    "cudaStreamQuery poll stream:stream",
    "cudaGetLastError last_error",
    "cudaPeekAtLastError last_error",
    "cudaSetDevice other i32:device",
    "cudaDeviceEnablePeerAccess other i32:peerDevice u32:flags",
    "cudaGetSymbolAddress other *ptr:devPtr ptr:symbol",
    "cudaLibraryGetGlobal other *ptr:dptr *u64:bytes ptr:library text:name",
    "cudaLibraryGetManaged other *ptr:dptr *u64:bytes ptr:library text:name",
    "cudaIpcOpenMemHandle other *ptr:devPtr",
    "cudaIpcCloseMemHandle other ptr:devPtr",
    "cudaMemPoolImportPointer other *ptr:ptr ptr:memPool",
    "cudaExternalMemoryGetMappedBuffer other *ptr:devPtr ptr:extMem",
    "cudaGraphicsResourceGetMappedPointer other *ptr:devPtr *u64:size ptr:resource",
    "cudaHostGetDevicePointer query *ptr:pDevice ptr:pHost",
    "cudaEventRecord other ptr:event stream:stream",
    "cudaEventRecordWithFlags other ptr:event stream:stream u32:flags",
    "cudaStreamWaitEvent other stream:stream ptr:event u32:flags",
    "cudaStreamAddCallback other stream:stream ptr:callback ptr:userData u32:flags",
    "cudaLaunchHostFunc other stream:stream ptr:fn ptr:userData",
    "cudaLaunchHostFunc_v2 other stream:stream ptr:fn ptr:userData u32:syncMode",
    "cudaMemPrefetchAsync other async ptr:devPtr u64:count +16 stream:stream",
    "cudaMemPrefetchAsync@8000 other async ptr:devPtr u64:count i32:dstDevice stream:stream",
    "cudaMemPrefetchAsync_v2 other async ptr:devPtr u64:count +16 stream:stream",
    "cudaMemPrefetchBatchAsync other async +16 u64:count +32 stream:stream",
    "cudaMemDiscardBatchAsync other async +16 u64:count +8 stream:stream",
    "cudaMemDiscardAndPrefetchBatchAsync other async +16 u64:count +32 stream:stream",
    "cudaStreamAttachMemAsync other async stream:stream ptr:devPtr u64:length u32:flags",
    "cudaSignalExternalSemaphoresAsync other async +16 u32:numExtSems stream:stream",
    "cudaSignalExternalSemaphoresAsync_v2 other async +16 u32:numExtSems stream:stream",
    "cudaWaitExternalSemaphoresAsync other async +16 u32:numExtSems stream:stream",
    "cudaWaitExternalSemaphoresAsync_v2 other async +16 u32:numExtSems stream:stream",
    "cudaGraphicsMapResources other i32:count +12 stream:stream",
    "cudaGraphicsUnmapResources other i32:count +12 stream:stream",
    "cudaGraphCreate other graph *handle:pGraph u32:flags",
    "cudaGraphDestroy other graph handle:graph",
    "cudaGraphInstantiate other graph *handle:pGraphExec ptr:graph",
    "cudaGraphInstantiateWithFlags other graph *handle:pGraphExec ptr:graph u64:flags",
    "cudaGraphInstantiateWithParams other graph *handle:pGraphExec ptr:graph",
    "cudaGraphUpload other graph ptr:graphExec stream:stream",
    "cudaGraphExecDestroy other graph handle:graphExec",
    "cudaMalloc allocate *handle:devPtr size:size",
    "cudaMallocPitch allocate *handle:devPtr *u64:pitch size:width size:height",
    "cudaMalloc3D allocate *handle:pitchedDevPtr size:extent.width size:extent.height size:extent.depth",
    "cudaMallocManaged allocate managed *handle:devPtr size:size u32:flags",
    "cudaMallocAsync allocate async *handle:devPtr size:size stream:hStream",
    "cudaMallocFromPoolAsync allocate async *handle:ptr size:size ptr:memPool stream:stream",
    "cudaFree free handle:devPtr",
    "cudaFreeAsync free async handle:devPtr stream:hStream",
    "cudaMallocHost allocate_host *handle:ptr size:size",
    "cudaHostAlloc allocate_host *handle:pHost size:size u32:flags",
    "cudaHostRegister allocate_host handle:ptr size:size u32:flags",
    "cudaFreeHost free_host handle:ptr",
    "cudaHostUnregister free_host handle:ptr",
    "cudaMemcpy copy to:dst from:src size:count kind:kind",
    "cudaMemcpyAsync copy async to:dst from:src size:count kind:kind stream:stream",
    "cudaMemcpyPeer copy device_to_device to:dst i32:dstDevice from:src i32:srcDevice size:count",
    "cudaMemcpyPeerAsync copy async device_to_device to:dst i32:dstDevice from:src i32:srcDevice size:count "
    "stream:stream",
    "cudaMemcpyToSymbol copy ptr:symbol from:src size:count u64:offset kind:kind",
    "cudaMemcpyToSymbolAsync copy async ptr:symbol from:src size:count u64:offset kind:kind stream:stream",
    "cudaMemcpyFromSymbol copy to:dst ptr:symbol size:count u64:offset kind:kind",
    "cudaMemcpyFromSymbolAsync copy async to:dst ptr:symbol size:count u64:offset kind:kind stream:stream",
    "cudaMemcpyToArray copy ptr:dst u64:wOffset u64:hOffset from:src size:count kind:kind",
    "cudaMemcpyToArrayAsync copy async ptr:dst u64:wOffset u64:hOffset from:src size:count kind:kind stream:stream",
    "cudaMemcpyFromArray copy to:dst ptr:src u64:wOffset u64:hOffset size:count kind:kind",
    "cudaMemcpyFromArrayAsync copy async to:dst ptr:src u64:wOffset u64:hOffset size:count kind:kind stream:stream",
    "cudaMemcpy2D copy to:dst u64:dpitch from:src u64:spitch size:width size:height kind:kind",
    "cudaMemcpy2DAsync copy async to:dst u64:dpitch from:src u64:spitch size:width size:height kind:kind stream:stream",
    "cudaMemcpy2DToArray copy ptr:dst u64:wOffset u64:hOffset from:src u64:spitch size:width size:height kind:kind",
    "cudaMemcpy2DToArrayAsync copy async ptr:dst u64:wOffset u64:hOffset from:src u64:spitch size:width size:height "
    "kind:kind stream:stream",
    "cudaMemcpy2DFromArray copy to:dst u64:dpitch ptr:src u64:wOffset u64:hOffset size:width size:height kind:kind",
    "cudaMemcpy2DFromArrayAsync copy async to:dst u64:dpitch ptr:src u64:wOffset u64:hOffset size:width size:height "
    "kind:kind stream:stream",
    "cudaMemcpy3D copy ptr:p >array:srcArray >+24 >from:srcPtr.ptr >+24 >array:dstArray >+24 >to:dstPtr.ptr >+24 "
    ">size:extent.width >size:extent.height >size:extent.depth >kind:kind",
    "cudaMemcpy3DAsync copy async ptr:p stream:stream >array:srcArray >+24 >from:srcPtr.ptr >+24 >array:dstArray >+24 "
    ">to:dstPtr.ptr >+24 >size:extent.width >size:extent.height >size:extent.depth >kind:kind",
    "cudaMemcpy3DPeer copy device_to_device ptr:p >array:srcArray >+24 >from:srcPtr.ptr >+24 >i32:srcDevice "
    ">array:dstArray >+24 >to:dstPtr.ptr >+24 >i32:dstDevice >size:extent.width >size:extent.height >size:extent.depth",
    "cudaMemcpy3DPeerAsync copy async device_to_device ptr:p stream:stream >array:srcArray >+24 >from:srcPtr.ptr >+24 "
    ">i32:srcDevice >array:dstArray >+24 >to:dstPtr.ptr >+24 >i32:dstDevice >size:extent.width >size:extent.height "
    ">size:extent.depth",
    "cudaMemset fill ptr:devPtr i32:value size:count",
    "cudaMemsetAsync fill async ptr:devPtr i32:value size:count stream:stream",
    "cudaMemset2D fill ptr:devPtr u64:pitch i32:value size:width size:height",
    "cudaMemset2DAsync fill async ptr:devPtr u64:pitch i32:value size:width size:height stream:stream",
    "cudaMemset3D fill ptr:pitchedDevPtr.ptr u64:pitchedDevPtr.pitch u64:_ u64:_ i32:value size:extent.width "
    "size:extent.height size:extent.depth",
    "cudaMemset3DAsync fill async ptr:pitchedDevPtr.ptr u64:pitchedDevPtr.pitch u64:_ u64:_ i32:value "
    "size:extent.width size:extent.height size:extent.depth stream:stream",
    "cudaMemcpyArrayToArray copy ptr:dst u64:wOffsetDst u64:hOffsetDst ptr:src u64:wOffsetSrc u64:hOffsetSrc "
    "size:count kind:kind",
    "cudaMemcpy2DArrayToArray copy ptr:dst u64:wOffsetDst u64:hOffsetDst ptr:src u64:wOffsetSrc u64:hOffsetSrc "
    "size:width size:height kind:kind",
    "cudaMemcpyWithAttributesAsync copy async to:dst from:src size:size ptr:attr stream:stream",
    "cudaMemcpy3DWithAttributesAsync copy async ptr:op u64:flags stream:stream",
    "cudaMemcpyBatchAsync copy async ptr:dsts ptr:srcs ptr:sizes u64:count +24 stream:stream",
    "cudaMemcpyBatchAsync@12080 copy async ptr:dsts ptr:srcs ptr:sizes u64:count +32 stream:stream",
    "cudaMemcpy3DBatchAsync copy async u64:numOps ptr:opList +8 stream:stream",
    "cudaMemcpy3DBatchAsync@12080 copy async u64:numOps ptr:opList +16 stream:stream",
    "cudaLaunchKernel launch symbol:func grid:gridDim.x grid:gridDim.y grid:gridDim.z block:blockDim.x "
    "block:blockDim.y block:blockDim.z ptr:args shared64:sharedMem stream:stream",
    "cudaLaunchCooperativeKernel launch symbol:func grid:gridDim.x grid:gridDim.y grid:gridDim.z block:blockDim.x "
    "block:blockDim.y block:blockDim.z ptr:args shared64:sharedMem stream:stream",
    "cudaLaunchKernelExC launch ptr:config symbol:func >grid:gridDim.x >grid:gridDim.y >grid:gridDim.z "
    ">block:blockDim.x >block:blockDim.y >block:blockDim.z >shared64:dynamicSmemBytes >stream:stream",
    "cudaLaunchCooperativeKernelMultiDevice launch unknown_stream ptr:launchParamsList u32:numDevices u32:flags",
    "cudaLaunch launch unknown_stream",
    "cudaGraphLaunch graph_launch graph ptr:graphExec stream:stream",
    "cudaDeviceSynchronize sync",
    "cudaThreadSynchronize sync",
    "cudaStreamSynchronize sync stream:stream",
    "cudaEventSynchronize sync ptr:event",
    "cudaLibraryLoadData module_load *handle:library ptr:code",
    "cudaLibraryLoadFromFile module_load *handle:library text:fileName",
    "cudaLibraryUnload module_unload handle:library",
    "cudaStreamCreate stream_create *handle:pStream",
    "cudaStreamCreateWithFlags stream_create *handle:pStream u32:flags",
    "cudaStreamCreateWithPriority stream_create *handle:pStream u32:flags i32:priority",
    "cudaExecutionCtxStreamCreate stream_create *handle:phStream ptr:ctx u32:flags i32:priority",
    "cudaStreamDestroy stream_destroy handle:stream",
    "cudaEventCreate event_create *handle:event",
    "cudaEventCreateWithFlags event_create *handle:event u32:flags",
    "cudaEventDestroy event_destroy handle:event",
    "cudaStreamBeginCapture capture_begin stream:stream i32:mode",
    "cudaStreamBeginCaptureToGraph capture_begin graph stream:stream ptr:graph",
    "cudaStreamEndCapture capture_end stream:stream *ptr:pGraph",
    "cudaProfilerStart profiler_start",
    "cudaProfilerStop profiler_stop",
    "cudaDeviceReset reset",
    NULL,
};

const FunctionTable CUDA_FUNCTIONS = {"cuda", PLAIN_ARGUMENTS, LINES, cuda_memory_at};

bool cuda_function_name(const char* callback_name, char name[CUDA_NAME_BYTES]) {
  static const char PER_THREAD[][6] = {"_ptsz", "_ptds"};
  snprintf(name, CUDA_NAME_BYTES, "%s", callback_name);
  /* A release has four digits or more. A short suffix, as in cuMemAlloc_v2, is part of the exported name. */
  char* suffix = strrchr(name, '_');
  if (suffix && suffix[1] == 'v' && strspn(suffix + 2, "0123456789") >= 4) {
    *suffix = '@';
    memmove(suffix + 1, suffix + 2, strlen(suffix + 1));
  }
  for (size_t i = 0; i < COUNT_OF(PER_THREAD); i++) {
    if (!(suffix = strstr(name, PER_THREAD[i]))) continue;
    const char* rest = suffix + strlen(PER_THREAD[i]);
    memmove(suffix, rest, strlen(rest) + 1);
    return true;
  }
  return false;
}

static bool matches_any(const char* name, const char* const* globs) {
  while (*globs && fnmatch(*globs, name, 0) != 0) globs++;
  return *globs;
}

bool cuda_is_plumbing(const char* name) {
  static const char* const PLUMBING[] = {"cuGetProcAddress*", "cu*GetExportTable*", "cudaGetError*",
                                         "cudaCreateChannelDesc*", NULL};
  return strncmp(name, "cu", 2) != 0 || matches_any(name, PLUMBING);
}

bool cuda_is_query(const char* name, Category category) {
  /* Those that are recorded by name alone. */
  static const char* const QUERIES[] = {"cuCtxGet*",
                                        "cuGetError*",
                                        "cu*DeviceGet*",
                                        "cudaGetDevice*",
                                        "cuDevicePrimaryCtxGetState",
                                        "cu*StreamGet*",
                                        "cu*FuncGet*",
                                        "cuKernelGet*",
                                        "cudaGetKernel",
                                        "cudaGetFuncBySymbol",
                                        "cu*Occupancy*",
                                        "cuda*GetVersion",
                                        "cudaGetDriverEntryPoint*",
                                        "cuMemGetAddressRange*",
                                        "cuTensorMapEncode*",
                                        NULL};
  return category == CATEGORY_QUERY || category == CATEGORY_LAST_ERROR ||
         (category == CATEGORY_OTHER && matches_any(name, QUERIES));
}
