#include "study/bayes_fit.h"

#include <algorithm>
#include <utility>

#include "fit/direct_sampler.h"
#include "fit/independence_sampler.h"
#include "fit/nuts.h"
#include "score/monte_carlo.h"

namespace occam {
namespace {

constexpr Index kChains = 4;
// Fewer draws than this can't show that a chain has mixed, so more are made and thinned.
constexpr Index kLeastDraws = 2000;
constexpr double kMostRhat = 1.01;
constexpr double kLeastEffectiveShare = 0.2;
// A lower mode with less than exp(-this) of the mass is left out.
constexpr double kNegligibleMass = 10;
constexpr int kMostSearches = 3;
constexpr double kClearlyDenser = 0.1;  // in log density
constexpr NutsSettings kUsualNuts{500, 1, 0.9};
constexpr NutsSettings kCarefulNuts{1000, 3, 0.99};

Indices equal_chains(Index count) {
  Indices lengths;
  for (Index k = 0; k < kChains; ++k) {
    if (const Index size = Range::share(count, k, kChains).size(); size > 0)
      lengths.push_back(size);
  }
  return lengths;
}

// Bounded parameters are judged in free coordinates, where their tails are lighter.
void diagnose(ConstMatrixRef free, Sample& sample, const Executor& executor) {
  sample.chains = equal_chains(free.rows());
  sample.rhat.resize(free.cols());
  sample.effective_draws.resize(free.cols());
  for (Index j = 0; j < free.cols(); ++j) {
    executor.checkpoint();
    sample.rhat[j] = split_rhat(free.col(j), sample.chains);
    sample.effective_draws[j] = monte_carlo_mean(free.col(j), sample.chains).effective_draws;
  }
  const double enough = kLeastEffectiveShare * static_cast<double>(free.rows());
  sample.converged = (sample.rhat.array() < kMostRhat).all() &&
                     (sample.effective_draws.array() > enough).all() && sample.divergences == 0;
}

Matrix run_chains(const Posterior& posterior, const std::vector<Mode>& modes, Index count,
                  NutsSettings settings, Seed seed, const Executor& executor, Sample& sample) {
  Matrix free(count, posterior.size());
  Indices divergences(kChains);
  executor.run(kChains, kInfinity, [&](Index chain) {
    const Mode& mode = modes[chain % length(modes)];
    const Matrix axes =
        mode.status == ModeStatus::found
            ? mode.axes
            : Matrix(
                  mode.conditional_sds.cwiseMin(mode.free.cwiseAbs().cwiseMax(1.0)).asDiagonal());
    const Range rows = Range::share(count, chain, kChains);
    divergences[chain] = run_nuts(posterior, mode.free, axes, settings, seed.child(chain), executor,
                                  free.middleRows(rows.begin, rows.size()));
  });
  sample.divergences = 0;
  for (const Index in_chain : divergences) sample.divergences += in_chain;
  return free;
}

Matrix sample_near_modes(const Posterior& posterior, const std::vector<Mode>& modes, Index count,
                         Seed seed, const Executor& executor, Sample& sample) {
  if (modes.front().status == ModeStatus::found) {
    sample.sampler = Sampler::proposals;
    if (auto free = sample_by_proposals(posterior, modes, count, seed.child(0), executor)) {
      diagnose(*free, sample, executor);
      if (sample.converged) return std::move(*free);
    }
  }
  sample.sampler = Sampler::nuts;
  Matrix free;
  Index attempt = 0;
  for (const NutsSettings settings : {kUsualNuts, kCarefulNuts}) {
    free = run_chains(posterior, modes, count, settings, seed.child(++attempt), executor, sample);
    diagnose(free, sample, executor);
    if (sample.converged) break;
  }
  return free;
}

void sample_directly(const Posterior& posterior, const DirectSampler& direct, Index count,
                     Seed seed, const Executor& executor, Sample& sample) {
  sample.improper = direct.improper();
  const std::optional<Vector> centre = direct.centre();
  if (centre && sample.improper.empty()) sample.peaks = centre->transpose();
  if (!sample.improper.empty() || count == 0) return;
  sample.sampler = Sampler::direct;
  sample.draws = direct.draw(count, seed);
  diagnose(posterior.to_free(sample.draws), sample, executor);
  sample.converged = true;
}

// Returns the log density at the highest peak.
double sample_from_peaks(const Posterior& posterior, const Matrix& starts, Index count, Seed seed,
                         const Executor& executor, Sample& sample) {
  std::vector<Mode> modes = find_modes(posterior, Scale::free, starts, executor);
  const double log_density = modes.front().log_density;
  if (modes.front().conditional_sds.size() == 0) return log_density;
  double largest = -kInfinity;
  for (const Mode& mode : modes) largest = std::max(largest, mode.log_mass);
  const auto negligible = [&](const Mode& mode) {
    return mode.log_mass < largest - kNegligibleMass;
  };
  modes.erase(std::remove_if(modes.begin() + 1, modes.end(), negligible), modes.end());
  sample.improper = unbounded_parameters(posterior, modes.front(), executor);
  if (!sample.improper.empty()) return log_density;

  sample.peaks.resize(length(modes), posterior.size());
  for (Index k = 0; k < length(modes); ++k)
    sample.peaks.row(k) = posterior.to_own(modes[k].free.transpose());
  if (count == 0) return log_density;

  const Index thinning = divide_up(kLeastDraws, count);
  const Matrix free = sample_near_modes(posterior, modes, count * thinning, seed, executor, sample);
  Matrix kept(count, posterior.size());
  for (Index i = 0; i < count; ++i) kept.row(i) = free.row(i * thinning);
  if (thinning > 1) {
    const bool converged = sample.converged;
    diagnose(kept, sample, executor);
    sample.converged = converged;
  }
  sample.draws = posterior.to_own(std::move(kept));
  return log_density;
}

}  // namespace

Sample sample_posterior(const Posterior& posterior, ConstMatrixRef starts, Index count, Seed seed,
                        const Executor& executor) {
  Sample sample;
  sample.peaks = starts;
  if (const auto direct = DirectSampler::make(posterior, starts.row(0), executor)) {
    sample_directly(posterior, *direct, count, seed, executor, sample);
    return sample;
  }

  Matrix points = posterior.to_free(starts);
  // A draw that is denser than the highest mode shows a peak that the starts missed.
  for (int round = 0; round < kMostSearches; ++round) {
    const double log_density =
        sample_from_peaks(posterior, points, count, seed.child(round), executor, sample);
    if (sample.sampler != Sampler::nuts) break;
    const Matrix free = posterior.to_free(sample.draws);
    Index densest = 0;
    if (!(posterior.log_densities(free, Scale::free, executor).maxCoeff(&densest) >
          log_density + kClearlyDenser))
      break;
    points.resize(sample.peaks.rows() + 1, posterior.size());
    points << free.row(densest), posterior.to_free(sample.peaks);
  }
  return sample;
}

Matrix run_sampler(const Posterior& posterior, ConstMatrixRef starts, Sampler sampler, Index count,
                   Seed seed, const Executor& executor) {
  const Mode mode = find_modes(posterior, Scale::free, posterior.to_free(starts), executor).front();
  Matrix free(count, posterior.size());
  if (sampler == Sampler::nuts) {
    run_nuts(posterior, mode.free, mode.axes, kUsualNuts, seed, executor, free);
  } else {
    free = sample_by_proposals(posterior, {mode}, count, seed, executor).value();
  }
  return posterior.to_own(std::move(free));
}

BayesFit fit_bayes(const Posterior& posterior, ConstMatrixRef starts, bool quadratic, Index count,
                   Seed seed, const Executor& executor) {
  BayesFit fit{sample_posterior(posterior, starts, quadratic ? 0 : count, seed, executor), {}, {}};
  fit.mode =
      find_modes(posterior, Scale::own, posterior.to_free(fit.sample.peaks), executor).front();
  if (quadratic && fit.mode.status == ModeStatus::found) {
    fit.quadratic = draw_quadratic(posterior, fit.mode, count, seed, executor);
  }
  return fit;
}

}  // namespace occam
