#include "core/base/name_words.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/data/training_profile.h"
#include "core/eval/training.h"
#include "core/explain/column_shares.h"
#include "core/explain/reasons.h"
#include "core/predict/call_list.h"
#include "core/predict/drift.h"
#include "core/predict/profit.h"
#include "core/predict/reason_reader.h"
#include "core/predict/single_case.h"
#include "tests/support/reading.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <array>

namespace thymus::test {

class PuttingToWorkTest : public QObject {
    Q_OBJECT

    static TrainedModel trainedOn(const Dataset& table, const char* learner = "nb", const Preparation& steps = {})
    {
        return TrainedModel::fromJson(trainModel(DataView(table), steps, Spec::parse(learner), RunContext()).toJson());
    }

    /// By hand: P(yes) = 4/7, P(red | yes) = 4/5, P(red | no) = 1/4, P(low | yes) = 3/5, P(low | no) = 1/2.
    static TrainedModel model()
    {
        return trainedOn(tableOf({nominalColumn("EyeColour", {"red", "red", "red", "blue", "blue"}),
                                  nominalColumn("grade", {"low", "low", "top", "low", "top"}),
                                  nominalColumn("class", {"yes", "yes", "yes", "no", "no"})}));
    }

    static PredictedFile predicted(std::string_view csv, const std::vector<std::string>& assignments = {},
                                   const TrainedModel& trained = model(), bool remembered = false)
    {
        MatchOptions options;
        options.mapping.remembered = remembered;
        for (const std::string& assignment : assignments)
            options.mapping.add(assignment, columnNamesOf(*trained.schema), *trained.schema);
        return predictRows(trained, readRowsFor(trained, scratchFile(csv), {}, options, RunContext()), RunContext());
    }

    static QStringList listOf(const PredictedFile& file, const CallList& list, std::size_t reasons = 0)
    {
        QString text;
        writeCallListAsCsv([&](std::string_view piece) { text += QString::fromUtf8(piece); }, file,
                           list.rowsAmong(file), reasons, RunContext());
        return text.trimmed().split('\n');
    }

    static constexpr double redAndLow = 128.0 / 153;

private slots:
    void namesMatchWhateverSeparatesTheirWords()
    {
        for (const char* name : {"eye_colour", "Eye colour", "eye-colour", "EYE.COLOUR"})
            COMPARE_NEAR(predicted(std::string(name) + ",grade\nred,low\n").probabilities(0, 1), redAndLow, 1e-12);
        for (const auto& [one, other] : {std::pair("q1_2", "q12"), {"CD4-", "CD4"}, {"CD4+", "CD4"}, {"lag-1", "lag1"}})
            QVERIFY2(joinedWordsKey(one) != joinedWordsKey(other), one);
    }

    void anAmbiguousNameIsNeverGuessed()
    {
        const char* csv = "eye_colour,eye colour,grade\nred,blue,low\n";
        VERIFY_CONTAINS(refusalOf([&] { predicted(csv); }), "ambiguous match with eye_colour, eye colour");
        COMPARE_NEAR(predicted(csv, {"EyeColour=eye_colour"}).probabilities(0, 1), redAndLow, 1e-12);
        COMPARE_NEAR(predicted("eye_colour,EyeColour,grade\nblue,red,low\n").probabilities(0, 1), redAndLow, 1e-12);
        // One column of the file that fits two of the model's.
        QVERIFY(std::ranges::none_of(findColumns({"AB"}, {"a_b", "a b"}, {}),
                                     [](const FoundColumn& found) { return found.column.has_value(); }));
    }

    void columnsAndLabelsAreMappedByHand()
    {
        const PredictedFile file =
            predicted("a=b,level,class\nrot,low,1\nRot,low,0\n",
                      {"EyeColour=a=b", "grade=level", "EyeColour:red=rot", "class:yes=1", "class:no=0"});
        COMPARE_NEAR(file.probabilities(1, 1), redAndLow, 1e-12);
        QCOMPARE(file.truth, (std::vector<Code>{1, 0}));
        QVERIFY(!file.input.hasTrouble());
        VERIFY_CONTAINS(file.input.summary().c_str(), "level as grade");

        const char* swapped = "EyeColour,grade\nlow,red\n";
        COMPARE_NEAR(predicted(swapped, {"EyeColour=grade", "grade=EyeColour"}).probabilities(0, 1), redAndLow, 1e-12);
        VERIFY_CONTAINS(refusalOf([&] { predicted(swapped, {"EyeColour=grade"}); }), "\"grade\"");
        VERIFY_CONTAINS(refusalOf([&] { predicted(swapped, {"grade=rank"}); }), "no column \"rank\"");
        VERIFY_CONTAINS(refusalOf([&] { predicted(swapped, {"grade:mid=2"}); }), "low, top");
        VERIFY_CONTAINS(refusalOf([&] { predicted(swapped, {"size=grade"}); }), "EyeColour, grade, class");
    }

    void aRememberedMappingYieldsToEqualNames()
    {
        const std::vector<std::string> earlier{"grade=level", "grade:top=low"};
        for (const char* csv : {"EyeColour,grade,level\nred,low,top\n", "EyeColour,level\nred,low\n"})
            COMPARE_NEAR(predicted(csv, earlier, model(), true).probabilities(0, 1), redAndLow, 1e-12);
    }

    void removedColumnsAreNotAskedFor()
    {
        const Dataset table = randomTable({.numeric = 4, .nominal = 0, .classes = 2, .missingShare = 0.1});
        const Spec select = Spec::parse("select:method=infogain,top=2");
        const TrainedModel trained = trainedOn(table, "nb", {Spec::parse("impute"), select});
        const std::vector<std::size_t> read = predictorsReadBy(trained);
        QCOMPARE(read.size(), 2U);
        std::string csv = table.column(read[0]).name() + ',' + table.column(read[1]).name() + ",note\n";
        for (std::size_t row = 0; row < table.rowCount(); ++row)
            csv += joined({table.column(read[0]).cellText(row), table.column(read[1]).cellText(row), "a\n"}, ",");
        const PredictedFile file = predicted(csv, {}, trained);
        QVERIFY(!file.input.hasTrouble());
        QVERIFY(std::ranges::equal(file.probabilities.cells(),
                                   predictProbabilities(*trained.model, DataView(table), RunContext()).cells()));
        QCOMPARE(caseColumns(trained).size(), 2U);
        // EM fills the kept columns from the others.
        QCOMPARE(predictorsReadBy(trainedOn(table, "nb", {Spec::parse("impute:method=em"), select})).size(), 4U);
    }

    void aCaseMayLeaveColumnsUnknown()
    {
        const auto probability = [](const CaseValues& values) {
            return predictCase(model(), values, {}, RunContext()).probabilities(0, 1);
        };
        COMPARE_NEAR(probability({{"eye_colour", "RED"}, {"grade", "low"}}), redAndLow, 1e-12);
        COMPARE_NEAR(probability({{"EyeColour", "red"}, {"grade", " "}}), 64.0 / 79, 1e-12);
        VERIFY_CONTAINS(refusalOf([&] { probability({{"size", "3"}}); }), "no column \"size\"");
        const CaseValues both{{"EyeColour", "red"}, {"grade", "low"}};
        for (const char* text :
             {"id\tgrade\teye colour\r\n7\tlow\tred\r\n", "red\tlow\n", "EyeColour,grade\nred,low", "red;low"})
            QVERIFY2(pastedCase(model(), text, {}) == both, text);
        for (const char* text : {"red\tlow\t3", "EyeColour,grade\nred,low\nblue,top\n", "a,b\n1,2\n", ""})
            VERIFY_CONTAINS(refusalOf([&] { pastedCase(model(), text, {}); }), "Copy a line");
    }

    void aTypedNumberIsReadAsInAFile()
    {
        const TrainedModel trained =
            trainedOn(readBytes("x,class\n1.5,a\n2.5,a\n1.0,a\n5.5,b\n9.5,b\n7.5,b\n").dataset);
        for (const auto& [text, number] :
             {std::pair("3.5", 3.5), {"3,5", 3.5}, {"-2", -2.0}, {"+4", 4.0}, {"1e1", 10.0}})
            QCOMPARE(predictCase(trained, {{"x", text}}, {}, RunContext()).input.rows.predictor(0).number(0), number);
    }

    void aListHasItsIdentifierFirst()
    {
        const PredictedFile file =
            predicted("EyeColour,grade,customer_id\nblue,top,007\nred,top,008\nred,low,009\nred,top,010\n");
        const QStringList lines = listOf(file, {.top = 3}, 1);
        QCOMPARE(lines[0], "customer_id,predicted,p(no),p(yes),reason 1,EyeColour,grade");
        QCOMPARE(lines.size(), 4);
        QVERIFY(lines[1].startsWith("009,yes,") && lines[2].startsWith("008,") && lines[3].startsWith("010,"));
        QVERIFY(lines[1].endsWith(",\"EyeColour = red, as usual (+1.16)\",red,low"));
        QCOMPARE(listOf(file, {.leastProbability = file.probabilities(2, 1)}).size(), 2);
        QCOMPARE(listOf(file, {.leastProbability = 1}).size(), 1);
        QCOMPARE(listOf(file, {.top = 99}).size(), 5);

        // The reasons of a listed row are for the positive class, also where another is predicted.
        const QStringList numbered = listOf(predicted("EyeColour,grade\nblue,top\nblue,low\n"), {}, 1);
        QCOMPARE(numbered[0], "row,predicted,p(no),p(yes),reason 1,EyeColour,grade");
        QVERIFY(numbered[1].startsWith("2,no,") && numbered[1].contains("grade = low, as usual (+0.18)"));
    }

    void certainRowsAreRankedByTheOtherClasses()
    {
        Answers answers{model(), Matrix(2, 2), {}, {}};
        std::ranges::copy(std::array{1e-20, 1.0, 1e-30, 1.0}, answers.probabilities.cells().begin());
        QCOMPARE(CallList().rowsAmong(answers), (std::vector<RowIndex>{1, 0}));
    }

    void profitIsTheCostThatCallsSave()
    {
        const Dataset table = randomTable({.rows = 300, .classes = 3, .seed = 4});
        const DataView rows(table);
        const Matrix probabilities = predictProbabilities(*trainedOn(table).model, rows, RunContext());
        const Predictions predictions(rows.labels(), {}, probabilities);
        const Decision decision = withCosts({.positive = 2}, 3, 10);
        const ProfitCurve curve(classCurve(predictions, 2, CurveDetail::Full), decision, 600);
        const double positives = rows.classWeights()[2];
        for (const double threshold : {0.0, 0.1, 0.5, 0.9}) {
            const Confusion confusion(predictions, {2, threshold});
            const CallOutcome outcome = curve.fromProbability(threshold);
            COMPARE_NEAR(outcome.calls, 2 * confusion.predicted(2), 1e-9);
            COMPARE_NEAR(outcome.profit, 2 * (10 * positives - confusion.cost(decision)), 1e-9);
            COMPARE_NEAR(curve.top(outcome.calls).profit, outcome.profit, 1e-9);
        }
        COMPARE_NEAR(curve.everybody().profit, 2 * (10 * positives - 3 * (300 - positives)), 1e-9);
        QCOMPARE(curve.top(0).profit, 0.0);
    }

    void driftIsThePopulationStabilityIndex()
    {
        const auto table = [](int rows, int blueInTen, int zerosInTwenty) {
            std::vector<std::string> colours;
            std::vector<double> flags;
            std::vector<std::string> classes;
            for (int row = 0; row < rows; ++row) {
                colours.emplace_back(row % 10 < blueInTen ? "blue" : "red");
                flags.push_back(row % 20 < zerosInTwenty ? 0 : 1);
                classes.emplace_back(row % 3 == 0 ? "yes" : "no");
            }
            return tableOf(
                {nominalColumn("colour", colours), numericColumn("flag", flags), nominalColumn("class", classes)});
        };
        TrainedModel trained = trainedOn(table(1000, 5, 1));
        const Drift drift = Drift::of(trained, DataView(table(1000, 7, 10)), RunContext());
        COMPARE_NEAR(drift.columns[0].index, 0.45 * std::log(0.5 / 0.05) + 0.45 * std::log(0.95 / 0.5), 1e-12);
        COMPARE_NEAR(drift.columns[1].index, 0.2 * std::log(0.7 / 0.5) + 0.2 * std::log(0.5 / 0.3), 1e-12);
        QCOMPARE(drift.columns[1].levelKey(), "moderate");
        QCOMPARE(drift.warning(*trained.schema), "Large drift from the training rows: flag.");
        QCOMPARE(Drift::of(trained, DataView(table(20, 8, 1)), RunContext()).columns[0].levelKey(), "unclear");
        QCOMPARE(Drift::of(trained, DataView(table(400, 5, 1)), RunContext()).columns[0].index, 0.0);

        QVERIFY(trained.profile->isOf(DataView(table(1000, 5, 1))) &&
                !trained.profile->isOf(DataView(table(1000, 5, 2))));
        Json older = trained.toJson();
        older.erase("profile");
        trained = TrainedModel::fromJson(older);
        VERIFY_CONTAINS(Drift::of(trained, DataView(table(50, 5, 1)), RunContext()).obstacle.c_str(), "Train it again");
    }

    void likeRowsShowNoDrift()
    {
        for (std::uint64_t seed = 1; seed <= 10; ++seed) {
            const DataView all(randomTable({.rows = 700, .missingShare = 0.05, .seed = seed}));
            const TrainedModel trained = trainModel(all.slice(0, 500), {}, Spec::parse("nb"), RunContext());
            for (const std::size_t end : {525U, 700U})
                QCOMPARE(Drift::of(trained, all.slice(500, end), RunContext()).warning(all.schema()), "");
        }
    }

    void sharesOfColumnsAddUpToTheScores()
    {
        const DataView small(
            tableOf({numericColumn("a", {1}), numericColumn("b", {2}), nominalColumn("class", {"x"})}));
        const std::vector<Contribution> lines = sharedAmongColumns(
            {{"other", "", {}, 2, {5}}, {"b × a", "", {1, 0}, 0.5, {4}}, {"b", "", {1}, 2, {3}}}, small, 0);
        QCOMPARE(lines.size(), 3U);
        QCOMPARE(contributionText(lines[1]), "b = 2");
        QVERIFY(lines[0].evidence[0] == 1 && lines[1].evidence[0] == 7 && lines[2].evidence[0] == 10);

        const Dataset table = randomTable({.missingShare = 0.1, .seed = 9});
        const DataView rows(table);
        for (const char* learner : {"interaction", "tan", "tree", "logistic", "hybrid"}) {
            const TrainedModel trained = trainedOn(table, learner);
            for (std::size_t row = 0; row < 20; ++row) {
                const Calculation calculation = calculate(*trained.model, rows, row, {2, 0}).value();
                double sum = calculation.priorPoints();
                for (const Contribution& line : sharedAmongColumns(calculation.explanation.contributions, rows, row))
                    sum += calculation.contrast.pointsOf(line);
                COMPARE_NEAR(sum, calculation.totalPoints(), 1e-9);
                QVERIFY(!QString::fromStdString(joined(mainReasons(trained, rows, row, {2, 0}, 9))).contains("×"));
            }
        }
    }

    void reasonsOfABatchAreThoseOfItsRows_data()
    {
        QTest::addColumn<QString>("learner");
        QTest::addColumn<QString>("step");
        QTest::addColumn<bool>("batched");
        QTest::newRow("joint terms") << "interaction" << "rare" << true;
        QTest::newRow("weights and filled cells") << "aiswnb" << "impute:method=mean" << true;
        QTest::newRow("dropped columns") << "nb" << "select:method=infogain,top=2" << true;
        QTest::newRow("mixed columns") << "nb" << "pca:method=correlation" << false;
        QTest::newRow("a tree") << "tree" << "rare" << false;
    }

    void reasonsOfABatchAreThoseOfItsRows()
    {
        QFETCH(QString, learner);
        QFETCH(QString, step);
        QFETCH(bool, batched);
        const Dataset table = randomTable({.rows = 300, .missingShare = 0.1, .seed = 4});
        const TrainedModel trained = trainedOn(table, qPrintable(learner), {Spec::parse(step.toStdString())});
        const PredictedFile file = predictRows(trained, {{}, DataView(table), {}}, RunContext());
        QCOMPARE(trained.model->visitLines(file.input.rows, [](auto, const Matrix&) {}), batched);
        const std::vector<RowIndex> listed = shuffledRows(table.rowCount(), 1);
        ReasonReader ofAll(file, 2);
        ReasonReader ofListed(file, 2, listed);
        const auto padded = [](std::vector<std::string> reasons) {
            reasons.resize(2);
            return reasons;
        };
        for (std::size_t place = 0; place < listed.size(); ++place) {
            QVERIFY(std::ranges::equal(ofAll.at(place), padded(file.reasons(place, 2))));
            QVERIFY(std::ranges::equal(ofListed.at(place),
                                       padded(file.reasons(listed[place], 2, trained.decision.positive))));
        }
    }

    void aFirstRowWithNoKnownCellLeavesTheOthersTheirReasons()
    {
        const Dataset table = randomTable({.numeric = 0});
        const auto withBlankFirstRow = [&](const char* learner) {
            const Column& first = table.column(0);
            return predicted("id," + first.attribute().name + ',' + table.column(1).attribute().name + "\n1,,\n2," +
                                 first.cellText(0) + ",\n",
                             {}, trainedOn(table, learner));
        };
        const PredictedFile file = withBlankFirstRow("tan");
        QVERIFY(file.hasReasons());
        QVERIFY(file.reasons(0, 3).empty());
        QCOMPARE(file.reasons(1, 3).size(), 1U);
        QVERIFY(!withBlankFirstRow("forest").hasReasons());
    }

    void aReasonSetsItsValueAgainstTheUsualOne()
    {
        TrainedModel trained = trainedOn(tableOf({numericColumn("age", {20, 22, 30, 50, 52}),
                                                  nominalColumn("plan", {"month", "month", "year", "year", "year"}),
                                                  nominalColumn("class", {"yes", "yes", "no", "no", "no"})}));
        const auto reasons = [&] {
            return QString::fromStdString(joined(predicted("age,plan\n21,month\n", {}, trained).reasons(0, 3)));
        };
        VERIFY_CONTAINS(reasons(), "age = 21, below the usual 30 (+");
        // ln((3/4) / (1/5)).
        VERIFY_CONTAINS(reasons(), "plan = month, not the usual year (+1.32)");
        trained.profile.reset();
        VERIFY_CONTAINS(reasons(), "plan = month (+1.32)");
    }
};

THYMUS_TEST(PuttingToWorkTest)

} // namespace thymus::test

#include "putting_to_work_test.moc"
