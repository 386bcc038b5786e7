// The kernels as functions of blocks, and storage for tiles.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/types.h"
#include "simd/kernels.h"

namespace occam::simd {

inline Block apply(void (*kernel)(const double*, Size, double*), const Block& x) {
  Block out(x.size());
  kernel(x.data(), x.size(), out.data());
  return out;
}

inline Block exp(const Block& x) { return apply(kernels().exp, x); }
inline Block log(const Block& x) { return apply(kernels().log, x); }
inline Block log1p(const Block& x) { return apply(kernels().log1p, x); }
inline double sum(const Block& x) { return kernels().sum(x.data(), x.size()); }

inline Block mix(const Block& share, const Block& a, const Block& b) {
  Block out(share.size());
  kernels().mix(share.data(), a.data(), b.data(), share.size(), out.data());
  return out;
}

constexpr Index padded(Index rows) { return divide_up(rows, kRowMultiple) * kRowMultiple; }

// Probabilities in proportion to exp(log_weights). NaN gets none, and nothing overflows.
inline Vector normalise_log_weights(ConstVectorRef log_weights) {
  double largest = -kInfinity;
  for (Index i = 0; i < log_weights.size(); ++i) largest = std::fmax(largest, log_weights[i]);
  const Vector weights = log_weights.unaryExpr([largest](double value) {
    if (std::isnan(value) || value == -kInfinity) return 0.0;
    return value == largest ? 1.0 : std::exp(value - largest);
  });
  return weights / weights.sum();
}

// Applies a function of blocks to a vector of any length.
template <class Function>
Vector by_blocks(ConstVectorRef x, const Function& f) {
  Vector out(x.size());
  for (Index first = 0; first < x.size(); first += kBlockRows) {
    const Index count = std::min(kBlockRows, x.size() - first);
    out.segment(first, count) = f(Block(x.segment(first, count)));
  }
  return out;
}

// The rows of the tile beyond those of `x` are set to 0.
inline void copy_padded(ConstMatrixRef x, Tile tile) {
  for (Index j = 0; j < tile.cols; ++j) {
    std::copy_n(x.col(j).data(), x.rows(), tile.col(j));
    std::fill(tile.col(j) + x.rows(), tile.col(j) + tile.rows, 0.0);
  }
}

// Uninitialised room for a tile of up to `rows` rows, with columns that start on cache lines.
class TileBuffer {
 public:
  TileBuffer(Index rows, Index cols)
      // The extra line keeps the columns from competing for the same cache sets.
      : cols_(cols), stride_(padded(rows) + kLine), storage_(stride_ * cols + kLine) {}

  Tile tile(Index rows) { return {storage_.data() + lead(), rows, cols_, stride_}; }
  ConstTile tile(Index first_row, Index rows) const {
    return {storage_.data() + lead() + first_row, rows, cols_, stride_};
  }

 private:
  static constexpr Index kLine = 8;  // doubles in a cache line

  Index lead() const {
    const auto position = reinterpret_cast<std::uintptr_t>(storage_.data()) / sizeof(double);
    return kLine - static_cast<Index>(position % kLine);
  }

  Index cols_;
  Index stride_;
  Vector storage_;
};

}  // namespace occam::simd
