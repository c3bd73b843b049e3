#include "core/binning/binning.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/binning/few_cuts_kernel.h"
#include "core/math/softmax.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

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

/// How many of `count` cuts lie below the value. The search has no branches, since the processor cannot guess them.
std::size_t cutsBelow(const double* cuts, std::size_t count, double value)
{
    std::size_t below = 0;
    for (++count; count > 1; count -= count / 2)
        below += count / 2 & -static_cast<std::size_t>(cuts[below + count / 2 - 1] < value);
    return below;
}

/// Divides the range of some cuts into equal stretches. A value is then compared only with the cuts of its own
/// stretch, which seldom has more than one.
class CutGuide {
public:
    static constexpr std::size_t mostStretches = 1024;

    /// There is at least one cut.
    CutGuide(const std::vector<double>& cuts, std::size_t stretches)
        : m_low(cuts.front()),
          m_scale(std::clamp(static_cast<double>(stretches - 1) / (cuts.back() - m_low), 1e-300, 1e300)),
          m_last(static_cast<std::int64_t>(stretches - 1))
    {
        std::fill_n(m_first.begin(), stretches, 0);
        for (const double cut : cuts)
            m_width = std::max<std::size_t>(m_width, ++m_first[stretchOf(cut)]);
        for (std::size_t stretch = 0, below = 0; stretch < stretches; ++stretch)
            below += std::exchange(m_first[stretch], static_cast<Code>(std::min(below, cuts.size() - m_width)));
    }

    /// All cuts before this one lie below the value, and none after the next `width` does.
    std::size_t firstCut(double value) const { return m_first[stretchOf(value)]; }
    std::size_t width() const { return m_width; }

private:
    /// Never falls as the value rises, and is in range for NaN too.
    std::size_t stretchOf(double value) const
    {
        // Adding 1.5 × 2^52 leaves the nearest whole number in the low bits.
        constexpr double rounder = 0x1.8p52;
        constexpr auto zero = std::bit_cast<std::int64_t>(rounder);
        const auto bits = std::bit_cast<std::int64_t>((value - m_low) * m_scale + rounder);
        return static_cast<std::size_t>(std::min(std::max(bits, zero), zero + m_last) - zero);
    }

    double m_low;
    double m_scale;
    std::int64_t m_last;
    std::size_t m_width = 0;
    std::array<Code, mostStretches> m_first;
};

void binManyNumbers(const ColumnView& cells, const std::vector<double>& cuts, Code missingBin, std::span<Code> bins)
{
    const CutGuide guide(cuts, std::min({8 * cuts.size(), bins.size() / 2, CutGuide::mostStretches}));
    const auto binAll = [&, all = cuts.data()](auto width) {
        // The loads come first: those of a shuffled view miss the cache, and a short loop lets many wait at once.
        constexpr std::size_t together = 256;
        std::array<double, together> values; // NOLINT(*-member-init): set before it is read
        for (std::size_t begin = 0; begin < bins.size(); begin += together) {
            const std::size_t count = std::min(together, bins.size() - begin);
            for (std::size_t index = 0; index < count; ++index)
                values[index] = cells.number(begin + index);
            const std::size_t inVectors = cuts.size() <= mostFewCuts ? count - count % 8 : 0;
            binByFewCuts({values.data(), inVectors}, cuts, missingBin, bins.data() + begin);
            for (std::size_t index = inVectors; index < count; ++index) {
                const std::size_t first = guide.firstCut(values[index]);
                const auto bin = static_cast<Code>(first + cutsBelow(all + first, width, values[index]));
                // Nor can the processor guess which cells are missing.
                const Code gap = -static_cast<Code>(std::isnan(values[index]));
                bins[begin + index] = (bin & ~gap) | (missingBin & gap);
            }
        }
    };
    if (guide.width() == 1)
        binAll(std::integral_constant<std::size_t, 1>());
    else
        binAll(guide.width());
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
    return std::isnan(value) ? m_missingBin : static_cast<Code>(cutsBelow(m_cuts.data(), m_cuts.size(), value));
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
    constexpr std::size_t leastRowsToGuide = 64;
    if (cells.attribute().absent) {
        std::ranges::fill(bins, missingCode);
    } else if (!m_cuts.empty() && bins.size() >= leastRowsToGuide) {
        binManyNumbers(cells, m_cuts, m_missingBin, bins);
    } else if (cells.isNumeric()) {
        for (std::size_t row = 0; row < bins.size(); ++row)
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
