#include "app/commands/run_output.h"

#include "app/commands/drawing_support.h"
#include "app/commands/model_printing.h"
#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/report/convergence.h"
#include "core/report/point_files.h"
#include "core/report/run_comparison.h"
#include "core/report/score_tables.h"
#include "widgets/plots/exploration.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/score_figures.h"
#include "widgets/report/manager_summary.h"
#include "widgets/report/run_report.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

template <class Range>
std::vector<std::string> keysOf(const Range& items)
{
    std::vector<std::string> keys;
    keys.reserve(items.size());
    for (const auto& item : items)
        keys.push_back(item.key);
    return keys;
}

struct FigureRequest {
    /// Null for the chart of compared runs.
    const ResultChart* chart;
    std::string file;
};

std::string figureKinds()
{
    return joined(keysOf(resultCharts())) + ", runs";
}

FigureRequest figureRequest(const std::string& text)
{
    const std::size_t equals = text.find('=');
    const auto chart = std::ranges::find(resultCharts(), text.substr(0, equals), &ResultChart::key);
    if (equals == std::string::npos || (chart == resultCharts().end() && !text.starts_with("runs=")))
        throw UsageError(phrase("--figure takes KIND=FILE, where KIND is one of: %1.", figureKinds()));
    return {chart == resultCharts().end() ? nullptr : &*chart, text.substr(equals + 1)};
}

void printComparison(const RunComparison& comparison, const Invocation& call)
{
    if (!call.wantsJson())
        return call.print(tableAsText(comparison.settingsTable()) + '\n' + tableAsText(comparison.scoresTable()));
    Json runs = Json::array();
    for (const RunComparison::Entry& entry : comparison.entries) {
        runs.push_back(runAsJson(*entry.run, entry.decisions, {}));
        runs.back()["name"] = entry.name;
    }
    call.printJson({{"runs", std::move(runs)}});
}

} // namespace

void RunOutput::addTo(const Command& command)
{
    m_results.addTo(command);
    command.output("--roc", m_roc, phrase("Write the ROC curves as .png, .svg, .pdf or .csv"));
    command.namedOutputs("--figure", m_figures, phrase("KIND=FILE, for any of: %1", figureKinds()));
    m_convergence.addTo(command);
    command.output("--table", m_table, phrase("Write the scores as .csv, .xlsx, .tex, .md or .html"));
    command.output("--predictions", m_predictions, phrase("Write each test row's prediction by each model as .csv"));
    command.output("--report", m_report, phrase("Write a report as .pdf, .docx or .html"));
    command.output("--summary", m_summary,
                   phrase("Write a one-page summary of the best model as .pdf, .docx or .html"));
    command.output("--pack", m_pack, phrase("Write a thesis pack into this new or empty folder"));
    command.text("--title", m_title, phrase("The report's title"));
    command.text("--notes", m_notes, phrase("Text to print under the title"));
    command.list("--explore", m_explored,
                 phrase("Add a view of the data to the report, as for explore --view; repeatable"));
    command.list("--omit", m_omitted,
                 phrase("Leave a section out of the report: %1", joined(keysOf(reportSections()))));
}

void RunOutput::check(const std::string& input, bool compares) const
{
    if (draws("runs") && !compares)
        throw UsageError(phrase("--figure runs=FILE needs thymus report PROJECT --compare."));
    const std::vector<std::string> figureFormats{".png", ".svg", ".pdf", ".csv"};
    checkOutputPath(m_roc, input, figureFormats);
    for (const std::string& request : m_figures)
        checkOutputPath(figureRequest(request).file, input, figureFormats);
    m_convergence.check(input);
    checkOutputPath(m_table, input, {".csv", ".xlsx", ".tex", ".md", ".html"});
    checkOutputPath(m_predictions, input, {".csv"});
    checkOutputPath(m_report, input, {".pdf", ".docx", ".html"});
    checkOutputPath(m_summary, input, {".pdf", ".docx", ".html"});
    std::error_code absent;
    if (std::filesystem::exists(m_pack, absent) && !std::filesystem::is_empty(m_pack, absent))
        throw Error(phrase("%1 is not empty. Give the thesis pack a new folder.", m_pack));
    const std::vector<std::string> sections = keysOf(reportSections());
    for (const std::string& view : m_explored)
        exploreViewOf(Spec::parse(view));
    if (!m_explored.empty() && !wantsReport())
        throw UsageError(phrase("--explore needs --report or --pack."));
    for (const std::string& key : m_omitted) {
        if (std::ranges::count(sections, key) == 0)
            throw UsageError(phrase("The report has no section \"%1\". Use one of: %2.", key, joined(sections)));
    }
}

void RunOutput::writeFiles(const FinishedRun& finished, Settings settings, const RunContext& context) const
{
    const Run& run = finished.run;
    m_convergence.write(run);
    const bool rocPoints = extensionOf(m_roc) == ".csv";
    if (rocPoints)
        writeRocCsv(m_roc, run.evaluation, context);
    if (!m_predictions.empty())
        writePredictionsCsv(m_predictions, run.evaluation, settings.decisionOf(run), context);
    if (!m_table.empty()) {
        writeTableFile(m_table, finished.compares ? RunComparison::of(finished.runs, settings).scoresTable()
                                                  : leaderboardTable(run.evaluation, settings.decisionOf(run),
                                                                     ResultOptions::of(settings).scores));
    }
    std::vector<std::string> figures = m_figures;
    if (!m_roc.empty() && !rocPoints)
        figures.push_back("roc=" + m_roc);
    if (figures.empty() && !wantsModels())
        return;

    const std::shared_ptr<void> drawing = enableDrawing();
    const ResultFocus focus = ResultFocus::of(run, run.evaluation.ranking().front(), settings);
    for (const std::string& text : figures) {
        const FigureRequest request = figureRequest(text);
        writeFigure(request.file, request.chart != nullptr ? request.chart->draw(run, focus)
                                                           : runsFigure(RunComparison::of(finished.runs, settings)));
    }
    const ReportOptions saved = ReportOptions::of(settings);
    ReportOptions{m_title.empty() ? saved.title : m_title, m_notes.empty() ? saved.notes : m_notes,
                  m_omitted.empty() ? saved.omitted : m_omitted, m_explored.empty() ? saved.explored : m_explored}
        .storeIn(settings);
    if (!m_report.empty())
        writeReport(m_report, reportOf(run, settings, context, finished.runs));
    if (!m_summary.empty()) {
        // The pointer owns nothing, since the run outlives this call.
        const ModelUse use = ModelUse::of(RunPtr(RunPtr(), &run), focus.learner, settings.decisionOf(run));
        writeManagerSummary(m_summary, use, context, &settings);
    }
    if (!m_pack.empty())
        writeThesisPack(m_pack, run, settings, context.withProgress({}), finished.runs);
}

bool RunOutput::draws(const std::string& kind) const
{
    return std::ranges::any_of(m_figures, [&](const std::string& text) { return text.starts_with(kind + '='); });
}

std::string RunOutput::onlyReport() const
{
    if (wantsProbabilities() || wantsConvergence() || !m_pack.empty() || !m_table.empty() || !m_summary.empty())
        throw UsageError(phrase("Write the tables and the diagram of a study with --export."));
    return m_report;
}

void RunOutput::deliver(const FinishedRun& finished, const std::vector<std::string>& typed, const Invocation& call,
                        const std::vector<Importance>& importances) const
{
    const Run& run = finished.run;
    Settings settings = finished.settings;
    const ResultDetails details =
        m_results.apply(run, finished.data, draws("learning-curve"), settings, call.context());
    writeFiles(finished, settings, call.context());
    if (finished.compares)
        return printComparison(RunComparison::of(finished.runs, settings), call);
    const auto detailsOf = [&](std::size_t learner) {
        return ModelDetails{learner < run.models.size() ? &run.models[learner] : nullptr,
                            learner < importances.size() && importances[learner].testedRows > 0 ? &importances[learner]
                                                                                                : nullptr};
    };
    const std::vector<Convergence> searches = wantsConvergence() ? convergencesOf(run) : std::vector<Convergence>();
    if (call.wantsJson()) {
        Json answer = runAsJson(run, settings.decisionOf(run), typed);
        for (std::size_t learner = 0; learner < answer["results"].size(); ++learner)
            detailsOf(learner).addTo(answer["results"][learner]);
        details.addTo(answer, run, settings.decisionOf(run));
        for (const Convergence& search : searches)
            answer["results"][search.learner]["convergence"] = convergenceJson(search);
        call.printJson(std::move(answer));
        return;
    }
    const ScoreChoice choice = ResultOptions::of(settings).scores;
    call.print(runAsText(run, settings.decisionOf(run), choice) + details.text(run, settings.decisionOf(run), choice));
    if (!searches.empty())
        call.print('\n' + tableAsText(convergenceTable(run, searches)));
    for (std::size_t learner = 0; learner < run.experiment.learners.size(); ++learner)
        call.print(detailsOf(learner).text(run.experiment.learners[learner]));
}

} // namespace thymus
