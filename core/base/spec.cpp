#include "core/base/spec.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace thymus {
namespace {

constexpr std::ptrdiff_t maxSpecNesting = 8;

std::string readSpecValue(std::istream& input, std::string_view whole)
{
    std::string value;
    if ((input >> std::ws).peek() != '"') {
        std::getline(input, value, ',');
        return std::string(trimmed(value));
    }
    input >> std::quoted(value);
    const bool closed = !input.fail();
    std::string rest;
    std::getline(input, rest, ',');
    if (!closed || !trimmed(rest).empty())
        throw UsageError(phrase("In \"%1\", a quoted value must end with a quote and then a comma.", whole));
    return value;
}

} // namespace

Spec Spec::parse(std::string_view text)
{
    std::istringstream input{std::string(text)};
    std::string id;
    std::getline(input, id, ':');
    Spec spec{std::string(trimmed(id)), {}};
    if (spec.id.empty())
        throw UsageError(phrase("\"%1\" names no learner. Write id or id:key=value,key=value.", text));

    for (std::string part; std::getline(input >> std::ws, part, '=');) {
        const std::string key(trimmed(part));
        if (input.eof() || key.empty() || key.find_first_of(",\"") != std::string::npos)
            throw UsageError(phrase("In \"%1\", write each setting as key=value, with commas between them.", text));
        if (std::ranges::count(key, '.') > maxSpecNesting)
            throw UsageError(phrase("Learners can be nested at most %1 deep.", maxSpecNesting));
        if (!spec.parameters.emplace(key, readSpecValue(input, text)).second)
            throw UsageError(phrase("In \"%1\", %2 is given twice.", text, key));
    }
    return spec;
}

std::string Spec::text() const
{
    std::ostringstream output;
    output << id;
    char separator = ':';
    for (const auto& [key, value] : parameters) {
        output << separator << key << '=';
        if (value.find_first_of(",\"\v\f") != std::string::npos || trimmed(value) != value)
            output << std::quoted(value);
        else
            output << value;
        separator = ',';
    }
    return output.str();
}

Spec Spec::child(const std::string& key, const std::string& defaultId) const
{
    const auto given = parameters.find(key);
    Spec nested{given == parameters.end() ? defaultId : given->second, {}};
    for (const auto& [name, value] : parameters) {
        if (name.starts_with(key + '.'))
            nested.parameters[name.substr(key.size() + 1)] = value;
    }
    return nested;
}

Spec Spec::with(const std::string& key, std::string value) const
{
    Spec changed = *this;
    changed.parameters[key] = std::move(value);
    return changed;
}

Spec Spec::without(const std::string& key) const
{
    Spec changed = *this;
    std::erase_if(changed.parameters,
                  [&](const auto& entry) { return entry.first == key || entry.first.starts_with(key + '.'); });
    return changed;
}

} // namespace thymus
