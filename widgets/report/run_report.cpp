#include "widgets/report/run_report.h"

#include "core/base/text.h"
#include "core/explain/textbook.h"
#include "core/report/methods_text.h"
#include "core/report/model_tables.h"
#include "core/report/preparation_tables.h"
#include "core/report/result_tables.h"
#include "core/report/threshold_text.h"
#include "core/report/verdict.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/model_figures.h"
#include "widgets/plots/search_figures.h"
#include "widgets/plots/trace_figures.h"
#include "widgets/report/explored_blocks.h"
#include "widgets/report/model_blocks.h"
#include "widgets/report/result_sections.h"

#include <QCoreApplication>
#include <QDateTime>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

class ReportWriter {
    Q_DECLARE_TR_FUNCTIONS(ReportWriter)

public:
    struct Part {
        ReportSection section;
        std::function<void(ReportWriter&)> write;
    };

    static std::vector<Part> parts()
    {
        std::vector<Part> all{{{"verdict", tr("Verdict")}, &ReportWriter::verdict},
                              {{"methods", tr("Data and methods")}, &ReportWriter::methods},
                              {{"description", tr("Description of the data")}, &ReportWriter::description},
                              {{"explore", tr("Exploration of the data")}, &ReportWriter::explored}};
        for (const ResultSection& section : resultSections()) {
            all.push_back({{section.key, section.title},
                           [write = section.write](ReportWriter& writer) { writer.add(write(writer.m_source)); }});
        }
        all.insert(all.end(), {{{"selection", tr("Attribute selection")}, &ReportWriter::selection},
                               {{"effects", tr("Effects of the columns")}, &ReportWriter::effects},
                               {{"probabilities", tr("Probability tables")}, &ReportWriter::probabilities},
                               {{"calculation", tr("Worked calculation")}, &ReportWriter::calculation},
                               {{"weights", tr("Weights and convergence")}, &ReportWriter::weights},
                               {{"searches", tr("Searches compared")}, &ReportWriter::searches},
                               {{"tuning", tr("Tuning and odds ratios")}, &ReportWriter::tuning},
                               {{"repeat", tr("Repeating this run")}, &ReportWriter::repeating},
                               {{"references", tr("References")}, &ReportWriter::references}});
        return all;
    }

    ReportWriter(const Run& run, const Settings& settings, const std::vector<RunPtr>& runs, std::optional<Dataset> open,
                 const RunContext& context)
        : m_source{run, settings, runs, context},
          m_data(run, std::move(open), context),
          m_context(context),
          m_run(run),
          m_evaluation(run.evaluation),
          m_options(ReportOptions::of(settings)),
          m_best(m_evaluation.ranking().front()),
          m_command(settings.commandFor(run, Run::Paths::Short))
    {
    }

    Document write()
    {
        const QString file = pathText(m_run.source.path.filename());
        const QString date = QDateTime::fromString(qt(m_run.finishedAt), Qt::ISODate).toString("yyyy-MM-dd");
        if (!m_options.notes.empty())
            paragraph(m_options.notes);
        // These stand first, and cannot be left out.
        if (!m_run.warnings.empty())
            paragraph(phrase("Warning: %1", joined(m_run.warnings, " ")));
        for (const Part& part : parts()) {
            if (std::ranges::count(m_options.omitted, part.section.key) > 0)
                continue;
            m_blocks.emplace_back(Document::Heading{part.section.title});
            part.write(*this);
            if (std::holds_alternative<Document::Heading>(m_blocks.back()))
                m_blocks.pop_back();
        }
        return {m_options.title.empty() ? tr("Predicting %1").arg(qt(m_evaluation.schema->target->name))
                                        : qt(m_options.title),
                tr("%1 · %2 · Thymus %3").arg(file, date, THYMUS_VERSION), std::move(m_blocks)};
    }

private:
    using Style = Document::Paragraph::Style;

    void paragraph(const std::string& text, Style style = Style::Body)
    {
        m_blocks.emplace_back(Document::Paragraph{qt(text), style});
    }

    void add(std::vector<Document::Block> blocks) { std::ranges::move(blocks, std::back_inserter(m_blocks)); }

    void verdict()
    {
        const std::vector<std::string> lines = verdictLines(m_run, m_source.settings.decisionOf(m_run));
        paragraph(lines.front(), Style::Lead);
        if (lines.size() > 1)
            paragraph(joined({lines.begin() + 1, lines.end()}, " "));
    }

    void methods()
    {
        for (const std::string& text : methodsText(m_run))
            paragraph(text);
        paragraph(thresholdText(m_run, m_source.settings.decisionOf(m_run)));
    }

    void explored() { add(exploredBlocks(m_data, m_options.explored, m_context)); }

    void description() { add(descriptionBlocks(m_data, m_context)); }

    /// The best model that has learned anything.
    std::size_t explained() const
    {
        const std::vector<std::size_t> ranking = m_evaluation.ranking();
        return isBaseline(m_run.models[m_best].spec) && ranking.size() > 1 ? ranking[1] : m_best;
    }

    void effects()
    {
        // With the run's seed, the sampled rows are those of the Explain page.
        add(effectBlocks(m_run, explained(), m_data, m_context.withSeed(m_run.experiment.plan.seed)));
    }

    void calculation()
    {
        const std::vector<std::size_t> ranking = m_evaluation.ranking();
        const auto textbook = std::ranges::find_if(
            ranking, [&](std::size_t learner) { return m_run.models[learner].model->probabilityTables() != nullptr; });
        if (textbook != ranking.end() && *textbook != explained())
            add(calculationBlocks(m_run, *textbook, m_data));
        add(calculationBlocks(m_run, explained(), m_data));
    }

    void probabilities()
    {
        constexpr std::size_t mostCells = 600;
        for (const TrainedModel& trained : m_run.models) {
            const auto tables = trained.model->probabilityTables();
            if (!tables)
                continue;
            Table table = probabilityTable(*trained.schema, *tables);
            table.title = phrase("Probability tables of %1, fitted on all rows", displayName(trained.spec));
            if (table.rows.size() * table.header.size() <= mostCells)
                m_blocks.emplace_back(std::move(table));
            else
                paragraph(phrase("The tables of %1 are too large for a report. Export them from the Explain page.",
                                 displayName(trained.spec)));
        }
    }

    void selection()
    {
        if (!m_evaluation.foldRankings.empty())
            m_blocks.emplace_back(foldSelectionTable(m_evaluation.foldRankings, m_run.experiment.preparation));
    }

    void weights()
    {
        constexpr std::size_t mostWeights = 20;
        add(rankedWordBlocks(m_run.models[m_best], m_data, m_context));
        for (const std::size_t learner : m_evaluation.ranking()) {
            const std::vector<TermWeight> terms = m_run.models[learner].model->summary().weights;
            if (std::ranges::any_of(terms, [](const TermWeight& term) { return term.weight != 1; }))
                m_blocks.emplace_back(weightTable(m_run, learner, mostWeights));
            if (m_run.traces.empty() || m_run.traces[learner].empty() || m_run.traces[learner].back().points.empty())
                continue;
            Figure figure =
                convergenceFigure(m_run.traces[learner].back(), {.ink = modelInk(m_run.experiment.learners, learner)});
            figure.title = tr("Convergence of %1 on all rows").arg(qt(displayName(m_run.models[learner].spec)));
            figure.printSize.setHeight(340);
            m_blocks.emplace_back(std::move(figure));
        }
    }

    void searches()
    {
        const std::vector<Convergence> found = convergencesOf(m_run);
        if (found.size() < 2)
            return;
        m_blocks.emplace_back(convergenceComparisonFigure(m_run, found, ConvergenceView::Evaluations));
        m_blocks.emplace_back(convergenceComparisonFigure(m_run, found, ConvergenceView::Gap));
        m_blocks.emplace_back(convergenceTable(m_run, found));
    }

    void tuning()
    {
        for (const std::size_t learner : m_evaluation.ranking()) {
            const TrainedModel& trained = m_run.models[learner];
            if (trained.tuning) {
                m_blocks.emplace_back(
                    tuningFigure(trained.spec, *trained.tuning, modelInk(m_run.experiment.learners, learner)));
                m_blocks.emplace_back(tuningTable(trained.spec, *trained.tuning));
            }
            if (const ModelSummary summary = trained.model->summary(); !summary.coefficients.empty()) {
                Table table = oddsRatioTable(*trained.schema, summary, 60);
                table.title = displayName(trained.spec) + ": " + table.title;
                m_blocks.emplace_back(std::move(table));
            }
        }
    }

    void repeating()
    {
        if (Table table = settingsTable(m_run.experiment); !table.rows.empty())
            m_blocks.emplace_back(std::move(table));
        paragraph(phrase("This command repeats the run, in the folder that holds the data:"));
        paragraph(shellCommand(m_command), Style::Code);
        paragraph(phrase("The data has this SHA-256 hash:"));
        paragraph(m_run.source.files().size() > 1 ? hashListOf(m_run) : m_run.dataHash, Style::Code);
    }

    void references()
    {
        for (const Citation& citation : referencesOf(m_run, m_source.settings))
            paragraph(citation.text());
    }

    ResultSource m_source;
    ReportData m_data;
    const RunContext& m_context;
    const Run& m_run;
    const Evaluation& m_evaluation;
    ReportOptions m_options;
    std::size_t m_best;
    std::vector<std::string> m_command;
    std::vector<Document::Block> m_blocks;
};

} // namespace

std::vector<ReportSection> reportSections()
{
    std::vector<ReportSection> sections;
    for (const ReportWriter::Part& part : ReportWriter::parts())
        sections.push_back(part.section);
    return sections;
}

std::vector<Citation> referencesOf(const Run& run, const Settings& settings)
{
    return citationsOf(run, settings.decisionOf(run),
                       std::ranges::count(ReportOptions::of(settings).omitted, "diagnostics") == 0);
}

ReportOptions ReportOptions::of(const Settings& settings)
{
    const Json state = settings.pageState("report");
    try {
        return state.is_null() ? ReportOptions()
                               : ReportOptions{state.at("title"), state.at("notes"), state.at("omitted"),
                                               state.value("explored", Json::array())};
    } catch (const Json::exception&) {
        return {};
    }
}

void ReportOptions::storeIn(Settings& settings) const
{
    settings.pages["report"] =
        jsonText({{"title", title}, {"notes", notes}, {"omitted", omitted}, {"explored", explored}});
}

Document draftReport(const Run& run, const Settings& settings, const RunContext& context,
                     const std::vector<RunPtr>& runs, std::optional<Dataset> open)
{
    return ReportWriter(run, settings, runs, std::move(open), context).write();
}

Document reportOf(const Run& run, const Settings& settings, const RunContext& context, const std::vector<RunPtr>& runs)
{
    Document document = draftReport(run, settings, context, runs, std::nullopt);
    applyFigureEdits(document, settings);
    return document;
}

} // namespace thymus
