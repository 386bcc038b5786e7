// Between R's objects and the core's. The views borrow R's memory, so the objects must outlive
// them. Every size is checked here, so that an edited fit gives an error and never a bad read.
#pragma once

#include <Rcpp/Lightest>
#include <algorithm>
#include <string>

#include "base/executor.h"
#include "base/types.h"
#include "model/fit.h"
#include "model/linear_model.h"

namespace occam::r {

// Raises an R error unless `condition` holds. `what` is what the object should have had.
void require(bool condition, const char* what);

// An element of a named list, or NULL.
SEXP field(SEXP list, const char* name);

Eigen::Map<Vector> vector_view(SEXP x);
Eigen::Map<Matrix> matrix_view(SEXP x);
Indices counts_from(SEXP x);
Indices positions_from(SEXP x, Index limit);  // from 1..limit to 0..limit - 1

Rcpp::NumericMatrix new_matrix(Index rows, Index cols);  // uninitialised
Rcpp::NumericVector to_r(ConstVectorRef x);
Rcpp::NumericMatrix matrix_to_r(ConstMatrixRef x);
Rcpp::IntegerVector positions_to_r(const Indices& x);  // counted from 1

// Applies `f` to double vectors of one length, element by element.
template <class Function, class... Vectors>
Rcpp::NumericVector map(Function f, SEXP first, Vectors... others) {
  const Index size = vector_view(first).size();
  require(((vector_view(others).size() == size) && ...), "vectors of one length");
  Rcpp::NumericVector result(size);
  for (Index i = 0; i < size; ++i) result[i] = f(REAL(first)[i], REAL(others)[i]...);
  return result;
}

// `names` are in the order of the enumeration.
template <class Enum, class Names>
Enum enum_from(const std::string& name, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  require(found != names.end(), "a known name");
  return static_cast<Enum>(found - names.begin());
}

Design design_from(SEXP design);
Family family_from(SEXP family);
LinearModel model_from(SEXP design, SEXP family);

const char* status_name(FitStatus status);
// A ridge fit has no triangle.
Fit fit_from(SEXP core, const LinearModel& model);
Fit fit_with_triangle_from(SEXP core, const LinearModel& model);
Rcpp::List fit_to_r(const Fit& fit);

// Takes the list that runtime() makes.
Executor executor_from(SEXP runtime);

}  // namespace occam::r
