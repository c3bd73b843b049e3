#include "core/data/table_findings.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/labels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

bool nearlyEqualsClass(const ClassLink& link)
{
    return link.rows >= 20 && link.baseline < 1 && link.accuracy >= 0.97 &&
           (1 - link.accuracy) * 8 <= 1 - link.baseline;
}

std::optional<double> suspiciousHeap(const Column& column, const ColumnSummary& summary)
{
    const double lowest = summary.minimum;
    if (column.attribute().type != ColumnType::Numeric || (lowest != 0 && lowest != -1 && lowest != -9))
        return std::nullopt;
    std::vector<double> others;
    std::size_t heap = 0;
    for (const RowIndex row : spreadRows(column.size(), 4000)) {
        heap += column.numbers()[row] == lowest ? 1 : 0;
        if (column.numbers()[row] > lowest)
            others.push_back(column.numbers()[row]);
    }
    // Where most rows have it, as with a capital gain, zero is a real amount.
    if (heap < 3 || heap > others.size() || distinctUpTo(others, 9))
        return std::nullopt;
    if (lowest < 0)
        return std::ranges::min(others) >= 0 ? std::optional(lowest) : std::nullopt;
    std::ranges::nth_element(others, others.begin() + std::ssize(others) / 2);
    const double small = others[others.size() / 2] / 5;
    const bool counts =
        small < 2 && std::ranges::all_of(others, [](double value) { return value == std::floor(value); });
    const std::size_t near = std::ranges::count_if(others, [&](double value) { return value <= small; });
    return !counts && near * 10 <= heap ? std::optional(0.0) : std::nullopt;
}

Finding leakFinding(const std::string& name, const ClassLink& link)
{
    return {Finding::Level::Warning,
            phrase("%1 alone predicts the class in %2% of rows. If it is known only after the outcome, scores will be "
                   "too good.",
                   name, formatFixed(100 * link.accuracy, 1)),
            {phrase("Set aside"), "ignore", name},
            name};
}

void addClassFindings(const Column& target, const ColumnSummary& summary, Findings& findings)
{
    const std::string& name = target.name();
    if (summary.missing > 0) {
        findings.push_back({Finding::Level::Warning,
                            phrase("Rows without a value for %1 take no part in training or scoring (%2 of them).",
                                   name, summary.missing),
                            {},
                            name});
    }
    if (summary.present == 0)
        return;
    const auto commonest = std::ranges::max_element(summary.counts);
    const std::string label = quotedBriefly(target.attribute().labels[commonest - summary.counts.begin()]);
    const double percent = 100.0 * static_cast<double>(*commonest) / static_cast<double>(summary.present);
    if (summary.isConstant()) {
        findings.push_back({Finding::Level::Warning,
                            phrase("%1 is always %2, so there is nothing to predict.", name, label),
                            {},
                            name});
    } else {
        findings.push_back(
            {Finding::Level::Note,
             phrase("Always answering %1 scores %2%. A useful model scores higher.", label, formatFixed(percent, 1)),
             {},
             name});
    }
}

} // namespace

TableSummary summariseTable(const Dataset& dataset, const RunContext& context)
{
    const std::optional<std::size_t> target = dataset.classIndex();
    TableSummary summary{std::vector<ColumnSummary>(dataset.columnCount()),
                         std::vector<ClassLink>(dataset.columnCount())};
    summary.heaps.resize(dataset.columnCount());
    parallelFor(dataset.columnCount(), [&](std::size_t index) {
        context.throwIfStopped();
        const Column& column = dataset.column(index);
        summary.columns[index] = summarise(column);
        summary.heaps[index] = suspiciousHeap(column, summary.columns[index]);
        if (target && index != target && column.attribute().type != ColumnType::Text)
            summary.links[index] = linkToClass(column, dataset.column(*target));
    });
    return summary;
}

Findings leakFindings(const Dataset& dataset, const RunContext& context)
{
    const std::vector<std::size_t> predictors = dataset.predictorIndices();
    std::vector<ClassLink> links(predictors.size());
    parallelFor(links.size(), [&](std::size_t index) {
        context.throwIfStopped();
        if (const Column& column = dataset.column(predictors[index]); column.attribute().type != ColumnType::Text)
            links[index] = linkToClass(column, dataset.column(*dataset.classIndex()));
    });
    Findings leaks;
    for (std::size_t index = 0; index < links.size(); ++index) {
        if (nearlyEqualsClass(links[index]))
            leaks.push_back(leakFinding(dataset.column(predictors[index]).name(), links[index]));
    }
    Findings capped;
    addCapped(capped, leaks);
    return capped;
}

Findings tableFindings(const Dataset& dataset, const TableSummary& summary)
{
    Findings leaks;
    Findings constants;
    Findings heaps;
    for (const std::size_t index : dataset.predictorIndices()) {
        const std::string& name = dataset.column(index).name();
        const Finding::Fix setAside{phrase("Set aside"), "ignore", name};
        if (const std::optional<double> heap = summary.heaps[index]) {
            heaps.push_back(
                {Finding::Level::Warning,
                 phrase("%1 is %2 in several rows, which is unlike its other values. It may mean \"not measured\".",
                        name, *heap),
                 {phrase("Treat as missing"), "missing-in", name + '=' + formatNumber(*heap)},
                 name});
        }
        if (nearlyEqualsClass(summary.links[index])) {
            leaks.push_back(leakFinding(name, summary.links[index]));
        } else if (summary.columns[index].isConstant()) {
            constants.push_back(
                {Finding::Level::Note, phrase("%1 is constant: it has one value only.", name), setAside, name});
        }
    }
    Findings findings;
    addCapped(findings, leaks);
    addCapped(findings, heaps);
    if (const std::optional<std::size_t> target = dataset.classIndex())
        addClassFindings(dataset.column(*target), summary.columns[*target], findings);
    else
        findings.push_back(
            {Finding::Level::Warning, phrase("No column looks like a class. Choose the one to predict.")});
    if (const std::span<const double> weights = dataset.weights(); !weights.empty()) {
        findings.push_back({Finding::Level::Note,
                            phrase("The rows have weights that add up to %1. The figures here count each row once.",
                                   std::accumulate(weights.begin(), weights.end(), 0.0))});
    }
    addCapped(findings, constants);
    return findings;
}

} // namespace thymus
