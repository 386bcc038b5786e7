// Sums of squares in each error stratum: the contrast scores of one within-subject term, regressed
// on the between-subject columns.
#pragma once

#include <optional>
#include <vector>

#include "base/executor.h"
#include "base/types.h"
#include "fit/cell_means.h"

namespace occam {

// Positions among a stratum's columns.
struct EffectTest {
  Indices effect;
  Indices given;
};

struct StratumPlan {
  std::vector<bool> factors;  // whether each within-subject factor is in its term
  Indices columns;            // between subjects
  std::vector<EffectTest> tests;
};

struct StratumSquares {
  std::optional<Index>
      aliased;     // the first column that earlier ones explain; then nothing else is set
  Vector effects;  // for each test
  double error = kNaN;
  double epsilon = kNaN;  // of Greenhouse and Geisser
};

// `cells` and `levels` are as for to_contrast_scores(). Subjects with the same between-subject
// values share a profile, and `columns` has a row for each profile.
std::vector<StratumSquares> analyse_strata(Matrix cells, const Indices& levels,
                                           const Codes& profiles, ConstMatrixRef columns,
                                           const std::vector<StratumPlan>& plans,
                                           const Executor& executor);

}  // namespace occam
