#pragma once

#include "widgets/pages/explain/explain_tab.h"

namespace thymus {

/// A line of values for each axis, with a dot where the situation stands.
Figure nomogramFigure(const ExplainSubject& subject, const Nomogram& nomogram, const Situation& situation, Code target);

} // namespace thymus
