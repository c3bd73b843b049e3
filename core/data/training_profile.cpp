#include "core/data/training_profile.h"

#include "core/base/json_lists.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/summary.h"
#include "core/data/table_limits.h"
#include "core/math/sorting.h"

#include <algorithm>
#include <bit>

namespace thymus {
namespace {

std::vector<RowIndex> profiledRows(const DataView& rows)
{
    constexpr std::size_t mostCells = 200'000;
    return spreadRows(rows.rowCount(), std::clamp<std::size_t>(mostCells / (rows.predictorCount() + 1), 500, 10'000));
}

/// FNV-1a over whole cells. Models store it, so it must never change.
std::uint32_t checksumOfCells(const ColumnView& cells, std::span<const RowIndex> sample)
{
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const RowIndex row : sample) {
        std::uint64_t cell = 0;
        if (!cells.isMissing(row)) {
            cell = cells.isNumeric()            ? std::bit_cast<std::uint64_t>(cells.number(row))
                   : cells.attribute().isText() ? cells.attribute().labels[cells.code(row)].size()
                                                : static_cast<std::uint64_t>(cells.code(row) + 1);
        }
        hash = (hash ^ cell ^ (cell >> 32U)) * 0x100000001b3;
    }
    return static_cast<std::uint32_t>(hash ^ (hash >> 32U));
}

/// Cuts at the deciles, or at fewer quantiles of a short column.
ColumnProfile profileOfNumbers(const ColumnView& cells, std::span<const RowIndex> sample)
{
    std::vector<double> numbers(sample.size());
    std::ranges::transform(sample, numbers.begin(), [&](RowIndex row) { return cells.number(row); });
    std::erase_if(numbers, [](double number) { return std::isnan(number); });
    sortNumbers(numbers);
    ColumnProfile profile;
    const std::size_t count = numbers.size();
    const std::size_t bins = count == 0 ? 0 : std::clamp<std::size_t>(count / 40, 2, 10);
    for (std::size_t bin = 1; bin < bins; ++bin) {
        const auto equal = std::ranges::equal_range(numbers, numbers[(count * bin - 1) / bins]);
        // A value that fills a bin gets one of its own, or a column of mostly 1 would hide its zeros.
        if (equal.size() * bins > count && equal.begin() != numbers.begin())
            profile.cuts.push_back(equal.begin()[-1]);
        profile.cuts.push_back(equal.front());
    }
    std::ranges::sort(profile.cuts);
    profile.cuts.erase(std::ranges::unique(profile.cuts).begin(), profile.cuts.end());
    auto from = numbers.begin();
    for (const double cut : profile.cuts) {
        const auto to = std::ranges::upper_bound(numbers, cut);
        profile.counts.push_back(static_cast<double>(to - from));
        from = to;
    }
    profile.counts.push_back(static_cast<double>(numbers.end() - from));
    profile.counts.push_back(static_cast<double>(sample.size() - count));
    // The lower of two middle values, so that it is one that occurs.
    profile.median = count == 0 ? missingNumber : numbers[(count - 1) / 2];
    return profile;
}

ColumnProfile profileOfLabels(const ColumnView& cells, std::span<const RowIndex> sample)
{
    constexpr std::size_t mostLabels = 20;
    ColumnProfile profile;
    if (cells.attribute().isNominal()) {
        std::vector<std::size_t> counts(cells.attribute().labels.size());
        for (const RowIndex row : sample) {
            if (const Code code = cells.code(row); code >= 0 && counts[code]++ == 0)
                profile.labels.push_back(code);
        }
        std::ranges::stable_sort(profile.labels, std::greater(), [&](Code code) { return counts[code]; });
        profile.labels.resize(std::min(profile.labels.size(), mostLabels));
    }
    profile.counts.resize(profile.binCount());
    for (const RowIndex row : sample)
        ++profile.counts[profile.binOf(cells, row)];
    return profile;
}

} // namespace

std::size_t ColumnProfile::binOf(const ColumnView& cells, std::size_t row) const
{
    if (cells.isMissing(row))
        return binCount() - 1;
    if (!cells.isNumeric())
        return std::ranges::find(labels, cells.code(row)) - labels.begin();
    return std::ranges::count_if(cuts, [number = cells.number(row)](double cut) { return cut < number; });
}

std::string ColumnProfile::binText(const Attribute& attribute, std::size_t bin) const
{
    if (bin + 1 == binCount())
        return phrase("missing");
    if (bin < labels.size())
        return attribute.labels[labels[bin]];
    if (cuts.empty())
        return labels.empty() ? phrase("any value") : phrase("other values");
    const auto cutText = [&](std::size_t cut) { return valueText(attribute.type, cuts[cut]); };
    return bin == 0             ? phrase("up to %1", cutText(0))
           : bin == cuts.size() ? phrase("above %1", cutText(bin - 1))
                                : phrase("above %1, up to %2", cutText(bin - 1), cutText(bin));
}

TrainingProfile TrainingProfile::of(const DataView& rows)
{
    const std::vector<RowIndex> sample = profiledRows(rows);
    TrainingProfile profile{rows.rowCount(), std::vector<ColumnProfile>(rows.predictorCount())};
    parallelFor(profile.columns.size(), [&](std::size_t predictor) {
        const ColumnView cells = rows.predictor(predictor);
        ColumnProfile& column = profile.columns[predictor];
        column = cells.isNumeric() ? profileOfNumbers(cells, sample) : profileOfLabels(cells, sample);
        column.checksum = checksumOfCells(cells, sample);
    });
    return profile;
}

bool TrainingProfile::isOf(const DataView& rows) const
{
    if (rows.rowCount() != rowCount)
        return false;
    const std::vector<RowIndex> sample = profiledRows(rows);
    for (std::size_t predictor = 0; predictor < columns.size(); ++predictor) {
        const ColumnView cells = rows.predictor(predictor);
        if (!cells.attribute().absent && checksumOfCells(cells, sample) != columns[predictor].checksum)
            return false;
    }
    return true;
}

Json TrainingProfile::toJson() const
{
    const auto columnJson = [](const ColumnProfile& column) {
        Json json{{"counts", std::vector<std::uint32_t>(column.counts.begin(), column.counts.end())},
                  {"checksum", column.checksum}};
        if (!column.cuts.empty())
            json.update({{"cuts", column.cuts}, {"median", column.median}});
        if (!column.labels.empty())
            json["labels"] = column.labels;
        return json;
    };
    return {{"rows", rowCount}, {"columns", listOf(columns, columnJson)}};
}

TrainingProfile TrainingProfile::fromJson(const Json& json, const Schema& schema)
{
    TrainingProfile profile{storedIndex(json.at("rows"), maxTableRows + 1)};
    requireStored(json.at("columns").size() == schema.predictors.size(), "profile");
    for (const Json& stored : json.at("columns")) {
        const Attribute& attribute = *schema.predictors[profile.columns.size()];
        ColumnProfile& column = profile.columns.emplace_back();
        if (attribute.isNumeric() && stored.contains("cuts")) {
            column.cuts = storedNumbers(stored.at("cuts"), stored.at("cuts").size());
            stored.at("median").get_to(column.median);
        }
        column.labels = fromList(stored.value("labels", Json::array()), [&](const Json& label) {
            return static_cast<Code>(storedIndex(label, attribute.labels.size()));
        });
        column.counts = storedNumbers(stored.at("counts"), column.binCount());
        requireStored(std::ranges::min(column.counts) >= 0, "profile");
        stored.at("checksum").get_to(column.checksum);
    }
    return profile;
}

} // namespace thymus
