#include "convert_bayes.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "model/densities.h"
#include "model/joined_likelihood.h"
#include "model/linear_likelihood.h"
#include "model/tape_likelihood.h"

namespace occam::r {
namespace {

SEXP element(SEXP list, Index position) {
  require(TYPEOF(list) == VECSXP && position >= 0 && position < Rf_xlength(list), "all its parts");
  return VECTOR_ELT(list, position);
}

// A step of a tape is a list of its `kind` and what that needs.
Term term_from(SEXP step, const std::vector<Term>& earlier, Index rows, Index parameters,
               Tape& tape) {
  const auto kind = Rcpp::as<std::string>(field(step, "kind"));
  if (kind == "constant") return tape.constant(Rf_asReal(field(step, "value")));
  if (kind == "data") {
    const auto values = vector_view(field(step, "values"));
    require(values.size() == rows, "a value for each row");
    return tape.data(values.data());
  }
  if (kind == "parameter") {
    const Index first = positions_from(field(step, "first"), parameters).at(0);
    SEXP codes = field(step, "values");
    if (Rf_isNull(codes)) return tape.parameter(first);
    require(length(positions_from(codes, parameters - first)) == rows, "an index for each row");
    return tape.parameter(first, INTEGER(codes));
  }
  std::vector<Term> arguments;
  for (const Index k : positions_from(field(step, "arguments"), length(earlier))) {
    arguments.push_back(earlier[k]);
  }
  const auto name = Rcpp::as<std::string>(field(step, "name"));
  if (kind == "density") return log_density(name, arguments);
  return kind == "mean" ? expectation(name, arguments) : tape.apply(name, arguments);
}

}  // namespace

Seed seed_from(SEXP seed) {
  const auto halves = vector_view(seed);
  require(halves.size() == 2, "a seed");
  const auto bits = [](double uniform) { return static_cast<std::uint64_t>(uniform * 0x1p32); };
  return {bits(halves[0]) << 32 | bits(halves[1])};
}

std::shared_ptr<const Likelihood> likelihood_from(SEXP likelihood, Index parameters,
                                                  const Executor& executor) {
  if (SEXP parts = field(likelihood, "joined"); !Rf_isNull(parts)) {
    auto joined = likelihood_from(element(parts, 0), parameters, executor);
    for (Index k = 1; k < Rf_xlength(parts); ++k) {
      joined = std::make_shared<JoinedLikelihood>(
          joined, likelihood_from(element(parts, k), parameters, executor));
    }
    return joined;
  }
  if (SEXP steps = field(likelihood, "tape"); !Rf_isNull(steps)) {
    const Index rows = Rf_asInteger(field(likelihood, "rows"));
    require(rows > 0, "some rows");
    Tape tape;
    std::vector<Term> terms;
    for (Index k = 0; k < Rf_xlength(steps); ++k) {
      terms.push_back(term_from(element(steps, k), terms, rows, parameters, tape));
    }
    const Index result = positions_from(field(likelihood, "result"), length(terms)).at(0);
    return std::make_shared<TapeLikelihood>(tape.compile(terms[result]), rows);
  }
  const LinearModel model = model_from(field(likelihood, "design"), field(likelihood, "family"));
  LinearLayout layout{positions_from(field(likelihood, "coefficients"), parameters), {}};
  for (const Index j : positions_from(field(likelihood, "scale"), parameters)) layout.scale = j;
  require(model.rows() > 0 && length(layout.coefficients) == model.cols(),
          "a parameter for each column");
  return std::make_shared<LinearLikelihood>(model, layout, executor);
}

Posterior posterior_from(SEXP likelihood, SEXP priors, const Executor& executor) {
  SEXP each = field(priors, "parameters");
  std::vector<ParameterPrior> parameters;
  for (Index j = 0; j < Rf_xlength(each); ++j) {
    SEXP prior = element(each, j);
    const auto arguments = vector_view(field(prior, "arguments"));
    parameters.push_back({Rcpp::as<std::string>(field(prior, "distribution")),
                          {arguments.data(), arguments.data() + arguments.size()},
                          Rf_asReal(field(prior, "lower")),
                          Rf_asReal(field(prior, "upper"))});
    require(arguments.allFinite() && parameters.back().lower < parameters.back().upper,
            "valid priors");
  }
  require(!parameters.empty(), "a prior for each parameter");
  Combinations combinations;
  if (SEXP weights = field(priors, "combinations"); !Rf_isNull(weights)) {
    combinations = {positions_from(field(priors, "combined"), length(parameters)),
                    matrix_view(weights)};
    require(combinations.weights.rows() == length(combinations.parameters) &&
                combinations.weights.cols() == length(parameters),
            "a weight for each parameter");
  }
  Factors factors;
  for (Index k = 0; k < Rf_xlength(field(priors, "factors")); ++k) {
    factors.push_back(
        likelihood_from(element(field(priors, "factors"), k), length(parameters), executor));
  }
  return {likelihood_from(likelihood, length(parameters), executor),
          Prior(parameters, combinations, factors)};
}

Starts starts_from(SEXP starts, const Posterior& posterior) {
  const auto points = [&](const char* name) {
    const auto view = matrix_view(field(starts, name));
    require(view.cols() == posterior.size() && !view.hasNaN(), "a value for each parameter");
    return posterior.to_free(view);
  };
  Starts result{points("given"), points("scattered")};
  require(result.given.rows() > 0, "a place to start");
  return result;
}

Source::Source(SEXP source, const Executor& executor) {
  if (TYPEOF(source) == REALSXP) {
    // An array of iterations by chains by rows has the layout of the matrix.
    const Indices shape = counts_from(Rf_getAttrib(source, R_DimSymbol));
    require(Rf_xlength(source) > 0, "some draws");
    log_lik_ = std::make_unique<MatrixSource>(REAL(source), Rf_xlength(source) / shape.back(),
                                              shape.back());
    return;
  }
  draws_ = field(source, "draws");
  require(matrix_view(draws_).rows() > 0, "some draws");
  likelihood_ = likelihood_from(field(source, "likelihood"), matrix_view(draws_).cols(), executor);
}

const LogLikSource& Source::log_lik() {
  if (!log_lik_) log_lik_ = likelihood_->over(matrix_view(draws_));
  return *log_lik_;
}

Margins Source::margins(const Executor& executor) {
  return likelihood_ ? likelihood_->margins_over(matrix_view(draws_), executor)
                     : occam::margins(*log_lik_, executor);
}

Indices chains_from(SEXP lengths, Index draws) {
  Indices chains = counts_from(lengths);
  require(!chains.empty() && *std::min_element(chains.begin(), chains.end()) > 0 &&
              std::accumulate(chains.begin(), chains.end(), Index{0}) == draws,
          "chains that match its draws");
  return chains;
}

Rcpp::List diagnostics_to_r(const Diagnostics& diagnostics) {
  using Rcpp::Named;
  return Rcpp::List::create(Named("rhat") = to_r(diagnostics.rhat),
                            Named("ess") = to_r(diagnostics.bulk_ess),
                            Named("ess_tail") = to_r(diagnostics.tail_ess));
}

Sample sample_from(SEXP fit, const Posterior& posterior) {
  Sample sample;
  sample.draws = matrix_view(field(fit, "draws"));
  sample.peaks = matrix_view(field(fit, "peaks"));
  sample.chains = chains_from(field(fit, "chains"), sample.draws.rows());
  sample.converged = Rf_asLogical(field(fit, "converged")) == 1;
  require(sample.draws.cols() == posterior.size() && sample.peaks.cols() == posterior.size() &&
              sample.peaks.rows() > 0 &&
              *std::min_element(sample.chains.begin(), sample.chains.end()) > 1,
          "draws and peaks of each parameter");
  return sample;
}

Rcpp::List sample_to_r(const Sample& sample) {
  using Rcpp::Named;
  constexpr std::array<const char*, 4> kNames = {"none", "direct", "proposals", "nuts"};
  return Rcpp::List::create(
      Named("sampler") = kNames[static_cast<std::size_t>(sample.sampler)],
      Named("improper") = positions_to_r(sample.improper),
      Named("draws") = matrix_to_r(sample.draws),
      Named("chains") = Rcpp::IntegerVector(sample.chains.begin(), sample.chains.end()),
      Named("diagnostics") = diagnostics_to_r(sample.diagnostics),
      Named("divergences") = static_cast<double>(sample.divergences),
      Named("converged") = sample.converged, Named("peaks") = matrix_to_r(sample.peaks),
      Named("peak_shares") = to_r(sample.peak_shares),
      Named("has_all_peaks") = sample.has_all_peaks);
}

}  // namespace occam::r
