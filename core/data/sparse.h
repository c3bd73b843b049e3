#pragma once

#include "core/data/data_view.h"

#include <string_view>

// A sparse column is a document-term matrix: each cell lists the few features, such as words, that its text has.
namespace thymus {

using FeatureId = std::uint32_t;

/// Bytes [begin, end) of a text.
struct TextSpan {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    auto operator<=>(const TextSpan&) const = default;
};

/// Where a text has its features.
struct FeaturePlaces {
    /// One occurrence, which covers words [firstWord, lastWord].
    struct Place {
        FeatureId feature;
        std::uint32_t firstWord;
        std::uint32_t lastWord;
    };

    std::vector<TextSpan> words;
    std::vector<Place> places;
};

/// The features of a sparse column, numbered from 0. All come from training rows. Immutable.
class FeatureSet {
public:
    virtual ~FeatureSet() = default;

    virtual std::size_t size() const = 0;
    virtual std::string_view name(FeatureId feature) const = 0;
    /// A feature that fewer training rows had was left out.
    virtual std::size_t leastRows() const = 0;
    virtual FeaturePlaces locate(std::string_view text) const = 0;
};

/// Each feature once, in no particular order.
struct SparseRow {
    std::span<const FeatureId> features;
    /// Null if every value is 1.
    const float* values = nullptr;

    std::size_t size() const { return features.size(); }
    float value(std::size_t place) const { return values != nullptr ? values[place] : 1; }
};

struct SparseCells {
    /// Row r is [starts[r], starts[r + 1]) of `features` and `values`.
    std::vector<std::size_t> starts{0};
    Buffer<FeatureId> features;
    /// Empty if every value is 1.
    Buffer<float> values;
    /// The text that each row was made from, as a code among the labels of `texts`.
    std::shared_ptr<const Attribute> texts;
    Buffer<Code> textCodes;

    SparseRow row(std::size_t index) const
    {
        return {{features.data() + starts[index], starts[index + 1] - starts[index]},
                values.empty() ? nullptr : values.data() + starts[index]};
    }
    std::string_view text(std::size_t index) const
    {
        return textCodes[index] < 0 ? std::string_view() : texts->labels[textCodes[index]];
    }
};

inline std::size_t featureCount(const Attribute& attribute)
{
    return attribute.features->size();
}

/// For a feature as a column of its own, such as "review: great".
inline std::string wordColumnName(const Attribute& sparse, FeatureId feature)
{
    return sparse.name + ": " + std::string(sparse.features->name(feature));
}

inline SparseRow sparseRow(const ColumnView& cells, std::size_t row)
{
    return cells.column().sparse().row(cells.rows()[row]);
}

} // namespace thymus
