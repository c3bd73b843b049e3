#include "core/export/step_plan.h"

#include "core/base/text.h"

#include <QString>

#include <algorithm>
#include <set>

namespace thymus {
namespace {

bool canBeStep(const FormulaNode& node)
{
    return node.operation != Operation::Constant && node.operation != Operation::Missing &&
           !isCondition(node.operation);
}

/// How often each node would be written out: 0 if the results do not need it, and at most 2.
std::vector<int> timesWritten(const std::vector<Formula>& results, const StepLimits& limits)
{
    const FormulaGraph& graph = results.front().graph();
    std::vector<int> times(graph.nodes().size());
    for (const Formula result : results)
        times[result.id()] = 2;
    for (std::size_t id = times.size(); id-- > 0;) {
        const FormulaNode& node = graph.nodes()[id];
        if (times[id] == 0)
            continue;
        const bool repeats = node.operation == Operation::Bin || node.operation == Operation::KernelSum ||
                             (node.operation == Operation::Lookup && graph.list(node.index).size() > limits.shortList);
        for (const FormulaId argument : node.arguments)
            times[argument] = std::min(2, times[argument] + (repeats ? 2 : canBeStep(node) ? 1 : times[id]));
    }
    return times;
}

std::vector<bool> chooseSteps(const std::vector<Formula>& results, const StepLimits& limits)
{
    // Some languages search a list by nested tests.
    constexpr std::size_t heightOfSearch = 4;
    const std::vector<FormulaNode>& nodes = results.front().graph().nodes();
    const std::vector<int> times = timesWritten(results, limits);
    std::vector<bool> isStep(nodes.size());
    std::vector<std::size_t> heights(nodes.size());
    std::vector<std::size_t> sizes(nodes.size());
    for (std::size_t id = 0; id < nodes.size(); ++id) {
        const FormulaNode& node = nodes[id];
        if (times[id] == 0)
            continue;
        const bool searches = node.operation == Operation::Lookup || node.operation == Operation::KernelSum;
        const auto measure = [&] {
            heights[id] = 0;
            sizes[id] = 1;
            for (const FormulaId argument : node.arguments) {
                heights[id] = std::max(heights[id], isStep[argument] ? 0 : heights[argument]);
                sizes[id] += isStep[argument] ? 1 : sizes[argument];
            }
            heights[id] += searches ? heightOfSearch : node.arguments.empty() ? 0 : 1;
        };
        measure();
        const bool tooLarge = sizes[id] > limits.size;
        for (const FormulaId argument : node.arguments) {
            if (canBeStep(nodes[argument]) && (tooLarge || heights[argument] >= limits.height))
                isStep[argument] = true;
        }
        measure();
        isStep[id] = canBeStep(node) && (times[id] > 1 || node.operation == Operation::Input ||
                                         node.operation == Operation::Bin || (limits.showsNamed && !node.name.empty()));
    }
    return isStep;
}

} // namespace

StepPlan::StepPlan(const std::vector<Formula>& results, const StepLimits& limits)
{
    const std::vector<FormulaNode>& nodes = results.front().graph().nodes();
    const std::vector<bool> isStep = chooseSteps(results, limits);
    places.resize(nodes.size());
    for (FormulaId id = 0; id < nodes.size(); ++id) {
        if (!isStep[id])
            continue;
        std::set<std::size_t> used;
        for (std::vector<FormulaId> open = nodes[id].arguments; !open.empty();) {
            const FormulaId next = open.back();
            open.pop_back();
            if (places[next])
                used.insert(*places[next]);
            else
                open.insert(open.end(), nodes[next].arguments.begin(), nodes[next].arguments.end());
        }
        places[id] = steps.size();
        steps.push_back(id);
        uses.emplace_back(used.begin(), used.end());
    }
}

std::string ExpressionWriter::expression(FormulaId id)
{
    return plan.places[id] ? stepName(*plan.places[id]) : definition(id);
}

std::string ExpressionWriter::operand(FormulaId id)
{
    return !plan.places[id] && isInfix(graph.nodes()[id]) ? '(' + expression(id) + ')' : expression(id);
}

std::vector<std::string> ExpressionWriter::argumentsOf(const FormulaNode& node, bool asOperands)
{
    std::vector<std::string> texts;
    texts.reserve(node.arguments.size());
    for (const FormulaId argument : node.arguments) {
        const bool bindsTighter =
            node.operation == Operation::Sum && graph.nodes()[argument].operation == Operation::Product;
        texts.push_back(asOperands && !bindsTighter ? operand(argument) : expression(argument));
    }
    return texts;
}

std::string ExpressionWriter::definition(FormulaId id)
{
    switch (const FormulaNode& node = graph.nodes()[id]; node.operation) {
    case Operation::Constant:
        return numberText(node.number);
    case Operation::Sum:
        return joined(argumentsOf(node, true), " + ");
    case Operation::Difference:
        return joined(argumentsOf(node, true), " - ");
    case Operation::Product:
        return joined(argumentsOf(node, true), " * ");
    default:
        return operationText(node);
    }
}

std::string ExpressionWriter::numberText(double number)
{
    return formatNumber(number);
}

bool ExpressionWriter::isInfix(const FormulaNode& node) const
{
    return (node.operation >= Operation::Sum && node.operation <= Operation::Quotient) ||
           node.operation == Operation::Any || node.operation == Operation::All;
}

std::string filledIn(std::string_view pattern, const std::vector<std::string>& arguments)
{
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const bool isMark = pattern[at] == '{' && at + 2 < pattern.size() && pattern[at + 2] == '}' &&
                            static_cast<std::size_t>(pattern[at + 1] - '0') < arguments.size();
        if (isMark) {
            text += arguments[pattern[at + 1] - '0'];
            at += 2;
        } else {
            text += pattern[at];
        }
    }
    return text;
}

std::string commentText(std::string_view text)
{
    QString line = QString::fromUtf8(text);
    for (QChar& character : line) {
        if (character.isSpace() || character.category() == QChar::Other_Control)
            character = ' ';
    }
    return line.toStdString();
}

} // namespace thymus
