#include "core/learners/svm/pairwise_machines.h"

#include "core/base/json_lists.h"
#include "core/base/matrix.h"
#include "core/base/parallel.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace thymus {

PairwiseMachines PairwiseMachines::fit(const EncodedRows& rows, std::span<const RowIndex> chosen,
                                       std::span<const Code> labels, std::span<const double> costs,
                                       const SvmKernel& kernel, const RunContext& context)
{
    std::map<Code, std::vector<RowIndex>> byClass;
    for (const RowIndex row : chosen)
        byClass[labels[row]].push_back(row);
    std::vector<Code> classes;
    classes.reserve(byClass.size());
    for (const auto& [label, members] : byClass)
        classes.push_back(label);
    const std::size_t count = classes.size();

    std::vector<float> sizes(rows.rowCount() * count);
    std::vector<float> biases(count * count);
    parallelFor(count * count, [&](std::size_t pair) {
        const std::size_t first = pair / count;
        const std::size_t second = pair % count;
        if (first >= second)
            return;
        std::vector<RowIndex> members;
        std::ranges::merge(byClass.at(classes[first]), byClass.at(classes[second]), std::back_inserter(members));
        std::vector<double> limits(members.size());
        std::ranges::transform(members, limits.begin(),
                               [&](RowIndex row) { return labels[row] == classes[first] ? costs[row] : -costs[row]; });
        const TwoClassMachine machine = solveMachine(RowDistances(rows.subset(members)), limits, kernel, context);
        for (std::size_t at = 0; at < members.size(); ++at)
            sizes[members[at] * count + (limits[at] > 0 ? second : first)] =
                static_cast<float>(std::abs(machine.coefficients[at]));
        biases[pair] = static_cast<float>(machine.bias);
        biases[second * count + first] = -biases[pair];
    });

    std::vector<RowIndex> vectors;
    std::vector<std::uint32_t> ends;
    for (const auto& [label, members] : byClass) {
        std::ranges::copy_if(members, std::back_inserter(vectors), [&](RowIndex row) {
            return std::ranges::max(std::span(sizes).subspan(row * count, count)) > 0;
        });
        ends.push_back(static_cast<std::uint32_t>(vectors.size()));
    }
    PairwiseMachines machines(kernel, rows.subset(vectors));
    for (std::size_t against = 0; against < count; ++against) {
        for (const RowIndex row : vectors)
            machines.m_coefficients.push_back(sizes[row * count + against]);
    }
    machines.m_classes = std::move(classes);
    machines.m_ends = std::move(ends);
    machines.m_biases = std::move(biases);
    return machines;
}

void PairwiseMachines::score(const EncodedRows& rows, std::size_t classCount, std::span<double> scores) const
{
    constexpr std::size_t probesAtOnce = 4;
    const std::size_t length = m_vectors.rows().paddedRowCount();
    parallelBlocks(rows.rowCount(), probesAtOnce, [&](std::size_t begin, std::size_t end) {
        Buffer<float> kernels((end - begin) * length);
        m_vectors.from(rows, begin, end - begin, kernels.data());
        m_kernel.ofDistances(kernels);
        for (std::size_t row = begin; row < end; ++row)
            scoreOne(std::span(kernels).subspan((row - begin) * length, length),
                     scores.subspan(row * classCount, classCount));
    });
}

void PairwiseMachines::scoreOne(std::span<const float> kernels, std::span<double> scores) const
{
    // Brings a typical machine near to calibrated, so that a slope of 1 is a sound start.
    constexpr double sharpness = 2;
    constexpr double absentClassGap = 10;
    const std::size_t count = m_classes.size();
    // What the vectors of class i add to f_ij.
    Matrix pulls(count, count);
    for (std::size_t i = 0, begin = 0; i < count; begin = m_ends[i++]) {
        for (std::size_t j = 0; j < count; ++j) {
            const float* sizes = m_coefficients.data() + j * supportVectorCount();
            pulls(i, j) = i == j ? 0
                                 : std::transform_reduce(sizes + begin, sizes + m_ends[i], kernels.data() + begin, 0.0,
                                                         std::plus(), std::multiplies<double>());
        }
    }
    std::vector<double> present(count);
    std::vector<double> against(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = 0; j < count; ++j)
            against[j] = -sharpness * (pulls(i, j) - pulls(j, i) + m_biases[i * count + j]);
        present[i] = -softmax(against);
    }
    std::ranges::fill(scores, std::ranges::max(present) - absentClassGap);
    for (std::size_t i = 0; i < count; ++i)
        scores[m_classes[i]] = present[i];
}

Json PairwiseMachines::toJson() const
{
    return {{"gamma", m_kernel.gamma}, {"vectors", m_vectors.rows().toJson()},   {"classes", m_classes},
            {"ends", m_ends},          {"coefficients", packed(m_coefficients)}, {"biases", packed(m_biases)}};
}

PairwiseMachines PairwiseMachines::fromJson(const Json& json, const EncodedShape& shape, std::size_t classCount)
{
    PairwiseMachines machines({json.at("gamma").get<double>()}, EncodedRows::fromJson(json.at("vectors"), shape));
    const std::size_t vectors = machines.supportVectorCount();
    machines.m_classes = fromList(json.at("classes"),
                                  [&](const Json& label) { return static_cast<Code>(storedIndex(label, classCount)); });
    machines.m_ends = fromList(
        json.at("ends"), [&](const Json& end) { return static_cast<std::uint32_t>(storedIndex(end, vectors + 1)); });
    const std::size_t count = machines.m_classes.size();
    requireStored(count > 0 && machines.m_ends.size() == count && std::ranges::is_sorted(machines.m_ends) &&
                      machines.m_kernel.gamma >= 0 && machines.m_kernel.gamma < 1e20,
                  "support vectors");
    machines.m_coefficients = storedFloats(json.at("coefficients"), count * vectors, 1e30F);
    machines.m_biases = storedFloats(json.at("biases"), count * count, 1e30F);
    return machines;
}

} // namespace thymus
