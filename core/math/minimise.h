#pragma once

#include <functional>
#include <span>
#include <vector>

namespace thymus {

/// Returns the value at `point` and fills in its gradient.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

struct Minimum {
    std::vector<double> point;
    double value = 0;
    /// How many steps lowered the value; 0 at the start.
    int steps = 0;
};

struct MinimiseOptions {
    /// One for each coordinate; they may be infinite. With none, a step costs much less.
    std::vector<double> lower = {};
    std::vector<double> upper = {};
    int maxSteps = 200;
    /// Ends once a step lowers the value by less than this share of it.
    double tolerance = 1e-9;
    /// Sees the start and each step that lowers the value. Returning false ends the search there.
    std::function<bool(const Minimum&)> onStep = {};
};

/// L-BFGS-B (Byrd, Lu, Nocedal and Zhu, 1995). Gives the best point that it met, also when the line search fails.
/// Exceptions from the objective or the hook pass through.
Minimum minimise(const Objective& objective, std::vector<double> start, const MinimiseOptions& options);

} // namespace thymus
