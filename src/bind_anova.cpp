#include <algorithm>
#include <functional>
#include <numeric>

#include "convert.h"
#include "fit/anova.h"
#include "fit/cell_means.h"

using namespace occam;
using Rcpp::Named;

namespace {

Eigen::Map<Eigen::VectorXi> codes_from(SEXP x, Index rows, Index groups) {
  r::require(TYPEOF(x) == INTSXP && Rf_xlength(x) == rows, "a code for each row");
  const Eigen::Map<Eigen::VectorXi> codes(INTEGER(x), rows);
  r::require((codes.array() >= 1 && codes.array() <= groups).all(), "codes in range");
  return codes;
}

StratumPlan plan_from(SEXP stratum, Index factors, Index cols) {
  StratumPlan plan{
      std::vector<bool>(factors), r::positions_from(r::field(stratum, "columns"), cols), {}};
  for (const Index factor : r::positions_from(r::field(stratum, "factors"), factors)) {
    plan.factors[factor] = true;
  }
  for (SEXP test : Rcpp::List(r::field(stratum, "tests"))) {
    plan.tests.push_back({r::positions_from(r::field(test, "effect"), length(plan.columns)),
                          r::positions_from(r::field(test, "given"), length(plan.columns))});
  }
  return plan;
}

Rcpp::List stratum_to_r(const StratumSquares& squares) {
  if (squares.aliased) {
    return Rcpp::List::create(Named("aliased") = static_cast<int>(*squares.aliased + 1));
  }
  return Rcpp::List::create(Named("ss_effect") = r::to_r(squares.effects),
                            Named("ss_error") = squares.error, Named("epsilon") = squares.epsilon);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_group_means(SEXP values, SEXP groups, int count) {
  const auto y = r::vector_view(values);
  const GroupMeans result = group_means(y, codes_from(groups, y.size(), count), count);
  return Rcpp::List::create(Named("means") = r::to_r(result.means.col(0)),
                            Named("counts") = r::to_r(result.counts));
}

// Each stratum lists its within-subject `factors`, its between-subject `columns`, and its `tests`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_anova(SEXP cells, SEXP levels, SEXP profiles, SEXP columns, Rcpp::List strata,
                      SEXP runtime) {
  const auto scores = r::matrix_view(cells);
  const Indices counts = r::counts_from(levels);
  r::require(
      std::accumulate(counts.begin(), counts.end(), Index{1}, std::multiplies<>()) == scores.cols(),
      "a column for each cell");
  const auto between = r::matrix_view(columns);
  const auto codes = codes_from(profiles, scores.rows(), between.rows());
  std::vector<StratumPlan> plans;
  for (SEXP stratum : strata) plans.push_back(plan_from(stratum, length(counts), between.cols()));
  const auto squares =
      analyse_strata(scores, counts, codes, between, plans, r::executor_from(runtime));
  Rcpp::List results(length(squares));
  for (Index k = 0; k < length(squares); ++k) results[k] = stratum_to_r(squares[k]);
  return results;
}
