// Least squares on sparse rows, by the Givens rotations of George and Heath (1980), with Heath's
// (1982) treatment of aliased columns. Columns are eliminated in order, so the sparsest should come
// first.
#pragma once

#include <vector>

#include "base/executor.h"
#include "base/types.h"

namespace occam {

// Row i has the entries from starts[i] up to starts[i + 1], in any order.
struct SparseRows {
  Indices starts{0};
  Indices columns;
  std::vector<double> values;

  Index rows() const { return length(starts) - 1; }
  void add(Index column, double value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { starts.push_back(length(columns)); }
};

// Q'[X Y], without the rows of X that are 0.
struct SparseQr {
  bool too_large = false;  // the triangle would fill in too much; then nothing else is set
  SparseRows triangle;     // a row for each column that earlier ones do not explain
  Matrix explained;        // the rows of Q'Y beside those
  Matrix residuals;        // and the others

  Index rank() const { return triangle.rows(); }
};

// A column is aliased if no more than its tolerance is left of it.
SparseQr sparse_qr(const SparseRows& x, ConstMatrixRef y, ConstVectorRef tolerances,
                   const Executor& executor);

}  // namespace occam
