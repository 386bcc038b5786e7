// The means of groups of rows, and contrasts among a subject's cells.
#pragma once

#include "base/types.h"

namespace occam {

using Codes = Eigen::Ref<const Eigen::VectorXi>;  // a group for each row, counting from 1

struct GroupMeans {
  Matrix means;  // a row for each group; NaN for an empty one
  Vector counts;
};

GroupMeans group_means(ConstMatrixRef values, const Codes& groups, Index count);

// `cells` has a row for each subject and a column for each combination of the within-subject
// factors, the first varying fastest. Each factor's levels are replaced by orthonormal contrasts,
// of which the first is constant.
void to_contrast_scores(Matrix& cells, const Indices& levels);

// The columns of those scores that contrast the levels of just the chosen factors.
Indices stratum_columns(const Indices& levels, const std::vector<bool>& chosen);

}  // namespace occam
