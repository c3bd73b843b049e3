#pragma once

#include "widgets/plots/figure.h"

namespace thymus {

/// What differed in colour now differs in its level of grey, and in its dash or its marker.
Figure inGreyscale(Figure figure);
/// The light theme without its hues.
const Theme& greyTheme();

} // namespace thymus
