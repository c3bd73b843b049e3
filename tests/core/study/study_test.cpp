#include "core/base/error.h"
#include "core/base/files.h"
#include "core/eval/comparison.h"
#include "core/io/table_reader.h"
#include "core/learners/variants.h"
#include "core/study/study_runner.h"
#include "core/study/study_tables.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus::test {

class StudyTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_scratch;
    StudyPlan m_plan;

    std::filesystem::path path(const std::string& name) const { return m_scratch->path().toStdString() + '/' + name; }

    Study run(const RunContext& context = RunContext(), const Shard& shard = {},
              const StudyListener& listener = {}) const
    {
        return runStudy(m_plan, CellStore(path("cells")), shard, context, listener);
    }

    std::ptrdiff_t storedCells() const { return std::distance(std::filesystem::directory_iterator(path("cells")), {}); }

    static QString warningsOf(const RunContext& context)
    {
        return QString::fromStdString(Json(context.warnings()).dump());
    }

    static std::vector<std::string> textsOf(const std::vector<Spec>& specs) { return specsToJson(specs); }

private slots:
    void init()
    {
        m_scratch = std::make_unique<QTemporaryDir>();
        std::filesystem::create_directory(path("data"));
        for (const std::string name : {"iris.csv", "diabetes.csv"})
            std::filesystem::copy(sourceFile("resources/samples/" + name), path("data/" + name));
        m_plan = {findDatasets({path("data")}),
                  {},
                  {specsFromJson({"nb", "majority", "tree:depth=3"}), {}, {.folds = 5, .repeats = 2}}};
    }

    void cellsAndMarksAreThoseOfEvaluate()
    {
        const Study study = run();
        const DataView iris(readTable(path("data/iris.csv"), {}, RunContext()).dataset);
        const Evaluation evaluation = evaluate(iris, m_plan.experiment, RunContext());
        QCOMPARE(study.rows[1].name, "iris");
        for (std::size_t learner = 0; learner < 3; ++learner) {
            QCOMPARE(study.rows[1].cells[learner]->scores.logLoss, evaluation.results[learner].metrics.logLoss);
            QCOMPARE(study.rows[1].cells[learner]->folds.size(), 10U);
        }
        for (const StudyMeasure measure : {StudyMeasure::Accuracy, StudyMeasure::LogLoss}) {
            const StudySummary summary(study, {measure, 0});
            QCOMPARE(summary.standings[1].plain.text(), "0/0/2");
            QCOMPARE(summary.friedman->meanRanks[1], 3.0);
        }
        const StudySummary summary(study, {});
        QCOMPARE(summary.standings[1].significant.text(), "0/0/2");
        QCOMPARE(studyGridTable(study, {}, summary).rows[1][2], "▼ 33.33 ± 0.00");
        QCOMPARE(studyPairsTable(study, StudyMeasure::Accuracy).rows[0][2], "2/0/0");
    }

    void stoppedStudyResumesWithNothingLost()
    {
        std::stop_source stop;
        StudyCellPtr first;
        const auto stopAtOnce = [&](std::size_t, const StudyRow& row) {
            first = row.cells[0];
            stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Stopped, run(RunContext(1, stop.get_token()), {}, stopAtOnce));
        QCOMPARE(storedCells(), 1);
        // The time would differ if the cell had been worked out again.
        QVERIFY(run().rows[0].cells[0]->toJson() == first->toJson());
        QCOMPARE(storedCells(), 6);
    }

    void onlyWhatChangesAResultMakesNewCells()
    {
        run();
        const auto newCellsAfter = [&](const std::function<void()>& change) {
            const std::ptrdiff_t before = storedCells();
            change();
            run();
            return storedCells() - before;
        };
        QCOMPARE(newCellsAfter([&] { m_plan.experiment.learners[0] = Spec::parse("nb:numeric=gaussian"); }), 0);
        QCOMPARE(newCellsAfter([&] { std::ranges::reverse(m_plan.datasets); }), 0);
        QCOMPARE(newCellsAfter([&] { m_plan.experiment.learners[2] = Spec::parse("tree:depth=2"); }), 2);
        QCOMPARE(newCellsAfter([&] { m_plan.experiment.plan.seed = 7; }), 6);
        QCOMPARE(newCellsAfter([&] { m_plan.experiment.preparation = {Spec::parse("impute")}; }), 6);
        QCOMPARE(newCellsAfter([&] { m_plan.reading.ignored = {"petal_width"}; }), 3);
        std::string text(FileBytes(path("data/iris.csv")).view());
        text[text.find("5.1")] = '6';
        QCOMPARE(newCellsAfter([&] { writeFile(path("data/iris.csv"), text); }), 3);
    }

    void shardsShareOutEveryCellOnce()
    {
        std::size_t done = 0;
        for (const char* shard : {"1/4", "2/4", "3/4", "4/4"}) {
            const std::size_t own = run(RunContext(), Shard::parse(shard)).doneCells();
            QVERIFY(own == 1 || own == 2);
            done += own;
        }
        QCOMPARE(done, 6U);
        QCOMPARE(storedCells(), 6);
        for (const char* wrong : {"0/2", "3/2", "2", "a/b", "1.5/2", "/"})
            QVERIFY_THROWS_EXCEPTION(UsageError, Shard::parse(wrong));
    }

    void troubleIsReportedAndTheRestGoesOn()
    {
        run();
        writeFile(std::filesystem::directory_iterator(path("cells"))->path(), "{\"format\":");
        writeFile(path("data/broken.csv"), "");
        writeFile(path("data/twin.csv"), FileBytes(path("data/iris.csv")).view());
        m_plan.datasets = findDatasets({path("data"), path("data/iris.csv"), path("absent.csv")});
        m_plan.reading.ignored = {"no such column"};
        const RunContext context;
        const Study study = run(context);
        QCOMPARE(study.rows.size(), 5U);
        QCOMPARE(study.finishedRows().size(), 3U);
        QCOMPARE(studyGridTable(study, {}, StudySummary(study, {})).rows[0][1], "failed");
        for (const char* part : {"broken.csv", "absent.csv", "was damaged", "counts twice", "no such column"})
            VERIFY_CONTAINS(warningsOf(context), part);
    }

    void sweepsMultiplyTheLearnersThatHaveTheKey()
    {
        m_plan.experiment.learners =
            sweptLearners(specsFromJson({"nb:numeric=width", "tree"}), ValueList::parse("bins=5, 20"));
        QCOMPARE(textsOf(m_plan.experiment.learners),
                 std::vector<std::string>({"nb:bins=5,numeric=width", "nb:bins=20,numeric=width", "tree"}));
        QCOMPARE(m_plan.learnerLabels(), std::vector<std::string>({"nb:bins=5", "nb:bins=20", "tree"}));
        for (const char* wrong : {"bins", "colour=1,2", "bins=5,many"})
            QVERIFY_THROWS_EXCEPTION(UsageError, sweptLearners(m_plan.experiment.learners, ValueList::parse(wrong)));
    }

    void presetsRun()
    {
        m_plan.datasets = {path("data/iris.csv")};
        for (const StudyPreset& preset : studyPresets()) {
            m_plan.experiment = preset.experiment;
            m_plan.experiment.plan.repeats = 1;
            const Study study = run();
            QCOMPARE(study.doneCells(), preset.experiment.learners.size());
            QVERIFY(study.rows[0].cells[0]->scores.accuracy > 0.85);
        }
    }

    void namesStayDistinct()
    {
        m_plan.datasets = {"a/x.csv", "a/x.arff", "b/x.csv", "b/y.csv"};
        QCOMPARE(m_plan.datasetNames(), std::vector<std::string>({"a/x.csv", "x.arff", "b/x.csv", "y"}));
    }

    void studyFileReadsBackAndDamageIsRefused()
    {
        const Study study = run(RunContext(), Shard::parse("1/2"));
        writeStudyFile(path("s"), study);
        const Study read = readStudyFile(path("s"));
        QVERIFY(read.plan == study.plan);
        QCOMPARE(studyResultsTable(read).rows, studyResultsTable(study).rows);
        const Json whole = Json::parse(FileBytes(path("s")).view());
        for (const char* part : {"/rows", "/rows/0/cells", "/plan/experiment/learners"}) {
            Json damaged = whole;
            damaged[Json::json_pointer(part)] = Json::array();
            writeFile(path("s"), damaged.dump());
            QVERIFY2(!refusalOf([&] { readStudyFile(path("s")); }).isEmpty(), part);
        }
    }

    void aStudyOfTheFirstVersionStillOpens()
    {
        const Study study = readStudyFile(sourceFile("tests/fixtures/version-1.thymus-study"));
        QCOMPARE(study.doneCells(), 4U);
        COMPARE_NEAR(study.rows.at(0).cells.at(1)->scores.accuracy, 1.0 / 3, 0.02);
    }
};

THYMUS_TEST(StudyTest)

} // namespace thymus::test

#include "study_test.moc"
