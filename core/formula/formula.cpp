#include "core/formula/formula.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace thymus {
namespace {

/// Small enough for the integers of every database.
bool isSmallWhole(double number)
{
    return number == std::trunc(number) && std::abs(number) < 1e9;
}

bool givesWhole(const FormulaNode& node, const FormulaGraph& graph)
{
    using enum Operation;
    const auto areAllWhole = [&](std::span<const FormulaId> ids) {
        return std::ranges::all_of(ids, [&](FormulaId id) { return graph.nodes()[id].whole; });
    };
    switch (node.operation) {
    case Constant:
        return isSmallWhole(node.number);
    case Sum:
    case Difference:
    case Product:
    case Least:
    case Greatest:
        return areAllWhole(node.arguments);
    case If:
        return areAllWhole(std::span(node.arguments).subspan(1));
    case Lookup:
        return areWhole(graph.list(node.index));
    case Floor:
    case Bin:
    case WordCount:
        return true;
    default:
        return node.whole;
    }
}

Formula ifNode(Formula condition, Formula then, Formula otherwise, bool branches)
{
    FormulaGraph& graph = condition.graph();
    if (condition.constant() || then.id() == otherwise.id())
        return condition.constant() == 0.0 ? otherwise : then;
    FormulaId last = otherwise.id();
    if (const FormulaNode& inner = otherwise.node();
        inner.operation == Operation::If && inner.arguments[0] == condition.id())
        last = inner.arguments[2];
    return graph.add(
        {.operation = Operation::If, .arguments = {condition.id(), then.id(), last}, .branches = branches});
}

} // namespace

bool isCondition(Operation operation)
{
    return (operation >= Operation::Any && operation <= Operation::HasDigit) || operation == Operation::HasNoText;
}

bool areWhole(const std::vector<double>& numbers)
{
    return std::ranges::all_of(numbers, isSmallWhole);
}

const FormulaNode& Formula::node() const
{
    return m_graph->m_nodes[m_id];
}

std::optional<double> Formula::constant() const
{
    return node().operation == Operation::Constant ? std::optional(node().number) : std::nullopt;
}

Formula Formula::named(const std::string& name) const
{
    if (node().name.empty() && !constant())
        m_graph->m_nodes[m_id].name = name;
    return *this;
}

Formula FormulaGraph::add(FormulaNode node)
{
    auto id = static_cast<FormulaId>(m_nodes.size());
    if (!node.branches)
        id = m_known.try_emplace({node.operation, node.arguments, node.number, node.index}, id).first->second;
    if (id == m_nodes.size()) {
        node.whole = givesWhole(node, *this);
        m_nodes.push_back(std::move(node));
    }
    return {*this, id};
}

std::size_t FormulaGraph::addList(std::vector<double> numbers)
{
    const auto [entry, isNew] = m_listPlaces.try_emplace(std::move(numbers), m_lists.size());
    if (isNew)
        m_lists.push_back(&entry->first);
    return entry->second;
}

std::size_t FormulaGraph::addWordSource(WordSource source)
{
    m_wordSources.push_back(std::move(source));
    return m_wordSources.size() - 1;
}

Formula FormulaGraph::constant(double number)
{
    return add({.number = number + 0.0});
}

Formula FormulaGraph::apply(Operation operation, const std::vector<Formula>& arguments, std::size_t index)
{
    std::vector<FormulaId> ids(arguments.size());
    std::ranges::transform(arguments, ids.begin(), &Formula::id);
    return add({.operation = operation, .arguments = std::move(ids), .index = index});
}

Formula FormulaGraph::combine(Operation operation, std::vector<Formula> parts)
{
    // Conditions that are settled are the constants 1 and 0.
    const double neutral = operation == Operation::All ? 1 : 0;
    if (operation != Operation::Least && operation != Operation::Greatest)
        std::erase_if(parts, [&](Formula part) { return part.constant() == neutral; });
    if (isCondition(operation) && std::ranges::any_of(parts, [](Formula part) { return part.constant().has_value(); }))
        return constant(1 - neutral);
    if (parts.size() <= 1)
        return parts.empty() ? constant(neutral) : parts.front();
    if (parts.size() <= mostArguments)
        return apply(operation, parts);
    std::vector<Formula> groups;
    for (std::size_t first = 0; first < parts.size(); first += mostArguments) {
        const auto group = std::span(parts).subspan(first, std::min(mostArguments, parts.size() - first));
        groups.push_back(combine(operation, {group.begin(), group.end()}));
    }
    return combine(operation, std::move(groups));
}

Formula FormulaGraph::kernelSum(Formula x, Formula top, Formula next, std::vector<double> centres, double width)
{
    return add({Operation::KernelSum, {x.id(), top.id(), next.id()}, width, addList(std::move(centres))});
}

Formula operator+(Formula one, Formula other)
{
    return one.graph().combine(Operation::Sum, {one, other});
}

Formula operator+(Formula one, double other)
{
    return other < 0 ? one - -other : one + one.graph().constant(other);
}

Formula operator-(Formula one, Formula other)
{
    return other.constant() == 0.0 ? one : one.graph().apply(Operation::Difference, {one, other});
}

Formula operator-(Formula one, double other)
{
    return other < 0 ? one + -other : one - one.graph().constant(other);
}

Formula operator*(Formula one, Formula other)
{
    if (one.constant() == 0.0 || other.constant() == 1.0)
        return one;
    if (one.constant() == 1.0 || other.constant() == 0.0)
        return other;
    return one.graph().apply(Operation::Product, {one, other});
}

Formula operator*(double one, Formula other)
{
    return other.graph().constant(one) * other;
}

Formula operator/(Formula one, Formula other)
{
    return other.constant() == 1.0 ? one : one.graph().apply(Operation::Quotient, {one, other});
}

Formula operator/(Formula one, double other)
{
    return one / one.graph().constant(other);
}

Formula applied(Operation operation, Formula argument)
{
    return argument.graph().apply(operation, {argument});
}

Formula compared(Operation operation, Formula one, double other)
{
    return one.graph().apply(operation, {one, one.graph().constant(other)});
}

Formula ifElse(Formula condition, Formula then, Formula otherwise)
{
    return ifNode(condition, then, otherwise, false);
}

Formula branch(Formula condition, Formula then, Formula otherwise)
{
    return ifNode(condition, then, otherwise, true);
}

Formula ifElse(Formula condition, double then, Formula otherwise)
{
    return ifElse(condition, condition.graph().constant(then), otherwise);
}

Formula clamped(Formula value, double low, double high)
{
    return compared(Operation::Least, compared(Operation::Greatest, value, low), high);
}

Formula smallExp(Formula exponent)
{
    // Far from the smallest number, so that the result can still be multiplied by a small probability.
    constexpr double leastExponent = -600;
    return applied(Operation::Exp, compared(Operation::Greatest, exponent, leastExponent));
}

Formula lookedUp(std::vector<double> numbers, Formula place)
{
    FormulaGraph& graph = place.graph();
    if (const std::optional<double> fixed = place.constant())
        return graph.constant(numbers[static_cast<std::size_t>(*fixed)]);
    if (std::ranges::count(numbers, numbers.front()) == std::ssize(numbers))
        return graph.constant(numbers.front());
    std::size_t ownPlaces = 0;
    while (ownPlaces < numbers.size() && numbers[ownPlaces] == static_cast<double>(ownPlaces))
        ++ownPlaces;
    if (ownPlaces == numbers.size())
        return place;
    return graph.apply(Operation::Lookup, {place}, graph.addList(std::move(numbers)));
}

Formula binOf(Formula value, std::vector<double> cuts)
{
    FormulaGraph& graph = value.graph();
    if (cuts.empty())
        return ifElse(applied(Operation::IsMissing, value), 1, graph.constant(0));
    return graph.apply(Operation::Bin, {value}, graph.addList(std::move(cuts)));
}

Formula firstLargest(const std::vector<Formula>& values)
{
    FormulaGraph& graph = values.front().graph();
    const Formula top = values.size() == 2 ? values.back() : graph.combine(Operation::Greatest, values);
    Formula place = graph.constant(static_cast<double>(values.size() - 1));
    for (std::size_t index = values.size() - 1; index-- > 0;)
        place = ifElse(graph.apply(Operation::AtLeast, {values[index], top}), static_cast<double>(index), place);
    return place;
}

} // namespace thymus
