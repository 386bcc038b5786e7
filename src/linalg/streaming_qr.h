// The triangle of a QR decomposition, built from blocks of rows that are seen once.
#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "simd/kernels.h"

namespace occam {

class StreamingQr {
 public:
  StreamingQr(Index cols, const Executor& executor)
      : triangle_(Matrix::Zero(cols, cols)), scratch_(2 * cols), executor_(&executor) {}

  // Takes in the rows of `tile`, and overwrites them.
  void absorb(simd::Tile tile);
  void absorb(ConstMatrixRef rows);
  // Takes in a row for each of the first columns, with its root there and 0 elsewhere.
  void absorb_diagonal(ConstVectorRef roots);
  void reset() { triangle_.setZero(); }

  const Matrix& triangle() const { return triangle_; }

 private:
  Matrix triangle_;
  Vector scratch_;
  const Executor* executor_;
};

// R such that R'R = x'x.
Matrix triangle_of(ConstMatrixRef x, const Executor& executor);

}  // namespace occam
