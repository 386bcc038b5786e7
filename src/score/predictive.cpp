#include "score/predictive.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "distributions/pareto.h"
#include "score/monte_carlo.h"
#include "simd/kernels.h"

namespace occam {
namespace {

// `by_draw` sums each draw's influence on the total, whose spread gives the Monte Carlo error.
struct Space : DrawSums {
  Vector values;
  Vector other;
  ParetoTail tail;
};

class Row {
 public:
  Row(Space& space, const double* log_lik, Index draws, const Doubts& doubts, bool set_aside)
      : space_(space),
        doubts_(doubts),
        doubtful_(set_aside),
        draws_(draws),
        count_(static_cast<double>(draws)),
        log_lik_(log_lik) {
    space.values.resize(draws);
    space.other.resize(draws);
    kernels_.extremes(log_lik, draws, &least_, &greatest_);
    if (std::isnan(least_)) {
      // A draw that gives an impossible mean gives the row no likelihood.
      const Eigen::Map<const Eigen::ArrayXd> given(log_lik, draws);
      repaired_ = given.isNaN().select(-kInfinity, given);
      log_lik_ = repaired_.data();
      least_ = repaired_.minCoeff();
      greatest_ = repaired_.maxCoeff();
    }
  }

  bool is_finite() const { return std::isfinite(least_) && std::isfinite(greatest_); }

  bool is_doubtful() const { return doubtful_; }

  double log_mean_likelihood(bool with_influence) {
    if (!std::isfinite(greatest_)) {
      doubtful_ = true;
      return greatest_;
    }
    const double sum = exponentiate(1, -greatest_);
    if (with_influence) judge_weights(sum, -2);
    return greatest_ + std::log(sum / count_);
  }

  double variance() {
    double* const deviations = space_.values.data();
    kernels_.affine(log_lik_, 1, -kernels_.sum(log_lik_, draws_) / count_, draws_, deviations);
    space_.values = space_.values.cwiseAbs2();
    add_influence(deviations, 2);
    return kernels_.sum(deviations, draws_) / (count_ - 1);
  }

  struct Smoothed {
    double log_mean_likelihood;
    double log_predictive;
    double pareto_k;
  };

  // The importance ratios are 1 / likelihood, so outside the tail their products with it are equal.
  Smoothed smooth(double efficiency) {
    const double sum = exponentiate(-1, least_);
    const double k = space_.tail.fit(space_.values.data(), draws_, efficiency);
    doubtful_ = doubtful_ || k > doubts_.most_k;
    judge_weights(sum, 2);
    const Vector& raw = space_.tail.raw();
    const Vector& smoothed = space_.tail.smoothed();
    double rest = sum - raw.sum();
    if (rest < 1e-3 * sum) {
      // The difference has cancelled, so the tail is cut down to the cutoff first.
      const double cutoff = space_.tail.cutoff();
      rest = space_.values.cwiseMin(cutoff).sum() - cutoff * static_cast<double>(raw.size());
    }
    const double log_weights = std::log(rest + smoothed.sum());
    const auto body = static_cast<double>(draws_ - raw.size());
    if (greatest_ - least_ < 600) {
      const double inverses = kernels_.sum_inverses(space_.values.data(), draws_);
      return {least_ + std::log(inverses / count_),
              least_ + std::log(body + smoothed.cwiseQuotient(raw).sum()) - log_weights, k};
    }
    return {log_mean_likelihood(false), least_ + log_products(body, k) - log_weights, k};
  }

 private:
  double exponentiate(double factor, double shift) {
    kernels_.affine(log_lik_, factor, shift, draws_, space_.values.data());
    kernels_.exp(space_.values.data(), draws_, space_.values.data());
    return kernels_.sum(space_.values.data(), draws_);
  }

  // The row's score is `factor` times the log of the mean of the weights, which are in `values`.
  void judge_weights(double sum, double factor) {
    const double* const weights = space_.values.data();
    doubtful_ = doubtful_ || (doubts_.least_efficiency > 0 &&
                              sum * sum < doubts_.least_efficiency * count_ *
                                              kernels_.dot(weights, weights, draws_));
    if (!doubtful_) add_influence(weights, factor * count_ / sum);
  }

  void add_influence(const double* values, double factor) {
    kernels_.add_scaled(values, factor, draws_, space_.by_draw.data());
  }

  // For ratios that have underflowed, the same sum from their logarithms.
  double log_products(double body, double k) {
    if (!std::isfinite(k)) return std::log(count_);
    const Index size = space_.tail.raw().size();
    Vector& sorted = space_.other;
    std::partial_sort_copy(log_lik_, log_lik_ + draws_, sorted.data(), sorted.data() + size);
    const Eigen::ArrayXd logs =
        space_.tail.smoothed().array().log() + (sorted.head(size).reverse().array() - least_);
    const double largest = std::max(logs.maxCoeff(), std::log(body));
    return largest + std::log(body * std::exp(-largest) + (logs - largest).exp().sum());
  }

  const simd::Kernels& kernels_ = simd::kernels();
  Space& space_;
  const Doubts& doubts_;
  bool doubtful_;
  Index draws_;
  double count_;
  const double* log_lik_;
  Vector repaired_;
  double least_ = 0;
  double greatest_ = 0;
};

}  // namespace

PredictiveScores predictive_scores(const LogLikSource& source, Correction correction,
                                   ConstVectorRef efficiencies, const Doubts& doubts,
                                   const Indices& chain_lengths, const Executor& executor) {
  PredictiveScores scores{Vector(source.rows()), Vector(source.rows()), {}, {}, 0};
  if (correction == Correction::psis) scores.pareto_k.setConstant(source.rows(), kInfinity);
  std::vector<char> doubtful(source.rows(), 0);
  for (const Index i : doubts.set_aside) doubtful[i] = 1;
  const Vector influence =
      source.reduce<Space>(executor, [&](Space& space, Index i, const double* log_lik) {
        Row row(space, log_lik, source.draws(), doubts, doubtful[i] != 0);
        if (correction == Correction::psis && row.is_finite()) {
          const Row::Smoothed smoothed = row.smooth(efficiencies[i]);
          scores.fitted[i] = -2 * smoothed.log_mean_likelihood;
          scores.pointwise[i] = -2 * smoothed.log_predictive;
          scores.pareto_k[i] = smoothed.pareto_k;
        } else {
          scores.pointwise[i] = scores.fitted[i] = -2 * row.log_mean_likelihood(true);
          if (correction != Correction::none)
            scores.pointwise[i] += row.is_finite() ? 2 * row.variance() : kNaN;
        }
        doubtful[i] = row.is_doubtful() ? 1 : 0;
      });
  for (Index i = 0; i < source.rows(); ++i) {
    if (doubtful[i] != 0) scores.doubtful.push_back(i);
  }
  scores.monte_carlo_error = monte_carlo_error(influence, chain_lengths);
  return scores;
}

}  // namespace occam
