#include "core/base/text.h"
#include "core/explain/distribution.h"
#include "core/math/information.h"
#include "widgets/pages/explain/explain_tab.h"
#include "widgets/plots/chart.h"

#include <QCheckBox>
#include <QCoreApplication>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr std::size_t mostClassesTogether = 7;

/// Level over each interval between `edges`.
void addStairs(Series& series, const std::vector<double>& edges, const std::function<double(std::size_t)>& heightOf)
{
    for (std::size_t step = 0; step + 1 < edges.size(); ++step) {
        series.add(edges[step], heightOf(step));
        series.add(edges[step + 1], heightOf(step));
    }
}

class DistributionsTab : public ExplainTab {
    Q_DECLARE_TR_FUNCTIONS(DistributionsTab)

public:
    DistributionsTab() : ExplainTab(Needs::Data)
    {
        QHBoxLayout* controls =
            rowOf({makeLabel(tr("Column"), "muted"), m_column, makeLabel(tr("Class"), "muted"), m_class, nullptr}, 12);
        for (QCheckBox* layer : {m_histogram, m_gaussian, m_kernel, m_bins}) {
            layer->setAccessibleName(layer->text());
            layer->setChecked(true);
            controls->addWidget(layer);
            connect(layer, &QCheckBox::toggled, this, [this] { draw(); });
        }
        QVBoxLayout* layout = columnOf({new Card(m_chart)}, 10);
        layout->insertLayout(0, controls);
        setContent(widgetOf(layout));
    }

    bool suits(const ExplainSubject& subject) const override { return !subject.hasOnlyTexts(); }

protected:
    void refresh() override
    {
        const Schema& schema = subject()->schema();
        m_predictors.clear();
        QStringList names;
        for (std::size_t predictor = 0; predictor < schema.predictors.size(); ++predictor) {
            if (!schema.predictors[predictor]->isText()) {
                m_predictors.push_back(predictor);
                names << qt(schema.predictors[predictor]->name);
            }
        }
        const auto measured = std::ranges::find_if(
            m_predictors, [this](std::size_t predictor) { return subject()->scales[predictor].values.size() > 12; });
        refillCombo(m_column, names,
                    measured == m_predictors.end() ? 0 : static_cast<int>(measured - m_predictors.begin()));
        const bool few = schema.classCount() <= mostClassesTogether;
        QStringList classes = qt(schema.classes());
        if (few)
            classes << tr("All classes");
        refillCombo(m_class, classes,
                    few ? static_cast<int>(schema.classCount()) : subject()->trained.decision.positive);
        estimate();
    }

private:
    void estimate()
    {
        m_distribution.reset();
        const auto work = [subject = subject(),
                           predictor = m_predictors[m_column->currentIndex()]](const RunContext& context) {
            return distributionOf(subject->rows(), predictor, subject->trained.spec, context);
        };
        job().start(work, [this](Distribution distribution) {
            m_distribution = std::move(distribution);
            draw();
        });
    }

    void draw()
    {
        if (!m_distribution)
            return;
        const Attribute& attribute = *m_distribution->histogram.attribute;
        const std::vector<double> totals = columnTotals(m_distribution->histogram.bars.counts);
        const std::size_t classCount = subject()->schema().classCount();
        std::vector<std::size_t> classes;
        for (std::size_t label = 0; label < std::min(classCount, totals.size()); ++label) {
            if (totals[label] > 0 &&
                (std::cmp_equal(m_class->currentIndex(), label) || std::cmp_equal(m_class->currentIndex(), classCount)))
                classes.push_back(label);
        }
        for (QCheckBox* layer : {m_histogram, m_gaussian, m_kernel, m_bins})
            layer->setEnabled(attribute.isNumeric());
        Figure figure = attribute.isNumeric() ? densityFigure(*m_distribution, classes, totals)
                                              : sharesFigure(m_distribution->histogram, classes, totals);
        figure.title = tr("%1 within each class").arg(qt(attribute.name));
        if (classes.empty())
            figure.hint = tr("No row of this class has a value in this column.");
        else if (!subject()->trained.preparation.empty())
            figure.hint += ' ' + tr("Drawn before the steps of the Prepare page.");
        m_chart->setFigure(figure);
    }

    Figure sharesFigure(const PredictorHistogram& histogram, const std::vector<std::size_t>& classes,
                        const std::vector<double>& totals) const
    {
        Figure figure{.hint = tr("A value is evidence for the class in which its share is largest."),
                      .x = {.label = tr("Share of the class's rows"), .format = Axis::Format::Percent},
                      .y = {.label = qt(histogram.attribute->name), .categories = qt(histogram.barNames())}};
        for (const std::size_t label : classes) {
            const double thickness = 0.72 / static_cast<double>(classes.size());
            const double offset = thickness * (static_cast<double>(figure.series.size()) + 0.5) - 0.36;
            Series bars{.kind = Series::Kind::Bars,
                        .name = qt(subject()->schema().classes()[label]),
                        .ink = Ink::series(label),
                        .size = thickness};
            for (std::size_t bar = 0; bar < histogram.bars.counts.rows(); ++bar)
                bars.add(histogram.bars.counts(bar, label) / totals[label], static_cast<double>(bar) + offset);
            figure.series.push_back(std::move(bars));
        }
        return figure;
    }

    Figure densityFigure(const Distribution& distribution, const std::vector<std::size_t>& classes,
                         const std::vector<double>& totals) const
    {
        const Attribute& attribute = *distribution.histogram.attribute;
        const ClassHistogram& bars = distribution.histogram.bars;
        Figure figure{.hint = tr("The shaded area is the histogram of the data. The line that follows it most closely "
                                 "is the best estimate for this column."),
                      .x = {.label = qt(attribute.name),
                            .format = attribute.type == ColumnType::Date ? Axis::Format::Date : Axis::Format::Number},
                      .y = {.label = tr("Density"), .minimum = 0}};
        const Series gaussian{.name = tr("Gaussian"), .ink = {&Theme::muted}, .dash = Qt::DashLine};
        const Series kernel{.name = tr("Kernel"), .ink = {&Theme::muted}};
        const Series bins{.name = tr("Bins"), .ink = {&Theme::muted}, .size = 1};
        const std::tuple<const QCheckBox*, const Series&, const Matrix&> layers[] = {
            {m_gaussian, gaussian, distribution.gaussian},
            {m_kernel, kernel, distribution.kernel},
            {m_bins, bins, distribution.bins}};
        for (const std::size_t label : classes) {
            Series shade{.kind = Series::Kind::Band,
                         .name = qt(subject()->schema().classes()[label]),
                         .ink = Ink::series(label).faded(0.25)};
            if (m_histogram->isChecked())
                addStairs(shade, bars.edges, [&](std::size_t bar) {
                    return bars.counts(bar, label) / totals[label] / (bars.edges[1] - bars.edges[0]);
                });
            figure.series.push_back(std::move(shade));
        }
        for (const auto& [box, style, heights] : layers) {
            if (!box->isChecked() || heights.rows() == 0)
                continue;
            // The legend shows each kind of line once, in grey.
            figure.series.push_back(style);
            for (const std::size_t label : classes)
                figure.series.push_back(estimateLine(distribution, style, heights, label));
        }
        return figure;
    }

    Series estimateLine(const Distribution& distribution, const Series& style, const Matrix& heights,
                        std::size_t label) const
    {
        Series line{.ink = Ink::series(label), .size = style.size, .dash = style.dash};
        if (&heights == &distribution.bins) {
            addStairs(line, distribution.binEdges, [&](std::size_t bin) { return heights(bin, label); });
        } else {
            for (std::size_t point = 0; point < heights.rows(); ++point)
                line.add(distribution.grid[point], heights(point, label));
        }
        for (std::size_t point = 0; point < line.x.size(); ++point) {
            line.tips << tr("%1, %2: %3 at %4")
                             .arg(qt(subject()->schema().classes()[label]), style.name,
                                  qt(formatSignificant(line.y[point], 4)),
                                  qt(situationText(*distribution.histogram.attribute, line.x[point])));
        }
        return line;
    }

    /// Those that `m_column` lists.
    std::vector<std::size_t> m_predictors;
    std::optional<Distribution> m_distribution;
    Chart* m_chart = new Chart;
    QComboBox* m_column = makeCombo(tr("Column"), [this](int) { estimate(); }, 20);
    QComboBox* m_class = makeCombo(tr("Class"), [this](int) { draw(); });
    QCheckBox* m_histogram = new QCheckBox(tr("Histogram"));
    QCheckBox* m_gaussian = new QCheckBox(tr("Gaussian"));
    QCheckBox* m_kernel = new QCheckBox(tr("Kernel"));
    QCheckBox* m_bins = new QCheckBox(tr("Bins"));
};

} // namespace

ExplainTab* makeDistributionsTab()
{
    return new DistributionsTab;
}

} // namespace thymus
