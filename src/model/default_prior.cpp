#include "model/default_prior.h"

#include <algorithm>
#include <cmath>

#include "linalg/least_squares.h"
#include "linalg/products.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"
#include "model/curvature.h"

namespace occam {
namespace {

// Of the columns, and then a column of ones.
WeightedQr decompose_with_constant(const LinearModel& model, const Executor& executor) {
  return model.reduce(executor, quadratic_work(model), WeightedQr(model, true, executor),
                      [](WeightedQr& qr, const Rows& rows) {
                        const Block ones = Block::Ones(rows.outcomes.weight.size());
                        qr.absorb(rows, rows.outcomes.weight, &ones);
                      });
}

// A change to the coefficients that leaves eta as it is gets a standard normal prior, with each
// column measured in its own `widths`. These are the rows of that prior's root precision.
Matrix null_space_rows(const Matrix& null_space, const Vector& widths, const Executor& executor) {
  const Matrix scaled = widths.asDiagonal() * null_space;
  const Matrix orthonormal =
      product(scaled, invert_upper(triangle_of(scaled, executor), executor), executor);
  return orthonormal.transpose() * widths.asDiagonal();
}

}  // namespace

DefaultPrior default_prior(const LinearModel& model, const Indices& defaults,
                           const Executor& executor) {
  const Index cols = model.cols();
  const Index count = length(defaults);
  const WeightedQr qr = decompose_with_constant(model, executor);
  const double total = qr.total_weight();
  const Matrix& triangle = qr.triangle();
  const Centre uncentred{Vector::Zero(cols), 0};

  DefaultPrior prior;
  const Vector means = triangle.leftCols(cols).transpose() * triangle.col(cols) / total;
  Matrix& deviations = prior.deviations;
  deviations = triangle.leftCols(cols) - triangle.col(cols) * means.transpose();
  const Vector errors = rounding_errors(triangle, uncentred, model.rows());
  for (Index j = 0; j < cols; ++j) {
    if (deviations.col(j).norm() <= errors[j]) deviations.col(j).setZero();
  }
  deviations /= std::sqrt(std::max(total - 1, total / 2));

  const bool free_level = model.has_intercept() && defaults.front() != 0;
  Indices spanning = defaults;
  if (free_level) spanning.insert(spanning.begin(), 0);
  Indices with_constant = spanning;
  with_constant.push_back(cols);
  const LeastSquares span =
      solve_least_squares(triangle_of(select_columns(triangle, with_constant), executor),
                          {Vector::Zero(length(spanning)), 0}, model.rows(), total, executor);

  prior.unexplained = span.residual_squares / total;
  Vector widths(count);
  for (Index k = 0; k < count; ++k) {
    const Index j = defaults[k];
    const double constant_width = means[j] == 0 ? 1 : std::abs(means[j]);
    widths[k] = deviations.col(j).any() ? deviations.col(j).norm() : constant_width;
    if (!std::binary_search(span.solution.kept.begin(), span.solution.kept.end(),
                            k + (free_level ? 1 : 0))) {
      prior.aliased.push_back(j);
    }
  }
  if (model.has_intercept() && !free_level) widths[0] = 0;

  // With the defaults first, the top rows of the triangle are their prior given the others. The
  // last column is the target.
  Indices order = defaults;
  for (Index j = 0; j < cols; ++j) {
    if (!std::binary_search(defaults.begin(), defaults.end(), j)) order.push_back(j);
  }
  const Index aliases = length(prior.aliased);
  Matrix rows = Matrix::Zero(cols + 2 + aliases, cols + 1);
  if (!free_level) rows.row(0) << select_elements(means, order).transpose(), 1;
  rows.block(1, 0, cols + 1, cols) = select_columns(deviations, order);
  if (aliases > 0) {
    rows.bottomLeftCorner(aliases, count) =
        null_space_rows(span.solution.null_space.bottomRows(count), widths, executor);
  }
  const Matrix root = triangle_of(rows, executor).topRows(count);

  const Vector pivots = root.diagonal();
  prior.combinations.resize(count, cols);
  for (Index k = 0; k < cols; ++k)
    prior.combinations.col(order[k]) = root.col(k).cwiseQuotient(pivots);
  prior.means = root.col(cols).cwiseQuotient(pivots);
  prior.sds = pivots.cwiseAbs().cwiseInverse();
  prior.marginal_means = solve_upper(root.leftCols(count), root.col(cols));
  prior.marginal_sds = invert_upper(root.leftCols(count), executor).rowwise().norm();
  return prior;
}

}  // namespace occam
