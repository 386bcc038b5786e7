#include "model/curvature.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/triangle.h"

namespace occam {
namespace {

// The observed information is the difference of two cross products, since its weights have signs.
struct Sums {
  double loss = 0;
  Vector gradient;
  std::optional<WeightedQr> positive;
  std::optional<WeightedQr> negative;

  void merge(const Sums& other) {
    loss += other.loss;
    gradient += other.gradient;
    if (positive) positive->merge(*other.positive);
    if (negative) negative->merge(*other.negative);
  }
};

bool subtract(Matrix& triangle, const Matrix& other, const Executor& executor) {
  for (Index i = 0; i < other.rows(); ++i) {
    executor.checkpoint();
    if (!update_triangle(triangle, other.row(i), -1)) return false;
  }
  return true;
}

}  // namespace

WeightedQr::WeightedQr(const LinearModel& model, bool with_response, const Executor& executor)
    : qr_(model.cols() + (with_response ? 1 : 0), executor),
      block_rows_(std::min(model.rows(), kBlockRows)) {}

void WeightedQr::absorb(const Rows& rows, const Block& weights, const Block* response) {
  const double weight = simd::sum(weights);
  if (weight == 0) return;
  total_weight_ += weight;
  if (!buffer_) buffer_.emplace(block_rows_, triangle().cols());
  const simd::Tile tile = buffer_->tile(rows.x.rows);
  const Block roots = weights.sqrt();
  simd::kernels().scale_rows(rows.x, roots.data(), tile);
  if (response != nullptr) {
    Eigen::Map<Eigen::ArrayXd>(tile.col(rows.x.cols), tile.rows) = roots * *response;
  }
  qr_.absorb(tile);
}

void WeightedQr::absorb_penalty(const LinearModel& model) {
  qr_.absorb_diagonal(model.penalty_roots());
}

void WeightedQr::merge(const WeightedQr& other) {
  if (other.total_weight_ == 0) return;
  qr_.absorb(other.triangle());
  total_weight_ += other.total_weight_;
}

Expansion expand(const LinearModel& model, ConstVectorRef coefficients,
                 std::optional<Information> curvature, const Executor& executor) {
  const Family& family = model.family();
  const Information kind =
      family.is_canonical() ? Information::expected : curvature.value_or(Information::expected);
  Sums zero{0, Vector::Zero(model.cols()), {}, {}};
  if (curvature) zero.positive.emplace(model, false, executor);
  if (kind == Information::observed) zero.negative.emplace(model, false, executor);

  const double work = curvature ? quadratic_work(model) : linear_work(model);
  Sums sums = model.reduce(executor, work, zero, [&](Sums& partial, const Rows& rows) {
    const Block eta = rows.predictor(coefficients);
    partial.loss += simd::sum(family.loss(rows.outcomes, eta));
    if (!std::isfinite(partial.loss)) return;
    const Derivatives derivatives = family.derivatives(rows.outcomes, eta, kind);
    simd::kernels().add_column_dots(rows.x, derivatives.score.data(), partial.gradient.data());
    if (partial.positive) partial.positive->absorb(rows, derivatives.information.max(0.0));
    if (partial.negative) partial.negative->absorb(rows, (-derivatives.information).max(0.0));
  });

  if (model.penalty_roots().size() > 0) {
    sums.loss += model.penalty(coefficients);
    sums.gradient -= model.penalty_roots().cwiseAbs2().cwiseProduct(coefficients);
    if (curvature) sums.positive->absorb_penalty(model);
  }
  Expansion result{sums.loss, std::move(sums.gradient), {}, kind};
  if (!result.gradient.allFinite()) result.loss = kNaN;
  if (!curvature || !std::isfinite(result.loss)) return result;
  result.triangle = sums.positive->triangle();
  if (sums.negative && !subtract(result.triangle, sums.negative->triangle(), executor)) {
    return expand(model, coefficients, Information::expected, executor);
  }
  return result;
}

}  // namespace occam
