// Eigenvalues and singular values. Eigen's own solvers can't be interrupted, and take minutes at
// the widths that models may have.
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
  Vector values;
  Matrix right;
};

Singular singular_values(const Matrix& a, const Executor& executor);

}  // namespace occam
