// A sum over rows of log densities that depend on parameters: a linear model, or a tape.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/executor.h"
#include "base/types.h"
#include "model/log_lik_source.h"

namespace occam {

// Directions in which to take second derivatives, and a step along each that is safe to take.
struct Directions {
  Matrix columns;
  Vector steps;
};

// Where the effects of a grouping factor stand in the vector: column by column.
struct EffectPlaces {
  Index first;
  Index levels;
  Index width;

  Index size() const { return levels * width; }
  Index of(Index level, Index column) const { return first + column * levels + level; }
  bool holds(Index parameter) const { return parameter >= first && parameter < first + size(); }
};

// Each row's predictor gains its values times the effects of its level. It owns nothing.
struct GroupColumns {
  EffectPlaces places;
  const int* codes;  // each row's level, from 1
  Eigen::Map<const Matrix> values;
};

// Each of some rows reads parameter `first + code - 1`, or without codes `first`.
struct ParameterUse {
  Index first;
  const int* codes;
  Range rows;
};

template <class Visit>
void for_each_use(const std::vector<ParameterUse>& uses, const Visit& visit) {
  for (const auto& [first, codes, rows] : uses) {
    for (Index i = 0; i < rows.size(); ++i)
      visit(rows.begin + i, codes != nullptr ? first + codes[i] - 1 : first);
  }
}

// Where a linear model's parameters stand in the vector.
struct LinearLayout {
  Indices coefficients;
  std::optional<Index> scale;  // sigma, or the Gamma shape; without one the dispersion is 1
  std::vector<GroupColumns> effects{};
};

// The sufficient statistics of a Gaussian linear model. Its deviance at coefficients b is
// |triangle (b, -1)|^2 / sigma^2 + rows log(2 pi sigma^2) + data_term.
struct SumsOfSquares {
  LinearLayout layout;
  Matrix triangle;
  double rows;
  double data_term;
};

// The same with the effects u of an innermost factor, and those v of any that it is nested in. Each
// level adds |own u + shared (v, b, -1)|^2 to the squares of the `rest`. Its matrices stand column
// by column in its rows of these two.
struct GroupSums {
  struct Outer {
    EffectPlaces places;
    std::vector<int> codes;  // for each inner level
  };

  SumsOfSquares rest;
  EffectPlaces places;
  std::vector<Outer> outer;
  Matrix own;
  Matrix shared;
};

class Likelihood {
 public:
  virtual ~Likelihood() = default;

  virtual Index rows() const = 0;

  // Adds its derivatives to `gradient`. It is not finite where the parameters are impossible.
  virtual double log_lik(const Vector& theta, Vector& gradient, const Executor& executor) const = 0;

  // D'HD for the negative Hessian H. By default, from central differences of the exact gradient.
  virtual Matrix information(const Vector& theta, const Directions& directions,
                             const Executor& executor) const;

  // `draws` has a row for each draw. The source outlives neither them nor the likelihood.
  virtual std::unique_ptr<LogLikSource> over(ConstMatrixRef draws) const = 0;
  virtual Margins margins_over(ConstMatrixRef draws, const Executor& executor) const {
    return margins(*over(draws), executor);
  }

  virtual std::shared_ptr<const Likelihood> without(const Indices& sorted_rows,
                                                    const Executor& executor) const = 0;

  virtual std::optional<SumsOfSquares> sums_of_squares(const Executor&) const { return {}; }
  virtual std::optional<GroupSums> group_sums(const Executor&) const { return {}; }

  // Which rows read which parameters. A linear model lists only its group effects.
  virtual std::vector<ParameterUse> uses() const = 0;
};

}  // namespace occam
