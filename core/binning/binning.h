#pragma once

#include "core/base/matrix.h"
#include "core/base/run_context.h"
#include "core/binning/cut_points.h"

namespace thymus {

/// The weighted mean of a numeric predictor; none if every cell is missing.
std::optional<double> meanOf(const DataView& rows, std::size_t predictor);

struct BinningOptions {
    enum class Missing { Skip, Impute, OwnBin };

    CutMethod method = CutMethod::Mdl;
    int bins = 10;
    /// `Impute` takes the mean or the mode of the training rows.
    Missing missing = Missing::Skip;
};

/// Maps one predictor's cells to bins 0 to count - 1, as learned from training rows. A number on a cut goes
/// to the lower bin. A label has a bin if it was declared or seen in training; any other gets `missingCode`.
class Binning {
public:
    static Binning fit(const DataView& training, std::size_t predictor, const BinningOptions& options);
    /// For a numeric predictor. `cuts` rise. Missing cells are skipped unless they get a bin of their own.
    static Binning atCuts(std::vector<double> cuts, bool ownMissingBin);
    static Binning fromJson(const Json& json, const Attribute& attribute);
    Json toJson() const;

    /// May be 0, for a column of labels that is empty in the training rows.
    std::size_t binCount() const { return m_binCount; }
    const std::vector<double>& cuts() const { return m_cuts; }
    /// Where missing cells go; `missingCode` if they are skipped.
    Code missingBin() const { return m_missingBin; }

    Code binOfNumber(double value) const;
    Code binOfCode(Code code) const;
    Code binOf(const ColumnView& cells, std::size_t row) const;
    /// The fast way: a bin for each row of `cells`.
    void apply(const ColumnView& cells, std::span<Code> bins) const;
    /// Row weights by bin (rows) and class (columns), without keeping each row's bin.
    Matrix countByClass(const DataView& rows, std::size_t predictor) const;

    /// Distinct names, such as "(2.45, 4.75]" or the label itself.
    std::vector<std::string> binNames(const Attribute& attribute) const;

private:
    std::vector<double> m_cuts;
    /// Empty for a numeric predictor.
    std::vector<Code> m_binOfLabel;
    std::size_t m_binCount = 0;
    Code m_missingBin = missingCode;
    bool m_ownMissingBin = false;
};

/// One for each predictor, fitted in parallel.
std::vector<Binning> fitBinnings(const DataView& training, const BinningOptions& options, const RunContext& context);

/// Row weights by bin (rows) and class (columns). Rows with no bin or no class are left out.
Matrix countByClass(std::span<const Code> bins, std::size_t binCount, const DataView& rows);

} // namespace thymus
