// The prior of some group effects. A level's effects are mean + root * e, where e is standard
// normal or Student's t, and the mean and the lower triangular root may depend on parameters.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/likelihood.h"
#include "model/term_matrix.h"

namespace occam {

struct EffectBlock {
  EffectPlaces places;
  // Its rows are the levels. The others are its nodes, of which the root's stand column by column.
  Tape tape;
  Indices means;
  std::vector<std::optional<Index>> root;
  std::optional<Index> df;
  std::shared_ptr<const std::vector<int>> level_codes;  // 1, 2, ...
};

// Builds on a copy of a block's tape.
class EffectTerms {
 public:
  explicit EffectTerms(const EffectBlock& block);
  EffectTerms(const EffectTerms&) = delete;
  EffectTerms& operator=(const EffectTerms&) = delete;
  ~EffectTerms() = default;

  Tape& tape() { return tape_; }
  const TermMatrix& mean() const { return mean_; }
  const TermMatrix& root() const { return root_; }

  // A column of parameters that are laid out as the effects are, from `first`.
  TermMatrix parameters(Index first);
  // A matrix whose entries stand column by column in each level's row of `values`.
  TermMatrix data(const Matrix& values, Index rows);

  TermMatrix effects(const TermMatrix& standard) const { return mean_ + root_ * standard; }
  TermMatrix standardised(const TermMatrix& effects) const { return root_.solve(effects - mean_); }
  Term standard_log_density(const TermMatrix& standard);

  Program compile(const std::vector<Term>& results) const {
    return tape_.compile(results, block_.places.levels);
  }

 private:
  const EffectBlock& block_;
  Tape tape_;
  TermMatrix mean_;
  TermMatrix root_;
};

// The normal distribution of a level's standardised effects, given a log likelihood of
// u' score - u' information u / 2 in its effects u.
class ConditionalEffects {
 public:
  ConditionalEffects(EffectTerms& prior, const TermMatrix& information, const TermMatrix& score);

  // From standard normal deviates, and back.
  TermMatrix at(const TermMatrix& deviates) const {
    return precision_root_.solve(centre_ + deviates);
  }
  TermMatrix deviates(const TermMatrix& standard) const {
    return precision_root_ * standard - centre_;
  }
  Term log_jacobian() const { return -precision_root_.log_determinant(); }

 private:
  // The precision is M'M for this lower triangle M. The effects are then a lower triangle times the
  // deviates, so that each deviate keeps its meaning as the correlations change.
  TermMatrix precision_root_;
  TermMatrix centre_;
};

// For each block and level, the sorted rows whose likelihood depends on it, directly or through the
// prior of other effects.
using LevelRows = std::vector<std::vector<Indices>>;
LevelRows level_rows(const Likelihood& likelihood, const std::vector<EffectBlock>& blocks);

}  // namespace occam
