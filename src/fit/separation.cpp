#include "fit/separation.h"

#include <algorithm>
#include <cmath>

namespace occam {
namespace {

constexpr double kVanishingScore = 1e-7;
constexpr double kLeastScoreChange = 0.1;  // relative
constexpr double kMostContestedRatio = 1e-8;

// The largest changes that a step makes to the linear predictor.
struct Movement {
  double escaping = 0;   // among rows fitted almost perfectly, and still being pushed on
  double contested = 0;  // among rows not fitted almost perfectly

  void merge(const Movement& other) {
    escaping = std::max(escaping, other.escaping);
    contested = std::max(contested, other.contested);
  }
};

}  // namespace

bool separates(const LinearModel& model, ConstVectorRef coefficients, ConstVectorRef step,
               const Executor& executor) {
  const Family& family = model.family();
  const auto measure = [&](Movement& movement, const Rows& rows) {
    const Outcomes& outcomes = rows.outcomes;
    const Derivatives at =
        family.derivatives(outcomes, rows.predictor(coefficients), Information::observed);
    const Block change = rows.times(step);
    const Block target = family.link().rough_predictor(outcomes.y);
    for (Index i = 0; i < change.size(); ++i) {
      if (outcomes.weight[i] == 0) continue;
      const bool settled = !std::isfinite(target[i]) && std::abs(at.score[i]) < kVanishingScore;
      if (!settled) {
        movement.contested = std::max(movement.contested, std::abs(change[i]));
      } else if (at.information[i] * change[i] / at.score[i] > kLeastScoreChange) {
        // Near a true maximum this share of the row's score would vanish with the step.
        movement.escaping = std::max(movement.escaping, std::abs(change[i]));
      }
    }
  };
  const Movement movement = model.reduce(executor, linear_work(model), Movement(), measure);
  return movement.contested < kMostContestedRatio * movement.escaping;
}

}  // namespace occam
