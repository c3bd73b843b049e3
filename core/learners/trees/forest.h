#pragma once

namespace thymus {

struct Catalogue;
void addRandomForest(Catalogue& catalogue);

} // namespace thymus
