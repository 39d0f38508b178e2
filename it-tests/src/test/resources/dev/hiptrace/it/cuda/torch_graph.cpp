// PyTorch's CUDA graphs, which JavaCPP's binding lacks.
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAStream.h>

static at::cuda::CUDAGraph* graph;

extern "C" {
// The default stream cannot be captured.
int64_t leave_default_stream() {
  c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromPool());
  return 0;
}

int64_t begin_capture() {
  graph = new at::cuda::CUDAGraph();
  graph->capture_begin();
  return 0;
}

int64_t end_capture() {
  graph->capture_end();
  return 0;
}

int64_t replay() {
  graph->replay();
  return 0;
}
}
