// The JZS marginal likelihood of a model whose effects are independent. Given sigma, so are the
// strata, and it is three nested integrals: over sigma, each stratum's g of subjects, and each
// effect's g. Trapezoid rules on their logarithms converge geometrically.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "base/executor.h"
#include "base/types.h"
#include "score/g_prior.h"
#include "study/jzs_stratum.h"

namespace occam {

struct JzsScales {
  double fixed;
  double random;
  double covariates;
};

// The integral over one g, of the effects that share it.
class EffectIntegral {
 public:
  struct Part {
    const SharedG* effect;
    Index stratum;
  };

  EffectIntegral(std::vector<Part> parts, JzsScales scales, double accuracy);

  // Given sigma^2 and the error variance of each stratum.
  double log_value(double variance, ConstVectorRef error_variances);

  const std::vector<Part>& parts() const { return parts_; }
  const GRule& rule() const { return rule_; }

 private:
  std::vector<Part> parts_;
  GRule rule_;
  Vector totals_;  // the variance at each g
};

// The values of log(sigma^2) on which the models of a design agree, so that they can share their
// strata's integrals.
struct VarianceGrid {
  double origin;
  double step;
  double accuracy;
  bool keeps_posteriors;  // of the variances and each g, at every node

  double variance(Index node) const;
};

// What a stratum's effects give at one sigma and one error variance.
struct ErrorNode {
  double error_variance;
  double log_covariates = 0;          // the integral over their g
  std::vector<Vector> probabilities;  // of each effect's g
};

// A stratum's integral at one sigma, with the posterior of its error variance.
struct Slice {
  double log_value = 0;
  Vector probabilities;
  std::deque<ErrorNode> nodes;
};

class StratumIntegral {
 public:
  // `averaged` is 0 for the finest stratum, whose error variance is sigma^2.
  StratumIntegral(StratumModel model, double averaged, JzsScales scales, VarianceGrid grid);
  // Its effects' integrals point into its model.
  StratumIntegral(const StratumIntegral&) = delete;
  StratumIntegral& operator=(const StratumIntegral&) = delete;

  const Slice& at(Index node);
  const StratumModel& model() const { return model_; }
  const GRule& rule(Index effect) const { return effects_[effect].rule(); }

 private:
  double log_error(double error_variance) const;
  double log_effects(double variance, ErrorNode& node);
  Slice integrate_subjects(double variance);

  StratumModel model_;
  double averaged_;
  double subjects_scale_;
  VarianceGrid grid_;
  std::vector<EffectIntegral> effects_;
  std::map<Index, Slice> slices_;
};

struct VariancePosterior {
  double log_evidence;
  Index first_node;
  Vector probabilities;
};

// The finest stratum is last.
VariancePosterior integrate_variance(const std::vector<StratumIntegral*>& strata, VarianceGrid grid,
                                     const Executor& executor);

}  // namespace occam
