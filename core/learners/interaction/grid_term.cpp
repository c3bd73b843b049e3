#include "core/learners/interaction/grid_term.h"

#include "core/base/json_lists.h"
#include "core/base/text.h"

namespace thymus {
namespace {

std::vector<std::size_t> predictorsOfAxes(const std::vector<GridAxisPtr>& axes)
{
    std::vector<std::size_t> predictors;
    predictors.reserve(axes.size());
    for (const GridAxisPtr& axis : axes)
        predictors.push_back(axis->predictor());
    return predictors;
}

TermPtr storedGridTerm(const Json& state, const std::vector<GridAxisPtr>& allAxes, std::size_t classes)
{
    std::vector<std::int16_t> evidence = unpacked<std::int16_t>(state.at("evidence"));
    std::vector<GridAxisPtr> axes;
    std::size_t size = classes;
    for (const Json& index : state.at("axes")) {
        axes.push_back(allAxes[storedIndex(index, allAxes.size())]);
        size *= axes.back()->slotCount();
        requireStored(size <= evidence.size(), "table size");
    }
    requireStored(!axes.empty() && size == evidence.size(), "table size");
    const auto detail = static_cast<GridTerm::Detail>(storedIndex(state.at("detail"), 4));
    return std::make_shared<GridTerm>(std::move(axes), detail, std::move(evidence));
}

} // namespace

GridTerm::GridTerm(std::vector<GridAxisPtr> axes, Detail detail, std::vector<std::int16_t> evidence)
    : Term(predictorsOfAxes(axes)), m_axes(std::move(axes)), m_detail(detail), m_evidence(std::move(evidence))
{
}

std::string GridTerm::nameOf(const std::vector<GridAxisPtr>& axes, Detail detail, const Schema& schema)
{
    std::string name = termName(predictorsOfAxes(axes), schema);
    if (detail == Detail::Plain)
        return name;
    if (detail == Detail::Trend)
        return phrase("%1 (trend)", name);
    return detail == Detail::Fine ? phrase("%1 (fine)", name) : phrase("%1 (steps)", name);
}

void GridTerm::addEvidence(const DataView& rows, double weight, std::span<double> scores) const
{
    std::vector<Code> cells(rows.rowCount());
    Buffer<Code> found(rows.rowCount());
    for (const GridAxisPtr& axis : m_axes) {
        axis->findSlots(rows, found);
        const auto size = static_cast<Code>(axis->slotCount());
        for (std::size_t row = 0; row < cells.size(); ++row)
            cells[row] = std::min(cells[row], found[row]) < 0 ? missingCode : cells[row] * size + found[row];
    }
    const std::size_t classes = rows.classCount();
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (cells[row] == missingCode)
            continue;
        const std::int16_t* evidence = &m_evidence[cells[row] * classes];
        for (std::size_t c = 0; c < classes; ++c)
            scores[row * classes + c] += weight * step * evidence[c];
    }
}

Json GridTerm::state() const
{
    return {{"detail", m_detail}, {"evidence", packed(m_evidence)}};
}

std::vector<const SharedPart*> GridTerm::sharedParts() const
{
    std::vector<const SharedPart*> parts(m_axes.size());
    std::ranges::transform(m_axes, parts.begin(), [](const GridAxisPtr& axis) { return axis.get(); });
    return parts;
}

ModelPtr loadGridModel(const Json& state, const std::shared_ptr<const Schema>& schema)
{
    std::vector<GridAxisPtr> axes;
    for (const Json& axis : state.value("axes", Json::array()))
        axes.push_back(std::make_shared<GridAxis>(axis, *schema));
    const auto loadTerm = [&](const Json& term) {
        return term.contains("density") ? loadDensity(term, *schema) : storedGridTerm(term, axes, schema->classCount());
    };
    return std::make_shared<BayesModel>(BayesModel::load(state, schema, loadTerm), "interaction");
}

} // namespace thymus
