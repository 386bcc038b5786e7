// The columns of an ANOVA's terms. Any contrasts that sum to 0 give the same tests, so we take
// Haar's, which set half of the levels against the other half, and so on within each half. They are
// orthogonal, and a row has only log2(levels) of them that are not 0.
#pragma once

#include <vector>

#include "base/types.h"
#include "linalg/sparse_qr.h"

namespace occam {

// Each vector has a value for each profile, which is a combination of the factors' levels.
struct AnovaTerm {
  struct Factor {
    Eigen::VectorXi levels;  // from 1
    Eigen::VectorXi counts;  // of the levels in the profile's nest
  };

  std::vector<Factor> factors;  // their contrasts are multiplied together
  Index product = 0;            // which product of covariates multiplies them; 0 is the constant
  Eigen::VectorXi offsets;      // each nest has columns of its own, which follow this many
  Index width = 0;
};

struct TermColumns {
  SparseRows x;          // with the sparsest columns first
  Indices terms;         // to which each column belongs
  Vector squared_norms;  // of each column's contrast, over the levels
};

// Row i has the contrasts of `profiles[i]`, and its value of each product in `multipliers`.
TermColumns term_columns(const std::vector<AnovaTerm>& terms, const Indices& profiles,
                         ConstMatrixRef multipliers);

}  // namespace occam
