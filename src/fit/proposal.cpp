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

// Each component is a nearly normal core, and a Cauchy tail that keeps the weights bounded.
struct Layer {
  double share;
  double df;
  double scale;
};
constexpr std::array<Layer, 2> kLayers = {{{0.9, 200, 1.03}, {0.1, 1, 1.3}}};

constexpr double kLeastEffectivePoints = 3;  // to move a component

// The log density of a standard component of `size` dimensions, at squared distances from its
// centre.
Block radial_log_density(const Block& distances, double size) {
  std::array<Block, 2> logs;
  for (Index k = 0; k < 2; ++k) {
    const auto [share, df, scale] = kLayers[k];
    const double df_scale = df * scale * scale;
    logs[k] = std::log(share) + log_gamma((df + size) / 2) - log_gamma(df / 2) -
              size / 2 * std::log(kPi * df_scale) -
              (df + size) / 2 * simd::log1p(distances / df_scale);
  }
  return logs[0].max(logs[1]) + simd::log1p(simd::exp(-(logs[0] - logs[1]).abs()));
}

double log_determinant(const Matrix& triangle) {
  return triangle.diagonal().array().abs().log().sum();
}

// Replaces each row of logarithms by proportions, and returns the log of each row's total.
Vector normalise_rows(Matrix& logs) {
  const Vector largest = logs.rowwise().maxCoeff();
  logs.colwise() -= largest;
  simd::kernels().exp(logs.data(), logs.size(), logs.data());
  const Vector totals = logs.rowwise().sum();
  logs.array().colwise() /= totals.array();
  return largest + simd::by_blocks(totals, simd::log);
}

}  // namespace

std::pair<Vector, Matrix> weighted_moments(ConstMatrixRef points, const Vector& weights,
                                           const Executor& executor) {
  const Vector mean = points.transpose() * weights;
  return {mean,
          triangle_of(weights.cwiseSqrt().asDiagonal() * (points.rowwise() - mean.transpose()),
                      executor)};
}

Matrix blend_roots(const Matrix& first, const Matrix& second, double share,
                   const Executor& executor) {
  Matrix both(2 * first.rows(), first.cols());
  both << std::sqrt(share) * first, std::sqrt(1 - share) * second;
  return triangle_of(both, executor);
}

double Proposal::least_share(Index components) {
  return std::min(0.02, 0.2 / static_cast<double>(components));
}

void Proposal::add(double share, const Vector& centre, const Matrix& axes, bool fixed) {
  const Matrix root = triangle_of(axes.transpose(), executor_);
  components_.push_back({share, fixed, centre, root, invert_upper(root, executor_)});
}

// One that has no width in some direction would spoil the density of the others.
void Proposal::drop_last_if_degenerate() {
  const Component& last = components_.back();
  if (components_.size() > 1 && !(last.root.allFinite() && last.inverse_root.allFinite()))
    components_.pop_back();
}

void Proposal::add_fitted(double share, ConstMatrixRef points, bool fixed) {
  const auto [mean, root] = weighted_moments(
      points, Vector::Constant(points.rows(), 1 / static_cast<double>(points.rows())), executor_);
  add(share, mean, root.transpose(), fixed);
  drop_last_if_degenerate();
}

double Proposal::total_share() const {
  double total = 0;
  for (const Component& component : components_) total += component.share;
  return total;
}

Matrix Proposal::draw(Index count, Random& random) const {
  const Index size = components_.front().centre.size();
  const double total = total_share();
  std::vector<Indices> members(components_.size());
  Vector shares(components());
  for (Index k = 0; k < components(); ++k) shares[k] = components_[k].share;
  for (Index i = 0; i < count; ++i) members[random.pick(shares, total)].push_back(i);
  Matrix points(count, size);
  for (Index k = 0; k < length(members); ++k) {
    executor_.checkpoint();
    if (members[k].empty()) continue;
    Matrix noise(length(members[k]), size);
    random.fill_normal(noise.data(), noise.size());
    const Matrix moves = product(noise, components_[k].root, executor_);
    for (Index i = 0; i < moves.rows(); ++i) {
      const Layer& layer = kLayers[random.uniform() < kLayers[0].share ? 0 : 1];
      const double radial_scale = layer.scale * std::sqrt(layer.df / random.chi_squared(layer.df));
      points.row(members[k][i]) = components_[k].centre.transpose() + radial_scale * moves.row(i);
    }
  }
  return points;
}

Vector Proposal::squared_distances(const Component& component, ConstMatrixRef points) const {
  return product(points.rowwise() - component.centre.transpose(), component.inverse_root, executor_)
      .rowwise()
      .squaredNorm();
}

Matrix Proposal::component_log_densities(ConstMatrixRef points) const {
  const auto size = static_cast<double>(points.cols());
  const double total = total_share();
  Matrix result(points.rows(), length(components_));
  for (Index k = 0; k < result.cols(); ++k) {
    const Component& component = components_[k];
    const double log_height = std::log(component.share / total) - log_determinant(component.root);
    result.col(k) =
        simd::by_blocks(squared_distances(component, points), [&](const Block& distances) -> Block {
          return log_height + radial_log_density(distances, size);
        });
  }
  return result;
}

Vector Proposal::log_densities(ConstMatrixRef points) const {
  Matrix logs = component_log_densities(points);
  return normalise_rows(logs);
}

Matrix Proposal::responsibilities(ConstMatrixRef points) const {
  Matrix logs = component_log_densities(points);
  normalise_rows(logs);
  return logs;
}

void Proposal::adapt(ConstMatrixRef points, const Vector& weights) {
  const auto size = static_cast<double>(points.cols());
  // A point further out than this counts as if it were there, so that tails do not widen the core.
  const double core_radius = std::sqrt(size) + 3;
  const Matrix chances = responsibilities(points);
  for (Index k = 0; k < length(components_); ++k) {
    Component& component = components_[k];
    if (component.fixed) continue;
    Vector members = (weights.array() > 0).select(weights.cwiseProduct(chances.col(k)), 0.0);
    component.share = std::max(members.sum(), least_share(length(components_)));
    members.array() *=
        (core_radius * core_radius / squared_distances(component, points).array()).min(1.0);
    const double effective = members.sum() * members.sum() / members.squaredNorm();
    if (!(effective > kLeastEffectivePoints)) continue;
    // The old covariance counts for as many points as it has columns, so the new one has full rank.
    const double sample_share = effective / (effective + size);
    const auto [mean, root] = weighted_moments(points, members / members.sum(), executor_);
    component.centre += sample_share * (mean - component.centre);
    component.root = blend_roots(root, component.root, sample_share, executor_);
    component.inverse_root = invert_upper(component.root, executor_);
  }
}

// A new component has the shape of the one that it stands in, and the width at which its share of
// the mass gives it the posterior's height there.
void Proposal::grow(ConstMatrixRef points, const Vector& weights) {
  constexpr int kNewComponents = 3;
  constexpr double kLeastNewShare = 0.03;
  constexpr double kCoveredDistance = 4;  // squared, in standard deviations
  const auto size = static_cast<double>(points.cols());
  Matrix chances = component_log_densities(points);
  const Vector log_proposed = normalise_rows(chances);
  Vector left = weights;
  for (int added = 0; added < kNewComponents; ++added) {
    Index worst = 0;
    const double ratio = left.maxCoeff(&worst) * static_cast<double>(points.rows());
    if (!(ratio > 1)) return;
    Index parent = 0;
    chances.row(worst).maxCoeff(&parent);
    const Matrix root = components_[parent].root;
    const double share = std::max(weights[worst], kLeastNewShare);
    const double log_volume = std::log(share / ratio) - log_proposed[worst] +
                              radial_log_density(Block::Zero(1), size)[0] - log_determinant(root);
    add(share, points.row(worst), std::exp(log_volume / size) * root.transpose());
    drop_last_if_degenerate();
    left = (squared_distances(components_.back(), points).array() < kCoveredDistance)
               .select(0.0, left);
  }
}

}  // namespace occam
