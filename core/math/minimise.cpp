#include "core/math/minimise.h"

#include <LBFGS.h>
#include <LBFGSB.h>

#include <cmath>
#include <limits>

namespace thymus {
namespace {

/// The solver has no hook of its own, so the objective unwinds it.
struct SearchEnded {};

} // namespace

Minimum minimise(const Objective& objective, std::vector<double> start, const MinimiseOptions& options)
{
    const std::size_t size = start.size();
    Minimum best{std::move(start), std::numeric_limits<double>::infinity(), -1};
    bool inCaller = false;
    auto watched = [&](const Eigen::VectorXd& point, Eigen::VectorXd& gradient) {
        inCaller = true;
        const double value = objective({point.data(), size}, {gradient.data(), size});
        if (value < best.value) {
            best = {{point.data(), point.data() + size}, value, best.steps + 1};
            if ((options.onStep && !options.onStep(best)) || best.steps >= options.maxSteps || size == 0)
                throw SearchEnded();
        }
        if (std::isnan(value))
            throw SearchEnded();
        inCaller = false;
        return value;
    };

    const auto filled = [&options](auto settings) {
        settings.m = 10;
        settings.max_iterations = options.maxSteps + 1;
        settings.epsilon = settings.epsilon_rel = 1e-10;
        settings.past = 1;
        settings.delta = options.tolerance;
        return settings;
    };
    const auto vectorOf = [](const std::vector<double>& values) -> Eigen::VectorXd {
        return Eigen::Map<const Eigen::VectorXd>(values.data(), std::ssize(values));
    };
    Eigen::VectorXd point = vectorOf(best.point);
    double value = 0;
    try {
        if (options.lower.empty()) {
            LBFGSpp::LBFGSSolver<double>(filled(LBFGSpp::LBFGSParam<double>())).minimize(watched, point, value);
        } else {
            LBFGSpp::LBFGSBSolver<double>(filled(LBFGSpp::LBFGSBParam<double>()))
                .minimize(watched, point, value, vectorOf(options.lower), vectorOf(options.upper));
        }
    } catch (const SearchEnded&) {
        inCaller = false;
    } catch (const std::logic_error&) {
        if (inCaller)
            throw;
    } catch (const std::runtime_error&) {
        if (inCaller)
            throw;
    }
    best.steps = std::max(best.steps, 0);
    return best;
}

} // namespace thymus
