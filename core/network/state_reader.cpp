#include "core/network/state_reader.h"

#include "core/base/names.h"
#include "core/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace thymus {
namespace {

std::optional<double> numberSpelledBy(const std::string& state, std::size_t stateCount)
{
    const std::string word = looseName(state);
    if (stateCount == 2 && (word == "yes" || word == "true"))
        return 1;
    if (stateCount == 2 && (word == "no" || word == "false"))
        return 0;
    return parseNumber(word);
}

/// WEKA's ranges keep their quotation marks, as in '(-inf-80]'.
std::string stateKey(std::string_view state)
{
    std::string key = looseName(state);
    std::erase_if(key, [](char byte) { return byte == '\'' || byte == '\\'; });
    return key;
}

} // namespace

StateReader::StateReader(const NetworkNode& node, const Attribute& attribute)
    : m_cuts(node.cuts), m_hasRanges(!node.cuts.empty() || (node.states.size() == 1 && !parseNumber(node.states[0])))
{
    for (std::size_t state = 0; state < node.states.size(); ++state) {
        if (const auto number = numberSpelledBy(node.states[state], node.states.size()))
            m_stateOfNumber.emplace(*number, static_cast<State>(state));
    }
    const NameIndex states(node.states, stateKey);
    for (const std::string& label : attribute.labels) {
        if (const std::optional<std::size_t> state = states.find(label))
            m_stateOfLabel.push_back(static_cast<State>(*state));
        else
            m_stateOfLabel.push_back(stateOfNumber(parseNumber(label).value_or(missingNumber)));
    }
}

State StateReader::stateOfNumber(double value) const
{
    if (std::isnan(value))
        return unknownState;
    if (m_hasRanges && m_cuts.size() < 16)
        return static_cast<State>(std::ranges::count_if(m_cuts, [value](double cut) { return cut < value; }));
    if (m_hasRanges)
        return static_cast<State>(std::ranges::lower_bound(m_cuts, value) - m_cuts.begin());
    const auto found = m_stateOfNumber.find(value);
    return found == m_stateOfNumber.end() ? unknownState : found->second;
}

std::vector<State> StateReader::statesOf(const ColumnView& cells) const
{
    std::vector<State> states(cells.size());
    for (std::size_t row = 0; row < states.size(); ++row)
        states[row] = stateOf(cells, row);
    return states;
}

State stateSpelled(const NetworkNode& node, const std::string& text)
{
    const State state = StateReader(node, {node.name, ColumnType::Nominal, {text}}).stateOfCode(0);
    return state == unknownState ? node.stateNamed(text) : state;
}

std::vector<double> cutsInNames(const std::vector<std::string>& states)
{
    // "<", or a lower limit and what follows it; then the upper limit. bnlearn writes _ for a comma or a round bracket.
    static const QRegularExpression range(
        R"(^(?:<=?|[(\[_]?\s*(?:-[Ii]nf|-?[\d.]+(?:e[-+]?\d+)?)\s*(?:[-,;_]|to))\s*(-?[\d.]+(?:e[-+]?\d+)?))");
    std::vector<double> cuts;
    for (std::size_t index = 0; index + 1 < states.size(); ++index) {
        const std::string name = stateKey(states[index]);
        const QRegularExpressionMatch match = range.match(QString::fromStdString(name));
        const std::optional<double> limit = parseNumber(match.captured(1).toStdString());
        if (!limit || (!cuts.empty() && *limit <= cuts.back()))
            return {};
        const bool excluded =
            name.ends_with(')') || name.ends_with('[') || name.ends_with('_') || (name[0] == '<' && name[1] != '=');
        cuts.push_back(excluded ? std::nextafter(*limit, -std::numeric_limits<double>::infinity()) : *limit);
    }
    return cuts;
}

} // namespace thymus
