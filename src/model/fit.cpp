#include "model/fit.h"

#include <bitset>
#include <cmath>

#include "linalg/products.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

struct FoundRows {
  Indices rows;

  void merge(const FoundRows& other) {
    rows.insert(rows.end(), other.rows.begin(), other.rows.end());
  }
};

void find_inestimable(const Solution& solution, const Rows& rows, FoundRows& found) {
  std::bitset<kBlockRows> unknown;
  for (Index k = 0; k < solution.null_space.cols(); ++k) {
    const auto direction = solution.null_space.col(k);
    const Block departure = rows.times(direction).abs();
    for (Index i = 0; i < departure.size(); ++i) {
      if (departure[i] <= solution.null_tolerance[k]) continue;
      // A row far outside the fitted data brings rounding error of its own.
      double size = 0;
      for (Index j = 0; j < rows.x.cols; ++j) size += std::abs(rows.x.col(j)[i] * direction[j]);
      if (departure[i] > 1e-10 * size) unknown[i] = true;
    }
  }
  for (Index i = 0; i < rows.range.size(); ++i) {
    if (unknown[i]) found.rows.push_back(rows.range.begin + i);
  }
}

Block residuals_of(const Family& family, const Outcomes& outcomes, const Block& eta,
                   RowValue kind) {
  const Distribution& distribution = family.distribution();
  const Mean mean = family.link().expand(eta);
  Block residuals = distribution.residual(outcomes.y, mean);
  if (kind == RowValue::response_residual) return residuals;
  if (kind == RowValue::working_residual) return residuals / mean.slope;
  if (kind == RowValue::pearson_residual) {
    residuals =
        (residuals == 0)
            .select(0.0, residuals * (outcomes.weight / distribution.variance(mean)).sqrt());
  } else {
    const Block squares = family.loss(outcomes, eta) - distribution.saturated_loss(outcomes);
    residuals = residuals.sign() * squares.max(0.0).sqrt();
  }
  clear_ignored(outcomes, residuals);
  return residuals;
}

}  // namespace

Vector Fit::coefficients() const {
  return select_elements(centre.undo(solution.all_coefficients(centre.columns.size())),
                         solution.kept);
}

Matrix Fit::covariance(const Executor& executor) const {
  const Centre kept{select_elements(centre.columns, solution.kept), 0};
  Matrix root = invert_upper(solution.triangle, executor);
  for (Index j = 0; j < root.cols(); ++j) root.col(j) = kept.undo(root.col(j));
  return outer_square(root, executor);
}

Indices inestimable_rows(const LinearModel& model, const Fit& fit, const Executor& executor) {
  if (fit.solution.null_space.cols() == 0) return {};
  const auto visit = [&](FoundRows& found, const Rows& rows) {
    find_inestimable(fit.solution, rows, found);
  };
  return model.centred(fit.centre).reduce(executor, linear_work(model), FoundRows(), visit).rows;
}

Block limiting_predictor(const Fit& fit, const Rows& rows) {
  Block eta = rows.predictor(fit.solution.coefficients);
  if (fit.escape.size() == 0) return eta;
  // The step moves the separated rows by about 1, and rows that stay put by next to nothing.
  const Block drift = rows.times(fit.escape);
  return (drift.abs() > 1e-5).select(drift * kInfinity, eta);
}

void evaluate_rows(const LinearModel& model, const Fit& fit, RowValue value, double dispersion,
                   const Executor& executor, VectorRef out) {
  const Family& family = model.family();
  const bool triangular = needs_triangle(value);
  const Matrix inverse = triangular ? invert_upper(fit.solution.triangle, executor) : Matrix();
  const auto evaluate = [&](const Rows& rows) -> Block {
    const Outcomes& outcomes = rows.outcomes;
    const Block eta = rows.predictor(fit.solution.coefficients);
    switch (value) {
      case RowValue::predictor:
        return eta + fit.centre.response;
      case RowValue::mean:
        return family.link().mean(eta) + fit.centre.response;
      case RowValue::variance:
        return row_variances(rows.x, inverse);
      case RowValue::leverage:
        return family.derivatives(outcomes, eta, Information::expected).information *
               row_variances(rows.x, inverse);
      case RowValue::deviance:
        return family.deviance(outcomes, family.fixed_terms(outcomes), eta, dispersion);
      default:
        return residuals_of(family, outcomes, eta, value);
    }
  };
  fit.view(model).for_each_block(executor, triangular ? quadratic_work(model) : linear_work(model),
                                 [&](const Rows& rows) { rows.write(evaluate(rows), out.data()); });
  for (const Index row : inestimable_rows(model, fit, executor)) out[row] = kNaN;
}

}  // namespace occam
