#pragma once

namespace thymus {

inline double ratioOrZero(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

} // namespace thymus
