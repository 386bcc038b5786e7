#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "model/linear_model.h"

namespace occam {

// Whether a Newton step shows that the likelihood has no maximum: it keeps driving some rows
// towards responses that no finite predictor reaches, and moves no row that is still contested.
bool separates(const LinearModel& model, ConstVectorRef coefficients, ConstVectorRef step,
               const Executor& executor);

}  // namespace occam
