#include "kernels.h"
#include "simd.h"

/* One block of the output is held in registers. */
enum { BLOCK_ROWS = 4, BLOCK_VECTORS = 2, BLOCK_COLUMNS = BLOCK_VECTORS * LANES };

#define UNROLLED _Pragma("GCC unroll 4")

static void multiply_block(const struct gemm* gemm, size_t row, size_t column, size_t rows) {
  vec sums[BLOCK_ROWS][BLOCK_VECTORS] = {0};
  const float* inputs[BLOCK_ROWS];
  /* A short block repeats its first row, and does not store the repeats. */
  for (size_t r = 0; r < BLOCK_ROWS; r++)
    inputs[r] = gemm->input + (row + (r < rows ? r : 0)) * gemm->depth;
  for (size_t k = 0; k < gemm->depth; k++) {
    const float* weights = gemm->weights + k * gemm->columns + column;
    UNROLLED for (size_t r = 0; r < BLOCK_ROWS; r++) {
      UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
        sums[r][v] = multiply_add(splat(inputs[r][k]), load(weights + v * LANES), sums[r][v]);
      }
    }
  }
  UNROLLED for (size_t r = 0; r < BLOCK_ROWS; r++) {
    float* output = gemm->output + (row + r) * gemm->columns + column;
    UNROLLED for (size_t v = 0; v < BLOCK_VECTORS; v++) {
      if (r < rows) store(output + v * LANES, maximum(sums[r][v], splat(gemm->floor)));
    }
  }
}

static void multiply_tiles(void* gemm, size_t row, size_t column, size_t rows, size_t columns) {
  for (size_t r = 0; r < rows; r += BLOCK_ROWS) {
    for (size_t c = 0; c < columns; c += BLOCK_COLUMNS)
      multiply_block(gemm, row + r, column + c, rows - r);
  }
}

void run_gemm(pthreadpool_t pool, struct gemm* gemm) {
  pthreadpool_parallelize_2d_tile_2d_dynamic(pool, multiply_tiles, gemm, gemm->rows, gemm->columns,
                                             BLOCK_ROWS, CHANNEL_STEP,
                                             PTHREADPOOL_FLAG_DISABLE_DENORMALS);
}
