#include "core/base/text.h"
#include "widgets/forms/number_box.h"
#include "widgets/pages/explain/what_if_figure.h"
#include "widgets/plots/chart.h"

#include <QCoreApplication>
#include <QProgressBar>
#include <QScrollArea>
#include <QSlider>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr std::size_t nomogramAxes = 10;

class WhatIfTab : public ExplainTab {
    Q_DECLARE_TR_FUNCTIONS(WhatIfTab)

public:
    WhatIfTab() : ExplainTab(Needs::Data)
    {
        m_start->setSpecialValueText(tr("typical"));
        m_start->setFixedWidth(96);
        m_start->setToolTip(tr("A row's number, or 0 for the median or mode of each column"));
        m_add->setPlaceholderText(tr("Add a predictor"));
        m_probability->setAccessibleName(tr("Probability"));
        m_meter->setRange(0, 1000);
        m_meter->setTextVisible(false);
        m_meter->setAccessibleName(tr("Probability"));
        m_editors->setContentsMargins(0, 0, 4, 0);
        m_editors->setColumnStretch(1, 1);
        m_editors->setVerticalSpacing(5);

        auto* panel = new Card;
        panel->setFixedWidth(390);
        panel->body()->addLayout(rowOf({makeLabel(tr("Probability of"), "muted"), m_class, nullptr, m_probability}));
        panel->body()->addWidget(m_meter);
        panel->body()->addWidget(m_answer);
        panel->body()->addWidget(scrolling(widgetOf(columnOf({widgetOf(m_editors), nullptr}))), 1);
        panel->body()->addLayout(rowOf({makeLabel(tr("Start from row"), "muted"), m_start, m_add}));
        setContent(widgetOf(rowOf({panel, new Card(m_chart)}, 12)));
        connect(m_chart, &Chart::clicked, this, [this](QPointF point) { chooseNear(point); });
        // A dragged slider waits for the answer under way, or a slow model would never show one.
        connect(&job(), &Job::stopped, this, [this] { m_changed = false; });
        connect(&job(), &Job::ended, this, [this] {
            if (std::exchange(m_changed, false) && m_nomogram)
                recalculate();
        });
    }

    bool suits(const ExplainSubject& subject) const override { return !subject.hasOnlyTexts(); }

protected:
    void refresh() override
    {
        const QSignalBlocker quiet(m_start);
        m_start->setMaximum(static_cast<double>(subject()->rows().rowCount()));
        refillCombo(m_class, qt(subject()->schema().classes()), subject()->trained.decision.positive);
        fillCombo(m_add, qt(subject()->schema().predictorNames()), -1);
        m_predictors.clear();
        m_nomogram.reset();
        buildEditors();
        m_situation = startingSituation();
        choosePredictors();
    }

private:
    Situation startingSituation() const
    {
        const auto row = static_cast<std::size_t>(m_start->value());
        return row == 0 ? typicalSituation(subject()->scales) : situationOf(subject()->rows(), row - 1);
    }

    void choosePredictors()
    {
        m_nomogram.reset();
        const auto rank = [subject = subject(), target = m_class->currentIndex()](const RunContext& context) {
            return mostInfluentialPredictors(subject->model(), subject->rows(), subject->scales, target, nomogramAxes,
                                             context);
        };
        job().start(rank, [this](std::vector<std::size_t> predictors) {
            m_predictors = std::move(predictors);
            buildEditors();
            recalculate();
        });
    }

    void addPredictor(std::size_t predictor)
    {
        m_add->setCurrentIndex(-1);
        if (!m_nomogram || std::ranges::count(m_predictors, predictor) > 0 ||
            subject()->scales[predictor].values.empty())
            return;
        m_predictors.push_back(predictor);
        buildEditors();
        situationChanged();
    }

    void buildEditors()
    {
        clearLayout(m_editors);
        m_displays.clear();
        for (const std::size_t predictor : m_predictors) {
            const Attribute& attribute = *subject()->schema().predictors[predictor];
            auto* name = new ElidedLabel(qt(attribute.name));
            name->setFixedWidth(120);
            const auto row = static_cast<int>(m_displays.size());
            m_editors->addWidget(name, row, 0);
            m_editors->addWidget(
                attribute.type == ColumnType::Numeric ? numberEditor(predictor) : listEditor(predictor), row, 1);
            m_displays.back()();
        }
    }

    QWidget* listEditor(std::size_t predictor)
    {
        const auto attribute = subject()->schema().predictors[predictor];
        const auto values = std::make_shared<std::vector<double>>(subject()->scales[predictor].values);
        values->push_back(missingNumber);
        QComboBox* combo =
            makeCombo(qt(attribute->name), [=, this](int index) { setValue(predictor, (*values)[index]); }, 8);
        for (const double value : *values)
            combo->addItem(qt(situationText(*attribute, value)));
        m_displays.emplace_back([=, this] {
            const double value = m_situation[predictor];
            const auto place =
                std::ranges::find_if(
                    *values, [&](double other) { return other == value || (std::isnan(other) && std::isnan(value)); }) -
                values->begin();
            // A row may have a label too rare to be listed.
            if (place == std::ssize(*values)) {
                values->push_back(value);
                combo->addItem(qt(situationText(*attribute, value)));
            }
            combo->setCurrentIndex(static_cast<int>(place));
        });
        return combo;
    }

    QWidget* numberEditor(std::size_t predictor)
    {
        const std::vector<double> values = subject()->scales[predictor].values;
        const QString name = qt(subject()->schema().predictors[predictor]->name);
        const double reach = std::min(1e300, 1e6 * std::max({1.0, -values.front(), values.back()}));
        auto* box = new NumberBox(name, -reach, reach, 12, [=, this](double value) {
            setValue(predictor, value == -reach ? missingNumber : value);
        });
        box->setSpecialValueText(tr("missing"));
        box->setButtonSymbols(QAbstractSpinBox::NoButtons);
        box->setFixedWidth(76);
        auto* slider = new QSlider(Qt::Horizontal);
        slider->setAccessibleName(name);
        slider->setMaximum(static_cast<int>(values.size()) - 1);
        connect(slider, &QSlider::valueChanged, this, [=, this](int index) { setValue(predictor, values[index]); });
        m_displays.emplace_back([=, this] {
            const double value = m_situation[predictor];
            const QSignalBlocker quiet(slider);
            slider->setValue(static_cast<int>(std::ranges::lower_bound(values, value) - values.begin()));
            box->display(std::isnan(value) ? -reach : value);
        });
        return widgetOf(rowOf({slider, box}));
    }

    void chooseNear(QPointF point)
    {
        const auto place = static_cast<std::size_t>(std::lround(point.y()));
        if (!m_nomogram || place >= m_nomogram->axes.size())
            return;
        const NomogramAxis& axis = m_nomogram->axes[place];
        const auto nearest =
            std::ranges::min_element(axis.points, {}, [&](double points) { return std::abs(points - point.x()); });
        setValue(axis.predictor, subject()->scales[axis.predictor].values[nearest - axis.points.begin()]);
    }

    void setValue(std::size_t predictor, double value)
    {
        m_situation[predictor] = value;
        situationChanged();
    }

    void situationChanged()
    {
        for (const auto& display : m_displays)
            display();
        m_changed = job().isRunning();
        if (!m_changed)
            recalculate();
    }

    void recalculate()
    {
        const Code target = m_class->currentIndex();
        const auto work = [subject = subject(), predictors = m_predictors, situation = m_situation,
                           target](const RunContext& context) {
            Nomogram nomogram = nomogramOf(subject->model(), subject->rows().sharedSchema(), subject->scales,
                                           predictors, situation, target, context);
            Figure figure = nomogramFigure(*subject, nomogram, situation, target);
            return std::pair(std::move(nomogram), std::move(figure));
        };
        job().start(work, [this, target](std::pair<Nomogram, Figure> answer) {
            const std::vector<double>& probabilities = answer.first.probabilities;
            m_probability->setText(percentLabel(probabilities[target]));
            m_meter->setValue(static_cast<int>(1000 * probabilities[target]));
            QString sentence =
                tr("The model answers %1.")
                    .arg(qt(subject()->schema().classes()[subject()->trained.decision.decide(probabilities)]));
            if (m_predictors.size() < m_situation.size())
                sentence += ' ' + tr("Other predictors stay as they started.");
            m_answer->setText(sentence);
            m_chart->setFigure(answer.second);
            m_nomogram = std::move(answer.first);
        });
    }

    std::vector<std::size_t> m_predictors;
    Situation m_situation;
    /// None until the first answer for this model and class has come.
    std::optional<Nomogram> m_nomogram;
    bool m_changed = false;
    /// Each puts its predictor's value in its editor.
    std::vector<std::function<void()>> m_displays;

    QComboBox* m_class = makeCombo(tr("Class"), [this](int) { choosePredictors(); }, 10);
    QLabel* m_probability = makeLabel({}, "display");
    QProgressBar* m_meter = new QProgressBar;
    QLabel* m_answer = makeParagraph({}, "hint");
    QGridLayout* m_editors = new QGridLayout;
    NumberBox* m_start = new NumberBox(tr("Start from row"), 0, 0, 0, [this](double) {
        m_situation = startingSituation();
        situationChanged();
    });
    QComboBox* m_add = makeCombo(tr("Add a predictor"), [this](int index) { addPredictor(index); }, 10);
    Chart* m_chart = new Chart;
};

} // namespace

ExplainTab* makeWhatIfTab()
{
    return new WhatIfTab;
}

} // namespace thymus
