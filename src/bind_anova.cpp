#include <algorithm>
#include <functional>
#include <limits>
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

AnovaTerm anova_term_from(SEXP list, Index rows, Index products) {
  constexpr Index kMost = std::numeric_limits<int>::max();
  AnovaTerm term;
  term.width = Rcpp::as<int>(r::field(list, "width"));
  term.product = Rcpp::as<int>(r::field(list, "product"));
  r::require(term.width >= 0 && term.product >= 0 && term.product <= products,
             "a product in range");
  term.offsets = codes_from(r::field(list, "first"), rows, kMost).array() - 1;
  Eigen::ArrayXd widths = Eigen::ArrayXd::Ones(rows);
  for (SEXP factor : Rcpp::List(r::field(list, "factors"))) {
    const auto levels = codes_from(r::field(factor, "levels"), rows, kMost);
    const auto counts = codes_from(r::field(factor, "counts"), rows, kMost);
    r::require((levels.array() <= counts.array()).all(), "levels in range");
    widths *= counts.cast<double>().array() - 1;
    term.factors.push_back({levels, counts});
  }
  r::require(
      (term.offsets.cast<double>().array() + widths <= static_cast<double>(term.width)).all(),
      "columns in range");
  return term;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_group_means(SEXP values, SEXP groups, int count) {
  const auto y = r::vector_view(values);
  const GroupMeans result = group_means(y, codes_from(groups, y.size(), count), count);
  return Rcpp::List::create(Named("means") = r::to_r(result.means.col(0)),
                            Named("counts") = r::to_r(result.counts));
}

// The scores of each stratum, which is a list of the positions of its within-subject factors.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_contrast_scores(SEXP cells, SEXP levels, Rcpp::List strata) {
  Matrix scores = r::matrix_view(cells);
  const Indices counts = r::counts_from(levels);
  r::require(
      std::accumulate(counts.begin(), counts.end(), Index{1}, std::multiplies<>()) == scores.cols(),
      "a column for each cell");
  to_contrast_scores(scores, counts);
  Rcpp::List results(strata.size());
  for (Index k = 0; k < strata.size(); ++k) {
    std::vector<bool> chosen(counts.size());
    for (const Index factor : r::positions_from(strata[k], length(counts))) chosen[factor] = true;
    results[k] = r::matrix_to_r(select_columns(scores, stratum_columns(counts, chosen)));
  }
  return results;
}

// `groups` are units if `averaged`, and otherwise profiles. NULL if the model is too large.
// [[Rcpp::export(rng = false)]]
SEXP core_stratum(Rcpp::List terms, SEXP products, SEXP scores, SEXP groups, bool averaged,
                  Rcpp::List tests, SEXP runtime) {
  const auto y = r::matrix_view(scores);
  r::require(y.size() > 0, "scores");
  const auto x = r::matrix_view(products);
  r::require(x.rows() == y.rows(), "covariates for each row");
  const auto codes = codes_from(groups, y.rows(), y.rows());
  std::vector<AnovaTerm> model;
  for (SEXP term : terms)
    model.push_back(anova_term_from(term, averaged ? y.rows() : codes.maxCoeff(), x.cols()));
  std::vector<EffectTest> effects;
  for (SEXP test : tests) {
    effects.push_back({r::positions_from(r::field(test, "effect"), length(model)),
                       r::positions_from(r::field(test, "given"), length(model))});
  }
  const auto analyse = averaged ? analyse_units : analyse_profiles;
  const StratumSquares squares = analyse(model, x, y, codes, effects, r::executor_from(runtime));
  if (squares.too_large) return R_NilValue;
  return Rcpp::List::create(Named("ss") = r::to_r(squares.effects),
                            Named("ranks") = r::to_r(squares.effect_ranks),
                            Named("rank") = static_cast<double>(squares.rank),
                            Named("ss_error") = squares.error, Named("epsilon") = squares.epsilon);
}
