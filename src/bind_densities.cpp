// Likelihoods that R writes as an expression, with or without group effects.
#include <algorithm>
#include <string>

#include "convert.h"
#include "linalg/products.h"
#include "model/densities.h"
#include "study/mixed_folds.h"

using namespace occam;
using Rcpp::Named;

namespace {

// A name is `eta`, the linear predictor, or one of the `values`: numbers or another expression.
// `stretch` is a factor on the scale, which a refit may change.
Term expression_from(SEXP x, SEXP values, Index rows, Term eta) {
  Tape& tape = *eta.tape;
  if (TYPEOF(x) == SYMSXP) {
    const std::string name = CHAR(PRINTNAME(x));
    if (name == "stretch") return tape.constant(Rf_asReal(r::field(values, "stretch")), true);
    return name == "eta" ? eta : expression_from(r::field(values, name.c_str()), values, rows, eta);
  }
  if (TYPEOF(x) != LANGSXP) {
    const auto numbers = r::vector_view(x);
    r::require(numbers.size() == 1 || numbers.size() == rows, "a value for each row");
    return numbers.size() == 1 ? tape.constant(numbers[0]) : tape.data(numbers.data());
  }
  std::vector<Term> arguments;
  for (SEXP rest = CDR(x); rest != R_NilValue; rest = CDR(rest)) {
    arguments.push_back(expression_from(CAR(rest), values, rows, eta));
  }
  r::require(TYPEOF(CAR(x)) == SYMSXP, "calls of named functions");
  const std::string name = CHAR(PRINTNAME(CAR(x)));
  std::string spaced = name;
  std::replace(spaced.begin(), spaced.end(), '_', ' ');
  if (is_distribution(spaced)) return log_density(spaced, arguments);
  return name == "(" ? arguments.at(0) : tape.apply(name, arguments);
}

RowDensities densities_from(SEXP expression, SEXP values) {
  const Index rows = r::vector_view(r::field(values, "eta")).size();
  return {rows, [&](Tape&, Term eta) { return expression_from(expression, values, rows, eta); }};
}

// Each factor is a list of `codes`, `columns` and their effects' `covariance`.
GroupEffects effects_from(Rcpp::List factors, Index rows) {
  r::require(factors.size() > 0 && rows > 0, "some group effects");
  GroupEffects effects;
  for (SEXP factor : factors) {
    const GroupFactor& read = effects.emplace_back(r::counts_from(r::field(factor, "codes")),
                                                   r::matrix_view(r::field(factor, "columns")));
    const auto covariance = r::matrix_view(r::field(factor, "covariance"));
    r::require(length(read.codes) == rows && read.columns.rows() == rows && covariance.size() > 0 &&
                   covariance.rows() == read.columns.cols() &&
                   covariance.cols() == covariance.rows() && covariance.allFinite(),
               "group effects that match its rows");
  }
  return effects;
}

std::vector<Matrix> covariances_from(SEXP likelihood) {
  std::vector<Matrix> covariances;
  for (SEXP factor : Rcpp::List(r::field(likelihood, "effects"))) {
    covariances.emplace_back(r::matrix_view(r::field(factor, "covariance")));
  }
  return covariances;
}

// Its effects' columns lack the roots of their covariances.
MixedModel unscaled_model_from(SEXP likelihood) {
  SEXP values = r::field(likelihood, "values");
  const Vector fixed = r::vector_view(r::field(values, "eta"));
  return {densities_from(r::field(likelihood, "density"), values), fixed,
          effects_from(r::field(likelihood, "effects"), fixed.size()),
          Rcpp::as<bool>(r::field(likelihood, "gaussian"))};
}

MixedModel mixed_model_from(SEXP likelihood, const Executor& executor) {
  MixedModel model = unscaled_model_from(likelihood);
  const std::vector<Matrix> covariances = covariances_from(likelihood);
  for (Index f = 0; f < length(covariances); ++f) {
    model.effects[f].columns *= covariance_root(covariances[f], executor);
  }
  return model;
}

Indices labels_from(SEXP groups, Index rows) {
  if (Rf_isNull(groups)) return {};
  r::require(Rf_xlength(groups) == rows, "a group for each row");
  return r::counts_from(groups);
}

// A likelihood with its `fixed` columns, and for a Gaussian model its `residuals` and `precisions`.
struct Refit {
  explicit Refit(SEXP likelihood)
      : model(unscaled_model_from(likelihood)),
        fixed(r::matrix_view(r::field(likelihood, "fixed"))) {
    r::require(fixed.rows() == model.rows(), "fixed columns for each row");
    std::vector<Indices> terms;
    for (SEXP factor : Rcpp::List(r::field(likelihood, "effects"))) {
      terms.push_back(r::counts_from(r::field(factor, "terms")));
      r::require(length(terms.back()) == Rf_ncols(r::field(factor, "columns")),
                 "a term for each effect");
    }
    start = starting_estimates(fixed.cols(), covariances_from(likelihood), terms);
    if (SEXP values = r::field(likelihood, "residuals"); !Rf_isNull(values)) {
      residuals = {r::vector_view(values), r::vector_view(r::field(likelihood, "precisions"))};
      r::require(
          residuals->values.size() == model.rows() && residuals->precisions.size() == model.rows(),
          "a residual for each row");
    }
  }

  MixedModel model;
  Eigen::Map<Matrix> fixed;
  MixedEstimates start;
  std::optional<Residuals> residuals;
};

Rcpp::List prediction_to_r(const MixedPrediction& prediction) {
  return Rcpp::List::create(Named("pointwise") = r::to_r(-2 * prediction.log_density),
                            Named("mean") = r::to_r(prediction.predictor));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_evaluate(SEXP expression, SEXP values, SEXP runtime) {
  return r::to_r(densities_from(expression, values)
                     .values(r::vector_view(r::field(values, "eta")), r::executor_from(runtime)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_integrate_effects(SEXP likelihood, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Marginal marginal = integrate_effects(mixed_model_from(likelihood, executor), executor);
  return Rcpp::List::create(Named("pointwise") = r::to_r(-2 * marginal.log_lik),
                            Named("laplace") = -2 * marginal.laplace,
                            Named("approximate") = marginal.approximate);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_predict_held_out(SEXP likelihood, int trained, SEXP groups, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const MixedModel model = mixed_model_from(likelihood, executor);
  r::require(trained > 0 && trained < model.rows(), "rows to train on and to test");
  return prediction_to_r(
      predict_held_out(model, trained, labels_from(groups, model.rows() - trained), executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_column_groups(Rcpp::List factors, SEXP columns) {
  const auto values = r::matrix_view(columns);
  return r::to_r(limiting_levels(effects_from(factors, values.rows()), values));
}

// `codes` is a list of groupings of the same rows.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_clusters(Rcpp::List codes) {
  GroupEffects groupings;
  r::require(codes.size() > 0, "a grouping");
  for (SEXP grouping : codes) {
    groupings.emplace_back(labels_from(grouping, Rf_xlength(codes[0])), Matrix());
    r::require(!groupings.back().codes.empty(), "a group for each row");
  }
  return r::positions_to_r(find_clusters(groupings));
}

// NULL if the search fails.
// [[Rcpp::export(rng = false)]]
SEXP core_maximise_effects(SEXP likelihood, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Refit refit(likelihood);
  const auto best = refit.residuals
                        ? maximise_gaussian(*refit.residuals, refit.fixed, refit.model.effects,
                                            refit.start, executor)
                        : maximise_marginal(refit.model, refit.fixed, refit.start, executor);
  if (!best) return R_NilValue;
  Rcpp::List covariances(length(best->roots));
  for (Index f = 0; f < covariances.size(); ++f) {
    covariances[f] = r::matrix_to_r(outer_square(best->roots[f], executor));
  }
  return Rcpp::List::create(Named("coefficients") = r::to_r(best->coefficients),
                            Named("covariances") = covariances, Named("stretch") = best->stretch);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_mixed_folds(SEXP likelihood, Rcpp::List splits, SEXP groups, SEXP runtime) {
  const Refit refit(likelihood);
  const Index rows = refit.model.rows();
  r::require(refit.residuals.has_value(), "Gaussian residuals");
  std::vector<Split> sets;
  for (SEXP split : splits) {
    Split& set = sets.emplace_back(Split{{}, r::positions_from(r::field(split, "test"), rows)});
    if (SEXP train = r::field(split, "train"); !Rf_isNull(train)) {
      set.train = r::positions_from(train, rows);
    }
  }
  const auto predictions =
      cross_validate(refit.model, *refit.residuals, refit.fixed, refit.start, sets,
                     labels_from(groups, rows), r::executor_from(runtime));
  Rcpp::List results(length(predictions));
  for (Index k = 0; k < results.size(); ++k) {
    if (predictions[k]) results[k] = prediction_to_r(*predictions[k]);
  }
  return results;
}
