#include "core/eval/threshold_rule.h"

#include "core/base/text.h"

namespace thymus {

std::string ThresholdRule::text() const
{
    return kind == Kind::Youden ? "youden" : kind == Kind::Cost ? "cost" : "sensitivity=" + formatNumber(sensitivity);
}

std::optional<ThresholdRule> ThresholdRule::parse(const std::string& text)
{
    const std::optional<double> share = parseNumber(text.substr(text.find('=') + 1));
    if (text.starts_with("sensitivity=") && share && *share > 0 && *share <= 1)
        return ThresholdRule{Kind::Sensitivity, *share};
    for (const Kind kind : {Kind::Youden, Kind::Cost}) {
        if (text == ThresholdRule{kind}.text())
            return ThresholdRule{kind};
    }
    return std::nullopt;
}

} // namespace thymus
