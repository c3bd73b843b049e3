#pragma once

#include "core/data/column.h"

namespace thymus {

/// `scores` holds `rows` numbers, a multiple of 16, for each of `classes`. If `hasReference`, one more class has the
/// score 0 and the last label. Replaces each score by weight × (probability - indicator), and gives the weighted sum of
/// -ln probability of the rows' labels.
double softmaxResiduals(float* scores, std::size_t rows, std::size_t classes, bool hasReference, const float* labels,
                        const float* weights);

} // namespace thymus
