#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

// The neutral description of a model: arithmetic on the cells of one row, in steps that SQL, Python and spreadsheets
// all have. No step fails or is undefined for any row, so a writer may compute a value before it is known to be needed.
namespace thymus {

class FormulaGraph;
class Vocabulary;
struct TextRecipe;

using FormulaId = std::uint32_t;

/// a, b and c are the arguments.
enum class Operation {
    Constant, ///< `number`
    Missing,  ///< The missing number. Only `Bin`, conditions and the branches of `If` take it
    Input,    ///< Input `index`: a number that may be missing, a text, or the place of a label

    Sum,
    Difference,
    Product,
    Quotient,
    Square,
    Root,
    Exp,
    Log,
    Floor,
    Least,
    Greatest,
    If, ///< b if a holds, otherwise c

    // Conditions. A comparison with a missing number does not hold, except perhaps `Differs`.
    Any,
    All,
    Equal,
    Differs,
    AtMost,
    AtLeast,
    IsMissing,
    IsKnown,
    IsNines,  ///< All digits of a are 9
    HasDigit, ///< The cell of input `index` has a digit, and is none of the words for a missing cell

    Bin,       ///< How many numbers of list `index` lie below a; one more than all of them if a is missing
    Lookup,    ///< Number a of list `index`, from 0
    KernelSum, ///< See `FormulaGraph::kernelSum`

    // Only Python has these.
    HasNoText,
    Tokens,    ///< The words of text a, by the rules of word source `index`
    Words,     ///< The value of each feature of word source `index` among the tokens a
    WordValue, ///< The value of feature `index` in a; 0 if the text lacks it
    WordCount, ///< How many features a has
    WordNorm,  ///< The root of the sum of their squared values
    WordSum,   ///< The sum over the features of a of value × list `index`; every value counts as 1 if `number` is 1
};

bool isCondition(Operation operation);

struct FormulaNode {
    Operation operation = Operation::Constant;
    /// Earlier nodes.
    std::vector<FormulaId> arguments = {};
    double number = 0;
    std::size_t index = 0;
    /// Its value is always a whole number, so it can index a list.
    bool whole = false;
    /// What a reader would call its value.
    std::string name = {};
    /// An `If` of a decision tree.
    bool branches = false;
};

/// A value in a graph, which must outlive it.
class Formula {
public:
    Formula() = default;
    Formula(FormulaGraph& graph, FormulaId id) : m_graph(&graph), m_id(id) {}

    FormulaGraph& graph() const { return *m_graph; }
    FormulaId id() const { return m_id; }
    const FormulaNode& node() const;
    std::optional<double> constant() const;
    /// Keeps a name that it already has.
    Formula named(const std::string& name) const;

private:
    FormulaGraph* m_graph = nullptr;
    FormulaId m_id = 0;
};

/// One sparse column of a text.
struct WordSource {
    std::shared_ptr<const TextRecipe> recipe;
    /// Among the recipe's kinds.
    std::size_t kind = 0;
    std::shared_ptr<const Vocabulary> vocabulary;
};

/// Equal formulas and equal lists are stored once, and steps that change nothing are left out.
class FormulaGraph {
public:
    /// No step has more arguments, which SQLite and Excel both allow.
    static constexpr std::size_t mostArguments = 100;

    FormulaGraph() = default;
    FormulaGraph(const FormulaGraph&) = delete;
    FormulaGraph& operator=(const FormulaGraph&) = delete;

    const std::vector<FormulaNode>& nodes() const { return m_nodes; }
    const std::vector<double>& list(std::size_t index) const { return *m_lists[index]; }
    const WordSource& wordSource(std::size_t index) const { return m_wordSources[index]; }

    Formula add(FormulaNode node);
    std::size_t addList(std::vector<double> numbers);
    std::size_t addWordSource(WordSource source);

    Formula constant(double number);
    Formula apply(Operation operation, const std::vector<Formula>& arguments, std::size_t index = 0);
    /// `Sum`, `Least`, `Greatest`, `Any` or `All` of any number of parts.
    Formula combine(Operation operation, std::vector<Formula> parts);
    /// The sum of w exp(gaussianExponent((x - m) / width) - top) over the centres that `KernelEstimate` takes around
    /// centre `next`. `centres` has m0, w0, m1, w1 and so on.
    Formula kernelSum(Formula x, Formula top, Formula next, std::vector<double> centres, double width);

private:
    friend class Formula;

    std::vector<FormulaNode> m_nodes;
    std::map<std::tuple<Operation, std::vector<FormulaId>, double, std::size_t>, FormulaId> m_known;
    std::map<std::vector<double>, std::size_t> m_listPlaces;
    std::vector<const std::vector<double>*> m_lists;
    std::vector<WordSource> m_wordSources;
};

Formula operator+(Formula one, Formula other);
Formula operator+(Formula one, double other);
Formula operator-(Formula one, Formula other);
Formula operator-(Formula one, double other);
Formula operator*(Formula one, Formula other);
Formula operator*(double one, Formula other);
Formula operator/(Formula one, Formula other);
Formula operator/(Formula one, double other);

Formula applied(Operation operation, Formula argument);
Formula compared(Operation operation, Formula one, double other);
Formula ifElse(Formula condition, Formula then, Formula otherwise);
Formula ifElse(Formula condition, double then, Formula otherwise);
/// An `ifElse` that is never shared, since it would then be computed also for rows that do not reach it.
Formula branch(Formula condition, Formula then, Formula otherwise);
Formula clamped(Formula value, double low, double high);
/// For an exponent of at most 0. It never underflows, which PostgreSQL would take for an error.
Formula smallExp(Formula exponent);
Formula lookedUp(std::vector<double> numbers, Formula place);
/// `cuts` rise.
Formula binOf(Formula value, std::vector<double> cuts);
/// The place of the first of the largest.
Formula firstLargest(const std::vector<Formula>& values);

bool areWhole(const std::vector<double>& numbers);

} // namespace thymus
