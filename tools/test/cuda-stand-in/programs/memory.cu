// Loads, stores and atomics, and the indices of threads.

// The compiler's own exp, log, sin and their kin: a few approximate instructions among many exact ones.
extern "C" __global__ void library(const float *x, float *y) {
  float a = x[threadIdx.x];
  float results[] = {__expf(a), logf(a), tanhf(a), erff(a), rsqrtf(a), __sinf(a), __cosf(a), __log2f(a), __fdividef(3, a)};
  for (int i = 0; i < 9; i++) y[threadIdx.x * 9 + i] = results[i];
}

extern "C" __global__ void indices(unsigned *out) {
  unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[block * blockDim.x * blockDim.y * blockDim.z + thread] =
      gridDim.z * 1000000 + blockIdx.z * 100000 + blockIdx.y * 10000 + blockIdx.x * 1000 +
      threadIdx.z * 100 + threadIdx.y * 10 + threadIdx.x;
}

template <class Vector> __device__ Vector mixed(Vector v) {
  v.x += v.y;
  return v;
}

// Reverses 32 vectors through shared memory, and adds the second element of each to its first, twice.
template <class Vector> __device__ void reverse(const Vector *in, Vector *out) {
  __shared__ Vector tile[32];
  tile[threadIdx.x] = mixed(in[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = mixed(tile[31 - threadIdx.x]);
}

// With __restrict__, the loads go through the read-only cache.
#define REVERSE(V) \
  extern "C" __global__ void reverse_##V(const V *in, V *out) { reverse(in, out); } \
  extern "C" __global__ void cached_##V(const V *__restrict__ in, V *__restrict__ out) { reverse(in, out); }
REVERSE(float2)
REVERSE(float4)
REVERSE(int2)
REVERSE(int4)

extern "C" __global__ void scale(const float *__restrict__ x, const int *__restrict__ shift, float *y, float by, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] = x[i] * by + shift[i];
}

extern "C" __global__ void narrow(const signed char *bytes, const unsigned short *halves, int *sums, short *low) {
  int sum = bytes[threadIdx.x] + halves[threadIdx.x];
  sums[threadIdx.x] = sum;
  low[threadIdx.x] = sum;
}

// An array that is indexed by a value lives in local memory.
extern "C" __global__ void sortEach(int *values, int n) {
  int own[16];
  values += threadIdx.x * n;
  for (int i = 0; i < n; i++) {
    int j = i;
    for (; j > 0 && own[j - 1] > values[i]; j--) own[j] = own[j - 1];
    own[j] = values[i];
  }
  __syncthreads();
  for (int i = 0; i < n; i++) values[i] = own[i];
}

extern "C" __global__ void histogram(const int *values, int *counts, float *sums, int bins) {
  extern __shared__ int own[];
  if (threadIdx.x < bins) own[threadIdx.x] = 0;
  __syncthreads();
  int value = values[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(own + value % bins, 1);
  atomicAdd(sums + value % bins, value / 4.0f);
  __syncthreads();
  if (threadIdx.x < bins) atomicAdd(counts + threadIdx.x, own[threadIdx.x]);
}

extern "C" __global__ void atomics(const int *values, int *totals, int *tickets, float *floats) {
  int value = values[threadIdx.x];
  tickets[atomicAdd(totals, 1)] = 1;
  atomicMin(totals + 1, value);
  atomicMax(totals + 2, value);
  atomicMax((unsigned *)totals + 3, (unsigned)value);
  atomicAnd(totals + 4, value | 0xf0);
  atomicOr(totals + 5, value & 0xf0f);
  atomicXor(totals + 6, value);
  atomicAdd(totals + 8, atomicExch(totals + 7, 5));
  for (int seen = 0, old; (old = atomicCAS(totals + 9, seen, seen + value)) != seen;) seen = old;
  atomicAdd(floats, 1e-40f);
  // The compiler leaves it to the assembler to turn an atomic whose result is unused into a reduction.
  asm volatile("red.global.add.s32 [%0], %1;" ::"l"(__cvta_generic_to_global(totals + 10)), "r"(value));
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(__cvta_generic_to_global(floats + 1)), "f"(0.5f));
}
