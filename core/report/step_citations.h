#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// The paper behind a preparation step's method; none for a common one, such as scaling.
std::optional<Citation> citationOfStep(const Spec& step);

} // namespace thymus
