#include "fit/cell_means.h"

#include <cmath>

namespace occam {

GroupMeans group_means(ConstMatrixRef values, const Codes& groups, Index count) {
  GroupMeans result{Matrix::Zero(count, values.cols()), Vector::Zero(count)};
  for (Index i = 0; i < groups.size(); ++i) result.counts[groups[i] - 1] += 1;
  Vector sums(count);
  for (Index j = 0; j < values.cols(); ++j) {
    auto means = result.means.col(j);
    // The second pass takes the rounding error out of the first.
    for (int pass = 0; pass < 2; ++pass) {
      sums.setZero();
      for (Index i = 0; i < groups.size(); ++i) {
        sums[groups[i] - 1] += values(i, j) - means[groups[i] - 1];
      }
      means += sums.cwiseQuotient(result.counts);
    }
  }
  return result;
}

// Helmert's contrasts set each level against the mean of those before it.
void to_contrast_scores(Matrix& cells, const Indices& levels) {
  Index stride = 1;
  for (const Index count : levels) {
    for (Index first = 0; first < cells.cols(); ++first) {
      if (first / stride % count != 0) continue;
      auto mean = cells.col(first);
      for (Index level = 1; level < count; ++level) {
        const auto before = static_cast<double>(level);
        const Vector difference = cells.col(first + level * stride) - mean;
        cells.col(first + level * stride) = difference * std::sqrt(before / (before + 1));
        mean += difference / (before + 1);
      }
      mean *= std::sqrt(count);
    }
    stride *= count;
  }
}

Indices stratum_columns(const Indices& levels, const std::vector<bool>& chosen) {
  Indices columns{0};
  Index stride = 1;
  for (Index k = 0; k < length(levels); stride *= levels[k++]) {
    if (!chosen[k]) continue;
    Indices crossed;
    for (Index level = 1; level < levels[k]; ++level) {
      for (const Index column : columns) crossed.push_back(column + level * stride);
    }
    columns = crossed;
  }
  return columns;
}

}  // namespace occam
