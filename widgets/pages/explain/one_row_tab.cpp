#include "core/base/text.h"
#include "core/explain/similar_rows.h"
#include "core/explain/textbook.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/scored_text_panel.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/explain/explain_tab.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/figure_geometry.h"

#include <QCoreApplication>
#include <QScrollArea>

#include <utility>

namespace thymus {
namespace {

constexpr std::size_t waterfallTerms = 10;

class OneRowTab : public ExplainTab {
    Q_DECLARE_TR_FUNCTIONS(OneRowTab)

public:
    OneRowTab() : ExplainTab(Needs::Data)
    {
        m_row->setFixedWidth(100);
        m_chart->setFixedHeight(330);
        m_product->setVisibleRows(100);
        m_lines->setVisibleRows(100);
        m_posterior->setVisibleRows(12);
        QHBoxLayout* controls = rowOf({makeLabel(tr("Row"), "muted"), m_row, makeLabel(tr("Explain"), "muted"),
                                       m_favoured, makeLabel(tr("against"), "muted"), m_rival, m_verdict},
                                      10);
        controls->setStretch(6, 1);
        m_details = widgetOf(columnOf({new Card(m_text), new Card(m_chart), new Card(m_similar), new Card(m_product),
                                       new Card(m_lines), new Card(m_posterior)},
                                      12));
        m_text->parentWidget()->hide();
        m_absent->setAlignment(Qt::AlignCenter);
        m_similar->setVisibleRows(10);
        m_similar->parentWidget()->hide();
        QScrollArea* area = scrolling(widgetOf(columnOf({m_details, m_absent})));
        connect(m_chart, &Chart::clicked, this, [this, area](QPointF point) {
            if (m_similar->isVisible() &&
                m_chart->figure().y.categories.value(qRound(point.y())) == qt(m_similar->table().title))
                area->ensureWidgetVisible(m_similar->parentWidget(), 0, 0);
        });
        QVBoxLayout* layout = columnOf({area}, 10);
        layout->insertLayout(0, controls);
        setContent(widgetOf(layout));
    }

protected:
    void refresh() override
    {
        const QSignalBlocker quiet(m_row);
        m_row->setMaximum(static_cast<double>(subject()->rows().rowCount()));
        const QStringList classes = qt(subject()->schema().classes());
        refillCombo(m_favoured, classes + QStringList{tr("the predicted class")}, static_cast<int>(classes.size()));
        refillCombo(m_rival, classes + QStringList{tr("the likeliest other")}, static_cast<int>(classes.size()));
        calculateRow();
    }

private:
    struct Views {
        QString verdict;
        std::optional<Figure> waterfall = {};
        Table lines = {};
        Table posterior = {};
        Table product = {};
        Table similar = {};
        Contrast contrast = {};
        WordScores words = {};
    };

    /// A class past the last one leaves the choice to the probabilities.
    static Views viewsOf(const ExplainSubject& subject, std::size_t row, Contrast wanted)
    {
        const Schema& schema = subject.schema();
        const std::vector<double> probabilities = rowProbabilities(subject.model(), subject.rows(), row);
        const Code predicted = subject.trained.decision.decide(probabilities);
        Views views{tr("Predicted %1, with probability %2.")
                        .arg(qt(schema.classes()[predicted]), percentLabel(probabilities[predicted]))};
        if (const Code truth = subject.rows().labels()[row]; truth != missingCode)
            views.verdict += ' ' + tr("Its class is %1.").arg(qt(schema.classes()[truth]));

        Contrast contrast = Contrast::of(
            std::cmp_less(wanted.favoured, schema.classCount()) ? wanted.favoured : predicted, probabilities);
        if (std::cmp_less(wanted.rival, schema.classCount()) && wanted.rival != contrast.favoured)
            contrast.rival = wanted.rival;
        if (const std::optional<Calculation> calculation = calculate(subject.model(), subject.rows(), row, contrast)) {
            views.waterfall = waterfallOf(schema, *calculation, row);
            views.lines = calculationTable(schema, *calculation);
            views.posterior = posteriorTable(schema, *calculation);
            views.similar =
                similarRowsTable(schema, nearestRows(subject.model(), subject.rows(), row), &subject.rows());
            if (subject.tables)
                views.product = productTable(schema, *subject.tables, *subject.model().explain(subject.rows(), row));
            views.contrast = contrast;
            views.words = scoreWords(subject.model(), subject.rows(), row, contrast);
        }
        return views;
    }

    static std::vector<std::pair<QString, double>> stepsOf(const Schema& schema, const Calculation& calculation)
    {
        const std::vector<Contribution> parts =
            pooledByPredictors(schema, calculation.explanation.contributions, calculation.contrast);
        const std::size_t named = parts.size() > waterfallTerms + 1 ? waterfallTerms : parts.size();
        std::vector<std::pair<QString, double>> steps{{tr("Prior"), calculation.priorPoints()}};
        for (std::size_t index = 0; index < parts.size(); ++index) {
            if (index <= named)
                steps.emplace_back(index < named ? qt(contributionText(parts[index]))
                                                 : tr("%1 other terms").arg(parts.size() - named),
                                   0);
            steps.back().second += calculation.contrast.pointsOf(parts[index]);
        }
        steps.emplace_back(tr("Posterior"), calculation.totalPoints());
        return steps;
    }

    static Figure waterfallOf(const Schema& schema, const Calculation& calculation, std::size_t row)
    {
        const QString favoured = qt(schema.classes()[calculation.contrast.favoured]);
        const QString rival = qt(schema.classes()[calculation.contrast.rival]);
        Figure figure{.title = tr("Row %1, from prior to posterior").arg(row + 1),
                      .hint = tr("Each bar starts where the one above ends. Right of zero, %1 is likelier than %2.")
                                  .arg(favoured, rival),
                      .x = {.label = tr("Log odds of %1 against %2").arg(favoured, rival)},
                      .series = {{.kind = Series::Kind::Bars,
                                  .name = tr("For %1").arg(favoured),
                                  .ink = Ink::series(calculation.contrast.favoured)},
                                 {.kind = Series::Kind::Bars,
                                  .name = tr("For %1").arg(rival),
                                  .ink = Ink::series(calculation.contrast.rival)},
                                 {.kind = Series::Kind::Bars, .ink = {&Theme::muted}}}};
        const std::vector<std::pair<QString, double>> steps = stepsOf(schema, calculation);
        double sum = 0;
        Interval reach{0, 0};
        for (std::size_t place = 0; place < steps.size(); ++place) {
            const auto& [name, points] = steps[place];
            const bool end = place == 0 || place + 1 == steps.size();
            const double start = end ? 0 : sum;
            const QString amount = (points > 0 && !end ? "+" : "") + qt(formatFixed(points, 2));
            sum = start + points;
            Series& bars = figure.series[end ? 2 : points >= 0 ? 0 : 1];
            bars.add(sum, static_cast<double>(place));
            bars.base.push_back(start);
            bars.tips << name + '\n' + amount;
            figure.y.categories << name;
            figure.annotations.push_back(
                {std::max(start, sum), static_cast<double>(place), amount, Qt::AlignLeft | Qt::AlignVCenter});
            reach = {std::min(reach.low, sum), std::max(reach.high, sum)};
        }
        // Room on the right for the amounts.
        figure.x.minimum = reach.low - 0.03 * (reach.high - reach.low);
        figure.x.maximum = reach.high + 0.12 * (reach.high - reach.low);
        return figure;
    }

    void calculateRow()
    {
        const auto work = [subject = subject(), row = static_cast<std::size_t>(m_row->value()) - 1,
                           wanted = Contrast{m_favoured->currentIndex(), m_rival->currentIndex()}](const RunContext&) {
            return viewsOf(*subject, row, wanted);
        };
        job().start(work, [this](Views views) {
            m_verdict->setText(views.verdict);
            m_details->setVisible(views.waterfall.has_value());
            m_absent->setVisible(!views.waterfall);
            m_absent->setText(
                tr("The score of %1 is not a sum of terms. The tab \"What if\" shows how each predictor changes it.")
                    .arg(qt(displayName(subject()->trained.spec))));
            m_favoured->setEnabled(views.waterfall.has_value());
            m_rival->setEnabled(views.waterfall.has_value());
            m_text->parentWidget()->setVisible(!views.words.texts.empty());
            m_text->showScores(views.words, subject()->schema(), views.contrast);
            m_chart->setFigure(views.waterfall.value_or(Figure()));
            m_similar->parentWidget()->setVisible(!views.similar.rows.empty());
            m_similar->setTable(std::move(views.similar));
            m_product->parentWidget()->setVisible(!views.product.rows.empty());
            m_product->setTable(std::move(views.product));
            m_lines->setTable(std::move(views.lines));
            m_posterior->setTable(std::move(views.posterior));
        });
    }

    NumberBox* m_row = new NumberBox(tr("Row"), 1, 1, 0, [this](double) { calculateRow(); });
    QComboBox* m_favoured = makeCombo(tr("Class to explain"), [this](int) { calculateRow(); }, 14);
    QComboBox* m_rival = makeCombo(tr("Class to compare with"), [this](int) { calculateRow(); }, 14);
    QLabel* m_verdict = new ElidedLabel({}, "heading");
    QLabel* m_absent = makeParagraph({}, "muted");
    QWidget* m_details = nullptr;
    ScoredTextPanel* m_text = new ScoredTextPanel(160);
    Chart* m_chart = new Chart;
    TablePanel* m_similar = new TablePanel;
    TablePanel* m_product = new TablePanel;
    TablePanel* m_lines = new TablePanel;
    TablePanel* m_posterior = new TablePanel;
};

} // namespace

ExplainTab* makeOneRowTab()
{
    return new OneRowTab;
}

} // namespace thymus
