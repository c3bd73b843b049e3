#pragma once

namespace thymus {

struct Catalogue;
void addNearestNeighbours(Catalogue& catalogue);

} // namespace thymus
