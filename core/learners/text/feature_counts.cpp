#include "core/learners/text/feature_counts.h"

#include "core/base/json_lists.h"

#include <algorithm>

namespace thymus {

FeatureCounts FeatureCounts::of(const DataView& training, std::size_t predictor, bool presence,
                                const RunContext& context)
{
    const ColumnView cells = training.predictor(predictor);
    const std::size_t classes = training.classCount();
    FeatureCounts counts{Matrix(thymus::featureCount(cells.attribute()), classes), std::vector<double>(classes)};
    for (std::size_t row = 0; row < training.rowCount(); ++row) {
        context.throwIfStopped();
        if (cells.isMissing(row))
            continue;
        const Code label = training.labels()[row];
        const double weight = training.weights()[row];
        const SparseRow text = sparseRow(cells, row);
        counts.texts[label] += weight;
        if (presence || text.values == nullptr) {
            for (const FeatureId feature : text.features)
                counts.byClass(feature, label) += weight;
        } else {
            for (std::size_t place = 0; place < text.size(); ++place)
                counts.byClass(text.features[place], label) += weight * text.values[place];
        }
    }
    return counts;
}

std::size_t FeatureCounts::classesWithTexts() const
{
    return std::ranges::count_if(texts, [](double weight) { return weight > 0; });
}

// Most counts are 0 and the rest are mostly small whole numbers, so a file lists the others, in single precision
// where that is exact.
void FeatureCounts::addTo(Json& state) const
{
    std::vector<std::uint32_t> cells;
    std::vector<double> counts;
    for (std::uint32_t cell = 0; cell < byClass.cells().size(); ++cell) {
        if (byClass.cells()[cell] != 0) {
            cells.push_back(cell);
            counts.push_back(byClass.cells()[cell]);
        }
    }
    const std::vector<float> rounded(counts.begin(), counts.end());
    const bool single = std::ranges::equal(rounded, counts);
    state["texts"] = texts;
    state["cells"] = packed(cells);
    state["single"] = single;
    state["counts"] = single ? packed(rounded) : packed(counts);
}

FeatureCounts FeatureCounts::fromJson(const Json& state, std::size_t features, std::size_t classes)
{
    FeatureCounts stored{Matrix(features, classes), storedNumbers(state.at("texts"), classes)};
    const std::vector<std::uint32_t> cells = unpacked<std::uint32_t>(state.at("cells"));
    std::vector<double> counts;
    if (state.at("single").get<bool>())
        std::ranges::copy(unpacked<float>(state.at("counts")), std::back_inserter(counts));
    else
        counts = unpacked<double>(state.at("counts"));
    const auto isCount = [](double count) { return count >= 0 && count < 1e100; };
    requireStored(cells.size() == counts.size() && std::ranges::all_of(counts, isCount) &&
                      std::ranges::all_of(stored.texts, isCount),
                  "word counts");
    for (std::size_t index = 0; index < cells.size(); ++index) {
        requireStored(cells[index] < features * classes, "word counts");
        stored.byClass.cells()[cells[index]] = counts[index];
    }
    return stored;
}

std::vector<std::uint32_t> rowsWithEachFeature(const ColumnView& cells)
{
    std::vector<std::uint32_t> rows(featureCount(cells.attribute()));
    for (std::size_t row = 0; row < cells.size(); ++row) {
        for (const FeatureId feature : sparseRow(cells, row).features)
            ++rows[feature];
    }
    return rows;
}

} // namespace thymus
