#pragma once

#include "core/base/spec.h"

#include <string>
#include <vector>

namespace thymus {

struct ParameterText {
    std::string key;
    std::string label;
    std::string help;
    /// As in the formula, such as "λ".
    std::string symbol = {};
};

struct ParameterChoice {
    std::string key;
    std::string label;
};

/// One parameter as a form or `thymus learners` shows it.
struct ParameterInfo {
    enum class Kind { Integer, Real, Flag, Choice, Text, File, Nested };

    ParameterText text;
    Kind kind = Kind::Integer;
    std::string defaultValue;
    std::string value;
    double minimum = 0;
    double maximum = 0;
    std::vector<ParameterChoice> choices;

    std::vector<std::string> choiceKeys() const;
};

/// Binds the fields of an options struct to a spec. Each call describes one parameter, takes the field's
/// present value as its default, and overwrites the field if the spec has the key. A preset is a choice that
/// is declared first and changes fields before they are declared. Bad values throw `UsageError`.
class Parameters {
public:
    template <class Enum>
    struct Option {
        Enum value;
        std::string key;
        std::string label;
    };

    explicit Parameters(Spec spec) : m_spec(std::move(spec)) {}

    void integer(int& field, ParameterText text, int minimum, int maximum);
    void real(double& field, ParameterText text, double minimum, double maximum);
    void flag(bool& field, ParameterText text);
    void text(std::string& field, ParameterText text);
    void file(std::string& field, ParameterText text);
    /// Another learner. The caller builds it from `field`, which checks the dotted keys.
    void nested(Spec& field, ParameterText text, std::vector<ParameterChoice> choices);

    template <class Enum>
    void choice(Enum& field, ParameterText text, const std::vector<Option<Enum>>& options)
    {
        std::vector<ParameterChoice> choices;
        std::size_t current = 0;
        for (const auto& option : options) {
            if (option.value == field)
                current = choices.size();
            choices.push_back({option.key, option.label});
        }
        field = options[choose(std::move(text), ParameterInfo::Kind::Choice, std::move(choices), current)].value;
    }

    /// Refuses keys that nothing declared, and lists the valid ones.
    void rejectUnknownKeys() const;
    const std::vector<ParameterInfo>& declared() const { return m_declared; }

private:
    ParameterInfo& declare(ParameterText text, ParameterInfo::Kind kind, std::string defaultValue);
    double number(ParameterText text, ParameterInfo::Kind kind, double current, double minimum, double maximum);
    std::size_t choose(ParameterText text, ParameterInfo::Kind kind, std::vector<ParameterChoice> choices,
                       std::size_t current);

    Spec m_spec;
    std::vector<ParameterInfo> m_declared;
};

} // namespace thymus
