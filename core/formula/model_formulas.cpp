#include "core/formula/model_formulas.h"

#include "core/base/text.h"
#include "core/binning/binning.h"
#include "core/math/kernel_estimate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

constexpr double largestNumber = std::numeric_limits<double>::max();

/// The largest x with change(x) <= limit; none if there is no such x. It bisects the numbers in the order of their
/// bits.
std::optional<double> largestSourceUpTo(const std::function<double(double)>& change, double limit)
{
    if (change(-largestNumber) > limit)
        return std::nullopt;
    const auto numberAt = [](std::int64_t rank) {
        return rank < 0 ? -std::bit_cast<double>(-rank) : std::bit_cast<double>(rank);
    };
    auto above = std::bit_cast<std::int64_t>(largestNumber) + 1;
    for (std::int64_t within = 1 - above;;) {
        const std::int64_t middle = std::midpoint(within, above);
        if (middle == within)
            return numberAt(within);
        (change(numberAt(middle)) <= limit ? within : above) = middle;
    }
}

/// Places with the same code become one.
CodeFormula withDistinctCodes(const CodeFormula& axis)
{
    std::map<Code, double> places;
    std::vector<Code> codes;
    std::vector<double> merged;
    for (const Code code : axis.codes) {
        const auto [place, isNew] = places.try_emplace(code, static_cast<double>(codes.size()));
        if (isNew)
            codes.push_back(code);
        merged.push_back(place->second);
    }
    return {lookedUp(std::move(merged), axis.place).named(phrase("%1 group", axis.place.node().name)),
            std::move(codes)};
}

/// The sum over the kernels near the value, for where the grid does not reach.
Formula summedLogDensityOf(const KernelEstimate& estimate, Formula value)
{
    std::vector<double> centres;
    std::vector<double> withWeights;
    for (const WeightedValue& centre : estimate.centres()) {
        centres.push_back(centre.value);
        withWeights.insert(withWeights.end(), {centre.value, centre.weight});
    }
    FormulaGraph& graph = value.graph();
    const Formula next = binOf(value, centres);
    // Beyond either end, the outermost centre is on both sides.
    centres.insert(centres.begin(), centres.front());
    centres.push_back(centres.back());
    const auto exponentAt = [&](Formula place) {
        return gaussianExponentOf((value - lookedUp(centres, place)) / estimate.width());
    };
    const Formula top = graph.combine(Operation::Greatest, {exponentAt(next), exponentAt(next + 1)});
    return top + applied(Operation::Log, graph.kernelSum(value, top, next, std::move(withWeights), estimate.width()));
}

} // namespace

CodeFormula CodeFormula::recoded(const std::function<Code(Code)>& change) const
{
    CodeFormula changed = *this;
    std::ranges::transform(codes, changed.codes.begin(), change);
    return changed;
}

Formula CodeFormula::satisfies(const std::function<bool(Code)>& holds) const
{
    constexpr std::ptrdiff_t mostComparisons = 8;
    std::vector<double> marks(codes.size());
    std::ranges::transform(codes, marks.begin(), holds);
    if (std::ranges::count(marks, 1) > mostComparisons)
        return compared(Operation::Equal, lookedUp(std::move(marks), place), 1);
    std::vector<Formula> comparisons;
    for (std::size_t index = 0; index < marks.size(); ++index) {
        if (marks[index] == 1)
            comparisons.push_back(compared(Operation::Equal, place, static_cast<double>(index)));
    }
    return place.graph().combine(Operation::Any, std::move(comparisons));
}

PredictorFormula PredictorFormula::ofNumber(std::string name, Formula number)
{
    const Formula missing = applied(Operation::IsMissing, number);
    const Formula value = ifElse(missing, 0, number).named(phrase("%1 or 0", name));
    return {std::move(name), {}, value, missing, number, std::identity()};
}

void PredictorFormula::fill(double number)
{
    value = ifElse(missing, number, value).named(phrase("%1 filled", name));
    missing = value.graph().constant(0);
    change = [before = change, number](double x) {
        const double changed = before(x);
        return std::isnan(changed) ? number : changed;
    };
}

void PredictorFormula::transform(const std::function<double(double)>& next, Formula result)
{
    value = result.named(phrase("%1 prepared", name));
    change = [before = change, next](double x) { return next(before(x)); };
}

CodeFormula PredictorFormula::binned(const Binning& binning) const
{
    if (!isNumber())
        return labels.recoded([&](Code code) { return binning.binOfCode(code); });
    std::vector<double> cuts;
    std::vector<Code> bins;
    for (const double cut : binning.cuts()) {
        const std::optional<double> last = largestSourceUpTo(change, cut);
        if (last && *last < largestNumber && (cuts.empty() || *last > cuts.back())) {
            cuts.push_back(*last);
            bins.push_back(binning.binOfNumber(change(*last)));
        }
    }
    bins.push_back(binning.binOfNumber(change(largestNumber)));
    bins.push_back(binning.binOfNumber(change(missingNumber)));
    return {binOf(source, std::move(cuts)).named(phrase("%1 bin", name)), std::move(bins)};
}

Formula PredictorFormula::atMost(double threshold, bool ifMissing) const
{
    FormulaGraph& graph = source.graph();
    const std::optional<double> last = largestSourceUpTo(change, threshold);
    const Formula known = !last                   ? graph.constant(0)
                          : *last < largestNumber ? compared(Operation::AtMost, source, *last)
                                                  : applied(Operation::IsKnown, source);
    const double filled = change(missingNumber);
    if (std::isnan(filled) ? ifMissing : filled <= threshold)
        return graph.combine(Operation::Any, {applied(Operation::IsMissing, source), known});
    return known;
}

ModelFormulas::ModelFormulas(FormulaGraph& graph, std::vector<PredictorFormula> given, std::vector<std::string> classes)
    : predictors(std::move(given)), m_graph(&graph), m_classes(std::move(classes)), m_parts(m_classes.size())
{
}

ModelFormulas ModelFormulas::forMember() const
{
    ModelFormulas member(*m_graph, predictors, m_classes);
    // The same sums as the model's own, so that a tie gives the same vote.
    member.m_againstFirstClass = false;
    return member;
}

void ModelFormulas::select(const std::vector<std::size_t>& places)
{
    std::vector<PredictorFormula> selected(places.size());
    std::ranges::transform(places, selected.begin(), [this](std::size_t place) { return predictors[place]; });
    predictors = std::move(selected);
}

void ModelFormulas::add(const std::string& name, const std::function<Formula(std::size_t)>& evidence)
{
    for (std::size_t c = 0; c < classCount(); ++c)
        m_parts[c].push_back(evidence(c).named(phrase("%1 for %2", name, m_classes[c])));
}

double ModelFormulas::relative(const std::function<double(std::size_t)>& numberOf, std::size_t c) const
{
    return numberOf(c) - (m_againstFirstClass ? numberOf(0) : 0);
}

void ModelFormulas::addPrior(std::span<const double> prior)
{
    add({}, [&](std::size_t c) { return m_graph->constant(relative([&](std::size_t k) { return prior[k]; }, c)); });
}

void ModelFormulas::addTable(const std::string& name, const std::vector<CodeFormula>& axes, const Evidence& evidence)
{
    std::vector<CodeFormula> compact;
    Formula cell = m_graph->constant(0);
    std::size_t cellCount = 1;
    for (const CodeFormula& given : axes) {
        const CodeFormula& axis = compact.emplace_back(axes.size() > 1 ? withDistinctCodes(given) : given);
        cell = static_cast<double>(axis.codes.size()) * cell + axis.place;
        cellCount *= axis.codes.size();
    }
    cell.named(phrase("%1 cell", name));
    add(name, [&](std::size_t c) {
        std::vector<double> numbers(cellCount);
        std::vector<Code> codes(compact.size());
        for (std::size_t index = 0; index < cellCount; ++index) {
            for (std::size_t axis = compact.size(), rest = index; axis-- > 0; rest /= compact[axis].codes.size())
                codes[axis] = compact[axis].codes[rest % compact[axis].codes.size()];
            numbers[index] = relative([&](std::size_t k) { return evidence(codes, k); }, c);
        }
        return lookedUp(std::move(numbers), cell);
    });
}

void ModelFormulas::addVote(Formula label)
{
    m_vote = label;
    add(phrase("vote"), [&](std::size_t c) {
        return ifElse(compared(Operation::Equal, label, static_cast<double>(c)), 1, m_graph->constant(0));
    });
}

std::vector<Formula> ModelFormulas::scores() const
{
    std::vector<Formula> sums;
    sums.reserve(classCount());
    for (std::size_t c = 0; c < classCount(); ++c)
        sums.push_back(m_graph->combine(Operation::Sum, m_parts[c]).named(phrase("score of %1", m_classes[c])));
    return sums;
}

Formula ModelFormulas::likeliestClass() const
{
    return m_vote ? *m_vote : firstLargest(scores());
}

Formula gaussianExponentOf(Formula z)
{
    return -0.5 * compared(Operation::Least, applied(Operation::Square, z), widestSquare);
}

Formula logDensityOf(const KernelEstimate& estimate, Formula value)
{
    // Between nodes b and c of the grid, the Catmull-Rom curve is a cubic in t, the distance from b.
    const std::vector<float>& grid = estimate.logGrid();
    std::vector<double> onGrid(grid.size());
    std::vector<std::vector<double>> powers(4, onGrid);
    for (std::size_t node = 1; node + 2 < grid.size(); ++node) {
        const double a = grid[node - 1];
        const double b = grid[node];
        const double c = grid[node + 1];
        const double d = grid[node + 2];
        if (std::isnan(a + b + c + d))
            continue;
        onGrid[node] = 1;
        powers[0][node] = b;
        powers[1][node] = (c - a) / 2;
        powers[2][node] = (2 * a - 5 * b + 4 * c - d) / 2;
        powers[3][node] = (3 * (b - c) + d - a) / 2;
    }
    const Formula place =
        clamped(estimate.nodesPerUnit() * (value - estimate.gridStart()), 0, static_cast<double>(grid.size() - 1));
    const Formula node = applied(Operation::Floor, place);
    Formula height = lookedUp(powers.back(), node);
    for (std::size_t power = powers.size() - 1; power-- > 0;)
        height = lookedUp(powers[power], node) + (place - node) * height;
    const Formula useGrid = compared(Operation::Equal, lookedUp(std::move(onGrid), node), 1);
    return ifElse(useGrid, height, summedLogDensityOf(estimate, value)) + estimate.logPeak();
}

Formula wordSum(Formula words, std::vector<double> numbers, bool presence)
{
    FormulaGraph& graph = words.graph();
    if (std::ranges::count(numbers, 0) == std::ssize(numbers))
        return graph.constant(0);
    return graph.add({Operation::WordSum, {words.id()}, presence ? 1.0 : 0.0, graph.addList(std::move(numbers))});
}

Formula inverseOrZero(Formula divisor)
{
    const Formula one = divisor.graph().constant(1);
    return ifElse(compared(Operation::AtMost, divisor, 0), 0, one / divisor);
}

} // namespace thymus
