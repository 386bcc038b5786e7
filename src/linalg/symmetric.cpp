#include "linalg/symmetric.h"

#include <Eigen/Eigenvalues>

#include "linalg/streaming_qr.h"

namespace occam {

Matrix product(ConstMatrixRef a, ConstMatrixRef b) { return a * b; }
Matrix cross_product(ConstMatrixRef a, ConstMatrixRef b) { return product(a.transpose(), b); }

Spectrum symmetric_eigen(const Matrix& symmetric) {
  if (symmetric.size() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(symmetric);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

Matrix triangle_of(ConstMatrixRef x) {
  StreamingQr qr(x.cols());
  qr.absorb(x);
  return qr.triangle();
}

}  // namespace occam
