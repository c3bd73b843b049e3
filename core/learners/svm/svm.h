#pragma once

namespace thymus {

struct Catalogue;
void addSupportVectorMachine(Catalogue& catalogue);

} // namespace thymus
