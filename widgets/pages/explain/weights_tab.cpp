#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/report/result_tables.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/explain/explain_tab.h"
#include "widgets/plots/chart.h"

#include <QCheckBox>
#include <QCoreApplication>

#include <algorithm>
#include <unordered_map>

namespace thymus {
namespace {

constexpr std::size_t mostWeightBars = 20;

/// Plain naive Bayes has weights too, but they are all 1.
bool hasLearnedWeights(const LearnerResult& result)
{
    return std::ranges::any_of(result.foldWeights, [](const std::vector<TermWeight>& weights) {
        return std::ranges::any_of(weights, [](const TermWeight& term) { return term.weight != 1; });
    });
}

std::vector<TermWeight> leadingTerms(std::vector<TermWeight> weights, const TermEffects& effects, std::size_t count)
{
    weights = rankedTerms(std::move(weights), effects);
    weights.resize(std::min(count, weights.size()));
    return weights;
}

/// 0 for a term that `weights` lacks.
std::vector<double> weightsOfTerms(const std::vector<TermWeight>& terms, const std::vector<TermWeight>& weights)
{
    std::unordered_map<std::string, std::size_t> places;
    for (std::size_t place = 0; place < terms.size(); ++place)
        places.emplace(termKey(terms[place]), place);
    std::vector<double> found(terms.size());
    for (const TermWeight& term : weights) {
        if (const auto place = places.find(termKey(term)); place != places.end())
            found[place->second] = term.weight;
    }
    return found;
}

/// What all methods have in common: for each predictor, the weights of the terms that use it alone.
std::vector<TermWeight> weightsByPredictor(const TrainedModel& trained)
{
    std::vector<TermWeight> pooled;
    for (const std::string& name : trained.schema->predictorNames())
        pooled.push_back({name});
    for (const TermWeight& term : trained.model->summary().weights) {
        if (term.predictors.size() == 1)
            pooled[term.predictors.front()].weight += term.weight;
    }
    return pooled;
}

/// A mark for each term, `offset` from the middle of its row.
void addWeightMarks(Series& series, const std::vector<TermWeight>& terms, const std::vector<double>& weights,
                    double offset, const QString& source)
{
    for (std::size_t place = 0; place < terms.size(); ++place) {
        series.add(weights[place], static_cast<double>(place) + offset);
        series.tips << qt(terms[place].name) + '\n' + source + ": " + qt(formatFixed(weights[place], 3));
    }
}

class WeightsTab : public ExplainTab {
    Q_DECLARE_TR_FUNCTIONS(WeightsTab)

public:
    WeightsTab() : ExplainTab(Needs::Model)
    {
        m_compare->setAccessibleName(m_compare->text());
        m_chart->controls()->addWidget(m_compare);
        connect(m_compare, &QCheckBox::toggled, this, [this] { refresh(); });
        QHBoxLayout* layout = rowOf({new Card(m_chart), new Card(m_table)}, 12);
        layout->setStretch(0, 5);
        layout->setStretch(1, 4);
        setContent(widgetOf(layout));
    }

    bool suits(const ExplainSubject& subject) const override
    {
        return !subject.summary.weights.empty() && !subject.summary.tree && subject.summary.coefficients.empty();
    }

protected:
    void refresh() override
    {
        const ExplainSubject& shown = *subject();
        const auto methods = std::ranges::count_if(shown.run->evaluation.results, hasLearnedWeights);
        m_compare->setEnabled(methods > 1);
        m_compare->setToolTip(methods > 1 ? QString() : tr("Tick two or more weighted models on the Models page."));
        const auto work = [subject = subject(), compare = methods > 1 && m_compare->isChecked()](const RunContext&) {
            Table table = weightTable(*subject->run, subject->learner, subject->summary.weights.size());
            return std::pair(compare ? methodsFigure(*subject) : foldsFigure(*subject), std::move(table));
        };
        job().start(work, [this](std::pair<Figure, Table> views) {
            m_chart->setFigure(views.first);
            m_table->setTable(std::move(views.second));
        });
    }

private:
    static Figure frameFor(const std::vector<TermWeight>& terms, std::size_t allTerms, const QString& hint)
    {
        Figure figure{.hint = hint};
        for (const TermWeight& term : terms)
            figure.y.categories << qt(term.name);
        if (terms.size() < allTerms)
            figure.hint +=
                ' ' +
                tr("The %1 of %2 with the most effect are drawn.").arg(countLabel(terms.size()), countLabel(allTerms));
        figure.printSize.setHeight(std::max(300, 130 + 18 * static_cast<int>(terms.size())));
        return figure;
    }

    static Figure foldsFigure(const ExplainSubject& subject)
    {
        const LearnerResult& result = subject.run->evaluation.results[subject.learner];
        const std::vector<TermWeight> terms = leadingTerms(subject.summary.weights, subject.effects(), mostWeightBars);
        Figure figure = frameFor(terms, subject.summary.weights.size(),
                                 tr("A weight multiplies a term's evidence: 0 ignores it and 1 is plain naive Bayes. "
                                    "Dots that are far apart show a weight that varies between folds."));
        figure.title = tr("Weights of %1").arg(qt(displayName(result.spec)));
        figure.x.label = tr("Weight");
        Series bars{.kind = Series::Kind::Bars,
                    .name = tr("Fitted on all rows"),
                    .ink = modelInk(subject.run->experiment.learners, subject.learner).faded(0.7)};
        addWeightMarks(bars, terms, weightsOfTerms(terms, terms), 0, bars.name);
        Series dots{
            .kind = Series::Kind::Points, .name = tr("One fold"), .ink = Ink{&Theme::text}.faded(0.55), .size = 5};
        for (std::size_t fold = 0; fold < result.foldWeights.size(); ++fold) {
            // Spread across the bar, so that equal weights do not hide each other.
            const double offset =
                0.4 * ((static_cast<double>(fold) + 0.5) / static_cast<double>(result.foldWeights.size()) - 0.5);
            addWeightMarks(dots, terms, weightsOfTerms(terms, result.foldWeights[fold]), offset,
                           tr("Fold %1").arg(fold + 1));
        }
        figure.series = {std::move(bars), std::move(dots)};
        return figure;
    }

    static Figure methodsFigure(const ExplainSubject& subject)
    {
        const Run& run = *subject.run;
        std::vector<std::size_t> methods = run.evaluation.ranking();
        std::erase_if(methods,
                      [&](std::size_t learner) { return !hasLearnedWeights(run.evaluation.results[learner]); });
        const std::vector<TermWeight> terms =
            leadingTerms(weightsByPredictor(subject.trained), subject.effects(),
                         std::clamp<std::size_t>(60 / methods.size(), 6, mostWeightBars));
        Figure figure = frameFor(terms, subject.schema().predictors.size(),
                                 tr("Each method's largest weight is drawn as 1. Interactions are left out."));
        figure.title = tr("Weights by method");
        figure.x.label = tr("Weight divided by the method's largest weight");
        const double thickness = 0.78 / static_cast<double>(methods.size());
        for (const std::size_t learner : methods) {
            const std::vector<TermWeight> all = weightsByPredictor(run.models[learner]);
            const double largest = all.empty() ? 0 : std::abs(leadingTerms(all, {}, 1).front().weight);
            std::vector<double> weights = weightsOfTerms(terms, all);
            for (double& weight : weights)
                weight = largest > 0 ? weight / largest : 0;
            Series bars = modelSeries(run.experiment.learners, learner, Series::Kind::Bars);
            bars.size = thickness;
            addWeightMarks(bars, terms, weights, thickness * (static_cast<double>(figure.series.size()) + 0.5) - 0.39,
                           bars.name);
            figure.series.push_back(std::move(bars));
        }
        return figure;
    }

    Chart* m_chart = new Chart;
    TablePanel* m_table = new TablePanel;
    QCheckBox* m_compare = new QCheckBox(tr("Compare methods"));
};

} // namespace

ExplainTab* makeWeightsTab()
{
    return new WeightsTab;
}

} // namespace thymus
