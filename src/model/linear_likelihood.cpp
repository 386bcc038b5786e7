#include "model/linear_likelihood.h"

#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"
#include "model/curvature.h"
#include "model/group_columns.h"
#include "model/linear_draws.h"

namespace occam {
namespace {

struct DataSums {
  double copies = 0;
  double data_term = 0;
  std::optional<WeightedQr> qr;

  void merge(const DataSums& other) {
    copies += other.copies;
    data_term += other.data_term;
    if (qr) qr->merge(*other.qr);
  }
};

Block less_offset(const Rows& rows) {
  return rows.offset.size() > 0 ? Block(rows.outcomes.y - rows.offset) : rows.outcomes.y;
}

}  // namespace

LinearLikelihood::LinearLikelihood(const LinearModel& model, LinearLayout layout,
                                   const Executor& executor)
    : model_(model.cached_if_small()), layout_(std::move(layout)) {
  const Family& family = model_.family();
  DataSums zero;
  if (family.is_least_squares() && layout_.effects.empty()) zero.qr.emplace(model_, true, executor);
  const auto add = [&](DataSums& sums, const Rows& rows) {
    FixedTerms fixed = family.fixed_terms(rows.outcomes);
    clear_ignored(rows.outcomes, fixed.data_term);
    sums.copies += simd::sum(fixed.copies);
    sums.data_term += simd::sum(fixed.data_term);
    const Block response = less_offset(rows);
    if (sums.qr) sums.qr->absorb(rows, rows.outcomes.weight, &response);
  };
  const DataSums sums = model_.reduce(executor, quadratic_work(model_), zero, add);
  copies_ = sums.copies;
  data_term_ = sums.data_term;
  if (sums.qr) sufficient_ = sums.qr->triangle();
}

std::optional<SumsOfSquares> LinearLikelihood::sums_of_squares(const Executor&) const {
  if (sufficient_.size() == 0) return std::nullopt;
  return SumsOfSquares{layout_, sufficient_, copies_, data_term_};
}

std::optional<GroupSums> LinearLikelihood::group_sums(const Executor& executor) const {
  if (!model_.family().is_least_squares() || layout_.effects.empty()) return std::nullopt;
  std::optional<GroupSums> sums = reduce_groups(model_, layout_, executor);
  if (sums) {
    sums->rest.rows = copies_;
    sums->rest.data_term = data_term_;
  }
  return sums;
}

std::vector<ParameterUse> LinearLikelihood::uses() const {
  std::vector<ParameterUse> uses;
  for (const GroupColumns& columns : layout_.effects) {
    for (Index j = 0; j < columns.places.width; ++j)
      uses.push_back({columns.places.of(0, j), columns.codes, {0, rows()}});
  }
  return uses;
}

Vector LinearLikelihood::dispersions(ConstMatrixRef draws) const {
  if (!layout_.scale) return Vector::Ones(draws.rows());
  const auto scale = draws.col(*layout_.scale).array();
  if (model_.family().distribution().scale_power() == 2)
    return (scale > 0).select(scale.square(), kNaN);
  return (scale > 0).select(scale.inverse(), kNaN);
}

double LinearLikelihood::log_lik(const Vector& theta, Vector& gradient,
                                 const Executor& executor) const {
  const Index cols = model_.cols();
  const Vector beta = select_elements(theta, layout_.coefficients);
  Expansion at;
  if (sufficient_.size() > 0) {
    const Vector residuals = sufficient_.col(cols) - sufficient_.leftCols(cols) * beta;
    at.loss = residuals.squaredNorm();
    at.gradient = sufficient_.leftCols(cols).transpose() * residuals;
  } else if (layout_.effects.empty()) {
    at = expand(model_, beta, {}, executor);
  } else {
    at = expand_with_effects(model_, layout_, theta, executor);
  }
  const Distribution& distribution = model_.family().distribution();
  const double dispersion = dispersions(theta.transpose())[0];
  for (Index j = 0; j < at.gradient.size(); ++j)
    gradient[layout_.effects.empty() ? layout_.coefficients[j] : j] += at.gradient[j] / dispersion;
  if (layout_.scale) {
    const double slope = copies_ * distribution.dispersion_term_slope(dispersion) * dispersion -
                         at.loss / dispersion;
    gradient[*layout_.scale] -= 0.5 * slope * distribution.scale_power() / theta[*layout_.scale];
  }
  const double term = model_.family().dispersion_term(dispersion);
  return -0.5 * (at.loss / dispersion + copies_ * term + data_term_);
}

// The coefficients' block is a cross product. Only the scale's row is left to differences.
Matrix LinearLikelihood::information(const Vector& theta, const Directions& directions,
                                     const Executor& executor) const {
  if (!layout_.effects.empty()) return Likelihood::information(theta, directions, executor);
  const Index cols = model_.cols();
  Matrix triangle;
  if (sufficient_.size() > 0) {
    triangle = sufficient_.topLeftCorner(cols, cols);
  } else {
    const Vector beta = select_elements(theta, layout_.coefficients);
    Expansion at = expand(model_, beta, Information::observed, executor);
    if (at.information != Information::observed && !model_.family().is_canonical()) {
      return Likelihood::information(theta, directions, executor);
    }
    triangle = std::move(at.triangle);
  }
  const Matrix root =
      product(triangle, coefficients(directions.columns.transpose()).transpose(), executor);
  Matrix result = cross_product(root, root, executor) / dispersions(theta.transpose())[0];
  if (!layout_.scale) return result;

  const Index scale = *layout_.scale;
  const Vector step = 1e-5 * theta[scale] * Vector::Unit(theta.size(), scale);
  Vector above = Vector::Zero(theta.size());
  Vector below = above;
  log_lik(theta + step, above, executor);
  log_lik(theta - step, below, executor);
  Vector row = (below - above) / (2 * step[scale]);
  row[scale] /= 2;  // it is about to be added twice
  const Matrix half = directions.columns.transpose() * row * directions.columns.row(scale);
  return result + half + half.transpose();
}

std::unique_ptr<LogLikSource> LinearLikelihood::over(ConstMatrixRef draws) const {
  return std::make_unique<LinearDraws>(model_, layout_, draws, dispersions(draws));
}

// For least squares both margins are quadratic forms, so the work is in rows plus draws, and not
// rows times draws. They are taken about the mean draw, where nothing cancels.
Margins LinearLikelihood::margins_over(ConstMatrixRef draws, const Executor& executor) const {
  const Index cols = model_.cols();
  const Vector variances = dispersions(draws);
  if (sufficient_.size() == 0 || !variances.allFinite()) {
    return Likelihood::margins_over(draws, executor);
  }
  const Family& family = model_.family();
  Matrix deviations(draws.rows(), cols + 1);
  deviations.leftCols(cols) = coefficients(draws);
  const Vector mean = deviations.leftCols(cols).colwise().mean();
  deviations.leftCols(cols).rowwise() -= mean.transpose();
  deviations.col(cols).setConstant(-1);
  deviations.array().colwise() *= variances.array().rsqrt();
  const Vector terms = simd::by_blocks(variances, [&](const Block& variance) {
    return family.distribution().dispersion_term(variance);
  });

  Matrix about_mean = sufficient_;
  about_mean.col(cols) -= sufficient_.leftCols(cols) * mean;
  const Vector losses =
      product(deviations, about_mean.transpose(), executor).rowwise().squaredNorm();
  Margins result{-0.5 * ((losses + copies_ * terms).array() + data_term_), Vector(rows())};

  const Matrix covariance_root = triangle_of(deviations, executor) / std::sqrt(draws.rows());
  const double mean_term = terms.mean();
  model_.for_each_block(executor, quadratic_work(model_), [&](const Rows& rows) {
    const Block residuals = less_offset(rows) - rows.times(mean);
    Block squares = Block::Zero(residuals.size());
    for (Index k = 0; k <= cols; ++k) {
      const Vector weights = covariance_root.row(k).head(cols);
      squares += (rows.times(weights) + covariance_root(k, cols) * residuals).square();
    }
    Block deviance =
        rows.outcomes.weight * squares + mean_term + family.distribution().data_term(rows.outcomes);
    clear_ignored(rows.outcomes, deviance);
    rows.write(-0.5 * deviance, result.by_row.data());
  });
  return result;
}

std::shared_ptr<const Likelihood> LinearLikelihood::without(const Indices& sorted_rows,
                                                            const Executor& executor) const {
  return std::make_shared<LinearLikelihood>(model_.without(sorted_rows), layout_, executor);
}

}  // namespace occam
