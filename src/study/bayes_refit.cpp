#include "study/bayes_refit.h"

#include <cmath>
#include <optional>

#include "fit/proposal.h"
#include "score/monte_carlo.h"
#include "study/bayes_fit.h"

namespace occam {
namespace {

constexpr Index kRefitDraws = 4000;

// The log ratio of the normalising constants of two densities, by the optimal bridge of Meng and
// Wong (1996). The arguments are log(first / second) at equally many draws from each.
LogEstimate bridge(const Vector& at_first, const Vector& at_second) {
  const auto chances = [](const Vector& log_odds) -> Vector {
    return log_odds.unaryExpr([](double x) { return std::isnan(x) ? 0 : 1 / (1 + std::exp(-x)); });
  };
  // At the answer, as many draws of each seem to have come from the other.
  double low = std::min(at_first.minCoeff(), at_second.maxCoeff()) - 1;
  double high = std::max(at_first.minCoeff(), at_second.maxCoeff()) + 1;
  low = std::isfinite(low) ? std::min(low, at_first.mean()) - 50 : high - 1e4;
  high = std::max(high, at_first.mean()) + 50;
  if (!std::isfinite(high - low)) return {kNaN, kInfinity};
  Vector first;
  Vector second;
  for (int halving = 0; halving == 0 || (halving < 60 && high - low > 1e-6); ++halving) {
    const double middle = (low + high) / 2;
    first = chances(middle - at_first.array());
    second = chances(at_second.array() - middle);
    (first.sum() > second.sum() ? high : low) = middle;
  }
  double variance = 0;
  for (const Vector& side : {first, second}) {
    const MonteCarloMean mean = monte_carlo_mean(side, {side.size()});
    variance += std::pow(mean.error / mean.mean, 2);
  }
  // The error can't be judged from a handful of overlapping draws.
  return {(low + high) / 2, first.sum() > 10 ? std::sqrt(variance) : kInfinity};
}

// Half of the draws shape the proposal, and the other half are bridged to it.
LogEstimate log_evidence(const Posterior& posterior, const Matrix& draws, Seed seed,
                         const Executor& executor) {
  const Matrix free = posterior.to_free(draws);
  const Index half = free.rows() / 2;
  const Proposal proposal(free.topRows(half), executor);
  Random random(seed);
  const auto log_ratios = [&](const Matrix& points) -> Vector {
    return posterior.log_densities(points, Scale::free, executor) - proposal.log_densities(points);
  };
  return bridge(log_ratios(free.bottomRows(half)), log_ratios(proposal.draw(half, random)));
}

Vector unit_log_lik(const Likelihood& likelihood, const Indices& rows, const Matrix& draws) {
  Vector values = Vector::Zero(draws.rows());
  const auto source = likelihood.over(draws);
  for (const Index row : rows) {
    source->visit_rows({row, row + 1}, [&](Index, const double* log_lik) {
      values += Eigen::Map<const Vector>(log_lik, draws.rows());
    });
  }
  return values;
}

}  // namespace

// The density of a row given the others is the ratio of the two posteriors' normalising constants.
// Averaging it over the refit's draws fails for the very rows that need a refit, which lie far out
// in its tail. The two posteriors are bridged instead, or if they hardly overlap, each is bridged
// to a proposal of its own.
std::vector<LogEstimate> refit_rows(const Posterior& posterior, ConstMatrixRef starts,
                                    const std::vector<Indices>& units, Seed seed,
                                    const Executor& executor) {
  std::vector<LogEstimate> estimates(units.size());
  const Sample full = sample_posterior(posterior, starts, kRefitDraws, seed.child(0), executor);
  if (full.draws.size() == 0) return estimates;
  const LogEstimate full_evidence = log_evidence(posterior, full.draws, seed.child(1), executor);

  executor.run(length(units), kInfinity, [&](Index k) {
    const Seed own = seed.child(2 + k);
    const Posterior rest(posterior.likelihood().without(units[k], executor), posterior.prior());
    const Sample sample = sample_posterior(rest, full.peaks, kRefitDraws, own.child(0), executor);
    if (sample.draws.size() == 0) return;
    const LogEstimate direct = bridge(unit_log_lik(posterior.likelihood(), units[k], full.draws),
                                      unit_log_lik(posterior.likelihood(), units[k], sample.draws));
    const LogEstimate evidence = log_evidence(rest, sample.draws, own.child(1), executor);
    const LogEstimate ratio{full_evidence.value - evidence.value,
                            std::hypot(full_evidence.error, evidence.error)};
    estimates[k] = direct.error < ratio.error || std::isnan(ratio.error) ? direct : ratio;
  });
  return estimates;
}

}  // namespace occam
