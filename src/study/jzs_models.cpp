#include "study/jzs_models.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "fit/cell_means.h"
#include "score/bayes_factor.h"
#include "study/jzs_coupling.h"

namespace occam {
namespace {

class ModelSpace {
 public:
  ModelSpace(const JzsDesign& design, JzsScales scales, const Executor& executor)
      : scales_(scales), executor_(executor), effects_(Index{1} << length(design.levels)) {
    Matrix scores = design.cells;
    to_contrast_scores(scores, design.levels);
    for (Index s = 0; s < length(effects_) && status_ == JzsModels::Status::kOk; ++s)
      add_stratum(design, scores, s);
  }

  JzsModels::Status status() const { return status_; }

  // Models that are evaluated together share the integrals of the strata in which they agree. Those
  // of unbalanced strata are larger, and leave work enough for two threads.
  Index models_together(Index count) const {
    if (length(strata_) == 1) return 1;
    constexpr Index kMostUnbalanced = 32;
    const bool balanced =
        std::all_of(strata_.begin(), strata_.end(),
                    [](const JzsStratum& stratum) { return stratum.is_balanced(); });
    return balanced ? count : std::min(kMostUnbalanced, divide_up(count, 2));
  }

  // By stratum, its terms, and whether the model is coupled.
  using Integrals = std::map<std::tuple<Index, std::vector<bool>, bool>, StratumIntegral>;

  void evaluate(const EffectSet& model, Integrals& integrals, JzsModels& results,
                Index place) const {
    std::vector<std::vector<bool>> included(strata_.size());
    std::vector<StratumModel> fits;
    for (Index s = 0; s < length(strata_); ++s) {
      for (const Index effect : effects_[s]) included[s].push_back(effect >= 0 && model[effect]);
      fits.push_back(strata_[s].model(included[s], executor_));
      const double df = strata_[s].df();
      if (length(effects_[s]) > 1 || effects_[s][0] >= 0) {
        const double mean = s == 0 ? 1 : 0;
        results.bics[place] +=
            bic_from_squares(fits[s].error_squares, df - fits[s].error_df + mean, df + mean);
      }
    }
    const bool coupled = are_coupled(fits);
    // Given each g, sigma^-2 has a Gamma posterior of one shape, and that sets the step.
    const double accuracy = coupled ? kCouplingAccuracy : kFullAccuracy;
    const VarianceGrid grid{log_mean_square_, trapezoid_step(df_ / 2, accuracy), accuracy, coupled};
    std::vector<StratumIntegral*> strata;
    for (Index s = 0; s < length(strata_); ++s) {
      const double averaged = s + 1 < length(strata_) ? strata_[s].layout().averaged : 0;
      strata.push_back(
          &integrals
               .try_emplace({s, included[s], coupled}, std::move(fits[s]), averaged, scales_, grid)
               .first->second);
    }
    const VariancePosterior posterior = integrate_variance(strata, grid, executor_);
    const Coupling coupling =
        coupled ? mean_coupling(strata, posterior, scales_, grid, executor_) : Coupling{0, 0};
    results.log_evidence[place] = posterior.log_evidence + coupling.log_ratio;
    results.errors[place] = coupling.error;
  }

 private:
  void add_stratum(const JzsDesign& design, const Matrix& scores, Index s) {
    std::vector<AnovaTerm> terms{design.terms[0]};
    effects_[s] = {-1};
    for (Index effect = 0; effect < length(design.term_of); ++effect) {
      if (design.stratum_of[effect] != s) continue;
      if (design.term_of[effect] == 0) {
        effects_[s][0] = s == 0 ? -1 : effect;
      } else {
        terms.push_back(design.terms[design.term_of[effect]]);
        effects_[s].push_back(effect);
      }
    }
    std::vector<bool> within(design.levels.size());
    double averaged = 1;
    for (Index k = 0; k < length(within); ++k) {
      within[k] = (s >> k & 1) != 0;
      if (!within[k]) averaged *= static_cast<double>(design.levels[k]);
    }
    const StratumFit fit = fit_profiles(
        terms, design.products, select_columns(scores, stratum_columns(design.levels, within)),
        design.profiles, executor_);
    status_ = check(fit, terms, scores.rows(), s + 1 == length(effects_));
    if (status_ != JzsModels::Status::kOk) return;
    strata_.emplace_back(
        fit, terms,
        JzsStratum::Layout{s == 0, scores.rows(), averaged, static_cast<double>(scores.size())},
        executor_);
    df_ += strata_.back().df();
    log_mean_square_ =
        std::log(fit.qr.residuals.squaredNorm() / static_cast<double>(fit.qr.residuals.size()));
  }

  static JzsModels::Status check(const StratumFit& fit, const std::vector<AnovaTerm>& terms,
                                 Index subjects, bool finest) {
    using Status = JzsModels::Status;
    if (fit.qr.too_large) return Status::kTooLarge;
    if (fit.qr.rank() == subjects) return Status::kNoError;
    if (fit.qr.rank() < length(fit.terms)) return Status::kAliased;
    constexpr double kRoundingSquares = 1e-28;
    const double error = fit.qr.residuals.squaredNorm();
    if (finest && !(error > kRoundingSquares * fit.qr.explained.squaredNorm() && error < kInfinity))
      return Status::kNoError;
    const bool too_large =
        fit.qr.rank() > kMostUnbalancedColumns && !JzsStratum::is_balanced(fit, terms);
    return too_large ? Status::kTooLarge : Status::kOk;
  }

  JzsScales scales_;
  const Executor& executor_;
  JzsModels::Status status_ = JzsModels::Status::kOk;
  std::vector<Indices> effects_;  // of each stratum's terms; -1 for a mean that is not an effect
  std::vector<JzsStratum> strata_;
  double df_ = 0;
  double log_mean_square_ = 0;  // of the finest stratum's error
};

}  // namespace

JzsModels jzs_models(const JzsDesign& design, const std::vector<EffectSet>& models,
                     JzsScales scales, const Executor& executor) {
  const ModelSpace space(design, scales, executor);
  if (space.status() != JzsModels::Status::kOk) return {space.status(), {}, {}, {}};
  const Index count = length(models);
  JzsModels results{space.status(), Vector(count), Vector(count), Vector::Zero(count)};
  const Index together = std::max<Index>(space.models_together(count), 1);
  constexpr double kWorkOfModel = 1e6;
  executor.run(divide_up(count, together), kWorkOfModel * static_cast<double>(count),
               [&](Index task) {
                 ModelSpace::Integrals integrals;
                 for (Index k = task * together; k < std::min(count, (task + 1) * together); ++k) {
                   space.evaluate(models[k], integrals, results, k);
                 }
               });
  return results;
}

}  // namespace occam
