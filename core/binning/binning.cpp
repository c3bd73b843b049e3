#include "core/binning/binning.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/math/softmax.h"

#include <hwy/cache_control.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace thymus {
namespace {

/// With the fewest digits, from 6 up, that tell the cuts apart.
std::vector<std::string> cutTexts(const std::vector<double>& cuts, ColumnType type)
{
    for (int digits = 6;; ++digits) {
        std::vector<std::string> texts;
        texts.reserve(cuts.size());
        for (const double cut : cuts)
            texts.push_back(type == ColumnType::Date && digits == 6 ? valueText(type, cut)
                                                                    : formatSignificant(cut, digits));
        if (digits == 17 || std::ranges::adjacent_find(texts) == texts.end())
            return texts;
    }
}

/// How many cuts lie below each value. The binary searches have no branches, since the processor cannot guess
/// them, and run side by side so that none waits for its own last step.
template <std::size_t Count>
std::array<std::size_t, Count> cutsBelow(const std::vector<double>& cuts, const std::array<double, Count>& values)
{
    std::array<std::size_t, Count> below{};
    for (std::size_t count = cuts.size() + 1; count > 1; count -= count / 2) {
        const std::size_t half = count / 2;
        for (std::size_t index = 0; index < Count; ++index)
            below[index] += half & -static_cast<std::size_t>(cuts[below[index] + half - 1] < values[index]);
    }
    return below;
}

void addCountsByClass(std::span<const Code> bins, const DataView& rows, Matrix& counts)
{
    const std::span<const Code> labels = rows.labels();
    const std::span<const double> weights = rows.weights();
    for (std::size_t row = 0; row < bins.size(); ++row) {
        if (bins[row] != missingCode && labels[row] != missingCode)
            counts(bins[row], labels[row]) += weights[row];
    }
}

} // namespace

std::optional<double> meanOf(const DataView& rows, std::size_t predictor)
{
    const ColumnView cells = rows.predictor(predictor);
    const std::span<const double> weights = rows.weights();
    long double sum = 0;
    double total = 0;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (!std::isnan(cells.number(row))) {
            sum += static_cast<long double>(weights[row]) * cells.number(row);
            total += weights[row];
        }
    }
    return total > 0 ? std::optional(static_cast<double>(sum / total)) : std::nullopt;
}

Binning Binning::fit(const DataView& training, std::size_t predictor, const BinningOptions& options)
{
    const ColumnView cells = training.predictor(predictor);
    const bool impute = options.missing == BinningOptions::Missing::Impute;
    Binning binning;
    if (cells.isNumeric()) {
        const std::optional<double> fill = impute ? meanOf(training, predictor) : std::nullopt;
        binning.m_cuts = findCuts(training, predictor, options.method, options.bins, fill);
        binning.m_binCount = binning.m_cuts.size() + 1;
        binning.m_missingBin = fill ? binning.binOfNumber(*fill) : missingCode;
    } else {
        const std::vector<double> counts = training.labelWeights(predictor);
        for (const double count : counts) {
            const bool known = count > 0 || cells.attribute().declared;
            binning.m_binOfLabel.push_back(known ? static_cast<Code>(binning.m_binCount++) : missingCode);
        }
        if (impute && binning.m_binCount > 0)
            binning.m_missingBin = binning.m_binOfLabel[argMax(counts)];
    }
    if (options.missing == BinningOptions::Missing::OwnBin) {
        binning.m_missingBin = static_cast<Code>(binning.m_binCount++);
        binning.m_ownMissingBin = true;
    }
    return binning;
}

Binning Binning::atCuts(std::vector<double> cuts, bool ownMissingBin)
{
    Binning binning;
    binning.m_cuts = std::move(cuts);
    binning.m_binCount = binning.m_cuts.size() + 1;
    binning.m_ownMissingBin = ownMissingBin;
    if (ownMissingBin)
        binning.m_missingBin = static_cast<Code>(binning.m_binCount++);
    return binning;
}

Json Binning::toJson() const
{
    return {{"cuts", m_cuts}, {"labels", m_binOfLabel}, {"missing", m_missingBin}, {"missing_apart", m_ownMissingBin}};
}

Binning Binning::fromJson(const Json& json, const Attribute& attribute)
{
    Binning binning;
    binning.m_cuts = storedNumbers(json.at("cuts"), attribute.isNumeric() ? json.at("cuts").size() : 0);
    requireStored(std::ranges::adjacent_find(binning.m_cuts, std::greater_equal()) == binning.m_cuts.end(), "cuts");
    binning.m_binCount = attribute.isNumeric() ? binning.m_cuts.size() + 1 : 0;
    for (const double bin : storedNumbers(json.at("labels"), attribute.labels.size())) {
        requireStored(bin == missingCode || bin == static_cast<double>(binning.m_binCount++), "bins");
        binning.m_binOfLabel.push_back(static_cast<Code>(bin));
    }
    binning.m_ownMissingBin = json.at("missing_apart").get<bool>();
    binning.m_binCount += binning.m_ownMissingBin ? 1 : 0;
    if (json.at("missing") != missingCode)
        binning.m_missingBin = static_cast<Code>(storedIndex(json.at("missing"), binning.m_binCount));
    return binning;
}

Code Binning::binOfNumber(double value) const
{
    return std::isnan(value) ? m_missingBin : static_cast<Code>(cutsBelow<1>(m_cuts, {value})[0]);
}

Code Binning::binOfCode(Code code) const
{
    if (code < 0)
        return code == missingCode ? m_missingBin : missingCode;
    return m_binOfLabel[code];
}

Code Binning::binOf(const ColumnView& cells, std::size_t row) const
{
    return cells.isNumeric() ? binOfNumber(cells.number(row)) : binOfCode(cells.code(row));
}

void Binning::apply(const ColumnView& cells, std::span<Code> bins) const
{
    if (cells.attribute().absent) {
        std::ranges::fill(bins, missingCode);
    } else if (cells.isNumeric()) {
        constexpr std::size_t together = 8;
        constexpr std::size_t lookAhead = 128;
        std::size_t row = 0;
        for (std::array<double, together> values{}; row + together <= bins.size(); row += together) {
            // A shuffled view jumps about in memory.
            hwy::Prefetch(&cells.column().numbers()[cells.rows()[std::min(row + lookAhead, bins.size() - 1)]]);
            hwy::Prefetch(
                &cells.column().numbers()[cells.rows()[std::min(row + lookAhead + together - 1, bins.size() - 1)]]);
            for (std::size_t index = 0; index < together; ++index)
                values[index] = cells.number(row + index);
            const auto below = cutsBelow(m_cuts, values);
            for (std::size_t index = 0; index < together; ++index)
                bins[row + index] = std::isnan(values[index]) ? m_missingBin : static_cast<Code>(below[index]);
        }
        for (; row < bins.size(); ++row)
            bins[row] = binOfNumber(cells.number(row));
    } else {
        for (std::size_t row = 0; row < bins.size(); ++row)
            bins[row] = binOfCode(cells.code(row));
    }
}

Matrix Binning::countByClass(const DataView& rows, std::size_t predictor) const
{
    constexpr std::size_t batchRows = 4096;
    Matrix counts(m_binCount, rows.classCount());
    Buffer<Code> bins;
    for (std::size_t begin = 0; begin < rows.rowCount(); begin += batchRows) {
        const DataView batch = rows.slice(begin, std::min(rows.rowCount(), begin + batchRows));
        bins.resize(batch.rowCount());
        apply(batch.predictor(predictor), bins);
        addCountsByClass(bins, batch, counts);
    }
    return counts;
}

std::vector<std::string> Binning::binNames(const Attribute& attribute) const
{
    std::vector<std::string> names;
    for (std::size_t label = 0; label < m_binOfLabel.size(); ++label) {
        if (m_binOfLabel[label] != missingCode)
            names.push_back(attribute.labels[label]);
    }
    if (attribute.isNumeric()) {
        std::string lower = "-inf";
        for (const std::string& upper : cutTexts(m_cuts, attribute.type)) {
            names.push_back(joined({'(' + lower, upper + ']'}));
            lower = upper;
        }
        names.push_back('(' + lower + ", inf)");
    }
    if (m_ownMissingBin) {
        std::string name = "(missing)";
        while (std::ranges::find(names, name) != names.end())
            name += '*';
        names.push_back(name);
    }
    return names;
}

std::vector<Binning> fitBinnings(const DataView& training, const BinningOptions& options, const RunContext& context)
{
    std::vector<Binning> binnings(training.predictorCount());
    parallelFor(binnings.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        binnings[predictor] = Binning::fit(training, predictor, options);
    });
    return binnings;
}

Matrix countByClass(std::span<const Code> bins, std::size_t binCount, const DataView& rows)
{
    Matrix counts(binCount, rows.classCount());
    addCountsByClass(bins, rows, counts);
    return counts;
}

} // namespace thymus
