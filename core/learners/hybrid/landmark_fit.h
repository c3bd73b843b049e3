#pragma once

#include "core/learners/hybrid/kernel_fit.h"

namespace thymus {

/// Logistic regression on a row's Gaussian similarities to the first few rows, the landmarks (Williams and Seeger,
/// 2001). Least squares cannot draw a sharp border, or find a class that lies between two others; this loss can.
KernelFit fitLandmarks(const KernelTask& task, const RunContext& context);

} // namespace thymus
