#pragma once

#include "core/formula/formula.h"

#include <limits>
#include <span>

namespace thymus {

struct StepLimits {
    /// Of the nesting within one step.
    std::size_t height = std::numeric_limits<std::size_t>::max();
    /// Of the operations within one step.
    std::size_t size = std::numeric_limits<std::size_t>::max();
    /// Each value with a name is a step, for a reader to follow.
    bool showsNamed = false;
    /// The place in a longer list is a step, since the look-up repeats it.
    std::size_t shortList = std::numeric_limits<std::size_t>::max();
};

/// Which formulas get a variable, a column or a cell of their own: the results, the inputs, those that are used twice,
/// and as many more as the limits demand. Conditions and constants never do.
struct StepPlan {
    StepPlan(const std::vector<Formula>& results, const StepLimits& limits);

    /// Each uses only earlier ones.
    std::vector<FormulaId> steps;
    /// By node: its place in `steps`.
    std::vector<std::optional<std::size_t>> places;
    /// For each step, the places of those that it uses directly.
    std::vector<std::vector<std::size_t>> uses;
};

/// Writes formulas in one language. It knows the arithmetic that they all share.
class ExpressionWriter {
public:
    ExpressionWriter(const FormulaGraph& graph, const std::vector<Formula>& results, const StepLimits& limits)
        : graph(graph), plan(results, limits)
    {
    }
    virtual ~ExpressionWriter() = default;

protected:
    /// The step's name if it is one, and otherwise its definition.
    std::string expression(FormulaId id);
    std::string definition(FormulaId id);
    /// In brackets unless it is a single item.
    std::string operand(FormulaId id);
    /// The node's arguments, as operands or else as expressions.
    std::vector<std::string> argumentsOf(const FormulaNode& node, bool asOperands = false);

    virtual std::string stepName(std::size_t place) = 0;
    virtual std::string numberText(double number);
    /// For all but constants, sums, differences and products.
    virtual std::string operationText(const FormulaNode& node) = 0;
    /// Whether `operationText` has an operator outside any bracket.
    virtual bool isInfix(const FormulaNode& node) const;

    const FormulaGraph& graph;
    const StepPlan plan;
};

/// Puts argument n in the place of each {n}. What the arguments hold stays as it is.
std::string filledIn(std::string_view pattern, const std::vector<std::string>& arguments);
/// For a comment: one line, without control characters.
std::string commentText(std::string_view text);

} // namespace thymus
