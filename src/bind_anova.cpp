#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numeric>

#include "convert.h"
#include "fit/anova.h"
#include "fit/cell_means.h"
#include "study/jzs_models.h"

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

std::vector<AnovaTerm> anova_terms_from(SEXP terms, Index rows, Index products) {
  std::vector<AnovaTerm> model;
  for (SEXP term : Rcpp::List(terms)) model.push_back(anova_term_from(term, rows, products));
  return model;
}

Indices within_levels_from(SEXP levels, Index cells) {
  Indices counts = r::counts_from(levels);
  r::require(std::accumulate(counts.begin(), counts.end(), 1.0, std::multiplies<>()) ==
                     static_cast<double>(cells) &&
                 std::all_of(counts.begin(), counts.end(), [](Index count) { return count > 1; }),
             "a column for each cell");
  return counts;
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
  const Indices counts = within_levels_from(levels, scores.cols());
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
  const auto model = anova_terms_from(terms, averaged ? y.rows() : codes.maxCoeff(), x.cols());
  std::vector<EffectTest> effects;
  for (SEXP test : tests) {
    effects.push_back({r::positions_from(r::field(test, "effect"), length(model)),
                       r::positions_from(r::field(test, "given"), length(model))});
  }
  const Executor executor = r::executor_from(runtime);
  const StratumFit fit = (averaged ? fit_units : fit_profiles)(model, x, y, codes, executor);
  if (fit.qr.too_large) return R_NilValue;
  const StratumSquares squares = test_effects(fit, length(model), effects, executor);
  return Rcpp::List::create(Named("ss") = r::to_r(squares.effects),
                            Named("ranks") = r::to_r(squares.effect_ranks),
                            Named("rank") = static_cast<double>(squares.rank),
                            Named("ss_error") = squares.error, Named("epsilon") = squares.epsilon);
}

// `design` is as jzs_design() makes it, and `models` has a column for each and a row for each
// effect.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_jzs_models(SEXP design, Rcpp::LogicalMatrix models, SEXP scales, SEXP runtime) {
  const auto cells = r::matrix_view(r::field(design, "cells"));
  const auto products = r::matrix_view(r::field(design, "products"));
  r::require(cells.size() > 0 && products.rows() == cells.rows(), "covariates for each subject");
  const auto profiles = codes_from(r::field(design, "profiles"), cells.rows(), cells.rows());
  const auto terms =
      anova_terms_from(r::field(design, "terms"), profiles.maxCoeff(), products.cols());
  r::require(!terms.empty() && terms[0].width == 1, "a term for the mean");
  const Indices levels = within_levels_from(r::field(design, "levels"), cells.cols());
  const JzsDesign study{
      cells,
      levels,
      terms,
      products,
      profiles,
      r::positions_from(r::field(design, "term_of"), length(terms)),
      r::positions_from(r::field(design, "stratum_of"), Index{1} << length(levels))};
  r::require(length(study.term_of) == models.nrow() && length(study.stratum_of) == models.nrow(),
             "a row for each effect");
  const auto widths = r::vector_view(scales);
  r::require(widths.size() == 3 && (widths.array() > 0).all() && widths.allFinite(),
             "three scales");
  std::vector<EffectSet> sets;
  for (int k = 0; k < models.ncol(); ++k)
    sets.emplace_back(models.column(k).begin(), models.column(k).end());

  const JzsModels found =
      jzs_models(study, sets, {widths[0], widths[1], widths[2]}, r::executor_from(runtime));
  constexpr std::array kStatuses{"ok", "too_large", "aliased", "no_error"};
  return Rcpp::List::create(Named("status") = kStatuses[static_cast<int>(found.status)],
                            Named("log_evidence") = r::to_r(found.log_evidence),
                            Named("error") = r::to_r(found.errors),
                            Named("bic") = r::to_r(found.bics));
}
