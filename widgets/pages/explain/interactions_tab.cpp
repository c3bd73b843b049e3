#include "core/base/text.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/explain/explain_tab.h"
#include "widgets/plots/chart.h"

#include <QCoreApplication>
#include <QTableView>

#include <algorithm>

namespace thymus {
namespace {

class InteractionsTab : public ExplainTab {
    Q_DECLARE_TR_FUNCTIONS(InteractionsTab)

public:
    InteractionsTab() : ExplainTab(Needs::Data)
    {
        m_chart->controls()->addWidget(m_class);
        connect(m_table->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this] { showPair(); });
        QHBoxLayout* layout = rowOf({new Card(m_table), new Card(m_chart)}, 12);
        layout->setStretch(0, 2);
        layout->setStretch(1, 3);
        setContent(widgetOf(layout));
    }

    bool suits(const ExplainSubject& subject) const override
    {
        return std::ranges::any_of(subject.summary.weights, isPair);
    }

protected:
    void refresh() override
    {
        m_pairs.clear();
        std::ranges::copy_if(subject()->summary.weights, std::back_inserter(m_pairs), isPair);
        const TermEffects& effects = subject()->effects();
        std::ranges::stable_sort(m_pairs, std::greater(), [&](const TermWeight& term) {
            return effects.contains(term.name) ? effects.at(term.name).points : 0.0;
        });
        Table table{
            .title = tr("Interactions by effect").toStdString(),
            .header = {tr("Term").toStdString(), tr("Weight").toStdString()},
            .note =
                tr("In an interaction, the effect of one predictor depends on the value of another.").toStdString()};
        for (const TermWeight& pair : m_pairs)
            table.rows.push_back({pair.name, formatFixed(pair.weight, 3)});
        addEffectColumn(table, effects);
        refillCombo(m_class, qt(subject()->schema().classes()), subject()->trained.decision.positive);
        m_table->setTable(std::move(table));
        m_table->view()->selectRow(0);
        showPair();
    }

private:
    static bool isPair(const TermWeight& term) { return term.predictors.size() >= 2; }

    static Figure pairFigure(const ExplainSubject& subject, const TermWeight& pair, Code target,
                             const RunContext& context)
    {
        PairMap map =
            pairMapOf(subject.model(), subject.trained.schema, subject.scales, pair.predictors, target, context);
        double reach = 0.01;
        for (const double points : map.points.cells())
            reach = std::max(reach, std::abs(points));
        const QString label = qt(subject.schema().classes()[target]);
        Figure figure{
            .title = qt(pair.name),
            .hint = tr("What this interaction adds to the log odds of %1, in addition to the model's other terms. A "
                       "positive value raises the probability.")
                        .arg(label),
            .x = {.label = qt(subject.schema().predictors[pair.predictors[1]]->name),
                  .categories = qt(map.columnNames)},
            .y = {.label = qt(subject.schema().predictors[pair.predictors[0]]->name), .categories = qt(map.rowNames)}};
        for (const std::size_t held : std::span(pair.predictors).subspan(2)) {
            const Attribute& attribute = *subject.schema().predictors[held];
            figure.hint +=
                ' ' + tr("%1 is held at %2.")
                          .arg(qt(attribute.name), qt(situationText(attribute, subject.scales[held].typical)));
        }
        if (!map.points.cells().empty())
            figure.heatMap = HeatMap{std::move(map.points), tr("Log odds of %1").arg(label), -reach, reach, true};
        return figure;
    }

    void showPair()
    {
        const auto place = static_cast<std::size_t>(m_table->view()->currentIndex().row());
        if (place >= m_pairs.size())
            return;
        const auto draw = [subject = subject(), pair = m_pairs[place], target = m_class->currentIndex()](
                              const RunContext& context) { return pairFigure(*subject, pair, target, context); };
        job().start(draw, [this](const Figure& figure) { m_chart->setFigure(figure); });
    }

    std::vector<TermWeight> m_pairs;
    TablePanel* m_table = new TablePanel;
    Chart* m_chart = new Chart;
    QComboBox* m_class = makeCombo(tr("Class"), [this](int) { showPair(); }, 8);
};

} // namespace

ExplainTab* makeInteractionsTab()
{
    return new InteractionsTab;
}

} // namespace thymus
