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

Rcpp::List test_stratum(const Stratum& stratum, Rcpp::List tests, Index cols) {
  if (const auto aliased = stratum.aliased_column()) {
    return Rcpp::List::create(Named("aliased") = static_cast<int>(*aliased + 1));
  }
  Rcpp::NumericVector effects(tests.size());
  for (R_xlen_t k = 0; k < tests.size(); ++k) {
    effects[k] = stratum.effect_squares(r::positions_from(r::field(tests[k], "effect"), cols),
                                        r::positions_from(r::field(tests[k], "given"), cols));
  }
  return Rcpp::List::create(Named("ss_effect") = effects,
                            Named("ss_error") = stratum.error_squares(),
                            Named("epsilon") = stratum.epsilon());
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
  Matrix scores = r::matrix_view(cells);
  const Indices counts = r::counts_from(levels);
  r::require(
      std::accumulate(counts.begin(), counts.end(), Index{1}, std::multiplies<>()) == scores.cols(),
      "a column for each cell");
  const auto between = r::matrix_view(columns);
  const auto codes = codes_from(profiles, scores.rows(), between.rows());
  const Executor executor = r::executor_from(runtime);
  to_contrast_scores(scores, counts);

  Rcpp::List results(strata.size());
  for (R_xlen_t k = 0; k < strata.size(); ++k) {
    std::vector<bool> chosen(counts.size());
    for (const Index factor : r::positions_from(r::field(strata[k], "factors"), length(counts))) {
      chosen[factor] = true;
    }
    const Indices used = r::positions_from(r::field(strata[k], "columns"), between.cols());
    const Stratum stratum(select_columns(scores, stratum_columns(counts, chosen)), codes,
                          select_columns(between, used), executor);
    results[k] = test_stratum(stratum, r::field(strata[k], "tests"), length(used));
  }
  return results;
}
