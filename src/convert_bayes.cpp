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

// Gives the term of each step.
std::vector<Term> terms_from(SEXP bound, Index parameters, Tape& tape) {
  SEXP steps = field(bound, "tape");
  const Index rows = Rf_asInteger(field(bound, "rows"));
  require(rows > 0, "some rows");
  std::vector<Term> terms;
  for (Index k = 0; k < Rf_xlength(steps); ++k) {
    terms.push_back(term_from(element(steps, k), terms, rows, parameters, tape));
  }
  return terms;
}

EffectPlaces places_from(SEXP first, Index levels, Index width, Index parameters) {
  const EffectPlaces places{positions_from(first, parameters).at(0), levels, width};
  require(levels > 0 && width > 0 && places.size() <= parameters - places.first,
          "a parameter for each effect");
  return places;
}

GroupColumns group_columns_from(SEXP effects, Index rows, Index parameters) {
  const auto values = matrix_view(field(effects, "columns"));
  const EffectPlaces places = places_from(
      field(effects, "first"), Rf_asInteger(field(effects, "levels")), values.cols(), parameters);
  SEXP codes = field(effects, "codes");
  require(values.rows() == rows && length(positions_from(codes, places.levels)) == rows,
          "a group for each row");
  return {places, INTEGER(codes), {values.data(), values.rows(), values.cols()}};
}

EffectBlock effect_block_from(SEXP effects, Index parameters) {
  SEXP means = field(effects, "means");
  SEXP root = field(effects, "root");
  const Index width = Rf_xlength(means);
  EffectBlock block;
  block.places =
      places_from(field(effects, "first"), Rf_asInteger(field(effects, "rows")), width, parameters);
  const std::vector<Term> terms = terms_from(effects, parameters, block.tape);
  for (const Index k : positions_from(means, length(terms))) block.means.push_back(terms[k].node);
  require(TYPEOF(root) == INTSXP && Rf_xlength(root) == width * width, "a root of the covariance");
  for (Index k = 0; k < width * width; ++k) {
    const int step = INTEGER(root)[k];
    const bool zero = k % width < k / width || (step == NA_INTEGER && k % width > k / width);
    require(zero || (step > 0 && step <= length(terms)), "a step for each entry of the root");
    block.root.push_back(zero ? std::nullopt : std::optional(terms[step - 1].node));
  }
  if (SEXP df = field(effects, "df"); !Rf_isNull(df) && width == 1)
    block.df = terms[positions_from(df, length(terms)).at(0)].node;
  std::vector<int> codes(block.places.levels);
  std::iota(codes.begin(), codes.end(), 1);
  block.level_codes = std::make_shared<std::vector<int>>(std::move(codes));
  return block;
}

JointPriors joint_priors_from(SEXP priors, Index parameters, const Executor& executor) {
  JointPriors joint;
  SEXP factors = field(priors, "factors");
  for (Index k = 0; k < Rf_xlength(factors); ++k)
    joint.factors.push_back(likelihood_from(element(factors, k), parameters, executor));
  SEXP effects = field(priors, "effects");
  for (Index k = 0; k < Rf_xlength(effects); ++k)
    joint.effects.push_back(effect_block_from(element(effects, k), parameters));
  Index end = parameters;
  for (auto block = joint.effects.rbegin(); block != joint.effects.rend(); ++block) {
    require(block->places.first + block->places.size() == end, "its effects last, and in order");
    end = block->places.first;
  }
  require(end > 0, "a parameter that is not an effect");
  joint.hierarchical = !joint.effects.empty() || Rf_asLogical(field(priors, "hierarchical")) == 1;
  return joint;
}

}  // namespace

LinearLayout layout_from(SEXP likelihood, const LinearModel& model, Index parameters) {
  LinearLayout layout{positions_from(field(likelihood, "coefficients"), parameters), {}};
  require(length(layout.coefficients) == model.cols(), "a parameter for each column");
  SEXP effects = field(likelihood, "effects");
  for (Index k = 0; k < Rf_xlength(effects); ++k)
    layout.effects.push_back(group_columns_from(element(effects, k), model.rows(), parameters));
  return layout;
}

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
  if (!Rf_isNull(field(likelihood, "tape"))) {
    Tape tape;
    const std::vector<Term> terms = terms_from(likelihood, parameters, tape);
    const Index result = positions_from(field(likelihood, "result"), length(terms)).at(0);
    return TapeLikelihood::folded(tape, terms[result], Rf_asInteger(field(likelihood, "rows")));
  }
  const LinearModel model = model_from(field(likelihood, "design"), field(likelihood, "family"));
  require(model.rows() > 0, "some rows");
  LinearLayout layout = layout_from(likelihood, model, parameters);
  for (const Index j : positions_from(field(likelihood, "scale"), parameters)) layout.scale = j;
  return std::make_shared<LinearLikelihood>(model, std::move(layout), executor);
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
  JointPriors joint = joint_priors_from(priors, length(parameters), executor);
  const Index globals = joint.effects.empty() ? length(parameters) : joint.effects[0].places.first;
  Combinations combinations;
  if (SEXP weights = field(priors, "combinations"); !Rf_isNull(weights)) {
    combinations = {positions_from(field(priors, "combined"), globals), matrix_view(weights)};
    require(combinations.weights.rows() == length(combinations.parameters) &&
                combinations.weights.cols() <= globals,
            "a weight for each parameter");
  }
  return {likelihood_from(likelihood, length(parameters), executor),
          Prior(parameters, combinations, std::move(joint))};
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
      Named("has_all_peaks") = sample.has_all_peaks, Named("collapsed") = sample.collapsed);
}

}  // namespace occam::r
