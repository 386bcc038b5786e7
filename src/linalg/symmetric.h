// Dense products and the symmetric eigenproblem, compiled once.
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

// R such that R'R = x'x.
Matrix triangle_of(ConstMatrixRef x);

}  // namespace occam
