// All the least-squares subsets below one node of a binary tree. Taking a term in uses up the
// triangle's leading rows; leaving it out rotates the rest back into a triangle. Every subset is
// thus at most one such step per term from the full decomposition, and errors can't build up.
#pragma once

#include <vector>

#include "base/executor.h"
#include "score/regression_factor.h"
#include "study/subsets.h"

namespace occam {

// The squares of a triangle's last column, less what its first column explains.
double total_squares(const Matrix& triangle);

class SubsetTree {
 public:
  // `triangle` is that of the columns beside the response. A column, or the response, counts as
  // explained when what is left of it is within its tolerance. `jzs` is null unless the subsets are
  // scored by it.
  SubsetTree(const Matrix& triangle, const Vector& tolerances, const SubsetSpace& space,
             double copies, const RegressionFactorTable* jzs, const Executor& executor);

  // Adds to `summary` the subsets that agree with `prefix` in the first `decided` terms.
  void search(TermSet prefix, Index decided, SubsetSummary& summary);

 private:
  // Row-major, and upper triangular from `column` on. Rows stand at their own index.
  using Rows = double*;

  Mass branch(Index term, Index column, Rows rows, TermSet chosen, Index rank, double* mean);
  Mass take_in(Index term, Index column, Index end, Rows rows, TermSet chosen, Index rank,
               double* mean);
  Rows drop_column(Index column, Rows rows, Index level);
  Mass leaf(double residual, TermSet chosen, Index rank, double& shrinkage);

  const SubsetSpace& space_;
  const Vector& tolerances_;
  const Executor& executor_;
  const RegressionFactorTable* jzs_;
  double copies_;
  double total_squares_;
  Index size_;                  // the columns and the response
  std::vector<Vector> levels_;  // a triangle for the fixed columns and each term, then the full one
  Vector carried_;
  Matrix means_;
  TermSet prefix_ = 0;
  Index decided_ = 0;
  SubsetSummary* summary_ = nullptr;
};

}  // namespace occam
