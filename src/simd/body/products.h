// Products of a tile with vectors and small matrices.

// `n` is a multiple of kRowMultiple.
OCCAM_INLINE double packed_dot(const double* x, const double* y, Size n) {
  Pack sums[4] = {};
  for (Size i = 0; i < n; i += 4 * kLanes) {
    OCCAM_UNROLL
    for (Size k = 0; k < 4; ++k) sums[k] += load(x + i + k * kLanes) * load(y + i + k * kLanes);
  }
  return total((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

OCCAM_TARGET inline void scale_rows(ConstTile x, const double* scale, Tile out) {
  for (Size j = 0; j < x.cols; ++j) {
    for (Size i = 0; i < x.rows; i += kLanes) {
      store(load(x.col(j) + i) * load(scale + i), out.col(j) + i);
    }
  }
}

// Keeps a Packs by Cols patch of the result in registers.
template <Size Packs, Size Cols>
OCCAM_INLINE void multiply_panel(ConstTile x, const double* b, Size b_stride, double* out,
                                 Size out_stride) {
  for (Size i = 0; i < x.rows; i += Packs * kLanes) {
    Pack sums[Cols][Packs] = {};
    for (Size j = 0; j < x.cols; ++j) {
      OCCAM_UNROLL
      for (Size k = 0; k < Packs; ++k) {
        const Pack values = load(x.col(j) + i + k * kLanes);
        OCCAM_UNROLL
        for (Size c = 0; c < Cols; ++c) sums[c][k] += values * b[j + c * b_stride];
      }
    }
    OCCAM_UNROLL
    for (Size c = 0; c < Cols; ++c) {
      OCCAM_UNROLL
      for (Size k = 0; k < Packs; ++k) store(sums[c][k], out + c * out_stride + i + k * kLanes);
    }
  }
}

OCCAM_TARGET inline void multiply(ConstTile x, const double* b, Size b_stride, Tile out) {
  constexpr Size kPacks = kLanes == 8 ? 4 : 2;  // AVX-512 has twice as many registers
  Size c = 0;
  for (; c + 4 <= out.cols; c += 4) {
    multiply_panel<kPacks, 4>(x, b + c * b_stride, b_stride, out.col(c), out.stride);
  }
  for (; c < out.cols; ++c) {
    multiply_panel<4, 1>(x, b + c * b_stride, b_stride, out.col(c), out.stride);
  }
}

OCCAM_TARGET inline void add_column_dots(ConstTile x, const double* v, double* sums) {
  for (Size j = 0; j < x.cols; ++j) sums[j] += packed_dot(x.col(j), v, x.rows);
}

OCCAM_TARGET inline void add_row_squares(ConstTile x, double* sums) {
  for (Size i = 0; i < x.rows; i += kLanes) {
    Pack squares = load(sums + i);
    for (Size j = 0; j < x.cols; ++j) squares += load(x.col(j) + i) * load(x.col(j) + i);
    store(squares, sums + i);
  }
}
