#include "core/base/parameters.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace thymus {

std::vector<std::string> ParameterInfo::choiceKeys() const
{
    std::vector<std::string> keys(choices.size());
    std::ranges::transform(choices, keys.begin(), &ParameterChoice::key);
    return keys;
}

ParameterInfo& Parameters::declare(ParameterText text, ParameterInfo::Kind kind, std::string defaultValue)
{
    const auto given = m_spec.parameters.find(text.key);
    ParameterInfo& info = m_declared.emplace_back();
    info.value = given == m_spec.parameters.end() ? defaultValue : given->second;
    info.text = std::move(text);
    info.kind = kind;
    info.defaultValue = std::move(defaultValue);
    return info;
}

double Parameters::number(ParameterText text, ParameterInfo::Kind kind, double current, double minimum, double maximum)
{
    ParameterInfo& info = declare(std::move(text), kind, formatNumber(current));
    info.minimum = minimum;
    info.maximum = maximum;
    const bool whole = kind == ParameterInfo::Kind::Integer;
    const std::optional<double> value = parseNumber(info.value);
    if (value && *value >= minimum && *value <= maximum && (!whole || *value == std::floor(*value)))
        return *value;
    throw UsageError(phrase("%1: %2 must be %3 from %4 to %5, not \"%6\".", m_spec.id, info.text.key,
                            whole ? phrase("a whole number") : phrase("a number"), formatNumber(minimum),
                            formatNumber(maximum), info.value));
}

std::size_t Parameters::choose(ParameterText text, ParameterInfo::Kind kind, std::vector<ParameterChoice> choices,
                               std::size_t current)
{
    ParameterInfo& info = declare(std::move(text), kind, choices.at(current).key);
    info.choices = std::move(choices);
    const std::vector<std::string> keys = info.choiceKeys();
    if (const auto found = std::ranges::find(keys, info.value); found != keys.end())
        return found - keys.begin();
    throw UsageError(
        phrase("%1: %2 cannot be \"%3\". Use one of: %4.", m_spec.id, info.text.key, info.value, joined(keys)));
}

void Parameters::integer(int& field, ParameterText text, int minimum, int maximum)
{
    field = static_cast<int>(number(std::move(text), ParameterInfo::Kind::Integer, field, minimum, maximum));
}

void Parameters::real(double& field, ParameterText text, double minimum, double maximum)
{
    field = number(std::move(text), ParameterInfo::Kind::Real, field, minimum, maximum);
}

void Parameters::flag(bool& field, ParameterText text)
{
    field = choose(std::move(text), ParameterInfo::Kind::Flag, {{"false", phrase("No")}, {"true", phrase("Yes")}},
                   field ? 1 : 0) == 1;
}

void Parameters::text(std::string& field, ParameterText text)
{
    field = declare(std::move(text), ParameterInfo::Kind::Text, field).value;
}

void Parameters::file(std::string& field, ParameterText text)
{
    field = declare(std::move(text), ParameterInfo::Kind::File, field).value;
}

void Parameters::nested(Spec& field, ParameterText text, std::vector<ParameterChoice> choices)
{
    Spec given = m_spec.child(text.key, field.id);
    const auto current = std::ranges::find(choices, field.id, &ParameterChoice::key) - choices.begin();
    choose(std::move(text), ParameterInfo::Kind::Nested, std::move(choices), static_cast<std::size_t>(current));
    field = std::move(given);
}

void Parameters::rejectUnknownKeys() const
{
    Spec unknown = m_spec;
    std::vector<std::string> keys;
    for (const ParameterInfo& info : m_declared) {
        if (info.kind == ParameterInfo::Kind::Nested)
            unknown = unknown.without(info.text.key);
        else
            unknown.parameters.erase(info.text.key);
        keys.push_back(info.text.key);
    }
    if (unknown.parameters.empty())
        return;
    const std::string& key = unknown.parameters.begin()->first;
    throw UsageError(keys.empty() ? phrase("%1 has no setting \"%2\": it takes none.", m_spec.id, key)
                                  : phrase("%1 has no setting \"%2\". Use one of: %3.", m_spec.id, key, joined(keys)));
}

} // namespace thymus
