// Operations on an upper triangular R, which stands for the cross product R'R.
#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "simd/kernels.h"

namespace occam {

// R^-1 v and R^-T v.
Vector solve_upper(ConstMatrixRef r, Vector v);
Vector solve_upper_transposed(ConstMatrixRef r, Vector v);

Matrix invert_upper(ConstMatrixRef r, const Executor& executor);

// For the triangle of [X y], |y - X b|^2. The columns past the end of b have no coefficient.
double residual_squares(const Matrix& r, const Vector& b);

// The trace of a ridge fit's hat matrix, given R^-1 for X'X + diag(roots)^2.
double effective_df(ConstMatrixRef inverse, ConstVectorRef roots);

// Makes `r` the triangle of R'R + weight * x x'. Returns false, leaving `r` unusable, where a
// negative weight leaves no positive definite matrix.
bool update_triangle(Matrix& r, Vector x, double weight);

// Restores the triangle after column `col` of its first `cols` is taken out. The later columns
// move one to the left.
void remove_column(Matrix& r, Index col, Index cols);

// x (R'R)^-1 x' for each row x of the tile, given R^-1.
Block row_variances(simd::ConstTile x, const Matrix& inverse);

}  // namespace occam
