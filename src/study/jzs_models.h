// The marginal likelihoods of the models of an ANOVA, under the JZS priors of Rouder, Morey,
// Speckman and Province (2012). Every model has subjects, and subjects by each within-subject
// effect but the highest (van den Bergh, Wagenmakers and Aust, 2023).
#pragma once

#include <vector>

#include "base/executor.h"
#include "base/types.h"
#include "fit/anova.h"
#include "study/jzs_quadrature.h"

namespace occam {

// An effect is a between-subject term in a stratum. The first term is the mean.
struct JzsDesign {
  ConstMatrixRef cells;   // a row for each subject, and a column for each within-subject cell
  const Indices& levels;  // of the within-subject factors
  const std::vector<AnovaTerm>& terms;
  ConstMatrixRef products;
  Codes profiles;
  Indices term_of;
  Indices stratum_of;  // bit k stands for within-subject factor k
};

using EffectSet = std::vector<bool>;

struct JzsModels {
  enum class Status { kOk, kTooLarge, kAliased, kNoError };

  Status status = Status::kOk;
  Vector log_evidence;  // less a constant that depends only on the number of observations
  Vector errors;        // bounds on the relative errors; 0 by quadrature
  Vector bics;          // summed over the strata, each with its own N
};

JzsModels jzs_models(const JzsDesign& design, const std::vector<EffectSet>& models,
                     JzsScales scales, const Executor& executor);

}  // namespace occam
