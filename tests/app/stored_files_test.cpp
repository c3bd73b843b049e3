#include "core/predict/column_matching.h"
#include "core/project/project.h"
#include "core/study/study.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

namespace thymus::test {

/// Files that earlier versions saved must go on opening, and answering as they did. Never make them again.
class StoredFilesTest : public QObject {
    Q_OBJECT

    const std::filesystem::path m_folder = sourceFile("tests/fixtures/format-1");

private slots:
    void modelsAnswerAsTheyDid_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"nb", "kernel", "prepared", "aiswnb", "nbawkde", "interaction", "adaboost", "tan",
                                 "network", "majority", "wanbia", "tree", "imputed"})
            QTest::newRow(name) << name;
    }

    void modelsAnswerAsTheyDid()
    {
        QFETCH(QString, name);
        const RunContext context;
        const TrainedModel trained = readModelFile(m_folder / (name + ".json").toStdString());
        const DataView rows = readMatching(m_folder / "rows.csv", trained.schema, {}, {}, context).rows;
        const Matrix chances = predictProbabilities(*trained.model, rows, context);
        const Dataset answers = readTable(m_folder / "answers.csv", {}, context).dataset;
        const std::span<const double> expected = answers.column(answers.find(name.toStdString()).value()).numbers();
        QCOMPARE(expected.size(), rows.rowCount());
        for (std::size_t row = 0; row < expected.size(); ++row)
            COMPARE_NEAR(chances(row, 0), expected[row], 1e-6);
    }

    void projectOpensWhole()
    {
        const Project project = readProjectFile(m_folder / "work.thymus");
        QVERIFY(project.settings.source.path == m_folder / "rows.csv");
        const Run& run = *project.runs.at(0);
        QCOMPARE(run.experiment.learners.at(0).text(), "aiswnb:generations=3");
        QCOMPARE(run.evaluation.results.at(0).metrics.confusion.correct(), 35.0);
        QCOMPARE(run.traces.at(0).back().points.size(), 4U);
        QCOMPARE(project.settings.decision.falseNegativeCost, 3.0);
        QCOMPARE(project.settings.decisionOf(*project.runs.at(0)), project.settings.decision);
    }

    void studyOpensWholeWithoutItsCellsOrData()
    {
        const Study study = readStudyFile(m_folder / "pair.thymus-study");
        QCOMPARE(study.plan.learnerLabels(), (std::vector<std::string>{"nb", "tree"}));
        QCOMPARE(study.doneCells(), 4U);
        QCOMPARE(study.rows.at(1).name, "iris");
        QCOMPARE(study.rows[1].cells[0]->scores.accuracy, 0.94);
        QCOMPARE(study.rows[1].cells[1]->folds.size(), 3U);
    }
};

THYMUS_TEST(StoredFilesTest)

} // namespace thymus::test

#include "stored_files_test.moc"
