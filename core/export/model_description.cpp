#include "core/export/model_description.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/eval/trained_model.h"
#include "core/export/step_plan.h"
#include "core/learners/catalogue.h"

#include <numeric>

namespace thymus {
namespace {

std::vector<Formula> softmaxFormulas(const std::vector<Formula>& scores, const std::vector<std::string>& classes)
{
    FormulaGraph& graph = scores.front().graph();
    const Formula top = graph.combine(Operation::Greatest, scores).named(phrase("highest score"));
    std::vector<Formula> shares;
    shares.reserve(scores.size());
    for (const Formula score : scores)
        shares.push_back(smallExp(score - top).named(phrase("odds of %1", classes[shares.size()])));
    const Formula total = graph.combine(Operation::Sum, shares).named(phrase("sum of odds"));
    for (Formula& share : shares)
        share = share / total;
    return shares;
}

/// As `Decision::decide`.
Formula decisionFormula(const Decision& decision, std::vector<Formula> scores, Formula positiveProbability)
{
    if (!decision.threshold || scores.size() == 1)
        return firstLargest(scores);
    std::vector<double> others(scores.size());
    std::iota(others.begin(), others.end(), 0);
    others.erase(others.begin() + decision.positive);
    scores.erase(scores.begin() + decision.positive);
    return ifElse(compared(Operation::AtLeast, positiveProbability, *decision.threshold), decision.positive,
                  lookedUp(std::move(others), firstLargest(scores)));
}

} // namespace

ModelDescription::ModelDescription(const TrainedModel& model)
    : modelName(displayName(model.spec)), classes(model.schema->classes())
{
    std::vector<PredictorFormula> predictors(model.schema->predictors.size());
    for (std::size_t index = 0; index < predictors.size(); ++index)
        predictors[index] = readPredictor(model, index, graph, columns);
    ModelFormulas formulas(graph, std::move(predictors), classes);
    if (!model.model->describe(formulas)) {
        throw Error(phrase("%1 cannot be exported, because it is not a sum of formulas and table look-ups. Predict "
                           "with the saved model in Thymus, or export another model, such as naive Bayes, Interaction "
                           "Bayes, a decision tree or logistic regression.",
                           modelName));
    }
    const std::vector<Formula> scores = formulas.scores();
    const Decision& decision = model.decision;
    probabilities = softmaxFormulas(scores, classes);
    for (std::size_t c = 0; c < classes.size(); ++c)
        probabilities[c].named(phrase("probability of %1", classes[c]));
    predicted = decisionFormula(decision, scores, probabilities[decision.positive]).named(phrase("predicted place"));

    std::vector<Formula> unreadable;
    for (const FormulaId step : StepPlan(results(), {}).steps) {
        const Formula cell(graph, step);
        if (cell.node().operation != Operation::Input)
            continue;
        const std::size_t column = usedColumns.emplace_back(cell.node().index);
        if (!columns[column].refusal.empty())
            throw Error(columns[column].refusal);
        if (columns[column].attribute.isNumeric()) {
            const Formula isUnreadable = graph.combine(
                Operation::All, {applied(Operation::IsMissing, cell), graph.apply(Operation::HasDigit, {}, column)});
            unreadable.push_back(ifElse(isUnreadable, 1, graph.constant(0)));
        }
    }
    unreadableCells = graph.combine(Operation::Sum, std::move(unreadable)).named(phrase("unreadable cells"));

    about = {
        phrase("Predicts %1 with %2. Exported by Thymus %3.", model.schema->target->name, modelName, THYMUS_VERSION),
        decision.threshold ? phrase("The prediction is %1 if its probability is at least %2.",
                                    classes[decision.positive], formatNumber(*decision.threshold))
                           : phrase("The prediction is the class with the highest probability.")};
}

std::vector<Formula> ModelDescription::results() const
{
    std::vector<Formula> all{predicted};
    all.insert(all.end(), probabilities.begin(), probabilities.end());
    return all;
}

std::vector<Formula> ModelDescription::checkedResults() const
{
    std::vector<Formula> all = results();
    all.push_back(unreadableCells);
    return all;
}

std::vector<std::string> ModelDescription::resultNames() const
{
    std::vector<std::string> names{"predicted"};
    for (const std::string& label : classes)
        names.push_back("p(" + label + ')');
    return names;
}

void ModelDescription::requirePlainColumns() const
{
    for (const std::size_t index : usedColumns) {
        const ExportedColumn& column = columns[index];
        if (column.attribute.isText()) {
            throw Error(phrase("\"%1\" is a text column, and only the Python module can split text into words. Export "
                               "to Python, or train without that column.",
                               column.attribute.name));
        }
        if (column.takesClockTimes()) {
            throw Error(phrase("\"%1\" holds times, which only the Python module can read. Export to Python, or train "
                               "on a column of plain numbers.",
                               column.attribute.name));
        }
    }
}

} // namespace thymus
