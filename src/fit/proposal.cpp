#include "fit/proposal.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "distributions/special.h"
#include "linalg/products.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"
#include "simd/blocks.h"

namespace occam {
namespace {

// Each peak is a nearly normal core, and a wide component that keeps the weights bounded.
struct Component {
  double share;
  double df;
  double scale;
};
constexpr std::array<Component, 2> kComponents = {{{0.9, 200, 1.03}, {0.1, 3, 1.5}}};

constexpr double kLeastShare = 0.02;
constexpr double kLeastEffectivePoints = 3;  // to move a peak

}  // namespace

std::pair<Vector, Matrix> weighted_moments(ConstMatrixRef points, const Vector& weights,
                                           const Executor& executor) {
  const Vector mean = points.transpose() * weights;
  return {mean,
          triangle_of(weights.cwiseSqrt().asDiagonal() * (points.rowwise() - mean.transpose()),
                      executor)};
}

Proposal::Proposal(const std::vector<Mode>& modes, const Executor& executor) : executor_(executor) {
  Vector log_masses(length(modes));
  for (Index k = 0; k < length(modes); ++k) log_masses[k] = modes[k].log_mass;
  const Vector shares = simd::normalise_log_weights(log_masses).cwiseMax(kLeastShare);
  for (Index k = 0; k < length(modes); ++k) {
    peaks_.push_back({shares[k] / shares.sum(), modes[k].free,
                      triangle_of(modes[k].axes.transpose(), executor_)});
  }
}

Proposal::Proposal(ConstMatrixRef draws, const Executor& executor) : executor_(executor) {
  const auto [mean, root] = weighted_moments(
      draws, Vector::Constant(draws.rows(), 1 / static_cast<double>(draws.rows())), executor_);
  peaks_.push_back({1, mean, root});
}

Matrix Proposal::draw(Index count, Random& random) const {
  const Index size = peaks_.front().centre.size();
  Matrix points(count, size);
  for (Index first = 0; first < count; first += kBlockRows) {
    executor_.checkpoint();
    Matrix noise(std::min(kBlockRows, count - first), size);
    Indices sources(noise.rows());
    for (Index i = 0; i < noise.rows(); ++i) {
      Index& k = sources[i];
      for (double left = random.uniform(); k + 1 < length(peaks_) && left > peaks_[k].share; ++k) {
        left -= peaks_[k].share;
      }
      const Component& component = kComponents[random.uniform() < kComponents[0].share ? 0 : 1];
      const double radial_scale =
          component.scale * std::sqrt(component.df / random.chi_squared(component.df));
      noise.row(i) = radial_scale * random.normals(size);
    }
    for (Index k = 0; k < length(peaks_); ++k) {
      const Matrix moves = product(noise, peaks_[k].root, executor_);
      for (Index i = 0; i < noise.rows(); ++i) {
        if (sources[i] == k) points.row(first + i) = peaks_[k].centre.transpose() + moves.row(i);
      }
    }
  }
  return points;
}

Matrix Proposal::peak_log_densities(ConstMatrixRef points) const {
  const auto size = static_cast<double>(points.cols());
  Matrix result(points.rows(), length(peaks_));
  for (Index k = 0; k < length(peaks_); ++k) {
    const Peak& peak = peaks_[k];
    const Vector distances = product(points.rowwise() - peak.centre.transpose(),
                                     invert_upper(peak.root, executor_), executor_)
                                 .rowwise()
                                 .squaredNorm();
    const double log_height = std::log(peak.share) - peak.root.diagonal().array().abs().log().sum();
    result.col(k) = simd::by_blocks(distances, [&](const Block& distance) -> Block {
      std::array<Block, 2> logs;
      for (Index c = 0; c < 2; ++c) {
        const auto [share, df, scale] = kComponents[c];
        const double df_scale = df * scale * scale;
        logs[c] = std::log(share) + log_gamma((df + size) / 2) - log_gamma(df / 2) -
                  size / 2 * std::log(kPi * df_scale) -
                  (df + size) / 2 * simd::log1p(distance / df_scale);
      }
      return log_height + logs[0].max(logs[1]) + simd::log1p(simd::exp(-(logs[0] - logs[1]).abs()));
    });
  }
  return result;
}

Vector Proposal::log_densities(ConstMatrixRef points) const {
  const Matrix by_peak = peak_log_densities(points);
  const Vector largest = by_peak.rowwise().maxCoeff();
  return largest.array() + (by_peak.colwise() - largest).array().exp().rowwise().sum().log();
}

void Proposal::adapt(ConstMatrixRef points, const Vector& weights) {
  const Matrix responsibilities =
      (peak_log_densities(points).colwise() - log_densities(points)).array().exp();
  double total = 0;
  for (Index k = 0; k < length(peaks_); ++k) {
    Peak& peak = peaks_[k];
    const Vector peak_weights = weights.cwiseProduct(responsibilities.col(k));
    total += peak.share = std::max(peak_weights.sum(), kLeastShare);
    // The old covariance counts for as many points as it has columns, so the new one has full rank.
    const double effective = peak_weights.sum() * peak_weights.sum() / peak_weights.squaredNorm();
    if (!(effective > kLeastEffectivePoints)) continue;
    const double sample_share = effective / (effective + static_cast<double>(points.cols()));
    const auto [mean, root] =
        weighted_moments(points, peak_weights / peak_weights.sum(), executor_);
    Matrix both(2 * root.rows(), root.cols());
    both << std::sqrt(sample_share) * root, std::sqrt(1 - sample_share) * peak.root;
    peak.centre += sample_share * (mean - peak.centre);
    peak.root = triangle_of(both, executor_);
  }
  for (Peak& peak : peaks_) peak.share /= total;
}

}  // namespace occam
