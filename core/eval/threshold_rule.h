#pragma once

#include <optional>
#include <string>

namespace thymus {

/// How a threshold is chosen from training rows.
struct ThresholdRule {
    enum class Kind {
        /// The highest sensitivity + specificity - 1.
        Youden,
        /// The lowest total cost of false positives and false negatives.
        Cost,
        /// The highest threshold that reaches `sensitivity`.
        Sensitivity
    };

    Kind kind = Kind::Youden;
    double sensitivity = 0.9;

    /// "youden", "cost" or "sensitivity=0.9", as on the command line and in a project.
    std::string text() const;
    static std::optional<ThresholdRule> parse(const std::string& text);
    bool operator==(const ThresholdRule&) const = default;
};

} // namespace thymus
