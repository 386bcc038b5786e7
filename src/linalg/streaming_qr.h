// The triangle of a QR decomposition, built from blocks of rows that are seen once.
#pragma once

#include "base/types.h"
#include "simd/kernels.h"

namespace occam {

class StreamingQr {
 public:
  explicit StreamingQr(Index cols) : triangle_(Matrix::Zero(cols, cols)), scratch_(2 * cols) {}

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
};

}  // namespace occam
