// Least squares from the triangle of [X y], with aliased columns found and set aside.
#pragma once

#include "base/executor.h"
#include "base/types.h"

namespace occam {

// What was subtracted from each column and from the response before the decomposition. If any is
// not 0, the first column is the intercept.
struct Centre {
  Vector columns;
  double response = 0;

  // Coefficients of all the centred columns, as those of the user's.
  Vector undo(Vector coefficients) const {
    for (Index j = 1; j < columns.size(); ++j) coefficients[0] -= columns[j] * coefficients[j];
    if (columns.size() > 0) coefficients[0] += response;
    return coefficients;
  }
};

// Coefficients for the columns that earlier columns do not explain.
struct Solution {
  Indices kept;
  Vector coefficients;  // one for each kept column
  Matrix triangle;      // R'R is the weighted cross product of the kept columns
  // A column for each aliased column of X. A new row x can be predicted only if each element of
  // x * null_space is within null_tolerance of 0.
  Matrix null_space;
  Vector null_tolerance;

  Index rank() const { return length(kept); }
  // With a 0 for each aliased column.
  Vector all_coefficients(Index cols) const {
    Vector all = Vector::Zero(cols);
    for (Index k = 0; k < rank(); ++k) all[kept[k]] = coefficients[k];
    return all;
  }
};

struct LeastSquares {
  Solution solution;
  double residual_squares;  // 0 where the residuals are only rounding error
};

// How large the rounding error in each column of the triangle could be, as a norm.
Vector rounding_errors(const Matrix& triangle, const Centre& centre, Index rows);

// A column counts as aliased, and the fit as exact, when what is left of it could be rounding
// error in the data or in the decomposition of `rows` rows. That keeps ill-conditioned columns
// which a fixed tolerance would drop.
LeastSquares solve_least_squares(Matrix triangle, const Centre& centre, Index rows,
                                 double total_weight, const Executor& executor);

}  // namespace occam
