// Maximises a GLM's likelihood by iteratively reweighted least squares, in the form of Newton
// steps. A decomposition is reused for as long as its steps converge quickly.
#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "model/fit.h"
#include "model/linear_model.h"

namespace occam {

struct Optimum {
  Vector coefficients;
  double loss = kNaN;  // without any penalty
  FitStatus status = FitStatus::failed;
  int iterations = 0;
  Vector escape;          // under separation, the direction in which the coefficients grow
  bool collided = false;  // some step took a mean out of range
};

// The model has full rank. `triangle` approximates the information at `start`, or is empty.
Optimum maximise_likelihood(const LinearModel& model, Vector start, Matrix triangle,
                            const Executor& executor);

}  // namespace occam
