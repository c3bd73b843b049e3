#include "core/network/files/interchange.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QByteArray>
#include <QList>
#include <QStringDecoder>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace thymus {
namespace {

/// Three entries of 0.33 pass; a forgotten one does not.
constexpr double roundingOfRows = 0.025;

/// Percent-encoded, so that no reader trips over a quotation mark or a semicolon.
std::string listProperty(const std::string& key, const std::vector<std::string>& items)
{
    std::vector<std::string> words(items.size());
    std::ranges::transform(items, words.begin(), [](const std::string& item) {
        return QByteArray::fromStdString(item).toPercentEncoding().toStdString();
    });
    return key + " = \"" + joined(words, " ") + '"';
}

void applyProperty(NetworkNode& node, std::string_view property)
{
    std::string text(property);
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("=\"(),").find(c) != std::string_view::npos; }, ' ');
    std::vector<std::string> words;
    std::vector<double> numbers;
    using Flag = QStringDecoder::Flag;
    QStringDecoder decode(QStringDecoder::Utf8, Flag::Stateless | Flag::ConvertInitialBom);
    for (const QByteArray& word : QByteArray::fromStdString(text).simplified().split(' ')) {
        words.push_back(QString(decode(QByteArray::fromPercentEncoding(word))).toStdString());
        if (const auto number = parseNumber(words.back()))
            numbers.push_back(*number);
    }
    const std::string key = words.front();
    words.erase(words.begin());
    if (key == "position" && numbers.size() == 2 && std::hypot(numbers[0], numbers[1]) < maxCoordinate)
        node.position = Point{numbers[0], numbers[1]};
    else if (key == "thymus_cuts" && numbers.size() < node.states.size())
        node.cuts = numbers;
    else if (key == "thymus_name" && words.size() == 1)
        node.name = words[0];
    else if (key == "thymus_states" && words.size() == node.states.size())
        node.states = words;
}

/// Names that need no change keep their spelling, whatever the others turn into.
std::vector<std::string> distinctSpellings(const std::vector<std::string>& names,
                                           const std::function<std::string(const std::string&)>& spell)
{
    std::set<std::string> taken(names.begin(), names.end());
    std::vector<std::string> spellings;
    for (const std::string& name : names) {
        // Qt would drop a byte order mark at the start, and with it what sets this name apart.
        const std::string plain = spell(name.starts_with("\uFEFF") ? '_' + name : name);
        std::string spelling = plain;
        for (int number = 2; plain != name && !taken.insert(spelling).second; ++number)
            spelling = spell(plain + '_' + std::to_string(number));
        spellings.push_back(spelling);
    }
    return spellings;
}

} // namespace

void NetworkDraft::addNode(NetworkNode node, std::vector<std::string> properties)
{
    Network{{}, {node}}.checkStructure();
    if (m_network.size() == maxNetworkNodes)
        throw Error(phrase("A network may have %1 nodes at most.", maxNetworkNodes));
    if (!m_indices.emplace(node.name, m_network.size()).second)
        throw Error(phrase("Two nodes are called \"%1\".", node.name));
    m_network.nodes.push_back(std::move(node));
    m_properties.push_back(std::move(properties));
}

std::size_t NetworkDraft::indexOf(const std::string& name) const
{
    const auto found = m_indices.find(name);
    return found == m_indices.end() ? m_network.nodeNamed(name) : found->second;
}

std::size_t NetworkDraft::addFamily(const std::string& child, const std::vector<std::string>& parents)
{
    const std::size_t index = indexOf(child);
    if (!node(index).table.empty())
        throw Error(phrase("%1 has a second table.", child));
    for (const std::string& parent : parents)
        node(index).parents.push_back(indexOf(parent));
    m_cells += m_network.tableSize(index);
    if (m_cells > maxTableCells)
        throw Error(phrase("The tables need %1 numbers, but a network may have %2.", m_cells, maxTableCells));
    node(index).table.assign(m_network.tableSize(index), std::numeric_limits<double>::quiet_NaN());
    return index;
}

Network NetworkDraft::finish()
{
    if (m_network.nodes.empty())
        throw Error(phrase("It declares no variable. A network is a BIF or XMLBIF file."));
    m_network.checkStructure();
    for (std::size_t index = 0; index < m_network.size(); ++index) {
        NetworkNode& child = node(index);
        if (std::ranges::all_of(child.table, [](double cell) { return std::isnan(cell); }))
            throw Error(phrase("%1 has no table of probabilities.", child.name));
        for (std::size_t row = 0; row < child.rowCount(); ++row) {
            const double sum = std::accumulate(child.row(row).begin(), child.row(row).end(), 0.0);
            if (std::isnan(sum))
                throw Error(phrase("The table of %1 has no row for %2.", child.name, m_network.rowName(index, row)));
            if (std::abs(sum - 1) > 1e-12 && std::abs(sum - 1) <= roundingOfRows)
                normalise(child.row(row));
        }
        for (const std::string& property : m_properties[index])
            applyProperty(child, property);
    }
    m_network.check();
    return std::move(m_network);
}

double probabilityIn(std::string_view word)
{
    if (const auto number = parseNumber(word))
        return *number;
    throw Error(phrase("Expected a probability, but found \"%1\".", word.substr(0, 40)));
}

PortableNetwork::PortableNetwork(Network original,
                                 const std::function<std::string(const std::string&, bool isState)>& spell)
    : network(std::move(original))
{
    network.name = spell(network.name.empty() ? "unknown" : network.name, false);
    std::vector<std::string> names(network.size());
    std::ranges::transform(network.nodes, names.begin(), &NetworkNode::name);
    names = distinctSpellings(names, [&](const std::string& name) { return spell(name, false); });
    for (NetworkNode& node : network.nodes) {
        const std::string& name = names[properties.size()];
        const auto states =
            distinctSpellings(node.states, [&](const std::string& state) { return spell(state, true); });
        std::vector<std::string>& list = properties.emplace_back();
        // Whole numbers, since WEKA reads no others.
        if (const auto& at = node.position)
            list.push_back("position = (" + formatFixed(at->x, 0) + ", " + formatFixed(at->y, 0) + ')');
        if (!node.cuts.empty())
            list.push_back("thymus_cuts = \"" + joinedNumbers(node.cuts, " ") + '"');
        if (name != node.name)
            list.push_back(listProperty("thymus_name", {node.name}));
        if (states != node.states)
            list.push_back(listProperty("thymus_states", node.states));
        node.name = name;
        node.states = states;
    }
}

std::string joinedNumbers(std::span<const double> numbers, std::string_view separator)
{
    std::vector<std::string> words(numbers.size());
    std::ranges::transform(numbers, words.begin(), formatNumber);
    return joined(words, separator);
}

} // namespace thymus
