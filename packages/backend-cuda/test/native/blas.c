// The product as NVIDIA's manual defines it, in column-major order, compiled against NVIDIA's header.
#include <cublas_v2.h>
#include <stdint.h>
#include <stdlib.h>

#define ON_HOST(address) ((float *)((uintptr_t)(address) ^ (1ull << 48)))

struct cublasContext { cudaStream_t stream; cublasMath_t mode; };

cublasStatus_t cublasCreate(cublasHandle_t *handle) { *handle = calloc(1, sizeof **handle); return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasDestroy(cublasHandle_t handle) { free(handle); return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) { handle->stream = stream; return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) { handle->mode = mode; return CUBLAS_STATUS_SUCCESS; }

static float factor(cublasHandle_t handle, cublasOperation_t operation, const float *matrix, int leading, int row, int column) {
  union { float number; uint32_t bits; } x = {
    ON_HOST(matrix)[operation == CUBLAS_OP_N ? row + column * leading : column + row * leading]
  };
  if (handle->mode == CUBLAS_TF32_TENSOR_OP_MATH) x.bits &= ~0x1fffu;
  return x.number;
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                         int m, int n, int k, const float *alpha, const float *A, int lda,
                                         long long strideA, const float *B, int ldb, long long strideB,
                                         const float *beta, float *C, int ldc, long long strideC, int batchCount) {
  if (!handle->stream || lda < (transa == CUBLAS_OP_N ? m : k) || ldb < (transb == CUBLAS_OP_N ? k : n) || ldc < m)
    return CUBLAS_STATUS_INVALID_VALUE;
  for (; batchCount > 0; batchCount--, A += strideA, B += strideB, C += strideC) {
    for (int i = 0; i < m; i++) {
      for (int j = 0; j < n; j++) {
        float sum = 0, *c = ON_HOST(C) + i + j * ldc;
        for (int l = 0; l < k; l++) sum += factor(handle, transa, A, lda, i, l) * factor(handle, transb, B, ldb, l, j);
        *c = *alpha * sum + (*beta == 0 ? 0 : *beta * *c);
      }
    }
  }
  return CUBLAS_STATUS_SUCCESS;
}
