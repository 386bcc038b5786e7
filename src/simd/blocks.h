// The kernels as functions of blocks, and storage for tiles.
#pragma once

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
