#include "core/study/study_runner.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/data/table_findings.h"
#include "core/io/table_reader.h"
#include "core/project/run.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace thymus {
namespace {

std::vector<Scores> partsOfTestSet(const Evaluation& evaluation)
{
    constexpr std::size_t mostParts = 100;
    const auto valuesBy = [&](Criterion criterion) {
        return sampleOf(evaluation, evaluation.results.front(), criterion, mostParts).values;
    };
    const std::vector<double> accuracies = valuesBy(Criterion::Accuracy);
    const std::vector<double> aucs = valuesBy(Criterion::Auc);
    const std::vector<double> losses = valuesBy(Criterion::LogLoss);
    std::vector<Scores> parts(accuracies.size());
    for (std::size_t part = 0; part < parts.size(); ++part)
        parts[part] = {accuracies[part], aucs.empty() ? missingNumber : aucs[part], losses[part]};
    return parts;
}

class StudyRunner {
public:
    StudyRunner(const StudyPlan& plan, const CellStore& store, const Shard& shard, const RunContext& context,
                const StudyListener& listener)
        : m_study(plan), m_store(store), m_shard(shard), m_context(context), m_listener(listener)
    {
    }

    Study run()
    {
        for (std::size_t dataset = 0; dataset < m_study.rows.size(); ++dataset) {
            m_context.throwIfStopped();
            std::vector<std::size_t> learners;
            for (std::size_t learner = 0; learner < experiment().learners.size(); ++learner) {
                if (m_shard.owns(dataset, learner, experiment().learners.size()))
                    learners.push_back(learner);
            }
            std::optional<DataView> rows;
            if (!learners.empty())
                attempt(dataset, {}, [&] { rows = open(dataset); });
            for (std::size_t index = 0; rows && index < learners.size(); ++index)
                fillCell(dataset, learners[index], *rows);
        }
        for (const std::string& name : m_absentColumns) {
            if (m_shard.count == 1 && !m_presentColumns.contains(name))
                m_context.warn(phrase("No data set has a column \"%1\".", name));
        }
        return std::move(m_study);
    }

private:
    const Experiment& experiment() const { return m_study.plan.experiment; }

    void tellListener(std::size_t dataset) const
    {
        if (m_listener)
            m_listener(dataset, m_study.rows[dataset]);
    }

    void attempt(std::size_t dataset, const std::string& prefix, const std::function<void()>& action)
    {
        try {
            action();
        } catch (const Stopped&) {
            throw;
        } catch (const std::exception&) {
            StudyRow& row = m_study.rows[dataset];
            row.problems.push_back(prefix + describeCurrentException());
            m_context.warn(phrase("%1 is left out of the summary. %2", row.name, row.problems.back()));
            tellListener(dataset);
        }
    }

    /// With those of the options' columns that this table has.
    Dataset read(const std::filesystem::path& path)
    {
        ReadOptions options = m_study.plan.reading;
        options.ignored = options.used = options.mergeCase = options.keepSpellings = options.missingIn = {};
        options.group = options.time = {};
        options.types.clear();
        const LoadedTable plain = readTable(path, options, m_context.withOwnWarnings());
        const auto lacks = [&](const std::string& name) {
            const bool present = plain.dataset.find(name).has_value();
            (present ? m_presentColumns : m_absentColumns).insert(name);
            return !present;
        };
        options = m_study.plan.reading;
        for (std::vector<std::string>* names :
             {&options.ignored, &options.used, &options.mergeCase, &options.keepSpellings})
            std::erase_if(*names, lacks);
        std::erase_if(options.missingIn,
                      [&](const std::string& rule) { return lacks(rule.substr(0, rule.find('='))); });
        for (std::string* name : {&options.group, &options.time}) {
            if (!name->empty() && lacks(*name))
                name->clear();
        }
        std::erase_if(options.types, [&](const auto& type) { return lacks(type.first); });
        return rereadTable(plain, path, options, m_context).dataset;
    }

    DataView open(std::size_t dataset)
    {
        const std::filesystem::path& path = m_study.plan.datasets[dataset];
        const Dataset table = read(path);
        // Its warnings come again with each cell.
        DataView rows = tiedRows(table, {path, m_study.plan.reading}, m_context.withOwnWarnings());
        StudyRow& row = m_study.rows[dataset];
        row.rows = rows.rowCount();
        row.predictors = rows.predictorCount();
        row.classes = static_cast<std::size_t>(
            std::ranges::count_if(rows.classWeights(), [](double weight) { return weight > 0; }));
        row.className = rows.schema().target->name;
        for (std::size_t column = 0; column < table.columnCount(); ++column) {
            if (table.role(column) == Role::Ignored)
                row.ignoredColumns.push_back(table.column(column).name());
        }
        row.foldsNote = rows.ties() != nullptr ? rows.ties()->by.text() : "";
        if (!row.foldsNote.empty())
            m_context.warn(row.name + ": " + row.foldsNote);
        for (const Finding& leak : leakFindings(table, m_context))
            m_context.warn(row.name + ": " + leak.text);
        row.fingerprint = tableFingerprint(rows, m_context);
        if (const auto [twin, isNew] = m_namesByFingerprint.emplace(row.fingerprint, row.name); !isNew)
            m_context.warn(phrase("%1 and %2 are the same table, so it counts twice.", twin->second, row.name));
        return rows;
    }

    StudyCell evaluateCell(std::size_t dataset, std::size_t learner, const DataView& rows) const
    {
        const auto before = static_cast<double>(dataset * experiment().learners.size() + learner);
        const RunContext context = m_context.withOwnWarnings().withProgress(
            [&](double done) { m_context.reportProgress((before + done) / static_cast<double>(m_study.cellCount())); });
        Experiment single = experiment();
        single.learners = {experiment().learners[learner]};
        const Evaluation evaluation =
            evaluate(rows, single, context, {.curves = CurveDetail::None, .testWeighting = false});
        const LearnerResult& result = evaluation.results.front();
        return {{result.metrics.accuracy, result.metrics.auc, result.metrics.logLoss},
                result.folds,
                evaluation.rows.testToTrainingRatio,
                result.seconds,
                context.warnings(),
                evaluation.rows.foldCount() > 1 ? std::vector<Scores>() : partsOfTestSet(evaluation),
                result.sample.independentRows};
    }

    void fillCell(std::size_t dataset, std::size_t learner, const DataView& rows)
    {
        StudyRow& row = m_study.rows[dataset];
        const Spec& spec = experiment().learners[learner];
        Json key;
        StudyCellPtr cell;
        bool isNew = false;
        attempt(dataset, spec.text() + ": ", [&] {
            key = cellKey(row.fingerprint, experiment(), spec);
            cell = m_store.find(key, m_context);
            isNew = !cell;
            if (isNew)
                cell = std::make_shared<StudyCell>(evaluateCell(dataset, learner, rows));
        });
        if (!cell)
            return;
        // A store that cannot be written ends the study: all further work would be lost too.
        if (isNew)
            m_store.put(key, *cell);
        for (const std::string& warning : cell->warnings)
            m_context.warn(row.name + ": " + warning);
        row.cells[learner] = std::move(cell);
        tellListener(dataset);
    }

    Study m_study;
    const CellStore& m_store;
    Shard m_shard;
    const RunContext& m_context;
    const StudyListener& m_listener;
    std::set<std::string> m_presentColumns;
    std::set<std::string> m_absentColumns;
    std::map<std::string, std::string> m_namesByFingerprint;
};

} // namespace

Shard Shard::parse(const std::string& text)
{
    const std::size_t slash = text.find('/');
    const double number = parseNumber(text.substr(0, slash)).value_or(0);
    const double count = slash == std::string::npos ? 0 : parseNumber(text.substr(slash + 1)).value_or(0);
    if (number < 1 || number > count || count > 1e6 || number != std::floor(number) || count != std::floor(count))
        throw UsageError(phrase("Write a shard as I/N, with I from 1 to N, not as \"%1\".", text));
    return {static_cast<std::size_t>(number), static_cast<std::size_t>(count)};
}

bool Shard::owns(std::size_t dataset, std::size_t learner, std::size_t learnerCount) const
{
    // Cells are dealt out in turn, from a random learner on, so that no shard gets the slow learner every time.
    const auto turn = static_cast<std::size_t>(deriveSeed(0, dataset) % learnerCount);
    return (dataset * learnerCount + (learner + turn) % learnerCount) % count == number - 1;
}

Study runStudy(const StudyPlan& plan, const CellStore& store, const Shard& shard, const RunContext& context,
               const StudyListener& listener)
{
    plan.check();
    return StudyRunner(plan, store, shard, context, listener).run();
}

} // namespace thymus
