#include "study/leave_one_out.h"

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "fit/irls.h"
#include "fit/maximum_likelihood.h"
#include "linalg/triangle.h"
#include "model/curvature.h"
#include "study/training_sets.h"

namespace occam {
namespace {

// A difference that is under this share of its terms has lost too many digits to cancellation.
constexpr double kCancellation = 0.1;
// A Newton step is trusted only for rows below both of these.
constexpr double kTrustedLeverage = 0.05;
constexpr double kTrustedInfluence = 0.05;
// Above this leverage the other rows may not determine the fit, or may be separated differently.
constexpr double kWarmLeverage = 0.9;
constexpr double kWarmLeverageIfSeparated = 0.01;

struct Doubt {
  Index row;
  double leverage;
};

struct Screening {
  double squared_error = 0;  // of the trusted rows
  std::vector<Doubt> doubts;

  void merge(const Screening& other) {
    squared_error += other.squared_error;
    doubts.insert(doubts.end(), other.doubts.begin(), other.doubts.end());
  }
};

struct Refit {
  double deviance = kNaN;
  double squared_error = kNaN;
  FitStatus status = FitStatus::failed;
  bool estimable = true;
};

class LeaveOneOut {
 public:
  LeaveOneOut(const LinearModel& model, const Fit& fit, LooSettings settings,
              const Executor& executor)
      : model_(fit.view(model)),
        family_(model.family()),
        fit_(fit),
        settings_(settings),
        executor_(executor),
        triangle_(fit.solution.triangle) {
    if (!family_.is_canonical() && fit.status == FitStatus::converged) {
      Expansion full = expand(model_, coefficients(), Information::observed, executor);
      triangle_ = std::move(full.triangle);
      information_ = full.information;
    }
  }

  // Scores every row by a Newton step, and lists the rows that need more.
  Screening screen(LooRows out) const {
    const Matrix inverse = invert_upper(triangle_, executor_);
    const auto visit = [&](Screening& screening, const Rows& rows) {
      const Deletion deletion = delete_each_row(family_, rows, fit_, inverse, information_);
      HeldOutScores scores = score_held_out(family_, rows.outcomes, deletion.held_out,
                                            settings_.predictive, model_.cols());
      for (Index i = 0; i < rows.range.size(); ++i) {
        if (rows.outcomes.weight[i] == 0 || trusted(deletion, scores, i)) continue;
        screening.doubts.push_back({rows.range.begin + i, deletion.leverage[i]});
        scores.squared_error[i] = 0;
      }
      screening.squared_error += simd::sum(scores.squared_error);
      rows.write(scores.deviance, out.deviance);
      rows.write(scores.squared_error, out.squared_error);
      if (out.in_sample == nullptr) return;
      rows.write(family_.deviance(rows.outcomes, family_.fixed_terms(rows.outcomes), deletion.eta,
                                  family_.dispersion(fit_.loss, fit_.copies)),
                 out.in_sample);
    };
    return model_.reduce(executor_, quadratic_work(model_), Screening(), visit);
  }

  std::vector<Refit> refit(const std::vector<Doubt>& doubts) const {
    if (doubts.empty()) return {};
    return family_.is_least_squares() ? refit_least_squares(doubts) : refit_glm(doubts);
  }

 private:
  const Vector& coefficients() const { return fit_.solution.coefficients; }

  bool trusted(const Deletion& deletion, const HeldOutScores& scores, Index i) const {
    const double leverage = deletion.leverage[i];
    const bool cancels =
        has_dispersion_ && !(deletion.held_out.loss[i] > kCancellation * fit_.loss);
    if (cancels || !std::isfinite(scores.deviance[i])) return false;
    if (family_.is_least_squares()) return 1 - leverage > kCancellation;
    return !settings_.refit_all && std::abs(leverage) < kTrustedLeverage &&
           deletion.influence[i] < kTrustedInfluence;
  }

  std::vector<Refit> refit_least_squares(const std::vector<Doubt>& doubts) const {
    Folds folds;
    for (const Doubt& doubt : doubts) folds.push_back({doubt.row});
    std::vector<Refit> refits(doubts.size());
    for_each_training_set(
        model_, folds, executor_, [&](Index k, const FirstRegression& regression) {
          refits[k] = score_row(doubts[k].row, least_squares_fit(model_, regression, executor_));
        });
    return refits;
  }

  std::vector<Refit> refit_glm(const std::vector<Doubt>& doubts) const {
    const LinearModel model = model_.cached_if_small();
    std::vector<Refit> refits(doubts.size());
    const double work = 5 * linear_work(model) * static_cast<double>(model.rows() * length(doubts));
    executor_.run(length(doubts), work, [&](Index k) {
      const LinearModel training = model.without({doubts[k].row});
      const std::optional<Refit> warm = refit_warm(training, doubts[k]);
      refits[k] =
          warm ? *warm : score_row(doubts[k].row, fit_maximum_likelihood(training, executor_));
    });
    return refits;
  }

  // Starts from the full fit and its information less the row's. Empty where that is not safe.
  std::optional<Refit> refit_warm(const LinearModel& training, Doubt doubt) const {
    const bool separated = fit_.status == FitStatus::separated;
    if (!(doubt.leverage < (separated ? kWarmLeverageIfSeparated : kWarmLeverage))) return {};
    if (fit_.status == FitStatus::boundary) return {};
    RowReader reader(model_);
    const Rows& row = reader.read_row(doubt.row);
    const Derivatives at =
        family_.derivatives(row.outcomes, row.predictor(coefficients()), information_);
    Vector x(row.x.cols);
    for (Index j = 0; j < x.size(); ++j) x[j] = *row.x.col(j);
    Matrix triangle = triangle_;
    if (!update_triangle(triangle, x, -at.information[0])) return {};

    const Optimum optimum =
        maximise_likelihood(training, coefficients(), std::move(triangle), executor_);
    const bool cancels = has_dispersion_ && !(optimum.loss > kCancellation * fit_.loss);
    if (optimum.status != fit_.status || cancels) return {};
    const double copies = fit_.copies - family_.copies(row.outcomes)[0];
    return score(row, row.predictor(optimum.coefficients)[0], 0, optimum.loss, copies,
                 optimum.status);
  }

  Refit score_row(Index row_index, const Fit& fit) const {
    if (fit.status == FitStatus::failed) return {};
    const LinearModel alone = model_.subset({row_index});
    if (!inestimable_rows(alone, fit, executor_).empty()) return {kNaN, kNaN, fit.status, false};
    const LinearModel kept = fit.view(alone);
    RowReader reader(kept);
    const Rows& row = reader.read_block(0);
    const double eta = limiting_predictor(fit, row)[0];
    const double eta_variance =
        settings_.predictive == Predictive::student
            ? row_variances(row.x, invert_upper(fit.solution.triangle, executor_))[0]
            : 0;
    return score(row, eta, eta_variance, fit.loss, fit.copies, fit.status);
  }

  Refit score(const Rows& row, double eta, double eta_variance, double loss, double copies,
              FitStatus status) const {
    const auto block = [&](double value) { return Block::Constant(row.x.rows, value); };
    const HeldOut held_out{block(eta), block(eta_variance), block(loss), block(copies)};
    const HeldOutScores scores =
        score_held_out(family_, row.outcomes, held_out, settings_.predictive, model_.cols());
    Refit refit{scores.deviance[0], scores.squared_error[0], status};
    if (status == FitStatus::exact) {
      // With no variance the row is impossible, unless there was nothing to estimate one from.
      const bool undefined = settings_.predictive == Predictive::student &&
                             copies <= static_cast<double>(model_.cols());
      refit.deviance = undefined ? kNaN : kInfinity;
    }
    return refit;
  }

  LinearModel model_;
  const Family& family_;
  bool has_dispersion_ = family_.distribution().has_dispersion();
  const Fit& fit_;
  LooSettings settings_;
  const Executor& executor_;
  Matrix triangle_;
  Information information_ = Information::expected;
};

}  // namespace

LooReport leave_one_out(const LinearModel& model, const Fit& fit, LooSettings settings,
                        const Executor& executor, LooRows out) {
  const LeaveOneOut loo(model, fit, settings, executor);
  const Screening screening = loo.screen(out);
  const std::vector<Refit> refits = loo.refit(screening.doubts);

  LooReport report;
  report.squared_error = screening.squared_error;
  for (Index k = 0; k < length(refits); ++k) {
    const Index row = screening.doubts[k].row;
    const Refit& refit = refits[k];
    out.set(row, refit.deviance, refit.squared_error);
    report.squared_error += refit.squared_error;
    report.refitted.push_back(row);
    if (!refit.estimable) {
      report.inestimable.push_back(row);
    } else if (refit.status == FitStatus::failed) {
      report.failed.push_back(row);
    } else if (refit.status == FitStatus::exact) {
      report.exact.push_back(row);
    } else if (refit.status == FitStatus::separated) {
      report.separated.push_back(row);
    }
  }
  return report;
}

}  // namespace occam
