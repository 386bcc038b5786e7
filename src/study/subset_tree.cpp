#include "study/subset_tree.h"

#include <algorithm>
#include <cmath>

namespace occam {

double total_squares(const Matrix& triangle) {
  return triangle.rightCols<1>().tail(triangle.rows() - 1).squaredNorm();
}

SubsetTree::SubsetTree(const Matrix& triangle, const Vector& tolerances, const SubsetSpace& space,
                       double copies, const RegressionFactorTable* jzs, const Executor& executor)
    : space_(space),
      tolerances_(tolerances),
      executor_(executor),
      jzs_(jzs),
      copies_(copies),
      total_squares_(total_squares(triangle)),
      size_(triangle.cols()),
      levels_(space.terms() + 2, Vector(size_ * size_)),
      carried_(size_),
      means_(size_, space.terms() + 1) {
  Eigen::Map<Matrix>(levels_.back().data(), size_, size_) = triangle.transpose();
}

void SubsetTree::search(TermSet prefix, Index decided, SubsetSummary& summary) {
  prefix_ = prefix;
  decided_ = decided;
  summary_ = &summary;
  summary.mean_coefficients.setZero(size_);
  summary.all = take_in(-1, 0, space_.fixed_columns, levels_.back().data(), 0, 0,
                        summary.mean_coefficients.data());
}

// Rotates row `column`, less its first element, into the rows below it. The result stands in the
// term's own level, which may be where the rows already are.
SubsetTree::Rows SubsetTree::drop_column(Index column, Rows rows, Index level) {
  constexpr Index kManyColumns = 64;
  constexpr double kLeastNorm = 1e-140;  // whose square is clear of underflow
  if (size_ - column > kManyColumns) executor_.checkpoint();
  double* const carried = carried_.data();
  Rows out = levels_[level].data();
  std::copy(rows + column * size_ + column + 1, rows + (column + 1) * size_, carried + column + 1);
  for (Index j = column + 1; j < size_; ++j) {
    const double* const row = rows + j * size_;
    const double norm = std::sqrt(row[j] * row[j] + carried[j] * carried[j]);
    if (j + 1 < size_) {
      const bool empty = norm < kLeastNorm;
      const double inverse = empty ? 0 : 1 / norm;
      const double cosine = empty ? 1 : row[j] * inverse;
      const double sine = carried[j] * inverse;
      for (Index k = j + 1; k < size_; ++k) {
        const double value = row[k];
        out[j * size_ + k] = cosine * value + sine * carried[k];
        carried[k] = cosine * carried[k] - sine * value;
      }
    }
    out[j * size_ + j] = norm;
  }
  return out;
}

// Takes in the columns up to `end`, and goes on to the next term. A coefficient is linear in the
// later ones, so its average over the subsets below follows from theirs. That holds of shrunken
// slopes too, if the response is shrunk alike. The intercept is not shrunk.
Mass SubsetTree::take_in(Index term, Index column, Index end, Rows rows, TermSet chosen, Index rank,
                         double* mean) {
  if (column == end) return branch(term + 1, column, rows, chosen, rank, mean);
  const double* const row = rows + column * size_;
  if (std::abs(row[column]) <= tolerances_[column]) {
    mean[column] = 0;
    return take_in(term, column + 1, end, drop_column(column, rows, term + 1), chosen, rank, mean);
  }
  const Mass mass = take_in(term, column + 1, end, rows, chosen, rank + 1, mean);
  double rest = column == 0 ? row[size_ - 1] : row[size_ - 1] * mean[size_ - 1];
  for (Index k = column + 1; k + 1 < size_; ++k) rest -= row[k] * mean[k];
  mean[column] = rest / row[column];
  return mass;
}

Mass SubsetTree::branch(Index term, Index column, Rows rows, TermSet chosen, Index rank,
                        double* mean) {
  if (term == space_.terms())
    return leaf(std::abs(rows[size_ * size_ - 1]), chosen, rank, mean[size_ - 1]);
  if (term + 12 == space_.terms()) executor_.checkpoint();
  const TermSet bit = TermSet{1} << term;
  const Index end = column + space_.widths[term];
  const bool open = term >= decided_;

  Mass mass;
  if (space_.allows(chosen, term) && (open || (prefix_ & bit) != 0)) {
    mass = take_in(term, column, end, rows, chosen | bit, rank, mean);
    summary_->with[term].add(mass);
  } else {
    std::fill(mean + column, mean + size_, 0.0);
  }
  if (open || (prefix_ & bit) == 0) {
    for (Index j = column; j < end; ++j) rows = drop_column(j, rows, term + 1);
    double* const other = means_.col(term).data();
    const Mass left_out = branch(term + 1, end, rows, chosen, rank, other);
    summary_->without[term].add(left_out);
    const double share = mass.add(left_out);
    for (Index k = column; k < end; ++k) mean[k] *= 1 - share;
    for (Index k = end; k < size_; ++k) mean[k] += share * (other[k] - mean[k]);
  }
  return mass;
}

Mass SubsetTree::leaf(double residual, TermSet chosen, Index rank, double& shrinkage) {
  shrinkage = 1;
  if (residual <= tolerances_[size_ - 1]) {
    ++summary_->unscored;
    return {{}, 1};
  }
  double criterion = 0;
  if (jzs_ == nullptr) {
    criterion = 2 * copies_ * std::log(residual) + space_.penalties[rank];
  } else {
    const RegressionFactor factor =
        (*jzs_)(std::max(0.0, total_squares_ / (residual * residual) - 1), rank - 1);
    criterion = -2 * factor.log_factor;
    shrinkage = factor.shrinkage;
  }
  if (summary_->is_among_best(criterion)) summary_->offer({criterion, chosen, {}});
  return {{-criterion / 2, criterion < kInfinity ? 1.0 : 0.0}, 1};
}

}  // namespace occam
