#include "widgets/pages/network/em_panel.h"

#include "core/base/error.h"
#include "widgets/forms/parameter_form.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/trace_figures.h"

#include <QScrollArea>

#include <nlohmann/json.hpp>

#include <utility>

namespace thymus {
namespace {

constexpr const char* emStateKey = "network-em";

} // namespace

EmPanel::EmPanel(NetworkDocument& document)
    : m_document(document), m_chart(new Chart), m_summary(makeParagraph({})), m_form(new ParameterForm)
{
    m_summary->setAccessibleName(tr("Result of EM"));
    m_chart->setFixedHeight(330);
    QVBoxLayout* column = columnOf({m_summary, m_chart, m_form, nullptr}, 10);
    column->setContentsMargins(0, 0, 6, 0);
    setLayout(columnOf({scrolling(widgetOf(column))}));

    Workspace& workspace = document.workspace();
    connect(&workspace, &Workspace::settingsChanged, this, &EmPanel::showSettings);
    connect(m_form, &ParameterForm::edited, this, [&workspace](const Spec& spec) {
        workspace.setPageState(emStateKey, spec.text(), tr("Change EM's settings"));
    });
    connect(&document, &NetworkDocument::modelChanged, this, &EmPanel::reset);
    connect(&m_job, &Job::failed, this, &EmPanel::reset);
    connect(&m_job, &Job::ticked, this, [this] {
        if (m_recorder && m_recorder->update(m_trace))
            drawTrace(std::nullopt);
    });
    connect(&m_job, &Job::stopped, this, [this] { m_summary->setText(tr("Stopped. The tables are unchanged.")); });
    connect(&m_replay, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& place) { drawTrace(place.toDouble()); });
    showSettings();
    reset();
}

Parameters EmPanel::declared(EmOptions& options, Spec& spec) const
{
    const Json stored = m_document.workspace().pageState(emStateKey);
    const auto declare = [&](const std::string& text) {
        spec = Spec::parse(text);
        Parameters parameters(spec);
        options = {};
        options.declare(parameters);
        return parameters;
    };
    try {
        return declare(stored.is_string() ? stored.get<std::string>() : "em");
    } catch (const Error&) {
        return declare("em");
    }
}

void EmPanel::showSettings()
{
    EmOptions options;
    Spec spec;
    const Parameters parameters = declared(options, spec);
    m_form->showSpec(spec, parameters.declared());
}

void EmPanel::reset()
{
    m_job.stop();
    m_replay.stop();
    m_trace = {};
    m_chart->hide();
    m_summary->setText(tr("EM estimates the missing cells from the network, updates the tables, and repeats until the "
                          "likelihood stops rising."));
}

void EmPanel::learn()
{
    reset();
    EmOptions options;
    Spec spec;
    declared(options, spec);
    m_recorder = std::make_shared<TraceRecorder>();
    const auto work = [observer = m_document.observer(), options, recorder = m_recorder](const RunContext& context) {
        const ObservedNetwork observed = observer(context);
        EmResult result = learnTables(observed.network, observed.rows, options, context.withTrace(recorder.get()));
        return std::pair(std::move(result), context.warnings());
    };
    const auto done = [this](const std::pair<EmResult, std::vector<std::string>>& answer) {
        applyResult(answer.first);
        if (!answer.second.empty())
            warned(qt(answer.second).join(' '));
    };
    m_summary->setText(tr("Learning…"));
    m_job.start(work, done, m_document.workspace().settings().plan.seed);
}

void EmPanel::applyResult(const EmResult& result)
{
    const auto seen = static_cast<double>(m_trace.points.size());
    m_document.edit(tr("Learn with EM"), [&](const Network& present) {
        Network learned = result.network;
        for (std::size_t node = 0; node < learned.size(); ++node)
            learned.nodes[node].position = present.nodes[node].position;
        return learned;
    });
    m_summary->setText(qt(result.summary()));
    m_trace = m_recorder->snapshot();
    const auto last = static_cast<double>(m_trace.points.size());
    m_replay.setStartValue(seen);
    m_replay.setEndValue(last);
    m_replay.setDuration(qRound(std::min(1600.0, 120 * last) * (last - seen) / last));
    m_replay.setEasingCurve(QEasingCurve::InQuad);
    drawTrace(seen);
    m_replay.start();
}

void EmPanel::drawTrace(std::optional<double> position)
{
    // Random tables fit so badly that the axis would flatten all that follows them.
    Trace shown = m_trace;
    if (shown.points.size() > 3)
        shown.points.erase(shown.points.begin());
    Figure figure = convergenceFigure(shown, {.position = position});
    const QString best = shown.layout.series.empty() ? QString() : qt(shown.layout.series.front().label);
    bool named = false;
    for (Series& series : figure.series) {
        if (series.kind == Series::Kind::Line && series.name != best)
            series.name = std::exchange(named, true) ? QString() : tr("Each start");
    }
    figure.legend = Figure::Legend::BottomRight;
    m_chart->setFigure(figure);
    m_chart->setVisible(!shown.points.empty());
}

} // namespace thymus
