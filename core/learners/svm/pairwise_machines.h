#pragma once

#include "core/learners/svm/smo.h"

namespace thymus {

/// A machine for each pair of the classes that the training rows have.
class PairwiseMachines {
public:
    /// Trains on the `chosen` rows. `labels` and `costs` have one for each of all `rows`.
    static PairwiseMachines fit(const EncodedRows& rows, std::span<const RowIndex> chosen, std::span<const Code> labels,
                                std::span<const double> costs, const SvmKernel& kernel, const RunContext& context);

    /// Writes a row of `classCount` scores for each row. With decision values f, class i scores
    /// -ln(1 + sum_j exp(-2 f_ij)), which couples the pairs as Price, Knerr, Personnaz and Dreyfus (1995) do.
    void score(const EncodedRows& rows, std::size_t classCount, std::span<double> scores) const;

    std::size_t batchRows() const
    {
        return std::max<std::size_t>(4, m_vectors.probesInAMoment() / (4 + m_classes.size() / 2) / 4 * 4);
    }
    std::size_t supportVectorCount() const { return m_vectors.rows().rowCount(); }

    Json toJson() const;
    static PairwiseMachines fromJson(const Json& json, const EncodedShape& shape, std::size_t classCount);

private:
    PairwiseMachines(SvmKernel kernel, EncodedRows vectors) : m_kernel(kernel), m_vectors(std::move(vectors)) {}

    void scoreOne(std::span<const float> kernels, std::span<double> scores) const;

    SvmKernel m_kernel;
    /// Class after class.
    RowDistances m_vectors;
    std::vector<Code> m_classes;
    /// For each of `m_classes`, the place after its last vector.
    std::vector<std::uint32_t> m_ends;
    /// For each class, the size of every vector's coefficient in the machine against that class.
    std::vector<float> m_coefficients;
    /// For each class i, the bias of f_ij for each class j.
    std::vector<float> m_biases;
};

} // namespace thymus
