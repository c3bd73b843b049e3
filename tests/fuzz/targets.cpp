#include "tests/fuzz/targets.h"

#include "core/base/error.h"
#include "core/data/table_findings.h"
#include "core/eval/training.h"
#include "core/explain/reasons.h"
#include "core/explain/tree_text.h"
#include "core/filters/preparation.h"
#include "core/io/edits/expression.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/network/files/bif.h"
#include "core/network/files/xmlbif.h"
#include "core/network/inference.h"
#include "core/project/project.h"
#include "core/report/methods_text.h"
#include "core/report/result_tables.h"
#include "core/report/run_comparison.h"
#include "core/report/score_tables.h"
#include "core/report/verdict.h"
#include "core/study/study_tables.h"
#include "tests/support/workbook.h"

#include <QTemporaryDir>
#include <nlohmann/json.hpp>

#include <fstream>
#include <numeric>

namespace thymus::test {
namespace {

void promise(bool kept, const char* what)
{
    if (!kept)
        throw std::logic_error(what);
}

std::filesystem::path fileHolding(std::string_view bytes)
{
    static const QTemporaryDir folder;
    std::filesystem::path path = folder.filePath("input").toStdString();
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

void checkProbabilities(const Model& model, const DataView& rows)
{
    const Matrix chances = predictProbabilities(model, rows, RunContext());
    for (std::size_t row = 0; row < chances.rows(); ++row) {
        const double sum = std::accumulate(chances.row(row).begin(), chances.row(row).end(), 0.0);
        promise(std::abs(sum - 1) < 1e-9, "probabilities add up to 1");
    }
}

void checkTable(const std::filesystem::path& path)
{
    const RunContext context;
    const LoadedTable table = readTable(path, {}, context);
    const Dataset& dataset = table.dataset;
    for (const ColumnPtr& column : dataset.columns()) {
        const auto isLabel = [&](Code code) { return code >= -1 && code < std::ssize(column->attribute().labels); };
        promise(column->size() == dataset.rowCount(), "columns are equally long");
        promise(std::ranges::all_of(column->codes(), isLabel), "codes are labels");
        promise(std::ranges::none_of(column->numbers(), [](double cell) { return std::isinf(cell); }), "finite cells");
    }
    std::size_t rows = 0;
    for (std::size_t part = 0; part < table.cells->partCount(); ++part)
        table.cells->visit(part, [&](const CellBatch& batch) { rows += batch.rowCount; });
    promise(rows == dataset.rowCount(), "a second reading finds the same rows");
    tableFindings(dataset, summariseTable(dataset, context));
    const DataView view(dataset);
    const Spec learner = Spec::parse(rows % 2 == 0 ? "nb" : "nb:numeric=mdl");
    checkProbabilities(*trainModel(view, {}, learner, context).model, view);
}

void fuzzTable(std::string_view bytes)
{
    checkTable(fileHolding(bytes));
}

void fuzzSheet(std::string_view bytes)
{
    const std::filesystem::path path = fileHolding({});
    // What follows a vertical bar stands after the rows, as merged cells do.
    const std::size_t end = std::min(bytes.find('|'), bytes.size());
    writeWorkbook(path, std::string(bytes.substr(0, end)), {}, std::string(bytes.substr(end)));
    checkTable(path);
}

void fuzzOds(std::string_view bytes)
{
    const std::filesystem::path path = fileHolding({});
    writeOds(path, std::string(bytes));
    checkTable(path);
}

void checkNetwork(const Network& network)
{
    for (const bool xml : {false, true}) {
        Network again;
        try {
            again = xml ? parseXmlBif(xmlBifText(network)) : parseBif(bifText(network));
        } catch (const Error& error) {
            promise(false, error.what());
        }
        promise(again.arcs() == network.arcs() && again.stateCounts() == network.stateCounts(), "saving keeps it");
    }
    Inference(network).beliefs(NodeEvidence(network.size(), unknownState));
}

void fuzzBif(std::string_view bytes)
{
    // As in `readNetwork`, which hands over valid UTF-8.
    checkNetwork(parseBif(QString::fromUtf8(bytes).toStdString()));
}

void fuzzXmlBif(std::string_view bytes)
{
    checkNetwork(parseXmlBif(bytes));
}

void fuzzSpec(std::string_view bytes)
{
    const Spec spec = Spec::parse(bytes);
    promise(Spec::parse(spec.text()) == spec, "a spec reads back as itself");
    if (std::ranges::count(preparationSteps(), spec.id, &StepEntry::id) > 0) {
        checkPreparation({spec});
        stepText(spec);
    } else {
        makeLearner(spec);
        describeParameters(spec);
    }
}

/// Rows with every kind of cell that a model can be given.
DataView awkwardRows(const std::shared_ptr<const Schema>& schema)
{
    const Buffer<double> numbers{missingNumber, 0, 1, 4.5, -1e300, 1e300};
    std::vector<ColumnPtr> columns;
    for (const auto& attribute : schema->predictors) {
        const auto last = static_cast<Code>(attribute->labels.size()) - 1;
        const Buffer<Code> codes{std::min(0, last), missingCode, unseenCode, last, last, std::min(1, last)};
        columns.push_back(attribute->isNumeric() ? std::make_shared<const Column>(attribute, numbers)
                                                 : std::make_shared<const Column>(attribute, codes));
    }
    return {schema, std::move(columns), std::vector(numbers.size(), missingCode)};
}

void checkModel(const TrainedModel& trained)
{
    const DataView rows = awkwardRows(trained.schema);
    checkProbabilities(*trained.model, rows);
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        const std::vector<double> chances = rowProbabilities(*trained.model, rows, row);
        const Contrast contrast = Contrast::of(trained.decision.decide(chances), chances);
        mainReasons(trained, rows, row, contrast, 3);
        if (const auto calculation = calculate(*trained.model, rows, row, contrast))
            calculationTable(*trained.schema, *calculation);
    }
    if (const ModelSummary summary = trained.model->summary(); summary.tree)
        treeText(*trained.schema, *summary.tree);
    trained.toJson();
}

void fuzzModel(std::string_view bytes)
{
    checkModel(readModelFile(fileHolding(bytes)));
}

void fuzzProject(std::string_view bytes)
{
    const Project project = readProjectFile(fileHolding(bytes));
    project.settings.experiment();
    runNames(project.runs, ResultOptions::of(project.settings));
    for (const RunPtr& run : project.runs) {
        const Evaluation& evaluation = run->evaluation;
        verdictOf(*run);
        const DecisionSettings& decisions = project.settings.decisionOf(*run);
        leaderboardTable(evaluation, decisions, ResultOptions::of(project.settings).scores);
        comparisonTable(*run);
        methodsText(*run);
        for (std::size_t learner = 0; learner < run->models.size(); ++learner) {
            cellRowsTable(evaluation, learner, decisions, 0, 0, nullptr);
            weightTable(*run, learner, 20);
            checkModel(run->models[learner]);
        }
    }
}

void fuzzExpression(std::string_view bytes)
{
    const Dataset table(
        {std::make_shared<Column>(Attribute{"x"}, Buffer<double>{1.5, missingNumber}),
         std::make_shared<Column>(Attribute{"a b", ColumnType::Nominal, {"p", "1"}}, Buffer<Code>{0, 1}),
         std::make_shared<Column>(Attribute{"day", ColumnType::Date}, Buffer<double>{-1e9, 86'400})},
        std::vector(3, Role::Ignored));
    computeColumn(table, std::string(bytes), "y", RunContext());
}

void fuzzStudy(std::string_view bytes)
{
    const Study study = readStudyFile(fileHolding(bytes));
    for (const StudyMeasure measure : studyMeasures) {
        const StudySummary summary(study, {measure});
        studyGridTable(study, {measure}, summary);
        studyStandingsTable(study, {measure}, summary);
        studyVerdict(study, summary);
        studyPairsTable(study, measure);
    }
    studyResultsTable(study);
    studyMethodText(study);
}

} // namespace

bool FuzzTarget::accepts(std::string_view bytes) const
{
    try {
        read(bytes);
        return true;
    } catch (const Error&) {
        return false;
    }
}

const std::map<std::string, FuzzTarget>& fuzzTargets()
{
    static const std::map<std::string, FuzzTarget> targets{{"table", {fuzzTable}},
                                                           {"arff", {fuzzTable}},
                                                           {"xls", {fuzzTable}},
                                                           {"json", {fuzzTable}},
                                                           {"ods", {fuzzOds}},
                                                           {"sheet", {fuzzSheet}},
                                                           {"bif", {fuzzBif}},
                                                           {"xmlbif", {fuzzXmlBif}},
                                                           {"spec", {fuzzSpec}},
                                                           {"model", {fuzzModel, true}},
                                                           {"project", {fuzzProject, true}},
                                                           {"expression", {fuzzExpression}},
                                                           {"study", {fuzzStudy, true}}};
    return targets;
}

} // namespace thymus::test
