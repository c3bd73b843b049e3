#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/report/model_tables.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/explain/explain_tab.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/model_figures.h"
#include "widgets/plots/points_nomogram_figure.h"

#include <QCoreApplication>

// The tabs that show a figure beside the table of its numbers.
namespace thymus {
namespace {

class FigureAndTableTab : public ExplainTab {
protected:
    FigureAndTableTab(Needs needs, int chartShare, int tableShare) : ExplainTab(needs)
    {
        QHBoxLayout* layout = rowOf({new Card(m_chart), new Card(m_table)}, 12);
        layout->setStretch(0, chartShare);
        layout->setStretch(1, tableShare);
        setContent(widgetOf(layout));
    }

    Ink ink() const { return modelInk(subject()->run->experiment.learners, subject()->learner); }
    Chart& chart() const { return *m_chart; }

    void display(const Figure& figure, Table table)
    {
        m_chart->setFigure(figure);
        m_table->setTable(std::move(table));
    }

private:
    Chart* m_chart = new Chart;
    TablePanel* m_table = new TablePanel;
};

class TuningTab : public FigureAndTableTab {
public:
    TuningTab() : FigureAndTableTab(Needs::Model, 3, 2) {}

    bool suits(const ExplainSubject& subject) const override { return subject.trained.tuning != nullptr; }

protected:
    void refresh() override
    {
        const TrainedModel& trained = subject()->trained;
        display(tuningFigure(trained.spec, *trained.tuning, ink()), tuningTable(trained.spec, *trained.tuning));
    }
};

class OddsRatiosTab : public FigureAndTableTab {
    Q_DECLARE_TR_FUNCTIONS(OddsRatiosTab)

public:
    OddsRatiosTab() : FigureAndTableTab(Needs::Model, 2, 3) { chart().controls()->addWidget(m_class); }

    bool suits(const ExplainSubject& subject) const override { return !subject.summary.coefficients.empty(); }

protected:
    void refresh() override
    {
        const ExplainSubject& shown = *subject();
        std::vector<Code> labels;
        QStringList names;
        for (const Coefficient& line : shown.summary.coefficients) {
            if (line.isIntercept) {
                labels.push_back(line.label);
                names << qt(shown.schema().classes()[line.label]);
            }
        }
        refillCombo(m_class, names, 0);
        m_class->setVisible(labels.size() > 1);
        display(oddsRatioFigure(shown.schema(), shown.summary, labels[m_class->currentIndex()], ink()),
                oddsRatioTable(shown.schema(), shown.summary));
    }

private:
    QComboBox* m_class = makeCombo(tr("Class"), [this](int) { refresh(); }, 8);
};

class EffectsTab : public FigureAndTableTab {
    Q_DECLARE_TR_FUNCTIONS(EffectsTab)

public:
    EffectsTab() : FigureAndTableTab(Needs::Data, 5, 4) {}

protected:
    void refresh() override
    {
        showSentence(tr("Measuring the effects…"));
        const auto measure = [subject = subject()](const RunContext& context) {
            return columnEffects(subject->model(), subject->rows(), context);
        };
        const auto done = [this](const ColumnEffects& effects) {
            const Spec& spec = subject()->trained.spec;
            if (effects.lines.empty()) {
                showSentence(tr("No column changes the predictions of %1.").arg(qt(displayName(spec))));
                return;
            }
            Table table = effects.table(displayName(spec));
            if (subject()->summary.coefficients.empty())
                table.note += ' ' + joined(subject()->summary.notes, " ");
            showContent();
            display(effectsFigure(spec, effects, ink()), std::move(table));
        };
        job().start(measure, done, subject()->run->experiment.plan.seed);
    }
};

class NomogramTab : public FigureAndTableTab {
    Q_DECLARE_TR_FUNCTIONS(NomogramTab)

public:
    NomogramTab() : FigureAndTableTab(Needs::Data, 2, 1) { letPlotScroll(chart()); }

    bool suits(const ExplainSubject& subject) const override
    {
        return subject.schema().classCount() == 2 && !subject.hasOnlyTexts();
    }

protected:
    void refresh() override
    {
        showSentence(tr("Drawing the nomogram…"));
        const auto work = [subject = subject()](const RunContext& context) {
            return pointsNomogramOf(subject->model(), subject->rows(), subject->scales,
                                    subject->trained.decision.positive, context);
        };
        job().start(work, [this](const PointsNomogram& nomogram) {
            const Figure figure = pointsNomogramFigure(nomogram, subject()->trained.spec);
            chart().canvas().widget()->setMinimumHeight(36 * static_cast<int>(figure.y.categories.size()));
            showContent();
            display(figure, nomogram.table());
        });
    }
};

class ImportanceTab : public FigureAndTableTab {
    Q_DECLARE_TR_FUNCTIONS(ImportanceTab)

public:
    ImportanceTab() : FigureAndTableTab(Needs::Data, 5, 4)
    {
        connect(&job(), &Job::ticked, this, [this] { showProgress(); });
    }

protected:
    void refresh() override
    {
        const auto measure = [subject = subject()](const RunContext& context) {
            return crossValidatedImportance(subject->rows(), subject->trained.preparation, subject->trained.spec,
                                            context);
        };
        const auto done = [this](const Importance& importance) {
            const Spec& spec = subject()->trained.spec;
            showContent();
            display(importanceFigure(spec, importance, ink()), importanceTable(spec, importance));
        };
        job().start(measure, done, subject()->run->experiment.plan.seed);
        showProgress();
    }

private:
    void showProgress()
    {
        showSentence(tr("Fitting the model again, to test it on rows that it has not seen: %1%")
                         .arg(qRound(100 * job().progress())));
    }
};

} // namespace

ExplainTab* makeEffectsTab()
{
    return new EffectsTab;
}

ExplainTab* makeNomogramTab()
{
    return new NomogramTab;
}

ExplainTab* makeTuningTab()
{
    return new TuningTab;
}

ExplainTab* makeOddsRatiosTab()
{
    return new OddsRatiosTab;
}

ExplainTab* makeImportanceTab()
{
    return new ImportanceTab;
}

} // namespace thymus
