#include "score/g_prior.h"

#include <algorithm>
#include <cmath>

#include "simd/kernels.h"

namespace occam {

double log_g_density(double log_g, double scale) {
  return std::log(scale / std::sqrt(2 * kPi)) - (log_g + scale * scale * std::exp(-log_g)) / 2;
}

// The error is |Gamma(shape + 2 pi i / step)| / Gamma(shape). It falls as a normal density in the
// frequency when the shape is large, and exponentially when it is small.
double trapezoid_step(double shape, double accuracy) {
  return 2 * kPi / (std::sqrt(2 * shape * accuracy) + 0.45 * accuracy);
}

// Whatever the data, the posterior of 1 / g is a mixture of Gamma densities of shape (df + 1) / 2,
// with rates of at least scale^2 / 2. That sets the step and the first node.
GRule::GRule(double scale, double df, double accuracy) : scale_(scale), accuracy_(accuracy) {
  const double shape = (df + 1) / 2;
  step_ = trapezoid_step(shape, accuracy);
  first_ = std::log(scale * scale / 2 / (shape + std::sqrt(2 * shape * accuracy) + accuracy));
  tail_ = accuracy / shape + std::min(1.0, std::sqrt(2 * accuracy / shape));
}

void GRule::extend(Index count) {
  const Index known = g_.size();
  if (count <= known) return;
  g_.conservativeResize(count);
  log_weights_.conservativeResize(count);
  values_.conservativeResize(count);
  const double log_step = std::log(step_);
  for (Index k = known; k < count; ++k) {
    const double log_g = first_ + static_cast<double>(k) * step_;
    g_[k] = std::exp(log_g);
    log_weights_[k] = log_step + log_g_density(log_g, scale_);
  }
}

double GRule::integrate(double peak, const LogLikelihood& add_log_likelihood) {
  constexpr double kLargestLogG = 700;
  const auto nodes_to = [&](double log_g) {
    return static_cast<Index>((std::min(kLargestLogG, log_g) - first_) / step_) + 2;
  };
  double last = std::log(peak + scale_ * scale_) + tail_;
  double largest = 0;
  count_ = 0;
  do {
    const Range added{count_, std::max(nodes_to(last), count_ + 1)};
    extend(count_ = added.end);
    auto sums = values_.segment(added.begin, added.size());
    sums = log_weights_.segment(added.begin, added.size());
    add_log_likelihood(g_.segment(added.begin, added.size()), sums);
    largest = values_.head(count_).maxCoeff();
    last += tail_ / 4;
  } while (values_[count_ - 1] > largest - accuracy_ && last < kLargestLogG);

  const simd::Kernels& kernels = simd::kernels();
  kernels.shift(values_.data(), count_, largest, values_.data());
  kernels.exp(values_.data(), count_, values_.data());
  const double sum = kernels.sum(values_.data(), count_);
  values_.head(count_) /= sum;
  return largest + std::log(sum);
}

double log_jzs_factor(const SingleEffect& effect, GRule& rule) {
  const double power = (effect.df + effect.error_df) / 2;
  const auto add_log_likelihood = [&](ConstVectorRef g, VectorRef sums) {
    Vector variances = effect.information * g;
    Vector unexplained = effect.squares_ratio / (1 + variances.array());
    simd::kernels().log1p(variances.data(), g.size(), variances.data());
    simd::kernels().log1p(unexplained.data(), g.size(), unexplained.data());
    sums -= effect.df / 2 * variances + power * unexplained;
  };
  const double f = effect.squares_ratio * effect.error_df / effect.df;
  return power * std::log1p(effect.squares_ratio) +
         rule.integrate(f / effect.information, add_log_likelihood);
}

}  // namespace occam
