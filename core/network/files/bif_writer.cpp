#include "core/base/text.h"
#include "core/network/files/bif.h"
#include "core/network/files/interchange.h"

#include <QRegularExpression>

namespace thymus {
namespace {

/// Letters, digits, "_", "-" and ".", in a form that cannot be taken for a number or a keyword. A state may also be
/// a whole number.
std::string bifIdentifier(const std::string& name, bool isState)
{
    static const QRegularExpression wholeNumber("^-?[0-9]{1,9}\\z");
    static const QRegularExpression foreign("[^A-Za-z0-9_.-]+");
    static const QRegularExpression safeStart("^([A-Za-z_]|[0-9]+[A-DF-Za-df-z_])");
    static const QRegularExpression keyword("^(network|variable|probability|property|type|discrete|default|table)$");
    QString text = QString::fromStdString(name);
    if (isState && wholeNumber.match(text).hasMatch())
        return name;
    text.replace("<=", "le").replace(">=", "ge").replace('<', "lt").replace('>', "gt").replace(foreign, "_");
    if (!safeStart.match(text).hasMatch() || keyword.match(text).hasMatch())
        text.prepend('_');
    return text.toStdString();
}

std::string probabilityBlock(const Network& network, std::size_t index)
{
    const NetworkNode& node = network.nodes[index];
    if (node.parents.empty())
        return "probability ( " + node.name + " ) {\n  table " + joinedNumbers(node.table, ", ") + ";\n}\n";
    std::vector<std::string> words;
    words.reserve(node.parents.size());
    for (const std::size_t parent : node.parents)
        words.push_back(network.nodes[parent].name);
    std::string text = "probability ( " + node.name + " | " + joined(words) + " ) {\n";
    // Labelled rows, because readers disagree on the order of a bare table.
    for (std::size_t row = 0; row < node.rowCount(); ++row) {
        const std::vector<State> states = network.parentStates(index, row);
        for (std::size_t place = 0; place < states.size(); ++place)
            words[place] = network.nodes[node.parents[place]].states[states[place]];
        text += "  (" + joined(words) + ") " + joinedNumbers(node.row(row), ", ") + ";\n";
    }
    return text + "}\n";
}

} // namespace

std::string bifText(const Network& network)
{
    const PortableNetwork portable(network, bifIdentifier);
    std::string text = "network " + portable.network.name + " {\n}\n";
    for (std::size_t index = 0; index < network.size(); ++index) {
        const NetworkNode& node = portable.network.nodes[index];
        text += "variable " + node.name + " {\n";
        text += "  type discrete [ " + std::to_string(node.states.size()) + " ] { " + joined(node.states) + " };\n";
        for (const std::string& property : portable.properties[index])
            text += "  property " + property + ";\n";
        text += "}\n";
    }
    for (std::size_t index = 0; index < network.size(); ++index)
        text += probabilityBlock(portable.network, index);
    return text;
}

} // namespace thymus
