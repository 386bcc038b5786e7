// Dense products and spectral decompositions, compiled once.
#pragma once

#include "base/types.h"

namespace occam {

// a b, and a' b
Matrix product(ConstMatrixRef a, ConstMatrixRef b);
Matrix cross_product(ConstMatrixRef a, ConstMatrixRef b);

struct Spectrum {
  Vector values;  // ascending
  Matrix vectors;
};

Spectrum symmetric_eigen(const Matrix& symmetric);

// A = left diag(values) right', without the values that are only rounding error.
struct Singular {
  Matrix left;
  Vector values;
  Matrix right;
};

Singular singular_values(const Matrix& a);

// R such that R'R = x'x.
Matrix triangle_of(ConstMatrixRef x);

}  // namespace occam
