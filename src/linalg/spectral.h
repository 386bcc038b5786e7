// Eigenvalues and singular values, on our vector kernels and with checkpoints. Eigen's solvers
// can't be interrupted, and take about a minute at 4,000 columns, where a model may have 10,000.
// - SelfAdjointEigenSolver takes 1.7 times as long at 200 columns, and 1.8 times at 2,000.
// - BDCSVD takes 2.2 times as long at 200 columns, though 0.7 times at 2,000. With it or JacobiSVD,
//   ridge on tall, unscaled columns of very different sizes loses two to five more digits.
#pragma once

#include "base/executor.h"
#include "base/types.h"

namespace occam {

struct Spectrum {
  Vector values;  // ascending
  Matrix vectors;
};

// The matrix is finite.
Spectrum symmetric_eigen(Matrix symmetric, const Executor& executor);

// A = left diag(values) right', without the values that are only rounding error.
struct Singular {
  Matrix left;
  Vector values;  // descending
  Matrix right;
};

Singular singular_values(const Matrix& a, const Executor& executor);

}  // namespace occam
