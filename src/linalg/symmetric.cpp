#include "linalg/symmetric.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "linalg/streaming_qr.h"
#include "simd/kernels.h"

namespace occam {

Matrix product(ConstMatrixRef a, ConstMatrixRef b) { return a * b; }
Matrix cross_product(ConstMatrixRef a, ConstMatrixRef b) { return product(a.transpose(), b); }

Spectrum symmetric_eigen(const Matrix& symmetric) {
  if (symmetric.size() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(symmetric);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

// The eigenvectors of A'A come close, but lose the small values. Jacobi's rotations of the columns
// finish the job, in a sweep or two.
Singular singular_values(const Matrix& a) {
  Matrix right = symmetric_eigen(cross_product(a, a)).vectors;
  Matrix rotated = product(a, right);
  const auto dot = [&](Index i, Index j) {
    return simd::kernels().dot(rotated.col(i).data(), rotated.col(j).data(), a.rows());
  };
  const double noise = 8 * kEpsilon * a.norm();
  Vector squares = rotated.colwise().squaredNorm();
  bool changed = true;
  for (int sweep = 0; changed && sweep < 30; ++sweep) {
    changed = false;
    for (Index i = 0; i < a.cols(); ++i) {
      for (Index j = 0; j < i; ++j) {
        if (std::min(squares[i], squares[j]) <= noise * noise) continue;
        const double cross = dot(i, j);
        if (cross * cross <= 1e-27 * squares[i] * squares[j]) continue;
        Eigen::JacobiRotation<double> rotation;
        rotation.makeJacobi(squares[i], cross, squares[j]);
        rotated.applyOnTheRight(i, j, rotation);
        right.applyOnTheRight(i, j, rotation);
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
  const Vector values = select_columns(squares.transpose(), kept).transpose().cwiseSqrt();
  return {select_columns(rotated, kept) * values.cwiseInverse().asDiagonal(), values,
          select_columns(right, kept)};
}

Matrix triangle_of(ConstMatrixRef x) {
  StreamingQr qr(x.cols());
  qr.absorb(x);
  return qr.triangle();
}

}  // namespace occam
