// The sums of squares in one error stratum, from a regression of its scores on the terms.
#pragma once

#include <vector>

#include "base/executor.h"
#include "base/types.h"
#include "fit/anova_terms.h"
#include "fit/cell_means.h"
#include "linalg/sparse_qr.h"

namespace occam {

// The regression on all the terms.
struct StratumFit {
  SparseQr qr;
  // For each column: its term, the squared norm of its contrast, and the least of it that counts.
  Indices terms;
  Vector squared_norms;
  Vector tolerances;
};

// Rows of `scores` with the same level of every factor share a profile. `products` has their values
// of each product of covariates, other than the constant.
StratumFit fit_profiles(const std::vector<AnovaTerm>& terms, ConstMatrixRef products,
                        ConstMatrixRef scores, const Codes& profiles, const Executor& executor);

// Each row of `scores` is a profile of its own. Terms and scores are averaged over each unit, such
// as a block, and what varies within the units is left to other strata.
StratumFit fit_units(const std::vector<AnovaTerm>& terms, ConstMatrixRef products,
                     ConstMatrixRef scores, const Codes& units, const Executor& executor);

// What the `effect` terms explain beyond the `given` ones.
struct EffectTest {
  Indices effect;
  Indices given;
};

// Ranks count the coefficients of one column of scores.
struct StratumSquares {
  Vector effects;  // for each test
  Vector effect_ranks;
  Index rank = 0;
  double error = kNaN;
  double epsilon = kNaN;  // of Greenhouse and Geisser
};

StratumSquares test_effects(const StratumFit& stratum, Index terms,
                            const std::vector<EffectTest>& tests, const Executor& executor);

}  // namespace occam
