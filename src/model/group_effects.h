// The effects of grouping factors on a linear predictor, as codes and a few columns for each.
#pragma once

#include <Eigen/SparseCholesky>
#include <Eigen/SparseCore>
#include <vector>

#include "base/executor.h"
#include "base/types.h"

namespace occam {

using SparseMatrix = Eigen::SparseMatrix<double>;
using SparseCholesky = Eigen::SimplicialLLT<SparseMatrix>;

// Each level has an effect for each column, which multiplies that column in the level's rows.
struct GroupFactor {
  // Numbers the levels from 0, in order of appearance.
  GroupFactor(const Indices& labels, Matrix values);

  // Each row's share of the predictor, given a column of effects for each level.
  Vector times(ConstMatrixRef effects) const;

  Indices codes;
  Index levels = 0;
  Matrix columns;
};

// The effects stand factor by factor, and within a factor level by level.
using GroupEffects = std::vector<GroupFactor>;

GroupEffects select_rows(const GroupEffects& effects, const Indices& rows);

// Z', with a row for each effect. Zeros in the columns stay in its pattern.
SparseMatrix transposed_design(const GroupEffects& effects);

// A matrix whose product with its transpose is `covariance`, with no more columns than its rank.
Matrix covariance_root(const Matrix& covariance, const Executor& executor);

// For each of the columns, the fewest levels of any factor within whose groups a constant and the
// factor's own columns can stand in for it; or infinity.
Vector limiting_levels(const GroupEffects& effects, ConstMatrixRef columns);

// Rows that share a level of any factor, directly or through other rows, get one code. These
// clusters are the units whose likelihoods are independent.
Indices find_clusters(const GroupEffects& effects);

}  // namespace occam
