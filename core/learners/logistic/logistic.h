#pragma once

namespace thymus {

struct Catalogue;
void addLogisticRegression(Catalogue& catalogue);

} // namespace thymus
