#include "core/report/score_columns.h"

#include "core/base/text.h"
#include "core/math/ratio.h"

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

double specificityOf(const Metrics& metrics, Code positive)
{
    const Confusion& confusion = metrics.confusion;
    const double negatives = confusion.total() - confusion.support(positive);
    return ratioOrZero(negatives - confusion.predicted(positive) + confusion.counts()(positive, positive), negatives);
}

std::string averagedName(const ScoreKind& kind, Averaging averaging)
{
    const std::string name = kind.key == "f1"       ? kind.name
                             : kind.key == "recall" ? phrase("recall")
                                                    : phrase("precision");
    return averaging == Averaging::Macro      ? phrase("Macro %1", name)
           : averaging == Averaging::Weighted ? phrase("Weighted %1", name)
                                              : phrase("%1 (positive)", kind.name);
}

} // namespace

const std::vector<std::string>& averagingKeys()
{
    static const std::vector<std::string> keys{"macro", "weighted", "positive"};
    return keys;
}

std::string averagingName(Averaging averaging)
{
    return averaging == Averaging::Macro      ? phrase("Macro average")
           : averaging == Averaging::Weighted ? phrase("Weighted average")
                                              : phrase("Positive class");
}

const std::vector<ScoreKind>& scoreKinds()
{
    using Unit = ScoreKind::Unit;
    using All = const Metrics&;
    static const std::vector<ScoreKind> kinds{
        {"accuracy", phrase("Accuracy"), Unit::Percent, [](All all, Code) { return all.confusion.accuracy(); }},
        {.key = "precision", .name = phrase("Precision"), .byClass = &Confusion::precision},
        {.key = "recall", .name = phrase("Recall"), .byClass = &Confusion::recall},
        {.key = "f1", .name = phrase("F1"), .byClass = &Confusion::f1},
        {"auc", phrase("AUC"), Unit::Share, [](All all, Code) { return all.auc; }},
        {.key = "sensitivity",
         .name = phrase("Sensitivity"),
         .overall = [](All all, Code positive) { return all.confusion.recall(positive); },
         .usesPositive = true},
        {.key = "specificity", .name = phrase("Specificity"), .overall = specificityOf, .usesPositive = true},
        {.key = "average-precision",
         .name = phrase("Average precision"),
         .overall = [](All all, Code positive) { return all.curves[positive].averagePrecision; },
         .usesPositive = true},
        {"log-loss", phrase("Log loss"), Unit::Loss, [](All all, Code) { return all.logLoss; }},
        {"brier", phrase("Brier"), Unit::Loss, [](All all, Code) { return all.brier; }},
        {"kappa", phrase("Kappa"), Unit::Share, [](All all, Code) { return all.confusion.kappa(); }},
        {"mcc", phrase("MCC"), Unit::Share, [](All all, Code) { return all.confusion.mcc(); }}};
    return kinds;
}

double ScoreColumn::of(const Metrics& metrics, Code positive) const
{
    if (kind->overall != nullptr)
        return kind->overall(metrics, positive);
    if (averaging == Averaging::Positive)
        return (metrics.confusion.*kind->byClass)(positive);
    return metrics.confusion.average(kind->byClass, averaging == Averaging::Macro ? Confusion::Average::Macro
                                                                                  : Confusion::Average::Weighted);
}

std::string ScoreColumn::header() const
{
    return kind->unit == ScoreKind::Unit::Percent ? name + " (%)" : name;
}

std::string ScoreColumn::text(double value) const
{
    return kind->unit == ScoreKind::Unit::Percent ? differenceText(Criterion::Accuracy, value) : fourDecimals(value);
}

ScoreChoice ScoreChoice::with(Criterion criterion) const
{
    ScoreChoice choice = *this;
    choice.keys.push_back(criterionKeys()[static_cast<std::size_t>(criterion)]);
    return choice;
}

std::vector<ScoreColumn> ScoreChoice::columns() const
{
    const auto isChosen = [this](const ScoreKind& kind) { return std::ranges::count(keys, kind.key) > 0; };
    std::vector<ScoreColumn> columns;
    bool averaged = false;
    for (const ScoreKind& kind : scoreKinds()) {
        if (kind.byClass == nullptr && isChosen(kind))
            columns.push_back({&kind, Averaging::Macro, kind.name});
        if (kind.byClass == nullptr || std::exchange(averaged, true))
            continue;
        for (const Averaging averaging : averages) {
            for (const ScoreKind& byClass : scoreKinds()) {
                if (byClass.byClass != nullptr && isChosen(byClass))
                    columns.push_back(
                        {&byClass, averaging, averages.size() > 1 ? averagedName(byClass, averaging) : byClass.name});
            }
        }
    }
    return columns;
}

std::string ScoreChoice::note(const std::string& positive) const
{
    bool averaged = false;
    bool usesPositive = false;
    for (const ScoreColumn& column : columns()) {
        averaged = averaged || column.kind->byClass != nullptr;
        usesPositive = usesPositive || column.kind->usesPositive || column.averaging == Averaging::Positive;
    }
    std::vector<std::string> sentences;
    if (averaged && averages.size() == 1) {
        sentences.push_back(averages[0] == Averaging::Macro ? phrase("Precision, recall and F1 are macro averages.")
                            : averages[0] == Averaging::Weighted
                                ? phrase("Precision, recall and F1 are weighted averages.")
                                : phrase("Precision, recall and F1 are those of the positive class."));
    }
    if (usesPositive)
        sentences.push_back(phrase("The positive class is %1.", positive));
    return joined(sentences, " ");
}

std::string fourDecimals(double value)
{
    return std::isnan(value) ? "–" : formatFixed(value, 4);
}

std::string rowWeightText(double count)
{
    return formatFixed(count, count == std::floor(count) ? 0 : 2);
}

} // namespace thymus
