#include "linalg/spectral.h"

#include <Eigen/Jacobi>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/products.h"
#include "simd/kernels.h"

namespace occam {
namespace {

void rotate_columns(Matrix& x, Index i, Index j, double cosine, double sine) {
  simd::kernels().rotate(cosine, sine, x.rows(), x.col(i).data(), x.col(j).data());
}

// The matrix is basis T basis', where T has these two diagonals.
struct Tridiagonal {
  Vector diagonal;
  Vector beside;
  Matrix basis;
};

// Replaces the lower triangle of `a` by that of H a H, where H = I - v v' and |v|^2 = 2.
void reflect_both_sides(MatrixRef a, const double* v) {
  const simd::Kernels& kernels = simd::kernels();
  const Index size = a.rows();
  Vector product = Vector::Zero(size);
  double* const w = product.data();
  for (Index j = 0; j < size; ++j) {
    w[j] += kernels.dot(&a(j, j), v + j, size - j);
    kernels.add_scaled(&a(j, j) + 1, v[j], size - j - 1, w + j + 1);
  }
  kernels.add_scaled(v, -kernels.dot(v, w, size) / 2, size, w);
  for (Index j = 0; j < size; ++j) {
    kernels.add_scaled(v + j, -w[j], size - j, &a(j, j));
    kernels.add_scaled(w + j, -v[j], size - j, &a(j, j));
  }
}

// By Householder's reflections, each of which is kept in the column that it clears. No element of
// `a` is over 1.
Tridiagonal tridiagonalise(Matrix& a, const Executor& executor) {
  const simd::Kernels& kernels = simd::kernels();
  const Index size = a.rows();
  Tridiagonal result{Vector(size), Vector::Zero(size), Matrix::Identity(size, size)};
  for (Index k = 0; k + 1 < size; ++k) {
    executor.checkpoint();
    const Index rest = size - k - 1;
    double* const v = &a(k + 1, k);
    const double norm = std::copysign(std::sqrt(kernels.dot(v, v, rest)), v[0]);
    result.beside[k] = -norm;
    v[0] += norm;
    kernels.affine(v, std::abs(norm) > 1e-100 ? 1 / std::sqrt(norm * v[0]) : 0, 0, rest, v);
    reflect_both_sides(a.bottomRightCorner(rest, rest), v);
  }
  result.diagonal = a.diagonal();
  for (Index k = size - 2; k >= 0; --k) {
    executor.checkpoint();
    const Index rest = size - k - 1;
    for (Index j = k + 1; j < size; ++j) {
      double* const column = &result.basis(k + 1, j);
      kernels.add_scaled(&a(k + 1, k), -kernels.dot(&a(k + 1, k), column, rest), rest, column);
    }
  }
  return result;
}

// One implicit QR step, with Wilkinson's shift, on the block from `first` to `last`.
void chase_bulge(Tridiagonal& t, Index first, Index last) {
  Vector& d = t.diagonal;
  Vector& e = t.beside;
  const double gap = (d[last - 1] - d[last]) / 2;
  const double shift = d[last] - e[last - 1] * e[last - 1] /
                                     (gap + std::copysign(std::hypot(gap, e[last - 1]), gap));
  double kept = d[first] - shift;
  double bulge = e[first];
  for (Index k = first; k < last; ++k) {
    const double norm = std::hypot(kept, bulge);
    const double c = norm > 0 ? kept / norm : 1;
    const double s = norm > 0 ? bulge / norm : 0;
    if (k > first) e[k - 1] = norm;
    const double change = s * (d[k + 1] - d[k]) + 2 * c * e[k];
    d[k] += s * change;
    d[k + 1] -= s * change;
    kept = e[k] = c * change - e[k];
    bulge = s * e[k + 1];
    e[k + 1] *= c;
    rotate_columns(t.basis, k, k + 1, c, s);
  }
}

}  // namespace

Spectrum symmetric_eigen(Matrix symmetric, const Executor& executor) {
  const Index size = symmetric.rows();
  if (size == 0) return {};
  const double scale = std::max(symmetric.cwiseAbs().maxCoeff(), 1e-300);
  symmetric /= scale;
  Tridiagonal t = tridiagonalise(symmetric, executor);
  const auto splits_after = [&](Index k) {
    const double noise = std::abs(t.diagonal[k]) + std::abs(t.diagonal[k + 1]) + kEpsilon;
    if (!(std::abs(t.beside[k]) > kEpsilon * noise)) t.beside[k] = 0;
    return t.beside[k] == 0;
  };
  for (Index last = size - 1; last > 0; --last) {
    // Convergence is cubic, and takes two or three steps.
    for (int step = 0; step < 100 && !splits_after(last - 1); ++step) {
      executor.checkpoint();
      Index first = last - 1;
      while (first > 0 && !splits_after(first - 1)) --first;
      chase_bulge(t, first, last);
    }
  }
  Indices order(size);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return t.diagonal[a] < t.diagonal[b]; });
  return {scale * select_elements(t.diagonal, order), select_columns(t.basis, order)};
}

// The eigenvectors of A'A come close, but lose the small values. Jacobi's rotations of the columns
// finish the job, in a sweep or two.
Singular singular_values(const Matrix& a, const Executor& executor) {
  Matrix right = symmetric_eigen(cross_product(a, a, executor), executor).vectors;
  Matrix rotated = product(a, right, executor);
  const auto dot = [&](Index i, Index j) {
    return simd::kernels().dot(rotated.col(i).data(), rotated.col(j).data(), a.rows());
  };
  const double noise = 8 * kEpsilon * a.norm();
  Vector squares = rotated.colwise().squaredNorm();
  bool changed = true;
  for (int sweep = 0; changed && sweep < 30; ++sweep) {
    changed = false;
    for (Index i = 0; i < a.cols(); ++i) {
      executor.checkpoint();
      for (Index j = 0; j < i; ++j) {
        if (std::min(squares[i], squares[j]) <= noise * noise) continue;
        const double cross = dot(i, j);
        if (cross * cross <= 1e-27 * squares[i] * squares[j]) continue;
        Eigen::JacobiRotation<double> rotation;
        rotation.makeJacobi(squares[i], cross, squares[j]);
        rotate_columns(rotated, i, j, rotation.c(), -rotation.s());
        rotate_columns(right, i, j, rotation.c(), -rotation.s());
        squares[i] = dot(i, i);
        squares[j] = dot(j, j);
        changed = true;
      }
    }
  }
  Indices kept;
  for (Index j = 0; j < a.cols(); ++j) {
    if (std::sqrt(squares[j]) > 50 * noise) kept.push_back(j);
  }
  std::stable_sort(kept.begin(), kept.end(),
                   [&](Index i, Index j) { return squares[i] > squares[j]; });
  const Vector values = select_elements(squares, kept).cwiseSqrt();
  return {select_columns(rotated, kept) * values.cwiseInverse().asDiagonal(), values,
          select_columns(right, kept)};
}

}  // namespace occam
