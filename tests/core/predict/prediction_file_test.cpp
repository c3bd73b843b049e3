#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/eval/training.h"
#include "core/io/output/ordered_output.h"
#include "core/predict/file_prediction.h"
#include "core/predict/new_rows_reader.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <QTemporaryDir>

namespace thymus::test {

class PredictionFileTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// By hand: P(yes) = 4/7, P(red | yes) = 4/5, P(red | no) = 1/4, P(1 | yes) = 3/5, P(1 | no) = 1/2.
    static TrainedModel model()
    {
        const Dataset table = tableOf({nominalColumn("colour", {"red", "red", "red", "blue", "blue"}),
                                       nominalColumn("grade", {"1", "1", "2", "1", "2"}),
                                       nominalColumn("class", {"yes", "yes", "yes", "no", "no"})});
        return trainModel(DataView(table), {}, Spec::parse("nb"), RunContext());
    }

    PredictedFile predicted(std::string_view csv, const RunContext& context = RunContext(),
                            const MatchOptions& options = {}) const
    {
        const std::filesystem::path path = m_folder.filePath("new.csv").toStdString();
        writeFile(path, csv);
        const TrainedModel trained = model();
        return predictRows(trained, readMatching(path, trained.schema, {}, options, context), context);
    }

    static QStringList linesOf(const PredictedFile& file, std::size_t reasons = 0)
    {
        QString text;
        writePredictionsAsCsv([&](std::string_view piece) { text += QString::fromUtf8(piece); }, file, reasons,
                              RunContext());
        return text.split('\n');
    }

private slots:
    void namesAndLabelsMatchLoosely()
    {
        const PredictedFile file = predicted("note, GRADE ,Colour\nx,1.0, RED\ny,2,blue\n");
        COMPARE_NEAR(file.probabilities(0, 1), 128.0 / 153, 1e-12);
        QVERIFY(!file.input.hasTrouble());
        QCOMPARE(file.input.unusedColumns(), std::vector<std::string>{"note"});
        QVERIFY(!file.scores());
    }

    void anAbsentColumnIsNoEvidence()
    {
        // Most ill rows have no lab value, and no well row lacks one. By z alone, 0 is well and 4 is ill.
        std::vector<double> lab;
        std::vector<std::string> word;
        std::vector<double> z;
        std::vector<std::string> classes;
        for (int row = 0; row < 400; ++row) {
            const bool ill = row % 4 == 0;
            const bool blank = ill && row % 16 != 0;
            lab.push_back(blank ? missingNumber : row % 7);
            word.emplace_back(blank ? "" : row % 3 == 0 ? "p" : "q");
            z.push_back((ill ? 2 : 0) + row * 37 % 101 / 33.0);
            classes.emplace_back(ill ? "ill" : "well");
        }
        const std::filesystem::path path = m_folder.filePath("absent.csv").toStdString();
        writeFile(path, "z\n0.5\n4.5\n");
        for (const ColumnPtr& gappy : {numericColumn("lab", lab), nominalColumn("lab", word)}) {
            const DataView rows(tableOf({gappy, numericColumn("z", z), nominalColumn("class", classes)}));
            for (const Preparation& steps : {Preparation(), Preparation{Spec::parse("discretize")}}) {
                for (const char* spec : {"aiswnb", "interaction", "hybrid", "tree", "forest", "tan:missing=value"}) {
                    const TrainedModel trained = trainModel(rows, steps, Spec::parse(spec), RunContext());
                    const Matrix ill =
                        predictRows(trained, readRowsFor(trained, path, {}, {true}, RunContext()), RunContext())
                            .probabilities;
                    QVERIFY2(ill(0, 0) < 0.3 && ill(1, 0) > 0.5, spec);
                }
            }
        }
    }

    void blankColumnsAndFarValuesAreNamed()
    {
        const DataView rows(tableOf({numericColumn("age", {20, 30, 40, 50}), numericColumn("lab", {1, 2, 3, 4}),
                                     nominalColumn("class", {"a", "a", "b", "b"})}));
        const TrainedModel trained =
            TrainedModel::fromJson(trainModel(rows, {}, Spec::parse("nb"), RunContext()).toJson());
        const auto warningsFor = [&](std::string_view csv, std::size_t troubled) {
            const std::filesystem::path path = m_folder.filePath("far.csv").toStdString();
            writeFile(path, csv);
            const RunContext context;
            const bool counted = readRowsFor(trained, path, {}, {}, context).columnsInTrouble() == troubled;
            return counted ? QString::fromStdString(joined(context.warnings())) : "wrong count";
        };
        QCOMPARE(warningsFor("age,lab\n80,\n-10,\n", 0), "");
        VERIFY_CONTAINS(warningsFor("age,lab\n360,1\n480,2\n25,3\n", 1),
                        "\"age\" has values far outside its training range of 20 to 50 (cells: 2, such as 360)");
        VERIFY_CONTAINS(warningsFor("age,lab\n21,\n22,\n23,\n24,\n25,\n", 1), "\"lab\" is blank in every row");
    }

    void unseenValuesAreCountedAndAddNothing()
    {
        const RunContext context;
        const PredictedFile file = predicted("colour,grade,class\ngreen,1,yes\ngreen,2,maybe\nred,1,no\n", context);
        COMPARE_NEAR(file.probabilities(0, 1), 8.0 / 13, 1e-12);
        QCOMPARE(file.input.predictors[0].unseenCells, 2U);
        QCOMPARE(file.input.target.unseenCells, 1U);
        VERIFY_CONTAINS(joined(context.warnings()).c_str(), "green");
        QCOMPARE(file.scores().value().accuracy, 0.5);
    }

    void anUnseenValueCountsAsInCrossValidation_data()
    {
        QTest::addColumn<QString>("learner");
        QTest::addColumn<QString>("filter");
        for (const char* learner : {"aiswnb", "interaction", "nb:missing=impute", "tan", "tree", "network"})
            QTest::newRow(learner) << learner << "rare:method=none";
        for (const char* filter : {"impute", "impute:method=own", "impute:method=em", "rare"})
            QTest::newRow(filter) << "nb" << filter;
    }

    void anUnseenValueCountsAsInCrossValidation()
    {
        QFETCH(QString, learner);
        QFETCH(QString, filter);
        // A blank colour points to "no", so taking the new label for a blank would show.
        const auto table = [](const std::vector<std::string>& lastColour) {
            std::vector<std::string> colours{"pink", "pink"};
            std::vector<std::string> classes{"no", "no"};
            for (std::size_t row = 0; row < 60; ++row) {
                colours.emplace_back(std::array{"red", "red", "blue", ""}[row % 4]);
                classes.emplace_back(row % 4 < 3 ? "yes" : "no");
            }
            colours.insert(colours.end(), lastColour.begin(), lastColour.end());
            classes.resize(colours.size(), "yes");
            return DataView(tableOf({nominalColumn("colour", colours), nominalColumn("class", classes)}));
        };
        const auto train = [&](const DataView& rows) {
            return trainModel(rows, {Spec::parse(filter.toStdString())}, Spec::parse(learner.toStdString()),
                              RunContext());
        };
        const DataView whole = table({"white"});
        const Matrix inFold = predictProbabilities(*train(whole.slice(0, 62)).model, whole.slice(62, 63), RunContext());

        const std::filesystem::path path = m_folder.filePath("white.csv").toStdString();
        writeFile(path, "colour,note\nwhite,a\n");
        const TrainedModel trained = train(table({}));
        const PredictedFile file = predictRows(trained, readRowsFor(trained, path, {}, {}, RunContext()), RunContext());
        COMPARE_NEAR(file.probabilities(0, 0), inFold(0, 0), 1e-12);
    }

    void aLargeFileInPiecesGivesWhatItDoesWhole()
    {
        const ThreadLimit threads(2);
        std::string csv = "Title\nid;Size;colour;class\n";
        for (int row = 1; row <= 70'000; ++row) {
            const std::string size = row % 30'000 == 0 ? "broken"
                                     : row % 77 == 0   ? "NA"
                                                       : std::to_string(row % 9) + ",5";
            const std::string colour = row % 21'000 == 0 ? "new" + std::to_string(row) : row % 3 == 0 ? "RED" : "blue.";
            csv += joined(
                {"a customer with a long name, " + std::to_string(row), size, colour, row % 4 == 0 ? "yes" : "no"},
                ";");
            csv += row == 50'000 ? "\n\nid;Size;colour;class\n" : "\n";
        }
        const std::filesystem::path input = m_folder.filePath("large.csv").toStdString();
        writeFile(input, csv);
        const TrainedModel trained =
            trainModel(DataView(tableOf({numericColumn("size", {1, 2, 5, 7}),
                                         nominalColumn("colour", {"red", "red", "blue", "red"}),
                                         nominalColumn("class", {"yes", "yes", "no", "no"})})),
                       {}, Spec::parse("nb"), RunContext());
        QVERIFY(NewRowsReader(input, *trained.schema, {}, RunContext()).pieceCount() > 4);

        const RunContext whole;
        const PredictedFile file = predictRows(trained, readRowsFor(trained, input, {}, {}, whole), whole);
        QCOMPARE(file.input.predictors[1].unseenCells, 3U);
        VERIFY_CONTAINS(joined(whole.warnings()).c_str(), "\"broken\" on line 30002 counts as missing. It has 2");

        const RunContext inPieces;
        std::string summary;
        const auto summarise = [&](const Answers& answers, const ColumnMatches& matches) {
            summary = answers.countsText() + answers.scoresText() + matches.summary();
        };
        const std::filesystem::path output = m_folder.filePath("out.csv").toStdString();
        predictFile(trained, {input, {}, {}, output, 0, summarise}, inPieces);
        QVERIFY(QString::fromUtf8(FileBytes(output).view()).split('\n') == linesOf(file));
        QCOMPARE(summary, file.countsText() + file.scoresText() + file.input.summary());
        QCOMPARE(inPieces.warnings(), whole.warnings());
    }

    void linesAreCopiedOnlyIfTheyAreTheRows()
    {
        const QStringList wanted = linesOf(predicted("n;colour;grade\n-1.5;red;1\nx y;blue;2\n"));
        QVERIFY(wanted[2].startsWith("x y,blue,2,no,"));
        for (const char* rows :
             {"-1.5,red,1\nx y,blue,2\n", "-1.5,red,1\r\nx y,blue,2\r\n", "-1.5,red,1\nx y,blue,2",
              "-1.5,red,1,,\n\nx y,blue,2\n", "-1.5,red,1\n,,\nx y,blue,2\n", "-1.5,\"red\",1\nx y,blue,2\n"})
            QCOMPARE(linesOf(predicted(std::string("n,colour,grade\n") + rows)), wanted);
        QVERIFY(linesOf(predicted("n,colour,grade\n-1+A1,red,1\n2,blue,2\n"))[1].startsWith("\"'-1+A1\","));
    }

    void anAbsentPredictorNeedsConsent()
    {
        const char* csv = "colour,other\nred,1\nblue,2\n";
        VERIFY_CONTAINS(refusalOf([&] { predicted(csv); }), "\"grade\"");
        COMPARE_NEAR(predicted(csv, RunContext(), {true}).probabilities(0, 1), 64.0 / 79, 1e-12);
        VERIFY_CONTAINS(refusalOf([&] { predicted("a,b\n1,2\n", RunContext(), {true}); }), "none of");
    }

    void inputColumnsComeOutAsTheyWentIn()
    {
        const QStringList lines =
            linesOf(predicted("id,predicted,colour,grade\n007,\"a,b\",RED,1\n-1.50,=1+1,blue,2\n"), 2);
        QCOMPARE(lines[0], "id,predicted (input),colour,grade,predicted,p(no),p(yes),reason 1,reason 2");
        VERIFY_CONTAINS(lines[1], "007,\"a,b\",RED,1,yes,0.163398692810");
        // ln(16/5) and ln(6/5).
        VERIFY_CONTAINS(lines[1], ",\"colour = red, as usual (+1.16)\",\"grade = 1, as usual (+0.18)\"");
        VERIFY_CONTAINS(lines[2], "-1.50,\"'=1+1\",blue,2,no,");
    }

    void theSavedThresholdDecides()
    {
        PredictedFile file = predicted("colour,grade,class\nred,1,no\nblue,2,no\n");
        file.model.decision = {.positive = 1, .threshold = 0.9};
        VERIFY_CONTAINS(linesOf(file)[1], "red,1,no,no,");
        QCOMPARE(file.scores().value().accuracy, 1.0);
    }

    void workbookKeepsZerosAndNumbers()
    {
        const std::filesystem::path path = m_folder.filePath("out.xlsx").toStdString();
        writePredictionFile(path, predicted("id,colour,grade\n007,red,1\n=A1,blue,2\n"), 0, RunContext());
        const Dataset back = readTable(path, {}, RunContext()).dataset;
        QCOMPARE(back.column(0).cellText(0), "007");
        QCOMPARE(back.column(0).cellText(1), "=A1");
        COMPARE_NEAR(back.column(back.find("p(yes)").value()).numbers()[0], 128.0 / 153, 1e-12);
    }

    void piecesArriveInOrder()
    {
        std::string wanted;
        for (int piece = 0; piece < 2000; ++piece)
            wanted += std::to_string(piece);
        std::string got;
        writeInOrder(
            2000, [](std::size_t piece, std::string& text) { text += std::to_string(piece); },
            [&](std::string_view text) { got += text; }, RunContext());
        QCOMPARE(got, wanted);
    }
};

THYMUS_TEST(PredictionFileTest)

} // namespace thymus::test

#include "prediction_file_test.moc"
