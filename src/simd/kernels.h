// Block kernels, compiled once for each instruction set and chosen when the package loads.
// Eigen stays out of this layer: compiling it for several sets breaks the one-definition rule.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace occam::simd {

using Size = std::ptrdiff_t;

// The number of rows in a tile is a multiple of this, so that kernels need no remainder loops.
constexpr Size kRowMultiple = 32;

// A column-major view that does not own its values.
template <class Value>
struct TileView {
  Value* data;
  Size rows;
  Size cols;
  Size stride;

  Value* col(Size j) const { return data + j * stride; }
  TileView left_cols(Size count) const { return {data, rows, count, stride}; }
  TileView middle_cols(Size first, Size count) const { return {col(first), rows, count, stride}; }
  operator TileView<const Value>() const { return {data, rows, cols, stride}; }
};
using Tile = TileView<double>;
using ConstTile = TileView<const double>;

struct Kernels {
  const char* name;

  // Element by element, for any `n`. The first three may work in place.
  void (*exp)(const double* x, Size n, double* out);
  void (*log)(const double* x, Size n, double* out);
  void (*log1p)(const double* x, Size n, double* out);
  // p = 1 / (1 + exp(-x)) and q = 1 - p, each accurate in its own tail.
  void (*logistic)(const double* x, Size n, double* p, double* q);
  // -2 weight (y log(p) + (1 - y) log(q))
  void (*logistic_loss)(const double* x, const double* y, const double* weight, Size n,
                        double* out);
  // share * a + (1 - share) * b, where no share of an infinity is 0.
  void (*mix)(const double* share, const double* a, const double* b, Size n, double* out);
  // sums += factor * x
  void (*add_scaled)(const double* x, double factor, Size n, double* sums);
  // factor * x + addend, maybe in place.
  void (*affine)(const double* x, double factor, double addend, Size n, double* out);
  // x, y = cosine * x + sine * y, cosine * y - sine * x
  void (*rotate)(double cosine, double sine, Size n, double* x, double* y);
  // x - centre, maybe in place. It prefetches the next `n` values, which the caller will want.
  void (*shift)(const double* x, Size n, double centre, double* out);

  double (*sum)(const double* x, Size n);
  double (*dot)(const double* x, const double* y, Size n);
  double (*sum_inverses)(const double* x, Size n);
  // Both are NaN if any value is NaN or infinite.
  void (*extremes)(const double* x, Size n, double* least, double* greatest);

  // out = diag(scale) x
  void (*scale_rows)(ConstTile x, const double* scale, Tile out);
  // out = x b, where b is column-major with x.cols rows and out.cols columns.
  void (*multiply)(ConstTile x, const double* b, Size b_stride, Tile out);
  // sums += t(x) v
  void (*add_column_dots)(ConstTile x, const double* v, double* sums);
  // sums += rowSums(x^2)
  void (*add_row_squares)(ConstTile x, double* sums);
  // Replaces the square, column-major, upper triangular `r` by the triangle of the Householder QR
  // of r stacked on x. It overwrites x, and uses 2 * x.cols values of `scratch`. A call
  // does the columns from `first` to `end`, and the ones before them must have been done.
  void (*absorb)(Tile x, Size first, Size end, double* r, double* scratch);
};

const Kernels& kernels();

// The sets that this processor can run, fastest first.
std::vector<std::string> instruction_sets();

// For tests and benchmarks. Not to be called while work is running.
void use_instruction_set(const std::string& name);

}  // namespace occam::simd
