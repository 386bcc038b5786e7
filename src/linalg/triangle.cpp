#include "linalg/triangle.h"

#include <Eigen/Jacobi>
#include <algorithm>
#include <array>
#include <cmath>

namespace occam {

namespace {

// Eigen's solver takes longer to set out than a small triangle takes to solve.
void back_substitute(const ConstMatrixRef& r, Index size, double* v) {
  for (Index j = size - 1; j >= 0; --j) {
    const double* const column = r.col(j).data();
    const double value = v[j] /= column[j];
    if (j >= 16) {
      simd::kernels().add_scaled(column, -value, j, v);
    } else {
      for (Index i = 0; i < j; ++i) v[i] -= value * column[i];
    }
  }
}

}  // namespace

Vector solve_upper(ConstMatrixRef r, Vector v) {
  back_substitute(r, v.size(), v.data());
  return v;
}

Vector solve_upper_transposed(ConstMatrixRef r, Vector v) {
  for (Index j = 0; j < v.size(); ++j) {
    v[j] = (v[j] - simd::kernels().dot(r.col(j).data(), v.data(), j)) / r(j, j);
  }
  return v;
}

Matrix invert_upper(ConstMatrixRef r, const Executor& executor) {
  constexpr Index kPanel = 16;
  Matrix inverse = Matrix::Identity(r.rows(), r.cols());
  executor.run(divide_up(r.cols(), kPanel), std::pow(r.cols(), 3) / 3, [&](Index panel) {
    for (Index j = panel * kPanel; j < std::min((panel + 1) * kPanel, r.cols()); ++j) {
      back_substitute(r, j + 1, inverse.col(j).data());
    }
  });
  return inverse;
}

double residual_squares(const Matrix& r, const Vector& b) {
  double squares = 0;
  for (Index i = 0; i < r.rows(); ++i) {
    double residual = r(i, r.cols() - 1);
    for (Index j = i; j < b.size(); ++j) residual -= r(i, j) * b[j];
    squares += residual * residual;
  }
  return squares;
}

double effective_df(ConstMatrixRef inverse, ConstVectorRef roots) {
  return static_cast<double>(roots.size()) - (roots.asDiagonal() * inverse).squaredNorm();
}

bool update_triangle(Matrix& r, Vector x, double weight) {
  const double sign = weight < 0 ? -1 : 1;
  x *= std::sqrt(std::abs(weight));
  for (Index j = 0; j < r.cols(); ++j) {
    const double shear = x[j] / r(j, j);
    const double growth_squared = 1 + sign * shear * shear;
    if (!(growth_squared > 0 && growth_squared < kInfinity)) return false;
    const double growth = std::sqrt(growth_squared);
    const double shrinkage = 1 / growth;
    r(j, j) *= growth;
    for (Index k = j + 1; k < r.cols(); ++k) {
      r(j, k) = (r(j, k) + sign * shear * x[k]) * shrinkage;
      x[k] = growth * x[k] - shear * r(j, k);
    }
  }
  return true;
}

void remove_column(Matrix& r, Index col, Index cols) {
  for (Index j = col; j + 1 < cols; ++j) r.col(j).head(j + 2) = r.col(j + 1).head(j + 2);
  for (Index j = col; j + 1 < cols; ++j) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(r(j, j), r(j + 1, j));
    r.middleCols(j, cols - 1 - j).applyOnTheLeft(j, j + 1, rotation.adjoint());
    r(j + 1, j) = 0;
  }
}

Block row_variances(simd::ConstTile x, const Matrix& inverse) {
  constexpr Index kPanel = 4;
  std::array<double, kPanel * kBlockRows> whitened;
  Block variances = Block::Zero(x.rows);
  for (Index end = x.cols; end > 0; end -= kPanel) {
    const Index width = std::min(kPanel, end);
    const simd::Tile panel{whitened.data(), x.rows, width, kBlockRows};
    simd::kernels().multiply(x.left_cols(end), &inverse(0, end - width), inverse.rows(), panel);
    simd::kernels().add_row_squares(panel, variances.data());
  }
  return variances;
}

}  // namespace occam
