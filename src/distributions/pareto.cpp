#include "distributions/pareto.h"

#include <algorithm>
#include <cmath>

#include "simd/blocks.h"

namespace occam {
namespace {

// Below this, 1 + x and exp(x) - 1 have lost too many digits of x.
constexpr double kSmall = 1e-4;

}  // namespace

// Returns the largest value that is not in the tail.
double ParetoTail::select_tail(const double* ratios, Index count, Index size) {
  // A threshold from every eighth value nearly always keeps enough, and spares most of the work.
  constexpr Index kStep = 8;
  candidates_.resize(count + 1);
  const Index sampled = count / kStep;
  const Index rank = size / kStep + 3 * static_cast<Index>(std::sqrt(size / kStep + 1)) + 1;
  double* const first = candidates_.data();
  Index kept = 0;
  if (rank < sampled) {
    for (Index i = 0; i < sampled; ++i) first[i] = ratios[i * kStep];
    std::nth_element(first, first + sampled - rank, first + sampled);
    const double threshold = first[sampled - rank];
    for (Index i = 0; i < count; ++i) {
      first[kept] = ratios[i];
      kept += ratios[i] >= threshold ? 1 : 0;
    }
  }
  if (kept <= size) kept = std::copy_n(ratios, count, first) - first;
  double* const cutoff = first + kept - size - 1;
  std::nth_element(first, cutoff, first + kept);
  std::sort(cutoff + 1, first + kept);
  raw_ = Eigen::Map<Vector>(cutoff + 1, size);
  return *cutoff;
}

double ParetoTail::mean_log(double theta) {
  const Index size = excess_.size();
  scratch_ = -theta * excess_;
  simd::kernels().log1p(scratch_.data(), size, scratch_.data());
  return scratch_.mean();
}

// The posterior mean over a grid, of Zhang and Stephens (2009). The profile likelihood needs the
// mean of log(1 - theta x), and takes one logarithm for each product of many factors.
double ParetoTail::estimate_theta() {
  constexpr Index kFactors = 16;
  const Index size = excess_.size();
  const Index points = 30 + static_cast<Index>(std::sqrt(size));
  const double quartile = excess_[(size + 2) / 4 - 1];
  Eigen::ArrayXd thetas(points);
  Eigen::ArrayXd profile(points);
  for (Index first = 0; first < points; first += kBlockRows) {
    Block theta(std::min(kBlockRows, points - first));
    for (Index j = 0; j < theta.size(); ++j) theta[j] = static_cast<double>(first + j) + 0.5;
    theta =
        1 / excess_[size - 1] + (1 - (static_cast<double>(points) / theta).sqrt()) / (3 * quartile);
    Block shape = Block::Zero(theta.size());
    for (Index i = 0; i < size;) {
      Block factors = Block::Ones(theta.size());
      for (const Index end = std::min(i + kFactors, size); i < end; ++i)
        factors *= 1 - theta * excess_[i];
      shape += simd::log(factors);
    }
    shape /= static_cast<double>(size);
    for (Index j = 0; j < theta.size(); ++j) {
      if (std::abs(shape[j]) < kSmall || !std::isfinite(shape[j])) shape[j] = mean_log(theta[j]);
    }
    thetas.segment(first, theta.size()) = theta;
    profile.segment(first, theta.size()) = (simd::log(-theta / shape) - shape - 1) * size;
  }
  profile -= profile.maxCoeff();
  simd::kernels().exp(profile.data(), points, profile.data());
  return (thetas * profile).sum() / profile.sum();
}

double ParetoTail::fit(const double* ratios, Index count, double efficiency) {
  const auto draws = static_cast<double>(count);
  const double wanted = std::ceil(std::min(0.2 * draws, 3 * std::sqrt(draws / efficiency)));
  const auto size = static_cast<Index>(wanted);
  const double cutoff = cutoff_ = select_tail(ratios, count, size);
  smoothed_ = raw_;
  if (cutoff == 1 || (size > 1 && raw_[0] == 1)) return -kInfinity;
  if (size < 5) return kInfinity;

  excess_ = raw_.array() - cutoff;
  const double theta = estimate_theta();
  const double estimate = mean_log(theta);
  const double scale = -estimate / theta;
  if (!(scale > 0 && std::isfinite(estimate))) return kInfinity;
  // A weak prior, worth ten draws, pulls the shape towards 1/2.
  const double shape = (estimate * wanted + 5) / (wanted + 10);

  if (exponents_.size() != size) {
    exponents_.resize(size);
    for (Index i = 0; i < size; ++i)
      exponents_[i] = -std::log1p(-(static_cast<double>(i) + 0.5) / wanted);
  }
  smoothed_ = shape * exponents_;
  if (std::abs(shape) < kSmall) {
    smoothed_ = smoothed_.unaryExpr([](double x) { return std::expm1(x); });
  } else {
    simd::kernels().exp(smoothed_.data(), size, smoothed_.data());
    smoothed_.array() -= 1;
  }
  smoothed_ = (smoothed_.array() * (scale / shape) + cutoff).min(1.0);
  return shape;
}

}  // namespace occam
