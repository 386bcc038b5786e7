// A Gaussian linear model with the normal effects of its innermost grouping factor integrated out.
// What is left has a row for each level, whatever the number of observations.
#pragma once

#include <memory>
#include <optional>

#include "base/random.h"
#include "model/posterior.h"

namespace occam {

class Collapsed {
 public:
  // Empty for any other model. It does not outlive the posterior.
  static std::optional<Collapsed> make(const Posterior& posterior, const Executor& executor);

  // Of the parameters before those effects.
  Posterior marginal() const;
  // Fills in the effects, exactly, given the other parameters of each row.
  void draw_effects(MatrixRef draws, Seed seed, const Executor& executor) const;

 private:
  Collapsed(const Prior& prior, std::shared_ptr<const GroupSums> sums)
      : prior_(&prior), sums_(std::move(sums)) {}

  const EffectBlock& block() const { return prior_->joint().effects.back(); }
  Term variance(Tape& tape) const;
  TermMatrix coefficients(Tape& tape, bool with_outer_effects) const;
  std::shared_ptr<const Likelihood> between_levels() const;
  std::shared_ptr<const Likelihood> within_levels() const;

  const Prior* prior_;
  std::shared_ptr<const GroupSums> sums_;
};

}  // namespace occam
