// The columns of an ANOVA's terms. Any contrasts that sum to 0 give the same tests, so we take
// Haar's, which set half of the levels against the other half, and so on within each half. They are
// orthogonal, and a row has only log2(levels) of them that are not 0.
#pragma once

#include <vector>

#include "base/types.h"
#include "linalg/sparse_qr.h"

namespace occam {

// Each vector has a value for each row.
struct AnovaTerm {
  struct Factor {
    Eigen::VectorXi levels;  // from 1
    Eigen::VectorXi counts;  // of the levels in the row's nest
  };

  std::vector<Factor> factors;  // their contrasts are multiplied together
  Vector multipliers;           // the product of the term's covariates
  Eigen::VectorXi offsets;      // each nest has columns of its own, which follow this many
  Index width = 0;
};

struct TermColumns {
  SparseRows x;   // with the sparsest columns first
  Indices terms;  // to which each column belongs
};

TermColumns term_columns(const std::vector<AnovaTerm>& terms, Index rows);

}  // namespace occam
