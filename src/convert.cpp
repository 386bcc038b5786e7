#include "convert.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <utility>

namespace occam::r {
namespace {

// In the order of FitStatus.
constexpr std::array<const char*, 5> kStatusNames = {"converged", "exact", "separated", "boundary",
                                                     "failed"};

const double* optional_values(SEXP x, Index rows) {
  if (Rf_isNull(x)) return nullptr;
  require(vector_view(x).size() == rows, "a value for each row");
  return REAL(x);
}

// What one variable gives to a term: its own columns, or those of its coding.
std::vector<Multiplicand> multiplicands_from(SEXP values, SEXP coding, Index source_rows) {
  const bool real = TYPEOF(values) == REALSXP;
  require(real || TYPEOF(values) == INTSXP || TYPEOF(values) == LGLSXP, "numeric variables");
  require(Rf_nrows(values) == source_rows, "variables of one length");
  std::vector<Multiplicand> parts;
  if (!Rf_isNull(coding)) {
    require(!real, "integer codes for a factor");
    const auto by_level = matrix_view(coding);
    for (Index j = 0; j < by_level.cols(); ++j) {
      parts.push_back(
          Multiplicand::of_levels(INTEGER(values), by_level.col(j).data(), by_level.rows()));
    }
    return parts;
  }
  for (Index j = 0; j < (Rf_isMatrix(values) ? Rf_ncols(values) : 1); ++j) {
    const Index first = j * source_rows;
    parts.push_back(real ? Multiplicand::of_reals(REAL(values) + first)
                         : Multiplicand::of_integers(INTEGER(values) + first));
  }
  return parts;
}

// All products of one part from each variable. The first varies fastest, as in model.matrix().
std::vector<Column> term_columns(SEXP variables, SEXP term, Index source_rows) {
  const Indices members = counts_from(field(term, "variables"));
  SEXP codings = field(term, "codings");
  require(TYPEOF(codings) == VECSXP && Rf_xlength(codings) == length(members), "a list of codings");
  std::vector<Column> columns(1);
  for (Index k = 0; k < length(members); ++k) {
    require(members[k] >= 1 && members[k] <= Rf_xlength(variables), "terms of known variables");
    std::vector<Column> crossed;
    for (const Multiplicand& part : multiplicands_from(VECTOR_ELT(variables, members[k] - 1),
                                                       VECTOR_ELT(codings, k), source_rows)) {
      for (Column column : columns) {
        column.push_back(part);
        crossed.push_back(std::move(column));
      }
    }
    columns = std::move(crossed);
  }
  return columns;
}

}  // namespace

void require(bool condition, const char* what) {
  if (condition) return;
  // R's error unwinds the C++ stack as an exception would.
  Rcpp::Function("refuse_damaged", Rcpp::Environment::namespace_env("occam"))(what);
}

SEXP field(SEXP list, const char* name) {
  require(TYPEOF(list) == VECSXP, "a list");
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

Eigen::Map<Vector> vector_view(SEXP x) {
  require(TYPEOF(x) == REALSXP, "a double vector");
  return {REAL(x), Rf_xlength(x)};
}

Eigen::Map<Matrix> matrix_view(SEXP x) {
  require(TYPEOF(x) == REALSXP && Rf_isMatrix(x), "a double matrix");
  return {REAL(x), Rf_nrows(x), Rf_ncols(x)};
}

Indices counts_from(SEXP x) {
  require(TYPEOF(x) == INTSXP, "an integer vector");
  return {INTEGER(x), INTEGER(x) + Rf_xlength(x)};
}

Indices positions_from(SEXP x, Index limit) {
  Indices positions = counts_from(x);
  for (Index& position : positions) {
    require(position >= 1 && position <= limit, "positions in range");
    --position;
  }
  return positions;
}

Rcpp::NumericMatrix new_matrix(Index rows, Index cols) {
  return Rcpp::no_init(static_cast<int>(rows), static_cast<int>(cols));
}

Rcpp::NumericVector to_r(ConstVectorRef x) { return {x.data(), x.data() + x.size()}; }

Rcpp::NumericMatrix matrix_to_r(ConstMatrixRef x) {
  Rcpp::NumericMatrix result = new_matrix(x.rows(), x.cols());
  matrix_view(result) = x;
  return result;
}

Rcpp::IntegerVector positions_to_r(const Indices& x) {
  Rcpp::IntegerVector result(length(x));
  for (Index i = 0; i < length(x); ++i) result[i] = static_cast<int>(x[i] + 1);
  return result;
}

Design design_from(SEXP design) {
  const Index source_rows = Rf_asInteger(field(design, "source_rows"));
  require(source_rows >= 0, "a number of rows");
  Index rows = source_rows;
  const int* positions = nullptr;
  if (SEXP used = field(design, "rows"); !Rf_isNull(used)) {
    require(TYPEOF(used) == INTSXP, "integer rows");
    positions = INTEGER(used);
    rows = Rf_xlength(used);
    const auto in_range = [source_rows](int row) { return row >= 1 && row <= source_rows; };
    require(std::all_of(positions, positions + rows, in_range), "rows in range");
  }

  SEXP variables = field(design, "variables");
  SEXP terms = field(design, "products");
  require(TYPEOF(variables) == VECSXP && TYPEOF(terms) == VECSXP, "lists of variables and terms");
  std::vector<Column> columns;
  for (R_xlen_t t = 0; t < Rf_xlength(terms); ++t) {
    for (Column& column : term_columns(variables, VECTOR_ELT(terms, t), source_rows)) {
      columns.push_back(std::move(column));
    }
  }
  Design whole(rows, positions, std::move(columns));
  SEXP selected = field(design, "selected");
  return Rf_isNull(selected) ? whole : whole.select(positions_from(selected, whole.cols()));
}

Family family_from(SEXP family) {
  return {Rcpp::as<std::string>(field(family, "family")),
          Rcpp::as<std::string>(field(family, "link")), !Rf_isNull(field(family, "maximised"))};
}

LinearModel model_from(SEXP design, SEXP family) {
  Design columns = design_from(design);
  const Index rows = columns.rows();
  const Observations observations{optional_values(field(design, "response"), rows),
                                  optional_values(field(design, "weights"), rows),
                                  optional_values(field(design, "trials"), rows),
                                  optional_values(field(design, "offset"), rows)};
  return {std::move(columns), observations, family_from(family)};
}

const char* status_name(FitStatus status) { return kStatusNames[static_cast<std::size_t>(status)]; }

Fit fit_from(SEXP core, const LinearModel& model) {
  Fit fit;
  fit.centre = {vector_view(field(core, "centre")), Rf_asReal(field(core, "response_centre"))};
  Solution& solution = fit.solution;
  solution.kept = positions_from(field(core, "kept"), model.cols());
  solution.coefficients = vector_view(field(core, "coefficients"));
  solution.triangle = matrix_view(field(core, "triangle"));
  solution.null_space = matrix_view(field(core, "null_space"));
  solution.null_tolerance = vector_view(field(core, "null_tolerance"));
  fit.loss = Rf_asReal(field(core, "loss"));
  fit.copies = Rf_asReal(field(core, "copies"));
  fit.status = enum_from<FitStatus>(Rcpp::as<std::string>(field(core, "status")), kStatusNames);

  const Index rank = solution.rank();
  require(fit.centre.columns.size() == model.cols() && solution.coefficients.size() == rank &&
              (solution.triangle.size() == 0 ||
               (solution.triangle.rows() == rank && solution.triangle.cols() == rank)) &&
              solution.null_space.rows() == model.cols() &&
              solution.null_space.cols() == solution.null_tolerance.size(),
          "estimates that match its columns");
  return fit;
}

Fit fit_with_triangle_from(SEXP core, const LinearModel& model) {
  Fit fit = fit_from(core, model);
  require(fit.solution.triangle.cols() == fit.solution.rank(), "the triangle of its estimates");
  return fit;
}

Rcpp::List fit_to_r(const Fit& fit) {
  using Rcpp::Named;
  const Solution& solution = fit.solution;
  return Rcpp::List::create(
      Named("centre") = to_r(fit.centre.columns), Named("response_centre") = fit.centre.response,
      Named("kept") = positions_to_r(solution.kept),
      Named("coefficients") = to_r(solution.coefficients),
      Named("triangle") = matrix_to_r(solution.triangle),
      Named("null_space") = matrix_to_r(solution.null_space),
      Named("null_tolerance") = to_r(solution.null_tolerance), Named("loss") = fit.loss,
      Named("copies") = fit.copies, Named("status") = status_name(fit.status),
      Named("iterations") = fit.iterations);
}

Executor executor_from(SEXP runtime) {
  SEXP report = field(runtime, "report");
  return {Rf_asInteger(field(runtime, "threads")), [report](double share_done) {
            Rcpp::checkUserInterrupt();
            const Rcpp::Function show_progress(report);
            show_progress(share_done);
          }};
}

}  // namespace occam::r
