#include "core/filters/training_filter.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

class FittedTrainingFilter : public FittedFilter {
public:
    FittedTrainingFilter(TrainingChange change, RunContext context)
        : m_change(std::move(change)), m_context(std::move(context))
    {
    }

    DataView apply(const DataView& rows) const override { return rows; }
    DataView applyToTraining(const DataView& training) const override { return m_change(training, m_context); }
    std::string kind() const override { return "rows"; }
    Json state() const override { return Json::object(); }

private:
    TrainingChange m_change;
    RunContext m_context;
};

class TrainingFilter : public Filter {
public:
    explicit TrainingFilter(TrainingChange change) : m_change(std::move(change)) {}

    FittedFilterPtr fit(const DataView& /*training*/, const RunContext& context) const override
    {
        return std::make_shared<FittedTrainingFilter>(m_change, context);
    }

private:
    TrainingChange m_change;
};

} // namespace

FilterPtr makeTrainingFilter(TrainingChange change)
{
    return std::make_shared<TrainingFilter>(std::move(change));
}

bool changesTrainingRowsOnly(const FittedFilter& filter)
{
    return dynamic_cast<const FittedTrainingFilter*>(&filter) != nullptr;
}

} // namespace thymus
