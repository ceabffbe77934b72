// Threads that work together, through barriers and the instructions of a warp.

const unsigned ALL = 0xffffffff;
const int TILE = 8;

extern "C" __global__ void __launch_bounds__(TILE * TILE)
    product(const float *a, const float *b, float *c, int m, int n, int k) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < k; start += TILE) {
    left[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    right[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < TILE; i++) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

extern "C" __global__ void prefixSums(int *values) {
  __shared__ int totals[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = values[threadIdx.x];
  for (int distance = 1; distance < 32; distance *= 2) {
    int before = __shfl_up_sync(ALL, sum, distance);
    if (lane >= distance) sum += before;
  }
  if (lane == 31) totals[warp] = sum;
  __syncthreads();
  for (int i = 0; i < warp; i++) sum += totals[i];
  values[threadIdx.x] = sum;
}

extern "C" __global__ void shuffles(float *out, int by, int width) {
  float own = threadIdx.x;
  out += 4 * threadIdx.x;
  out[0] = __shfl_sync(ALL, own, by, width);
  out[1] = __shfl_up_sync(ALL, own, by, width);
  out[2] = __shfl_down_sync(ALL, own, by, width);
  out[3] = __shfl_xor_sync(ALL, own, by, width);
}

extern "C" __global__ void votes(const int *values, int *out) {
  int value = values[threadIdx.x];
  out += 8 * threadIdx.x;
  out[0] = __all_sync(ALL, value > 0);
  out[1] = __any_sync(ALL, value > 0);
  out[2] = __uni_sync(ALL, value > 0);
  out[3] = __reduce_add_sync(ALL, value);
  out[4] = __reduce_min_sync(ALL, value);
  out[5] = __reduce_max_sync(ALL, (unsigned)value);
  unsigned positive = out[6] = __ballot_sync(ALL, value > 0);
  out[7] = value > 0 ? __reduce_or_sync(positive, value) : __reduce_xor_sync(~positive, value);
}

extern "C" __global__ void rotateInWarp(int *values, int turns) {
  __shared__ int slots[64];
  int value = values[threadIdx.x];
  for (int i = 0; i < turns; i++) {
    slots[threadIdx.x] = value;
    __syncwarp();
    value = slots[(threadIdx.x & 32) + (threadIdx.x + 1) % 32];
    __syncwarp();
  }
  values[threadIdx.x] = value;
}

__device__ unsigned tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return bits;
}

// c (16 x 8) += a (16 x 8) b (8 x 8), all by rows. CUDA C has no name for this instruction.
extern "C" __global__ void tensorCore(const float *a, const float *b, float *c) {
  int group = threadIdx.x / 4, member = threadIdx.x % 4;
  float *upper = c + group * 8 + 2 * member, *lower = upper + 64;
  a += group * 8 + member;
  b += member * 8 + group;
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
      : "r"(tf32(a[0])), "r"(tf32(a[64])), "r"(tf32(a[4])), "r"(tf32(a[68])), "r"(tf32(b[0])), "r"(tf32(b[32])));
}
