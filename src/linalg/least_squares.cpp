#include "linalg/least_squares.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "linalg/triangle.h"

namespace occam {

// The data were rounded before they were centred, and the decomposition works on the centred
// values.
Vector rounding_errors(const Matrix& triangle, const Centre& centre, Index rows) {
  constexpr double kDataError = 16 * kEpsilon;  // allows for data written with 15 digits
  const double arithmetic_error = kEpsilon * std::max(64.0, 2 * std::sqrt(rows));
  Vector errors(triangle.cols());
  for (Index j = 0; j < triangle.cols(); ++j) {
    const double shift = j < centre.columns.size() ? centre.columns[j] : centre.response;
    const double centred = triangle.col(j).head(j + 1).norm();
    errors[j] =
        arithmetic_error * centred + kDataError * (centred + std::abs(shift * triangle(0, 0)));
  }
  return errors;
}

LeastSquares solve_least_squares(Matrix triangle, const Centre& centre, Index rows,
                                 double total_weight, const Executor& executor) {
  if (!triangle.allFinite()) throw std::overflow_error("The model's columns overflow.");
  const Index cols = triangle.cols() - 1;
  const Vector errors = rounding_errors(triangle, centre, rows);
  Solution solution;
  Indices& kept = solution.kept;

  // Regresses column j, which stands just after the kept ones, on those.
  const auto regress = [&](Index j) {
    const Index rank = length(kept);
    Vector slopes = solve_upper(triangle.topLeftCorner(rank, rank), triangle.col(rank).head(rank));
    double noise = errors[j];
    for (Index k = 0; k < rank; ++k) noise += std::abs(slopes[k]) * errors[kept[k]];
    return std::make_pair(std::move(slopes), noise);
  };

  std::vector<std::pair<Vector, double>> aliases;
  for (Index j = 0; j < cols; ++j) {
    if (j >= 64) executor.checkpoint();
    const Index rank = length(kept);
    const auto [slopes, noise] = regress(j);
    if (std::abs(triangle(rank, rank)) > noise) {
      kept.push_back(j);
      continue;
    }
    Vector direction = Vector::Unit(cols, j);
    for (Index k = 0; k < rank; ++k) direction[kept[k]] = -slopes[k];
    constexpr double kMargin = 1e3;  // between the noise in a typical row and in any one row
    aliases.emplace_back(std::move(direction), kMargin * noise / std::sqrt(total_weight));
    remove_column(triangle, rank, rank + cols + 1 - j);
  }

  solution.null_space.resize(cols, length(aliases));
  solution.null_tolerance.resize(length(aliases));
  for (Index k = 0; k < length(aliases); ++k) {
    solution.null_space.col(k) = aliases[k].first;
    solution.null_tolerance[k] = aliases[k].second;
  }
  const Index rank = solution.rank();
  auto [coefficients, noise] = regress(cols);
  solution.coefficients = std::move(coefficients);
  solution.triangle = triangle.topLeftCorner(rank, rank);
  const double residual = std::abs(triangle(rank, rank));
  return {std::move(solution), residual > noise ? residual * residual : 0};
}

}  // namespace occam
