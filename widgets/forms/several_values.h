#pragma once

#include "core/base/parameters.h"

#include <functional>

class QWidget;

// A parameter that lists several values to try, as a learner's spec writes them.
namespace thymus {

bool canTrySeveral(const ParameterInfo& info);
bool hasSeveral(const ParameterInfo& info);
/// All choices, or some numbers around the present one.
std::string suggestedValues(const ParameterInfo& info);

struct ValuesEditor {
    QWidget* widget;
    std::function<void(const std::string&)> display;
};

/// A menu of choices to tick, or a field for numbers with commas between them.
ValuesEditor makeValuesEditor(const ParameterInfo& info, const std::function<void(const std::string&)>& changed);

} // namespace thymus
