#include "core/filters/column_filter.h"

#include "core/base/parallel.h"
#include "core/data/absent_column.h"
#include "core/formula/model_formulas.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

using AttributePtr = std::shared_ptr<const Attribute>;

AttributePtr attributeAfter(const ColumnChange& change, const AttributePtr& before)
{
    if (const auto* binning = std::get_if<Binning>(&change)) {
        return std::make_shared<const Attribute>(
            Attribute{before->name, ColumnType::Nominal, binning->binNames(*before), true});
    }
    if (const auto* recode = std::get_if<Recode>(&change); recode && !recode->labels.empty())
        return std::make_shared<const Attribute>(
            Attribute{before->name, before->type, recode->labels, before->declared});
    if (std::holds_alternative<Rescale>(change))
        return std::make_shared<const Attribute>(Attribute{before->name, ColumnType::Numeric});
    return before;
}

Code recoded(const Recode& recode, Code code)
{
    if (code == missingCode)
        return recode.missingTo;
    if (recode.codes.empty())
        return code;
    return code == unseenCode ? static_cast<Code>(recode.labels.size()) - 1 : recode.codes[code];
}

template <class Change>
ColumnPtr changedNumbers(const ColumnView& cells, const AttributePtr& attribute, const Change& change)
{
    Buffer<double> numbers(cells.size());
    for (std::size_t row = 0; row < numbers.size(); ++row)
        numbers[row] = change(cells.number(row));
    return std::make_shared<const Column>(attribute, std::move(numbers));
}

/// Null if no cell changes, so that the column, and its order, stay shared.
ColumnPtr changedColumn(const ColumnChange& change, const ColumnView& cells, const AttributePtr& attribute)
{
    if (cells.attribute().absent)
        return absentColumn(*attribute, cells.size());
    if (const auto* binning = std::get_if<Binning>(&change)) {
        Buffer<Code> bins(cells.size());
        binning->apply(cells, bins);
        return std::make_shared<const Column>(attribute, std::move(bins));
    }
    if (const auto* fill = std::get_if<FillNumber>(&change); fill && hasMissingCell(cells))
        return changedNumbers(cells, attribute,
                              [fill](double number) { return std::isnan(number) ? fill->value : number; });
    if (const auto* scale = std::get_if<Rescale>(&change))
        return changedNumbers(cells, attribute, [scale](double number) { return scale->applyTo(number); });
    if (const auto* bounds = std::get_if<Bounds>(&change))
        return changedNumbers(cells, attribute,
                              [bounds](double number) { return std::clamp(number, bounds->low, bounds->high); });
    if (const auto* recode = std::get_if<Recode>(&change);
        recode && (!recode->labels.empty() || hasMissingCell(cells))) {
        Buffer<Code> codes(cells.size());
        for (std::size_t row = 0; row < codes.size(); ++row)
            codes[row] = recoded(*recode, cells.code(row));
        return std::make_shared<const Column>(attribute, std::move(codes));
    }
    return nullptr;
}

void describeChange(const ColumnChange& change, PredictorFormula& predictor)
{
    if (const auto* binning = std::get_if<Binning>(&change))
        predictor = {predictor.name, predictor.binned(*binning)};
    if (const auto* fill = std::get_if<FillNumber>(&change))
        predictor.fill(fill->value);
    if (const auto* scale = std::get_if<Rescale>(&change))
        predictor.transform(std::bind_front(&Rescale::applyTo, *scale), scale->formulaOf(predictor.value));
    if (const auto* bounds = std::get_if<Bounds>(&change)) {
        predictor.transform([cap = *bounds](double number) { return std::clamp(number, cap.low, cap.high); },
                            clamped(predictor.value, bounds->low, bounds->high));
    }
    if (const auto* recode = std::get_if<Recode>(&change))
        predictor.labels = predictor.labels.recoded([recode](Code code) { return recoded(*recode, code); });
}

Json changeJson(const ColumnChange& change)
{
    if (const auto* binning = std::get_if<Binning>(&change))
        return {{"bins", binning->toJson()}};
    if (const auto* fill = std::get_if<FillNumber>(&change))
        return {{"fill", fill->value}};
    if (const auto* scale = std::get_if<Rescale>(&change))
        return {{"scale", scale->toJson()}};
    if (const auto* bounds = std::get_if<Bounds>(&change))
        return {{"cap", Json::array({bounds->low, bounds->high})}};
    if (const auto* recode = std::get_if<Recode>(&change))
        return {{"labels", recode->labels}, {"codes", recode->codes}, {"missing", recode->missingTo}};
    return nullptr;
}

Recode storedRecode(const Json& json, const Attribute& attribute)
{
    Recode recode{json.at("labels").get<std::vector<std::string>>(), {}};
    const std::size_t count = recode.labels.empty() ? attribute.labels.size() : recode.labels.size();
    for (const Json& code : json.at("codes"))
        recode.codes.push_back(static_cast<Code>(storedIndex(code, count)));
    requireStored(recode.codes.empty() ? count >= attribute.labels.size()
                                       : recode.codes.size() == attribute.labels.size(),
                  "recoded labels");
    if (json.at("missing") != missingCode)
        recode.missingTo = static_cast<Code>(storedIndex(json.at("missing"), count));
    return recode;
}

ColumnChange storedChange(const Json& json, const Attribute& attribute)
{
    if (json.is_null())
        return {};
    requireStored(json.contains("labels") != attribute.isNumeric(), "preparation of a column");
    if (json.contains("labels"))
        return storedRecode(json, attribute);
    if (json.contains("bins"))
        return Binning::fromJson(json.at("bins"), attribute);
    if (json.contains("scale"))
        return Rescale::fromJson(json.at("scale"));
    if (json.contains("cap")) {
        const std::vector<double> bounds = storedNumbers(json.at("cap"), 2);
        requireStored(bounds[0] <= bounds[1], "bounds");
        return Bounds{bounds[0], bounds[1]};
    }
    return FillNumber{storedNumbers(Json::array({json.at("fill")}), 1).front()};
}

class ColumnFilter : public FittedFilter {
public:
    ColumnFilter(std::vector<ColumnChange> changes, const Schema& schema) : m_changes(std::move(changes))
    {
        for (std::size_t predictor = 0; predictor < m_changes.size(); ++predictor)
            m_attributes.push_back(attributeAfter(m_changes[predictor], schema.predictors[predictor]));
    }

    DataView apply(const DataView& rows) const override
    {
        constexpr std::size_t cellsInTask = 1 << 16;
        std::vector<ColumnPtr> columns(m_changes.size());
        parallelBlocks(
            columns.size(), 1 + cellsInTask / (rows.rowCount() + 1), [&](std::size_t begin, std::size_t end) {
                for (std::size_t index = begin; index < end; ++index)
                    columns[index] = changedColumn(m_changes[index], rows.predictor(index), m_attributes[index]);
            });
        return rows.withPredictors(columns);
    }

    void describe(ModelFormulas& formulas) const override
    {
        for (std::size_t predictor = 0; predictor < m_changes.size(); ++predictor)
            describeChange(m_changes[predictor], formulas.predictors[predictor]);
    }

    std::string kind() const override { return "columns"; }

    Json state() const override
    {
        Json changes = Json::array();
        for (const ColumnChange& change : m_changes)
            changes.push_back(changeJson(change));
        return {{"changes", std::move(changes)}};
    }

    std::optional<std::vector<double>> cuts(std::size_t output) const override
    {
        const auto* binning = std::get_if<Binning>(&m_changes[output]);
        return binning ? std::optional(binning->cuts()) : std::nullopt;
    }

private:
    std::vector<ColumnChange> m_changes;
    std::vector<AttributePtr> m_attributes;
};

} // namespace

Formula Rescale::formulaOf(Formula number) const
{
    return clamped((number - centre) / spread, -largest, largest);
}

Json Rescale::toJson() const
{
    return Json::array({centre, spread});
}

Rescale Rescale::fromJson(const Json& json)
{
    const std::vector<double> numbers = storedNumbers(json, 2);
    requireStored(numbers[1] > 0, "scale");
    return {numbers[0], numbers[1]};
}

FittedFilterPtr fitColumnFilter(const StepInput& input, const std::function<ColumnChange(std::size_t)>& learn)
{
    std::vector<ColumnChange> changes(input.training.predictorCount());
    parallelFor(changes.size(), [&](std::size_t predictor) {
        input.context.throwIfStopped();
        if (!input.training.schema().predictors[predictor]->isText())
            changes[predictor] = learn(predictor);
    });
    return std::make_shared<ColumnFilter>(std::move(changes), input.training.schema());
}

FittedFilterPtr loadColumnFilter(const Json& state, const Schema& schema)
{
    const Json& stored = state.at("changes");
    requireStored(stored.is_array() && stored.size() == schema.predictors.size(), "prepared columns");
    std::vector<ColumnChange> changes;
    for (const Json& change : stored)
        changes.push_back(storedChange(change, *schema.predictors[changes.size()]));
    return std::make_shared<ColumnFilter>(std::move(changes), schema);
}

bool hasMissingCell(const ColumnView& cells)
{
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (cells.isMissing(row))
            return true;
    }
    return false;
}

std::string freshLabel(std::string wanted, const std::vector<std::string>& labels)
{
    while (std::ranges::find(labels, wanted) != labels.end())
        wanted += '*';
    return wanted;
}

} // namespace thymus
