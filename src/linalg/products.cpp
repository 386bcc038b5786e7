#include "linalg/products.h"

#include <algorithm>

#include "simd/blocks.h"

namespace occam {

// A band of a's rows stays in the second-level cache while all of b streams past it.
Matrix product(ConstMatrixRef a, ConstMatrixRef b, const Executor& executor) {
  constexpr Index kBandValues = Index{1} << 15;
  const Index band =
      std::min(simd::padded(1 + kBandValues / (a.cols() + 1)), std::min(kBlockRows, a.rows() + 1));
  Matrix result(a.rows(), b.cols());
  const double work = static_cast<double>(a.size()) * static_cast<double>(b.cols());
  executor.run(divide_up(a.rows(), band), work, [&](Index k) {
    const Index count = std::min(band, a.rows() - k * band);
    simd::TileBuffer buffer(count, a.cols() + b.cols());
    const simd::Tile both = buffer.tile(simd::padded(count));
    const simd::Tile out = both.middle_cols(a.cols(), b.cols());
    simd::copy_padded(a.middleRows(k * band, count), both.left_cols(a.cols()));
    simd::kernels().multiply(both.left_cols(a.cols()), b.data(), b.outerStride(), out);
    for (Index j = 0; j < b.cols(); ++j) std::copy_n(out.col(j), count, &result(k * band, j));
  });
  return result;
}

Matrix cross_product(ConstMatrixRef a, ConstMatrixRef b, const Executor& executor) {
  return product(a.transpose(), b, executor);
}

Matrix outer_square(ConstMatrixRef a, const Executor& executor) {
  return product(a, a.transpose(), executor);
}

}  // namespace occam
