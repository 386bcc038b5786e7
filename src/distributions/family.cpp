#include "distributions/family.h"

#include <cmath>
#include <stdexcept>

#include "simd/blocks.h"

namespace occam {
namespace {

std::shared_ptr<const Distribution> make_distribution(const std::string& name) {
  if (name == "gaussian") return make_gaussian();
  if (name == "binomial") return make_binomial();
  if (name == "poisson") return make_poisson();
  if (name == "Gamma") return make_gamma();
  throw std::invalid_argument("There is no distribution called " + name + ".");
}

void tidy_deviance(const Outcomes& outcomes, Block& deviance) {
  clear_ignored(outcomes, deviance);
  if (std::isnan(simd::sum(deviance))) deviance = deviance.isNaN().select(kInfinity, deviance);
}

}  // namespace

Family::Family(const std::string& distribution, const std::string& link, bool maximised)
    : distribution_(make_distribution(distribution)),
      link_(&find_link(link)),
      maximised_(maximised),
      least_squares_(distribution == "gaussian" && link == "identity"),
      canonical_(least_squares_ || (distribution == "binomial" && link == "logit") ||
                 (distribution == "poisson" && link == "log") ||
                 (distribution == "Gamma" && link == "inverse")),
      reachable_end_((distribution == "binomial" && (link == "log" || link == "identity")) ||
                     (distribution == "poisson" && link != "log")) {}

Block Family::loss(const Outcomes& outcomes, const Block& eta) const {
  Block loss = distribution_->loss(outcomes, *link_, eta);
  clear_ignored(outcomes, loss);
  return loss;
}

Block Family::copies(const Outcomes& outcomes) const {
  Block copies = distribution_->copies(outcomes);
  clear_ignored(outcomes, copies);
  return copies;
}

Derivatives Family::derivatives(const Outcomes& outcomes, const Block& eta,
                                Information kind) const {
  const Mean mean = link_->expand(eta);
  const Block gain = mean.slope / distribution_->variance(mean);
  Derivatives result{outcomes.weight * gain * distribution_->residual(outcomes.y, mean),
                     outcomes.weight * gain * mean.slope};
  if (kind == Information::observed && !canonical_) {
    result.information -= result.score * (link_->relative_curvature(eta, mean) -
                                          gain * distribution_->variance_slope(mean));
  }
  clear_ignored(outcomes, result.score);
  clear_ignored(outcomes, result.information);
  return result;
}

FixedTerms Family::fixed_terms(const Outcomes& outcomes) const {
  return {copies(outcomes), distribution_->data_term(outcomes)};
}

Block Family::deviance(const Outcomes& outcomes, const FixedTerms& fixed, const Block& eta,
                       double dispersion) const {
  Block deviance = distribution_->loss(outcomes, *link_, eta);
  if (distribution_->has_dispersion()) {
    const double term = dispersion_term(dispersion);
    deviance = deviance * (1 / dispersion) + fixed.copies * term + fixed.data_term;
  } else {
    simd::kernels().add_scaled(fixed.data_term.data(), 1, deviance.size(), deviance.data());
  }
  tidy_deviance(outcomes, deviance);
  return deviance;
}

Block Family::deviance(const Outcomes& outcomes, const FixedTerms& fixed, const Block& eta,
                       const Block& dispersion) const {
  Block deviance = distribution_->loss(outcomes, *link_, eta) / dispersion +
                   fixed.copies * distribution_->dispersion_term(dispersion) + fixed.data_term;
  tidy_deviance(outcomes, deviance);
  return deviance;
}

}  // namespace occam
