// The density of a unit given some rows is the ratio of two normalising constants: of the posterior
// with the unit, and without. One of the two is the same for all the units. The ratio is exact for
// a Gaussian linear model. Otherwise the two posteriors are bridged, or if they hardly overlap,
// each constant is estimated alone.
#include "study/bayes_refit.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "fit/direct_sampler.h"
#include "score/bridge.h"
#include "score/monte_carlo.h"
#include "study/bayes_fit.h"
#include "study/evidence.h"

namespace occam {
namespace {

// A posterior and its draws, of which an exact one needs none.
class Side {
 public:
  Side(Posterior posterior, const Starts& starts, Index count, Seed seed, const Executor& executor)
      : posterior_(std::move(posterior)),
        sample_(sample_posterior(posterior_, starts, is_exact(executor) ? 0 : count, seed.child(0),
                                 executor)) {
    if (sample_.sampler == Sampler::nuts && !posterior_.prior().joint().hierarchical)
      sample_.log_evidence = bridge_to_proposal(posterior_, sample_, seed.child(1), executor);
  }

  const Sample& sample() const { return sample_; }
  bool is_proper() const {
    return sample_.improper.empty() && (sample_.converged || sample_.draws.size() > 0);
  }

 private:
  bool is_exact(const Executor& executor) const {
    return DirectSampler::applies(posterior_, executor);
  }

  Posterior posterior_;
  Sample sample_;
};

Vector unit_log_lik(const Likelihood& likelihood, const Indices& rows, const Matrix& draws) {
  Vector values = Vector::Zero(draws.rows());
  const auto source = likelihood.over(draws);
  for (const Index row : rows) {
    source->visit_rows({row, row + 1}, [&](Index, const double* log_lik) {
      values += Eigen::Map<const Vector>(log_lik, draws.rows());
    });
  }
  return values.array().isNaN().select(-kInfinity, values);
}

// log(a unit's own constant / the shared one). The errors of the units are not independent.
struct Ratio {
  double value = kNaN;
  double own_variance = 0;
  Vector shared_influence;  // of each shared draw; empty if the shared constant was used instead
  bool converged = true;
};

}  // namespace

Refits refit_units(const Posterior& posterior, const Starts& starts,
                   const std::vector<Indices>& units, Given given, Index count, Seed seed,
                   const Executor& executor) {
  const Likelihood& likelihood = posterior.likelihood();
  Indices left_out;
  for (Index k = 0; given == Given::rows_in_no_unit && k < length(units); ++k)
    left_out.insert(left_out.end(), units[k].begin(), units[k].end());
  std::sort(left_out.begin(), left_out.end());
  const double sign = given == Given::rows_in_no_unit ? 1 : -1;
  const auto side_without = [&](const Indices& rows, const Starts& from, Index stream) {
    return Side({likelihood.without(rows, executor), posterior.prior()}, from, count,
                seed.child(stream), executor);
  };

  const Side shared_side = side_without(left_out, starts, 0);
  if (!shared_side.is_proper()) return {Vector::Constant(length(units), kNaN), kNaN, true};
  const Sample& shared = shared_side.sample();
  const Starts nearby{posterior.to_free(shared.peaks), starts.scattered};

  std::vector<Ratio> ratios(units.size());
  executor.run(length(units), kInfinity, [&](Index k) {
    Indices rows;
    std::set_symmetric_difference(left_out.begin(), left_out.end(), units[k].begin(),
                                  units[k].end(), std::back_inserter(rows));
    const Side side = side_without(rows, nearby, 1 + k);
    if (!side.is_proper()) return;
    const Sample& own = side.sample();
    ratios[k] = {own.log_evidence.value - shared.log_evidence.value,
                 std::pow(own.log_evidence.error, 2),
                 {},
                 own.converged};
    if (own.draws.size() == 0 || shared.draws.size() == 0) return;
    const Bridge joint = bridge(sign * unit_log_lik(likelihood, units[k], own.draws),
                                sign * unit_log_lik(likelihood, units[k], shared.draws));
    // The error of the shared constant adds up over the units that use it.
    const double separate_variance =
        ratios[k].own_variance +
        static_cast<double>(length(units)) * std::pow(shared.log_evidence.error, 2);
    if (std::pow(joint.error(own.chains), 2) < separate_variance || std::isnan(separate_variance)) {
      ratios[k] = {joint.log_ratio,
                   std::pow(monte_carlo_error(joint.first_influence, own.chains), 2),
                   joint.second_influence, own.converged};
    }
  });

  Refits refits{Vector(length(units)), 0, shared.converged};
  Vector influence = Vector::Zero(shared.draws.rows());
  double variance = 0;
  double constant_error = 0;
  for (Index k = 0; k < length(units); ++k) {
    refits.log_densities[k] = sign * ratios[k].value;
    refits.converged = refits.converged && ratios[k].converged;
    variance += ratios[k].own_variance;
    if (ratios[k].shared_influence.size() > 0) {
      influence += ratios[k].shared_influence;
    } else {
      constant_error += shared.log_evidence.error;
    }
  }
  if (influence.size() > 0) variance += std::pow(monte_carlo_error(influence, shared.chains), 2);
  refits.error = std::sqrt(variance + constant_error * constant_error);
  return refits;
}

}  // namespace occam
