#include "fit/ridge.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/products.h"
#include "linalg/spectral.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

constexpr double kRoundingShare = 1e-26;  // of the response's sum of squares

struct ColumnSums {
  double weight = 0;
  Vector sums;
  Vector squares;

  void merge(const ColumnSums& other) {
    weight += other.weight;
    sums += other.sums;
    squares += other.squares;
  }
};

// Each column's weighted standard deviation, or without an intercept its root mean square. The
// columns are shifted to a typical value, so their squares do not cancel.
Vector column_scales(const LinearModel& model, const Executor& executor) {
  const LinearModel shifted = model.centred(model.typical_values());
  const ColumnSums zero{0, Vector::Zero(model.cols()), Vector::Zero(model.cols())};
  const auto add = [](ColumnSums& sums, const Rows& rows) {
    sums.weight += simd::sum(rows.outcomes.weight);
    for (Index j = 0; j < rows.x.cols; ++j) {
      const Block weighted =
          rows.outcomes.weight * Eigen::Map<const Block>(rows.x.col(j), rows.x.rows);
      sums.sums[j] += simd::sum(weighted);
      sums.squares[j] += simd::kernels().dot(weighted.data(), rows.x.col(j), rows.x.rows);
    }
  };
  const ColumnSums sums = shifted.reduce(executor, linear_work(model), zero, add);
  Eigen::ArrayXd variances = sums.squares / sums.weight;
  if (model.has_intercept()) variances -= (sums.sums / sums.weight).array().square();
  if (model.has_intercept()) variances[0] = 1;
  return (variances > 0).select(variances.sqrt(), 1.0);
}

// The left singular vectors of `a`, as A V / d. Each then leans towards those of larger values by
// rounding error times their ratio, which A magnifies by that ratio again. Orthogonalising them,
// from the largest value down, takes that out.
Matrix left_vectors(const Matrix& a, const Singular& svd, const Executor& executor) {
  constexpr double kHarmlessRatio = 100;
  Matrix left = product(a, svd.right * svd.values.cwiseInverse().asDiagonal(), executor);
  if (left.cols() == 0 || svd.values.maxCoeff() < kHarmlessRatio * svd.values.minCoeff())
    return left;
  const Matrix triangle = triangle_of(left, executor);
  return product(left,
                 invert_upper(triangle.diagonal().cwiseSign().asDiagonal() * triangle, executor),
                 executor);
}

}  // namespace

RidgeModel::RidgeModel(const LinearModel& model, RidgeOptions options, const Executor& executor)
    : model_(model),
      scales_(options.scale ? column_scales(model, executor) : Vector::Ones(model.cols())) {
  // Only a free intercept can absorb a shift of the columns.
  const bool free_intercept = options.free_intercept && model.has_intercept();
  if (free_intercept) {
    scales_[0] = 0;
    model_ = model.centred(model.typical_values());
  }
  centre_ = model_.centre();
  if (model.cols() >= model.rows()) combine_columns(free_intercept, executor);
}

void RidgeModel::combine_columns(bool free_intercept, const Executor& executor) {
  const Index free = free_intercept ? 1 : 0;
  const Index penalised = model_.cols() - free;
  const Vector inverses = scales_.tail(penalised).cwiseInverse();
  Matrix transposed(penalised, model_.rows());
  model_.for_each_block(executor, linear_work(model_), [&](const Rows& rows) {
    for (Index j = 0; j < penalised; ++j) {
      transposed.row(j).segment(rows.range.begin, rows.range.size()) =
          inverses[j] * Eigen::Map<const Vector>(rows.x.col(free + j), rows.range.size());
    }
  });
  // Combinations of centred columns are orthogonal to the intercept too, so even the smallest keeps
  // its digits in later decompositions.
  const Vector means =
      free_intercept ? Vector(transposed.rowwise().mean()) : Vector::Zero(penalised);
  transposed.colwise() -= means;
  const Singular svd = singular_values(triangle_of(transposed, executor), executor);
  const Index rank = svd.values.size();
  combined_ = std::make_shared<Matrix>(svd.right * svd.values.asDiagonal());
  const Matrix left = left_vectors(transposed, svd, executor);
  combinations_ = Matrix::Identity(free + penalised, free + rank);
  combinations_.bottomRightCorner(penalised, rank) = inverses.asDiagonal() * left;
  if (free_intercept) combinations_.row(0).tail(rank) = -means.transpose() * left;

  std::vector<Column> columns(free);
  for (Index k = 0; k < rank; ++k)
    columns.push_back({Multiplicand::of_reals(combined_->col(k).data())});
  model_ = model_.with_design({model_.rows(), nullptr, std::move(columns)});
  scales_ = Vector::Ones(free + rank);
  scales_.head(free).setZero();
}

Vector RidgeModel::back_transform(const Vector& working) const {
  return combined_ ? combinations_ * working : working;
}

Fit RidgeModel::restore(const Fit& fit) const {
  Fit restored = fit;
  restored.centre = centre_;
  restored.solution = {Indices(centre_.columns.size()),
                       back_transform(fit.solution.all_coefficients(model_.cols())), Matrix(),
                       Matrix(centre_.columns.size(), 0), Vector()};
  std::iota(restored.solution.kept.begin(), restored.solution.kept.end(), 0);
  return restored;
}

RidgeSpectrum::RidgeSpectrum(const Matrix& triangle, const Vector& scales, const Executor& executor)
    : free(scales.size() > 0 && scales[0] == 0 ? 1 : 0) {
  const Index cols = scales.size();
  const Index penalised = cols - free;
  const Vector inverses = scales.tail(penalised).cwiseInverse();
  const Singular svd = singular_values(
      triangle.block(free, free, penalised, penalised) * inverses.asDiagonal(), executor);
  const Index rank = svd.values.size();
  values = svd.values;
  basis = Matrix::Zero(cols, free + rank);
  basis.bottomRightCorner(penalised, rank) =
      inverses.asDiagonal() * svd.right * svd.values.cwiseInverse().asDiagonal();
  if (free == 1) {
    basis.row(0) = -triangle.row(0).head(cols) * basis / triangle(0, 0);
    basis(0, 0) = 1 / triangle(0, 0);
  }
  const Vector response = triangle.col(cols).segment(free, penalised);
  const Vector parts = svd.left.transpose() * response;
  effects.resize(free + rank);
  effects << triangle.col(cols).head(free), parts;
  unexplained = std::pow(triangle(cols, cols), 2) + (response - svd.left * parts).squaredNorm();
  if (unexplained < kRoundingShare * triangle.col(cols).squaredNorm()) unexplained = 0;
}

Vector RidgeSpectrum::coefficients(double lambda) const {
  Eigen::ArrayXd kept = effects;
  kept.tail(values.size()) *= values.square() / (values.square() + lambda);
  return basis * kept.matrix();
}

double RidgeSpectrum::residual_squares(double lambda) const {
  return unexplained + (effects.tail(values.size()) * shrinkage(lambda)).square().sum();
}

double RidgeSpectrum::effective_df(double lambda) const {
  return static_cast<double>(free) + (1 - shrinkage(lambda)).sum();
}

}  // namespace occam
