// The array types that every layer shares.
#pragma once

#include <Eigen/Core>
#include <limits>
#include <numeric>
#include <vector>

namespace occam {

using Index = Eigen::Index;
using Indices = std::vector<Index>;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
using VectorRef = Eigen::Ref<Vector>;
using ConstVectorRef = Eigen::Ref<const Vector>;
using MatrixRef = Eigen::Ref<Matrix>;
using ConstMatrixRef = Eigen::Ref<const Matrix>;

// Borrows a matrix's values, for as long as they last.
using MatrixView = Eigen::Map<const Matrix, 0, Eigen::OuterStride<>>;
inline MatrixView view_of(const ConstMatrixRef& x) {
  return {x.data(), x.rows(), x.cols(), Eigen::OuterStride<>(x.outerStride())};
}

// Rows are processed this many at a time: enough to hide a virtual call, few enough to stay in
// the first-level cache.
constexpr Index kBlockRows = 256;

// One value for each row of a block, held on the stack.
using Block = Eigen::Array<double, Eigen::Dynamic, 1, Eigen::ColMajor, kBlockRows, 1>;

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kPi = 3.14159265358979323846;

constexpr Index divide_up(Index count, Index size) { return (count + size - 1) / size; }

// The `part`-th of `parts` nearly equal stretches of [0, count).
struct Range {
  Index begin;
  Index end;

  static Range share(Index count, Index part, Index parts) {
    return {count * part / parts, count * (part + 1) / parts};
  }
  Index size() const { return end - begin; }
  Indices indices() const {
    Indices all(size());
    std::iota(all.begin(), all.end(), begin);
    return all;
  }
};

template <class Container>
Index length(const Container& container) {
  return static_cast<Index>(container.size());
}

inline Vector select_elements(ConstVectorRef x, const Indices& positions) {
  Vector selected(length(positions));
  for (Index k = 0; k < length(positions); ++k) selected[k] = x[positions[k]];
  return selected;
}

inline Matrix select_rows(ConstMatrixRef x, const Indices& rows) {
  Matrix selected(length(rows), x.cols());
  for (Index j = 0; j < x.cols(); ++j) selected.col(j) = select_elements(x.col(j), rows);
  return selected;
}

inline Matrix select_columns(ConstMatrixRef x, const Indices& columns) {
  Matrix selected(x.rows(), length(columns));
  for (Index k = 0; k < length(columns); ++k) selected.col(k) = x.col(columns[k]);
  return selected;
}

}  // namespace occam
