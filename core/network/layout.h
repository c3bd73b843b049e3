#pragma once

#include "core/network/network.h"

namespace thymus {

struct Size {
    double width = 0;
    double height = 0;
};

/// The centre of each node in a layered drawing (Sugiyama, Tagawa and Toda, 1981): arcs point down, are short and
/// seldom cross, and long ones have a lane between the nodes. A layer that would be too wide wraps.
std::vector<Point> layeredLayout(const Network& network, std::span<const Size> sizes);

} // namespace thymus
