// A driver that keeps memory on the host and runs no kernel, but prints what each launch is given.
// It is compiled against NVIDIA's header, so it has the real symbols and reads its arguments as the real types.
#include <cuda.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An address on the device is not one on the host, and needs more than 48 bits.
#define DEVICE_BIT (1ull << 48)
#define ON_HOST(address) ((void *)((address) ^ DEVICE_BIT))
#define REQUIRE(condition) if (!(condition)) return CUDA_ERROR_INVALID_VALUE
#define IN_CONTEXT if (current != &primary) return CUDA_ERROR_INVALID_CONTEXT

struct CUctx_st { _Atomic int holders, objects; };
struct CUstream_st { unsigned flags; };
struct CUevent_st { int polls; };

static struct CUctx_st primary;
static _Thread_local CUcontext current;

static void *make(size_t bytes) { primary.objects++; return malloc(bytes); }
static CUresult destroy(void *object) { IN_CONTEXT; primary.objects--; free(object); return CUDA_SUCCESS; }
static int isOurs(CUstream stream) { return stream && stream->flags == CU_STREAM_NON_BLOCKING; }

__attribute__((destructor)) static void reportLeaks(void) {
  if (getenv("REPORT_LEAKS")) printf("{\"holders\": %d, \"objects\": %d}\n", primary.holders, primary.objects);
}

CUresult cuInit(unsigned flags) { REQUIRE(flags == 0); return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int *version) { *version = CUDA_VERSION; return CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { *count = 1; return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { *device = ordinal + 5; return CUDA_SUCCESS; }

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  snprintf(name, length, "Device %d in C", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  REQUIRE(device == 5);
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 8; return CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 6; return CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 82; return CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: *value = 1536; return CUDA_SUCCESS;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  REQUIRE(device == 5);
  primary.holders++;
  *context = &primary;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) { REQUIRE(device == 5); primary.holders--; return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { current = context; return CUDA_SUCCESS; }

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  IN_CONTEXT;
  *free = 5ull << 30;
  *total = 24ull << 30;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  IN_CONTEXT;
  if (bytes >= 5ull << 30) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = (CUdeviceptr)make(bytes) ^ DEVICE_BIT;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) { return destroy(ON_HOST(address)); }
CUresult cuMemFreeHost(void *address) { return destroy(address); }

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
  IN_CONTEXT;
  REQUIRE(flags == 0);
  *address = make(bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  REQUIRE(isOurs(stream));
  memcpy(ON_HOST(to), from, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  REQUIRE(isOurs(stream));
  memcpy(to, ON_HOST(from), bytes);
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  IN_CONTEXT;
  (*stream = make(sizeof **stream))->flags = flags;
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) { return destroy(stream); }
CUresult cuStreamSynchronize(CUstream stream) { REQUIRE(isOurs(stream)); return CUDA_SUCCESS; }

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  IN_CONTEXT;
  REQUIRE(flags == CU_EVENT_DISABLE_TIMING);
  *event = make(sizeof **event);
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) { return destroy(event); }
CUresult cuEventRecord(CUevent event, CUstream stream) { REQUIRE(isOurs(stream)); event->polls = 3; return CUDA_SUCCESS; }
CUresult cuEventQuery(CUevent event) { return event->polls-- > 0 ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS; }
CUresult cuEventSynchronize(CUevent event) { event->polls = 0; return CUDA_SUCCESS; }

// It captures nothing, and like a driver before 11.4 it has no cuGraphInstantiateWithFlags.
CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) { return CUDA_ERROR_INVALID_HANDLE; }
CUresult cuGraphDestroy(CUgraph graph) { return CUDA_ERROR_INVALID_HANDLE; }
CUresult cuGraphExecDestroy(CUgraphExec graph) { return CUDA_ERROR_INVALID_HANDLE; }

// A module, and its function, is its text.
CUresult cuModuleLoadDataEx(CUmodule *module, const void *ptx, unsigned count, CUjit_option *options, void **values) {
  IN_CONTEXT;
  REQUIRE(count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER && options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  // The real compiler runs on its caller's stack too.
  volatile char deep[4 << 20];
  for (size_t i = sizeof deep; i > 0; i -= 4096) deep[i - 1] = 0;
  if (strstr(ptx, "refused")) {
    snprintf(values[0], (uintptr_t)values[1], "ptxas says no");
    return CUDA_ERROR_INVALID_PTX;
  }
  *module = (CUmodule)strcpy(make(strlen(ptx) + 1), ptx);
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) { return destroy(module); }

CUresult cuModuleGetFunction(CUfunction *kernel, CUmodule module, const char *name) {
  *kernel = (CUfunction)strstr((char *)module, name);
  return *kernel ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned shared, CUstream stream, void **parameters,
                        void **extra) {
  IN_CONTEXT;
  REQUIRE(isOurs(stream) && !extra && !shared);
  if (strncmp((char *)kernel, "isotensor_printed", 17)) return CUDA_SUCCESS;
  printf("{\"grid\": [%u, %u, %u], \"block\": [%u, %u, %u]", gridX, gridY, gridZ, blockX, blockY, blockZ);
  char type[4], name[64];
  for (char *at = (char *)kernel; (at = strstr(at + 1, " .param ")); parameters++) {
    sscanf(at, " .param .%3s %63[A-Za-z0-9_]", type, name);
    if (type[0] == 's') printf(", \"%s\": %d", name, *(int *)*parameters);
    else if (type[0] == 'f') printf(", \"%s\": %g", name, *(float *)*parameters);
    else printf(", \"%s\": %d", name, *(int *)ON_HOST(*(CUdeviceptr *)*parameters));
  }
  puts("}");
  fflush(stdout);
  return CUDA_SUCCESS;
}
