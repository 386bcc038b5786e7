#include "study/jzs_stratum.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/spectral.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

// A correlation, or a relative difference, that could be rounding error.
constexpr double kOnlyRounding = 1e-11;

// Pools the directions of equal information.
std::vector<Component> pooled(std::vector<Component> directions) {
  std::stable_sort(
      directions.begin(), directions.end(),
      [](const Component& a, const Component& b) { return a.information < b.information; });
  std::vector<Component> components;
  for (const Component& next : directions) {
    if (components.empty() ||
        next.information > components.back().information * (1 + kOnlyRounding)) {
      components.push_back(next);
    } else {
      components.back().df += next.df;
      components.back().squares += next.squares;
    }
  }
  return components;
}

}  // namespace

// A Cholesky factor of the correlations at these variances, which is carried on through the
// estimates to whiten them. The first effect's block is the identity.
double StratumModel::log_coupling(double error_variance, const Vector& variances,
                                  Matrix& scratch) const {
  const Index size = correlations.rows();
  if (size == 0) return 0;
  const Index first = effects.front().information.size();
  scratch.resize(size, size + estimates.cols() + 1);
  auto shares = scratch.rightCols<1>();
  shares = (error_variance / variances.array()).sqrt();
  const auto whiten = [&](Index j, Index rows) {
    for (Index i = first; i < rows; ++i) {
      scratch(i, j) =
          (scratch(i, j) - scratch.col(i).head(i).dot(scratch.col(j).head(i))) * scratch(i, i);
    }
    return scratch.col(j).head(rows).squaredNorm();
  };
  double log_determinant = 0;
  for (Index j = first; j < size; ++j) {
    scratch.col(j).head(j) = shares[j] * correlations.col(j).head(j).cwiseProduct(shares.head(j));
    const double pivot = std::max(1 - whiten(j, j), kEpsilon);
    scratch(j, j) = 1 / std::sqrt(pivot);
    log_determinant += std::log(pivot);
  }
  double added_squares = 0;
  for (Index k = 0; k < estimates.cols(); ++k) {
    scratch.col(size + k) = estimates.col(k).cwiseProduct(shares);
    added_squares -= scratch.col(size + k).squaredNorm();
    added_squares += whiten(size + k, size);
  }
  return -(static_cast<double>(estimates.cols()) * log_determinant +
           added_squares / error_variance) /
         2;
}

bool JzsStratum::is_balanced(const StratumFit& fit, const std::vector<AnovaTerm>& terms) {
  const SparseRows& r = fit.qr.triangle;
  for (Index i = 0; i < r.rows(); ++i) {
    if (terms[fit.terms[i]].product != 0) return false;
    for (Index k = r.starts[i] + 1; k < r.starts[i + 1]; ++k) {
      const double diagonal = r.values[r.starts[r.columns[k]]];
      if (std::abs(r.values[k]) > kOnlyRounding * std::abs(diagonal)) return false;
    }
  }
  return true;
}

JzsStratum::JzsStratum(const StratumFit& fit, const std::vector<AnovaTerm>& terms, Layout layout,
                       const Executor& executor)
    : layout_(layout),
      balanced_(is_balanced(fit, terms)),
      scores_(fit.qr.explained.cols()),
      df_(static_cast<double>(layout.subjects * scores_ - (layout.has_grand_mean ? 1 : 0))),
      error_squares_(fit.qr.residuals.squaredNorm()),
      orthogonal_(terms.size()),
      columns_(terms.size()) {
  for (const AnovaTerm& term : terms) has_covariate_.push_back(term.product != 0);
  const SparseRows& r = fit.qr.triangle;
  const Index size = r.rows();
  const Vector factors = (layout.averaged / fit.squared_norms.array()).sqrt();
  if (balanced_) {
    for (Index j = 0; j < size; ++j) {
      const double root = r.values[r.starts[j]] * factors[j];
      orthogonal_[fit.terms[j]].components.push_back(
          {static_cast<double>(scores_), root * root, fit.qr.explained.row(j).squaredNorm()});
    }
    for (SharedG& effect : orthogonal_) effect.components = pooled(effect.components);
    return;
  }
  triangle_ = Matrix::Zero(size, size + scores_);
  triangle_.rightCols(scores_) = fit.qr.explained;
  for (Index i = 0; i < size; ++i) {
    columns_[fit.terms[i]].push_back(i);
    for (Index k = r.starts[i]; k < r.starts[i + 1]; ++k) {
      triangle_(i, r.columns[k]) = r.values[k] * factors[r.columns[k]];
    }
  }
  if (layout.has_grand_mean) {
    const Matrix mean = triangle_.col(columns_[0][0]).normalized();
    triangle_ -= product(mean, cross_product(mean, triangle_, executor), executor);
  }
}

StratumModel JzsStratum::model(const std::vector<bool>& included, const Executor& executor) const {
  StratumModel model = balanced_ ? balanced_model(included) : unbalanced_model(included, executor);
  model.error_df = df_;
  for (const SharedG& effect : model.effects) {
    for (const Component& component : effect.components) model.error_df -= component.df;
  }
  model.error_squares += error_squares_;
  return model;
}

StratumModel JzsStratum::balanced_model(const std::vector<bool>& included) const {
  StratumModel model;
  for (Index term = layout_.has_grand_mean ? 1 : 0; term < length(included); ++term) {
    if (included[term]) {
      model.effects.push_back(orthogonal_[term]);
    } else {
      for (const Component& component : orthogonal_[term].components)
        model.error_squares += component.squares;
    }
  }
  return model;
}

// Each effect is turned to the axes of its estimates' covariance. The prior is the same on any
// axes.
StratumModel JzsStratum::unbalanced_model(const std::vector<bool>& included,
                                          const Executor& executor) const {
  Indices order;
  const auto append = [&](Index term) {
    order.insert(order.end(), columns_[term].begin(), columns_[term].end());
  };
  for (Index term = 0; term < length(included); ++term) {
    if (included[term] && has_covariate_[term]) append(term);
  }
  const Index covariates = length(order);
  std::vector<Range> blocks;
  if (covariates > 0) blocks.push_back({0, covariates});
  for (Index term = 0; term < length(included); ++term) {
    if (!included[term] || has_covariate_[term]) continue;
    blocks.push_back({length(order), length(order) + length(columns_[term])});
    append(term);
  }
  std::stable_sort(blocks.begin(), blocks.end(),
                   [](Range a, Range b) { return a.size() > b.size(); });
  const Index size = length(order);
  for (Index k = 0; k < scores_; ++k) order.push_back(triangle_.rows() + k);

  Matrix r = triangle_of(select_columns(triangle_, order), executor);
  StratumModel model;
  model.error_squares = r.bottomRightCorner(scores_, scores_).squaredNorm();
  if (size == 0) return model;
  // Zellner's prior is the same in all directions, once the covariates are orthogonal with mean
  // square 1.
  r.topLeftCorner(covariates, covariates) =
      std::sqrt(layout_.observations) * Matrix::Identity(covariates, covariates);
  const Matrix inverse = invert_upper(r.topLeftCorner(size, size), executor);
  const auto explained = r.topRightCorner(size, scores_);
  const auto scores = static_cast<double>(scores_);
  model.log_constant = -scores * r.diagonal().head(size).array().abs().log().sum();
  model.estimates.resize(size, scores_);

  Matrix axes(size, size);
  Index first = 0;
  for (const Range block : blocks) {
    const auto rows = inverse.middleRows(block.begin, block.size());
    const Spectrum covariance = symmetric_eigen(outer_square(rows, executor), executor);
    SharedG effect{block.begin < covariates, {}, covariance.values.cwiseInverse()};
    auto own = axes.middleRows(first, block.size());
    own = effect.information.cwiseSqrt().asDiagonal() *
          cross_product(covariance.vectors, rows, executor);
    model.estimates.middleRows(first, block.size()) = product(own, explained, executor);
    for (Index k = 0; k < block.size(); ++k) {
      const double information = effect.information[k];
      effect.components.push_back(
          {scores, information, model.estimates.row(first++).squaredNorm()});
      model.log_constant += scores / 2 * std::log(information);
    }
    effect.components = pooled(effect.components);
    model.effects.push_back(std::move(effect));
  }
  if (length(blocks) > 1) {
    Matrix correlations = outer_square(axes, executor);
    if (!correlations.isIdentity(kOnlyRounding)) model.correlations = std::move(correlations);
  }
  return model;
}

}  // namespace occam
