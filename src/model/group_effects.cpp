#include "model/group_effects.h"

#include <numeric>
#include <unordered_map>
#include <utility>

#include "linalg/spectral.h"

namespace occam {

GroupFactor::GroupFactor(const Indices& labels, Matrix values) : columns(std::move(values)) {
  std::unordered_map<Index, Index> seen;
  codes.reserve(labels.size());
  for (const Index label : labels)
    codes.push_back(seen.try_emplace(label, length(seen)).first->second);
  levels = length(seen);
}

Vector GroupFactor::times(ConstMatrixRef effects) const {
  Vector result = Vector::Zero(columns.rows());
  for (Index j = 0; j < columns.cols(); ++j) {
    for (Index row = 0; row < result.size(); ++row)
      result[row] += columns(row, j) * effects(j, codes[row]);
  }
  return result;
}

GroupEffects select_rows(const GroupEffects& effects, const Indices& rows) {
  GroupEffects part;
  for (const GroupFactor& factor : effects) {
    Indices labels;
    labels.reserve(rows.size());
    for (const Index row : rows) labels.push_back(factor.codes[row]);
    part.emplace_back(labels, select_rows(factor.columns, rows));
  }
  return part;
}

SparseMatrix transposed_design(const GroupEffects& effects) {
  Index count = 0;
  Index per_row = 0;
  for (const GroupFactor& factor : effects) {
    count += factor.levels * factor.columns.cols();
    per_row += factor.columns.cols();
  }
  SparseMatrix design(count, length(effects.front().codes));
  design.reserve(per_row * design.cols());
  for (Index row = 0; row < design.cols(); ++row) {
    design.startVec(row);
    Index first = 0;
    for (const GroupFactor& factor : effects) {
      const Index width = factor.columns.cols();
      for (Index j = 0; j < width; ++j) {
        design.insertBack(first + factor.codes[row] * width + j, row) = factor.columns(row, j);
      }
      first += factor.levels * width;
    }
  }
  design.finalize();
  return design;
}

// The rank is that of the correlations, which the units of the columns do not change.
Matrix covariance_root(const Matrix& covariance, const Executor& executor) {
  const Vector sds = covariance.diagonal().cwiseSqrt();
  const Vector scales = (sds.array() > 0).select(sds.cwiseInverse(), 0.0);
  const Spectrum spectrum =
      symmetric_eigen(scales.asDiagonal() * covariance * scales.asDiagonal(), executor);
  const Index rank = std::max<Index>((spectrum.values.array() > 1e-14).count(), 1);
  return sds.asDiagonal() * spectrum.vectors.rightCols(rank) *
         spectrum.values.tail(rank).cwiseMax(0).cwiseSqrt().asDiagonal();
}

// Gram-Schmidt, in all the groups of a factor at once.
Vector limiting_levels(const GroupEffects& effects, ConstMatrixRef columns) {
  constexpr double kSpannedShare = 1e-9;  // of a column's length
  Vector least = Vector::Constant(columns.cols(), kInfinity);
  for (const GroupFactor& factor : effects) {
    const auto group_dots = [&](const Vector& a, const Vector& b) {
      Vector sums = Vector::Zero(factor.levels);
      for (Index row = 0; row < a.size(); ++row) sums[factor.codes[row]] += a[row] * b[row];
      return select_elements(sums, factor.codes);
    };
    std::vector<Vector> basis;
    const auto remainder = [&](Vector x) -> Vector {
      const Vector before = group_dots(x, x).cwiseSqrt();
      for (const Vector& unit : basis) x -= unit.cwiseProduct(group_dots(unit, x));
      const Eigen::ArrayXd after = group_dots(x, x).cwiseSqrt();
      return (after > kSpannedShare * before.array()).select(x.array() / after, 0.0);
    };
    basis.push_back(remainder(Vector::Ones(columns.rows())));
    for (Index j = 0; j < factor.columns.cols(); ++j)
      basis.push_back(remainder(factor.columns.col(j)));
    for (Index j = 0; j < columns.cols(); ++j) {
      if (remainder(columns.col(j)).isZero(0))
        least[j] = std::min<double>(least[j], static_cast<double>(factor.levels));
    }
  }
  return least;
}

Indices find_clusters(const GroupEffects& effects) {
  Indices parents(effects.front().codes.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](Index row) {
    while (parents[row] != row) row = parents[row] = parents[parents[row]];
    return row;
  };
  for (const GroupFactor& factor : effects) {
    Indices first_rows;
    for (Index row = 0; row < length(parents); ++row) {
      if (factor.codes[row] == length(first_rows)) first_rows.push_back(row);
      const Index joined = root(first_rows[factor.codes[row]]);
      parents[root(row)] = joined;
    }
  }
  for (Index row = 0; row < length(parents); ++row) parents[row] = root(row);
  return GroupFactor(parents, {}).codes;
}

}  // namespace occam
