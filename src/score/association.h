// Bayes factors, as logarithms, for an association between two variables against none.
#pragma once

#include "base/types.h"

namespace occam {

// The inverse hyperbolic tangent of the correlation, with all its digits when that is near 1. It is
// NaN if a variable is constant, and infinite if the points are on a line, but for rounding error.
double fisher_z(ConstVectorRef x, ConstVectorRef y);

// For `n` normal pairs, where (1 + correlation) / 2 has a Beta(1 / scale, 1 / scale) prior (Ly,
// Verhagen and Wagenmakers, 2016). H1 keeps only the sign of `side`, unless that is 0.
double log_correlation_factor(double z, double n, double scale, int side);

// What the design of a study fixed, in a table of counts.
enum class FixedCounts { total, rows, columns, none };

// Under the priors of Gunel and Dickey (1974), with a `concentration` of at least 1 in each cell.
double log_table_factor(ConstMatrixRef counts, FixedCounts fixed, double concentration);

}  // namespace occam
