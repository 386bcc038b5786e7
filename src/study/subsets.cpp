#include "study/subsets.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "fit/irls.h"
#include "fit/maximum_likelihood.h"
#include "linalg/streaming_qr.h"
#include "study/subset_tree.h"

namespace occam {
namespace {

// A column is aliased within this many of its rounding errors, plus this share of its norm.
constexpr double kRoundingErrors = 100;
constexpr double kNormShare = 1e-10;
constexpr double kMostVisits = 1e8;  // in counting the subsets

TermSet bit(Index term) { return TermSet{1} << term; }

// A term that no other needs doubles the count, and is not followed both ways.
double count_from(const SubsetSpace& space, TermSet needed, Index term, TermSet chosen,
                  double& visits) {
  if (term == space.terms() || --visits < 0) return 1;
  const double without = count_from(space, needed, term + 1, chosen, visits);
  if (!space.allows(chosen, term)) return without;
  return without + ((needed & bit(term)) == 0
                        ? without
                        : count_from(space, needed, term + 1, chosen | bit(term), visits));
}

// Splits the subsets by their first terms into tasks, and merges the results in order.
template <class Search>
SubsetSummary search_in_parts(const SubsetSpace& space, Index wanted, Index decided, double work,
                              const Executor& executor, const Search& search) {
  std::vector<std::optional<SubsetSummary>> parts(Index{1} << decided);
  executor.run(length(parts), work, [&](Index prefix) {
    search(static_cast<TermSet>(prefix), parts[prefix].emplace(space.terms(), wanted));
  });
  SubsetSummary summary = std::move(*parts.front());
  for (Index k = 1; k < length(parts); ++k) summary.merge(*parts[k]);
  std::sort(summary.best.begin(), summary.best.end());
  return summary;
}

SubsetSummary search_least_squares(const LinearModel& model, const SubsetSpace& space, Index wanted,
                                   const Executor& executor) {
  const FirstRegression regression = first_regression(model, executor);
  const Matrix& triangle = regression.qr.triangle();
  // If the full model has neither an aliased column nor an exact fit, then no subset has.
  const Fit full = least_squares_fit(model, regression, executor);
  Vector tolerances = kRoundingErrors * rounding_errors(triangle, model.centre(), model.rows()) +
                      kNormShare * triangle.colwise().norm().transpose();
  if (full.solution.rank() == model.cols()) tolerances.head(model.cols()).setZero();
  if (full.status != FitStatus::exact) tolerances[model.cols()] = 0;

  std::optional<RegressionFactorTable> jzs;
  if (space.jzs_scale) {
    // No subset that is scored leaves less than this, but for rounding.
    const double least_squares = std::max(full.loss, std::pow(tolerances[model.cols()], 2));
    const double ratio = least_squares > 0 ? total_squares(triangle) / least_squares - 1 : 0;
    const Index slopes =
        std::min(full.solution.rank(), static_cast<Index>(regression.copies) - 1) - 1;
    jzs.emplace(std::max(ratio, 0.0), std::max<Index>(slopes, 0), regression.copies,
                *space.jzs_scale, executor);
  }

  const Index decided = std::clamp<Index>(space.terms() - 12, 0, 8);
  return search_in_parts(space, wanted, decided, 200 * space.count(), executor,
                         [&](TermSet prefix, SubsetSummary& part) {
                           SubsetTree(triangle, tolerances, space, regression.copies,
                                      jzs ? &*jzs : nullptr, executor)
                               .search(prefix, decided, part);
                         });
}

class GlmSearch {
 public:
  GlmSearch(const LinearModel& model, const SubsetSpace& space, const Executor& executor)
      : model_(model),
        space_(space),
        executor_(executor),
        full_(fit_maximum_likelihood(model, executor)) {}

  void visit(Index term, TermSet chosen, TermSet prefix, Index decided,
             SubsetSummary& summary) const {
    if (term == space_.terms()) return add(chosen, summary);
    if (term >= decided || (prefix & bit(term)) == 0)
      visit(term + 1, chosen, prefix, decided, summary);
    if (space_.allows(chosen, term) && (term >= decided || (prefix & bit(term)) != 0)) {
      visit(term + 1, chosen | bit(term), prefix, decided, summary);
    }
  }

 private:
  // Starts from the subset's maximum in the full model's quadratic approximation.
  Fit fit_subset(const Indices& columns) const {
    const LinearModel model = model_.select(columns);
    if (full_.status == FitStatus::converged && full_.solution.rank() == model_.cols()) {
      const Solution& all = full_.solution;
      Matrix rows(all.rank(), length(columns) + 1);
      rows << select_columns(all.triangle, columns), all.triangle * all.coefficients;
      Fit fit = full_;
      fit.solution =
          solve_least_squares(triangle_of(rows, executor_), model.centre(), 1, 1, executor_)
              .solution;
      if (fit.solution.rank() == model.cols()) {
        Optimum optimum =
            maximise_likelihood(model, fit.solution.coefficients, fit.solution.triangle, executor_);
        fit.solution.coefficients = std::move(optimum.coefficients);
        fit.loss = optimum.loss;
        if (optimum.status == FitStatus::converged && !optimum.collided) return fit;
      }
    }
    return fit_maximum_likelihood(model, executor_);
  }

  void add(TermSet chosen, SubsetSummary& summary) const {
    executor_.checkpoint();
    const Indices columns = space_.columns(chosen);
    const Fit fit = fit_subset(columns);
    Mass mass{{}, 1};
    if (fit.status == FitStatus::failed || fit.status == FitStatus::exact) {
      ++summary.unscored;
    } else {
      const Family& family = model_.family();
      const double dispersion = family.dispersion(fit.loss, fit.copies);
      const double criterion = fit.loss / dispersion + space_.penalties[fit.solution.rank()] +
                               fit.copies * family.dispersion_term(dispersion);
      mass.weight = {-criterion / 2, criterion < kInfinity ? 1.0 : 0.0};
      if (summary.is_among_best(criterion)) {
        Vector coefficients = Vector::Zero(model_.cols());
        for (Index k = 0; k < fit.solution.rank(); ++k) {
          coefficients[columns[fit.solution.kept[k]]] = fit.solution.coefficients[k];
        }
        summary.offer({criterion, chosen, std::move(coefficients)});
      }
    }
    summary.all.add(mass);
    for (Index t = 0; t < space_.terms(); ++t)
      ((chosen & bit(t)) != 0 ? summary.with : summary.without)[t].add(mass);
  }

  const LinearModel& model_;
  const SubsetSpace& space_;
  const Executor& executor_;
  Fit full_;
};

SubsetSummary search_glm(const LinearModel& model, const SubsetSpace& space, Index wanted,
                         const Executor& executor) {
  const GlmSearch glm(model, space, executor);
  const Index decided = std::min<Index>(space.terms(), 5);
  const double work = 5 * linear_work(model) * static_cast<double>(model.rows()) * space.count();
  return search_in_parts(
      space, wanted, decided, work, executor,
      [&](TermSet prefix, SubsetSummary& part) { glm.visit(0, 0, prefix, decided, part); });
}

}  // namespace

Indices SubsetSpace::columns(TermSet chosen) const {
  Indices result;
  Index next = 0;
  for (; next < fixed_columns; ++next) result.push_back(next);
  for (Index t = 0; t < terms(); next += widths[t++]) {
    for (Index j = 0; j < widths[t] && (chosen & bit(t)) != 0; ++j) result.push_back(next + j);
  }
  return result;
}

double SubsetSpace::count() const {
  TermSet needed = 0;
  for (const TermSet term_margins : margins) needed |= term_margins;
  double visits = kMostVisits;
  return count_from(*this, needed, 0, 0, visits);
}

void SubsetSummary::offer(RankedSubset subset) {
  best.push_back(std::move(subset));
  std::push_heap(best.begin(), best.end());
  if (length(best) <= wanted_) return;
  std::pop_heap(best.begin(), best.end());
  best.pop_back();
}

void SubsetSummary::merge(const SubsetSummary& other) {
  const double share = all.add(other.all);
  if (share > 0) mean_coefficients += share * (other.mean_coefficients - mean_coefficients);
  for (Index t = 0; t < length(with); ++t) {
    with[t].add(other.with[t]);
    without[t].add(other.without[t]);
  }
  for (const RankedSubset& subset : other.best) offer(subset);
  unscored += other.unscored;
}

SubsetResults search_subsets(const LinearModel& model, const SubsetSpace& space, Index wanted,
                             const Executor& executor) {
  const LinearModel centred = model.centred(model.typical_values());
  const bool least_squares = model.family().is_least_squares();
  SubsetSummary summary = least_squares ? search_least_squares(centred, space, wanted, executor)
                                        : search_glm(centred, space, wanted, executor);
  Vector weights(length(summary.best));
  Matrix coefficients(model.cols(), least_squares ? 1 : weights.size());
  if (least_squares)
    coefficients = centred.centre().undo(summary.mean_coefficients.head(model.cols()));
  for (Index k = 0; k < weights.size(); ++k) {
    const RankedSubset& subset = summary.best[k];
    weights[k] = std::exp(-subset.criterion / 2 - summary.all.weight.log());
    if (!least_squares) coefficients.col(k) = centred.centre().undo(subset.coefficients);
  }
  return {std::move(summary), std::move(weights), std::move(coefficients)};
}

}  // namespace occam
