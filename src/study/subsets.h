// Scores every subset of a model's terms, in memory that does not grow with their number.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/executor.h"
#include "base/log_sum.h"
#include "model/linear_model.h"

namespace occam {

using TermSet = std::uint64_t;  // bit t stands for free term t

// The columns that are always in come first, and then each free term's in turn.
struct SubsetSpace {
  Index fixed_columns;
  Indices widths;
  std::vector<TermSet> margins;  // the terms that each needs, all of which come before it
  Vector penalties;              // of the criterion, by rank
  // If given, the criterion is instead -2 log of the JZS factor. That needs least squares, with the
  // intercept as the first column.
  std::optional<double> jzs_scale;

  Index terms() const { return length(widths); }
  bool allows(TermSet chosen, Index term) const { return (margins[term] & ~chosen) == 0; }
  Indices columns(TermSet chosen) const;

  // How many subsets there are; or with too many to count, a number that they exceed.
  double count() const;
};

// The weights, exp(-criterion / 2), and the number of some subsets.
struct Mass {
  LogSum weight;
  double count = 0;

  double add(const Mass& other) {
    count += other.count;
    return weight.add(other.weight);
  }
};

struct RankedSubset {
  double criterion;  // less a constant
  TermSet terms;
  Vector coefficients;  // of all the columns; for a GLM only

  bool operator<(const RankedSubset& other) const {
    return criterion < other.criterion || (criterion == other.criterion && terms < other.terms);
  }
};

struct SubsetSummary {
  SubsetSummary(Index terms, Index wanted) : with(terms), without(terms), wanted_(wanted) {}

  bool is_among_best(double criterion) const {
    return criterion < kInfinity && (length(best) < wanted_ || criterion <= best.front().criterion);
  }
  void offer(RankedSubset subset);
  void merge(const SubsetSummary& other);

  Mass all;
  std::vector<Mass> with;  // each term
  std::vector<Mass> without;
  std::vector<RankedSubset> best;  // a heap, until the search sorts it
  // For least squares, the coefficients averaged by weight, and then the mean shrinkage.
  Vector mean_coefficients;
  double unscored = 0;  // subsets that are saturated, or whose fit failed

 private:
  Index wanted_;
};

struct SubsetResults {
  SubsetSummary summary;  // its coefficients are of the centred columns
  Vector weights;         // of the best subsets, as shares of all the subsets' weight
  // For least squares, one column that averages all the subsets; otherwise one for each of the
  // best.
  Matrix coefficients;
};

SubsetResults search_subsets(const LinearModel& model, const SubsetSpace& space, Index wanted,
                             const Executor& executor);

}  // namespace occam
