#include "convert.h"
#include "score/regression_factor.h"
#include "study/subsets.h"

using namespace occam;
using Rcpp::Named;

namespace {

SubsetSpace space_from(SEXP space) {
  SubsetSpace result{Rf_asInteger(r::field(space, "fixed_columns")),
                     r::counts_from(r::field(space, "widths")),
                     {},
                     r::vector_view(r::field(space, "penalties")),
                     {}};
  if (SEXP scale = r::field(space, "jzs_scale"); !Rf_isNull(scale))
    result.jzs_scale = Rf_asReal(scale);
  const Rcpp::List margins(r::field(space, "margins"));
  r::require(margins.size() == result.terms() && result.terms() < 64, "margins for each term");
  for (Index t = 0; t < result.terms(); ++t) {
    TermSet& needed = result.margins.emplace_back(0);
    for (const Index margin : r::positions_from(margins[t], t)) needed |= TermSet{1} << margin;
  }
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_regression_factor(double squares_ratio, int slopes, double rows, double scale) {
  const RegressionFactor factor = regression_factor(squares_ratio, slopes, rows, scale);
  return Rcpp::List::create(Named("log_bf") = factor.log_factor,
                            Named("shrinkage") = factor.shrinkage);
}

// [[Rcpp::export(rng = false)]]
double core_count_subsets(SEXP space) { return space_from(space).count(); }

// [[Rcpp::export(rng = false)]]
Rcpp::List core_subsets(SEXP design, SEXP family, SEXP terms, int wanted, SEXP runtime) {
  const LinearModel model = r::model_from(design, family);
  const SubsetSpace space = space_from(terms);
  r::require(length(space.columns(~TermSet{0})) == model.cols() &&
                 (space.jzs_scale ? model.has_intercept() : space.penalties.size() > model.cols()),
             "terms that match its columns");
  const auto [summary, weights, coefficients] =
      search_subsets(model, space, wanted, r::executor_from(runtime));

  Matrix inclusion(space.terms(), 4);
  for (Index t = 0; t < space.terms(); ++t) {
    inclusion.row(t) << summary.with[t].weight.log(), summary.without[t].weight.log(),
        summary.with[t].count, summary.without[t].count;
  }
  Rcpp::LogicalMatrix chosen(static_cast<int>(space.terms()),
                             static_cast<int>(summary.best.size()));
  for (Index k = 0; k < length(summary.best); ++k) {
    for (Index t = 0; t < space.terms(); ++t)
      chosen(t, k) = static_cast<int>(summary.best[k].terms >> t & 1);
  }
  return Rcpp::List::create(Named("chosen") = chosen, Named("weights") = r::to_r(weights),
                            Named("coefficients") = r::matrix_to_r(coefficients),
                            Named("inclusion") = r::matrix_to_r(inclusion),
                            Named("count") = summary.all.count,
                            Named("unscored") = summary.unscored);
}
