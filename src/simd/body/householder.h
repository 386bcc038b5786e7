// Householder QR of a triangle stacked on a tile. Reflector j touches row j of the triangle and
// all of the tile: it is I - tau (1, scale * x_j) (1, scale * x_j)', with x_j left in the tile.

struct Reflectors {
  Tile x;
  double* r;
  double* tau;
  double* scale;
};

// Subtracts step[c] * x_j from each of the Cols columns from `first`, and in the same sweep takes
// their dot products with x_next, which the next reflector needs.
template <Size Cols>
OCCAM_INLINE void sweep(Tile x, Size j, Size next, Size first, const double* step, double* dots) {
  Pack sums[2][Cols] = {};
  Pack steps[Cols];
  OCCAM_UNROLL
  for (Size c = 0; c < Cols; ++c) steps[c] = broadcast(step[c]);
  for (Size i = 0; i < x.rows; i += 2 * kLanes) {
    OCCAM_UNROLL
    for (Size k = 0; k < 2; ++k) {
      const Size row = i + k * kLanes;
      const Pack direction = load(x.col(j) + row);
      Pack updated[Cols];
      OCCAM_UNROLL
      for (Size c = 0; c < Cols; ++c) {
        updated[c] = load(x.col(first + c) + row) - steps[c] * direction;
        store(updated[c], x.col(first + c) + row);
      }
      // Loaded after the stores, because `next` may be the first of the updated columns.
      const Pack following = load(x.col(next) + row);
      OCCAM_UNROLL
      for (Size c = 0; c < Cols; ++c) sums[k][c] += following * updated[c];
    }
  }
  OCCAM_UNROLL
  for (Size c = 0; c < Cols; ++c) dots[c] = total(sums[0][c] + sums[1][c]);
}

// Applies reflector j to the Cols columns from `first`. `dots` holds their products with x_j on
// entry and with x_(j+1) on exit.
template <Size Cols>
OCCAM_INLINE void reflect(const Reflectors& h, Size j, Size first, double* dots) {
  double step[Cols];
  OCCAM_UNROLL
  for (Size c = 0; c < Cols; ++c) {
    double& top = h.r[j + (first + c) * h.x.cols];
    const double along = h.tau[j] * (top + h.scale[j] * dots[c]);
    top -= along;
    step[c] = along * h.scale[j];
  }
  sweep<Cols>(h.x, j, j + 1, first, step, dots);
}

// Makes the reflectors of the Cols columns from `first`, given their products with x_first.
template <Size Cols>
OCCAM_INLINE void triangulate(const Reflectors& h, Size first, double* dots) {
  // Below this a sum of squares has lost digits to underflow, and is rounding noise anyway.
  constexpr double kNegligible = 1e-290;
  double& diagonal = h.r[first + first * h.x.cols];
  if (dots[0] < kNegligible) {
    h.tau[first] = h.scale[first] = 0;
  } else {
    const double reflected = -std::copysign(std::sqrt(diagonal * diagonal + dots[0]), diagonal);
    h.tau[first] = (reflected - diagonal) / reflected;
    h.scale[first] = 1 / (diagonal - reflected);
    diagonal = reflected;
  }
  if constexpr (Cols > 1) {
    reflect<Cols - 1>(h, first, first + 1, dots + 1);
    triangulate<Cols - 1>(h, first + 1, dots + 1);
  }
}

// A panel stays in the first-level cache while all earlier reflectors stream past it.
template <Size Cols>
OCCAM_TARGET void absorb_panel(Reflectors h, Size first) {
  double dots[Cols];
  for (Size c = 0; c < Cols; ++c) dots[c] = packed_dot(h.x.col(0), h.x.col(first + c), h.x.rows);
  for (Size j = 0; j < first; ++j) reflect<Cols>(h, j, first, dots);
  triangulate<Cols>(h, first, dots);
}

OCCAM_TARGET inline void absorb(Tile x, Size first, Size end, double* r, double* scratch) {
  const Reflectors h{x, r, scratch, scratch + x.cols};
  // Narrow panels are slower, so they come first, where few reflectors precede them.
  for (; (end - first) % 4 != 0; ++first) absorb_panel<1>(h, first);
  for (; first < end; first += 4) absorb_panel<4>(h, first);
}
