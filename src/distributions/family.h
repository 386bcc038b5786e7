// A GLM family: a distribution and a link. Every result is 0 for a row of weight 0.
#pragma once

#include <memory>
#include <string>

#include "base/types.h"
#include "distributions/distribution.h"
#include "distributions/link.h"

namespace occam {

enum class Information { expected, observed };

// Derivatives by the linear predictor of each row's log likelihood, at a dispersion of 1.
struct Derivatives {
  Block score;
  Block information;  // the observed kind can be negative
};

// The parts of a block's deviance that no parameter changes.
struct FixedTerms {
  Block copies;
  Block data_term;
};

class Family {
 public:
  // Takes R's names.
  Family(const std::string& distribution, const std::string& link, bool maximised = false);

  const Distribution& distribution() const { return *distribution_; }
  const Link& link() const { return *link_; }
  bool is_least_squares() const { return least_squares_; }
  // The two kinds of information are then the same.
  bool is_canonical() const { return canonical_; }
  // A finite predictor can put the mean at an end of its range, where the likelihood is finite.
  bool has_reachable_end() const { return reachable_end_; }

  Block loss(const Outcomes& outcomes, const Block& eta) const;
  Block copies(const Outcomes& outcomes) const;
  Derivatives derivatives(const Outcomes& outcomes, const Block& eta, Information kind) const;

  // The estimate from a fit's total loss: the mean deviance, as logLik() of a glm takes it. For
  // the Gamma that is not the maximum-likelihood estimate, unless the family is `maximised`.
  double dispersion(double loss, double copies) const {
    if (!distribution_->has_dispersion()) return 1;
    return maximised_ ? distribution_->best_dispersion(loss / copies) : loss / copies;
  }
  Block dispersion(const Block& loss, const Block& copies) const {
    if (!maximised_) return loss / copies;
    return loss.binaryExpr(copies, [this](double a, double b) { return dispersion(a, b); });
  }

  double dispersion_term(double dispersion) const {
    return distribution_->dispersion_term(Block::Constant(1, dispersion))[0];
  }

  // Each row's -2 log density, which is infinite where the mean is out of range. The dispersion
  // is shared, or is each row's own.
  FixedTerms fixed_terms(const Outcomes& outcomes) const;
  Block deviance(const Outcomes& outcomes, const FixedTerms& fixed, const Block& eta,
                 double dispersion) const;
  Block deviance(const Outcomes& outcomes, const FixedTerms& fixed, const Block& eta,
                 const Block& dispersion) const;

 private:
  std::shared_ptr<const Distribution> distribution_;
  const Link* link_;
  bool maximised_;
  bool least_squares_;
  bool canonical_;
  bool reachable_end_;
};

inline void clear_ignored(const Outcomes& outcomes, Block& values) {
  for (const Index row : outcomes.ignored) values[row] = 0;
}

}  // namespace occam
