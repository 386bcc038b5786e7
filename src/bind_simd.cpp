// For the tests and benchmarks of each instruction set.
#include <string>
#include <vector>

#include "convert.h"
#include "simd/kernels.h"

using namespace occam;

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_instruction_sets() { return simd::instruction_sets(); }

// Returns the name of the set that was in use.
// [[Rcpp::export(rng = false)]]
std::string core_use_instruction_set(std::string name) {
  std::string before = simd::kernels().name;
  simd::use_instruction_set(name);
  return before;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_elementary_functions(SEXP values) {
  const auto x = r::vector_view(values);
  const simd::Kernels& kernels = simd::kernels();
  Rcpp::List result;
  const auto column = [&](const char* name) {
    Rcpp::NumericVector out(x.size());
    result[name] = out;
    return out.begin();
  };
  kernels.exp(x.data(), x.size(), column("exp"));
  kernels.log(x.data(), x.size(), column("log"));
  kernels.log1p(x.data(), x.size(), column("log1p"));
  kernels.logistic(x.data(), x.size(), column("p"), column("q"));
  const Vector ones = Vector::Ones(x.size());
  const Vector zeros = Vector::Zero(x.size());
  const Vector weight = -0.5 * ones;
  kernels.logistic_loss(x.data(), ones.data(), weight.data(), x.size(), column("log_p"));
  kernels.logistic_loss(x.data(), zeros.data(), weight.data(), x.size(), column("log_q"));
  return result;
}
