#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/eval/training.h"
#include "core/explain/reasons.h"
#include "core/explain/textbook.h"
#include "core/explain/word_ranking.h"
#include "core/explain/word_shares.h"
#include "core/filters/words.h"
#include "core/learners/catalogue.h"
#include "core/learners/text/dual_descent.h"
#include "core/learners/text/presence_term.h"
#include "core/math/softmax.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/texts.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace thymus::test {

class TextLearnersTest : public QObject {
    Q_OBJECT

    static Dataset fruit() { return textTable({"Red red apple", "red pear apple", "blue sky red"}, {"a", "a", "b"}); }

    static double chanceOfFirst(const TrainedModel& trained, const std::string& text)
    {
        return rowProbabilities(*trained.model, rowOfTexts(trained.schema, {text}), 0).front();
    }

    static Matrix chances(const TrainedModel& trained, const DataView& rows)
    {
        return predictProbabilities(*trained.model, rows, RunContext());
    }

    static DataView asWords(const Dataset& table)
    {
        const DataView rows(table);
        return fitWordPlan({.counted = false}, rows, RunContext())->apply(rows);
    }

    static double accuracy(const Matrix& probabilities, const DataView& rows)
    {
        double correct = 0;
        for (std::size_t row = 0; row < rows.rowCount(); ++row)
            correct += std::cmp_equal(argMax(probabilities.row(row)), rows.labels()[row]) ? 1 : 0;
        return correct / static_cast<double>(rows.rowCount());
    }

private slots:
    /// Five words are known. Class a has 6 and class b has 3, and the priors are 3/5 and 2/5.
    void followsTheTextbook()
    {
        const auto check = [](const std::string& learner, double a, double b) {
            COMPARE_NEAR(chanceOfFirst(trainedOn(fruit(), learner), "red RED sky moon"), 3 * a / (3 * a + 2 * b),
                         1e-12);
        };
        check("nb", 4.0 / 11 * 4 / 11 * 1 / 11, 2.0 / 8 * 2 / 8 * 2 / 8);
        check("nb:text=bernoulli", 3.0 * 1 * 1 * 2 * 3 / 1024, 2.0 * 2 * 2 * 2 * 1 / 243);
        check("nb:text=complement", 8.0 / 2 * 8 / 2 * 8 / 2, 11.0 / 4 * 11 / 4 * 11 / 1);
        COMPARE_NEAR(chanceOfFirst(trainedOn(fruit(), "nb:text=bernoulli"), ""), 0.6, 1e-12);
    }

    void showsTheTextbookSumByWord()
    {
        const TrainedModel trained = trainedOn(fruit(), "nb");
        const DataView row = rowOfTexts(trained.schema, {"red RED sky moon"});
        const std::vector<Contribution> parts = calculate(*trained.model, row, 0, {0, 1})->explanation.contributions;
        QCOMPARE(parts.size(), 3U);
        QCOMPARE(parts[0].value, "\"sky\"");
        COMPARE_NEAR(parts[0].evidence[0], std::log(1.0 / 11), 1e-12);
        QCOMPARE(parts[1].value, "\"red\" × 2");
        COMPARE_NEAR(parts[1].evidence[1], 2 * std::log(2.0 / 8), 1e-12);
        QCOMPARE(mainReasons(trained, row, 0, {1, 0}, 3), std::vector<std::string>{"text = \"sky\" (+1.01)"});
    }

    void showsTheTextbookFractions()
    {
        const TrainedModel trained = trainedOn(fruit(), "nb");
        const auto tables = trained.model->probabilityTables();
        QVERIFY(tables);
        const Explanation explanation = trained.model->explain(rowOfTexts(trained.schema, {"red RED moon"}), 0).value();
        const Table product = productTable(*trained.schema, *tables, explanation);
        QCOMPARE(product.rows[2],
                 (std::vector<std::string>{"text = \"RED\"", "(3 + 1)/(6 + 5) = 0.3636", "(1 + 1)/(3 + 5) = 0.25"}));
        QCOMPARE(product.rows[3], (std::vector<std::string>{"text = \"moon\"", "1", "1"}));
        // 3/5 × (4/11)² against 2/5 × (2/8)².
        QCOMPARE(product.rows.back()[1], "0.7604");
    }

    /// Without row 0 and its copy, a has "x y" and b has "y z": only x is known, with a = 1/2 and V = 4.
    void leavesOutARowAndItsCopies()
    {
        const DataView rows = asWords(textTable({"x own", "x own", "x y", "y z"}, {"a", "a", "a", "b"}));
        std::array<float, 2> evidence{};
        PresenceTerm::fit(rows, 0, RunContext())->heldOutWriter(rows)(0, 1, evidence.data(), 1);
        COMPARE_NEAR(evidence[0] - evidence[1], std::log(1.5 / 4) - std::log(0.5 / 4), 1e-6);
    }

    /// At the optimum, w = 2 cost × the sum of max(0, 1 - y score) y x.
    void dualDescentReachesTheOptimum()
    {
        for (const std::size_t classes : {2, 3, 18}) {
            const DataView rows = asWords(randomTexts(90, classes, 0.2));
            const ColumnView cells = rows.predictor(0);
            const std::size_t features = featureCount(cells.attribute());
            const ScaledFeatures group{cells, std::vector(features, 1.0F), std::vector(90, 0.3F)};
            std::vector<float> lengths;
            lengths.reserve(90);
            for (std::size_t row = 0; row < 90; ++row)
                lengths.push_back(0.09F * static_cast<float>(sparseRow(cells, row).size()));
            const LinearWeights found =
                solveDual({rows, rowNumbers(90), {&group, 1}, lengths, 0.5}, 1e-6, RunContext());

            const std::size_t c = classes - 1;
            std::vector<double> expected(features);
            for (std::size_t row = 0; row < 90; ++row) {
                double score = found.intercepts[c];
                for (const FeatureId feature : sparseRow(cells, row).features)
                    score += 0.3 * found.weights[0][feature * classes + c];
                const double sign = std::cmp_equal(rows.labels()[row], c) ? 1 : -1;
                for (const FeatureId feature : sparseRow(cells, row).features)
                    expected[feature] += std::max(0.0, 1 - sign * score) * sign * 0.3;
            }
            for (std::size_t feature = 0; feature < features; ++feature)
                COMPARE_NEAR(found.weights[0][feature * classes + c], expected[feature], 2e-3);
        }
    }

    void everyLearnerTakesText_data()
    {
        QTest::addColumn<QString>("learner");
        for (const LearnerEntry& entry : catalogue().learners) {
            if (entry.capabilities.text != TextInput::Unused)
                QTest::newRow(entry.id.c_str()) << entry.id.c_str();
        }
    }

    /// It learns, is blind to the test rows of its column, and gives the same answers once saved.
    void everyLearnerTakesText()
    {
        QFETCH(QString, learner);
        const Spec spec = Spec::parse(learner.toStdString());
        const bool wide = learnerEntry(spec.id).capabilities.text == TextInput::Columns;
        const Preparation steps = wide ? Preparation{Spec::parse("words:top=20,weighting=presence")} : Preparation();
        const DataView all(randomTexts(210, 3, 0.4));
        const DataView test = all.slice(150, 210);
        const TrainedModel trained = trainModel(all.slice(0, 150), steps, spec, RunContext());
        const Matrix expected = chances(trained, test);
        QVERIFY(accuracy(expected, test) > 0.8);
        QCOMPARE(chances(trainModel(DataView(randomTexts(150, 3, 0.4)), steps, spec, RunContext()), test), expected);
        const Json stored = Json::parse(jsonText(trained.toJson()));
        QCOMPARE(chances(TrainedModel::fromJson(stored), test), expected);
        QVERIFY(stored["schema"]["predictors"][0]["labels"].empty());
    }

    void threadsChangeNothing()
    {
        const auto answers = [](std::size_t threads) {
            const ThreadLimit limit(threads);
            const Dataset table = randomTexts(8000, 2, 0.05);
            return chances(trainedOn(table, "interaction"), DataView(table).slice(0, 50));
        };
        QCOMPARE(answers(1), answers(4));
    }

    void noiseAndCopiesGiveNoConfidence()
    {
        const DataView once(randomTexts(200, 2, 0));
        std::vector<RowIndex> twice(400);
        for (RowIndex row = 0; row < twice.size(); ++row)
            twice[row] = row / 2;
        for (const char* learner : {"aiswnb", "interaction"}) {
            const TrainedModel trained = trainModel(once.subset(twice), {}, Spec::parse(learner), RunContext());
            const Matrix found = chances(trained, DataView(randomTexts(100, 2, 0, 7)));
            QVERIFY2(std::ranges::max(found.cells()) < 0.8, learner);
        }
    }

    void wordsAddUpToTheScore()
    {
        const Dataset texts = randomTexts(120, 3, 0.2);
        Random random(3);
        std::vector<double> amounts;
        for (const Code label : texts.column(1).codes())
            amounts.push_back(label + random.normal());
        const Dataset table = tableOf({texts.columns()[0], numericColumn("amount", amounts), texts.columns()[1]});
        const DataView rows(table);
        for (const char* learner : {"nb", "nb:text=bernoulli", "aiswnb", "interaction"}) {
            for (const char* step : {"", "words:ngrams=3,runs=true,weighting=tfidf,stem=english"}) {
                const TrainedModel trained = trainedOn(table, learner, step);
                std::array<double, 3> scores{};
                trained.model->logScores(rows.slice(5, 6), scores);
                const WordScores found = scoreWords(*trained.model, rows, 5, {2, 0});
                QCOMPARE(found.texts.at(0).words.size(), 12U);
                COMPARE_NEAR(found.prior + found.words + found.others, scores[2] - scores[0], 1e-9);
                // Only the absent words of Bernoulli's model belong to no word.
                const Calculation calculation = calculate(*trained.model, rows, 5, {2, 0}).value();
                QCOMPARE(
                    std::ranges::count(calculation.explanation.contributions, "(absent words)", &Contribution::value),
                    QString(learner).contains("bernoulli") ? 1 : 0);
            }
        }
    }

    void aTypedTextIsScoredWithoutTheOtherColumns()
    {
        const Dataset texts = fruit();
        const Dataset table =
            tableOf({texts.columns()[0], numericColumn("x", {1, 2, missingNumber}), texts.columns()[1]});
        COMPARE_NEAR(chanceOfFirst(trainedOn(table, "nb:numeric=width,missing=value"), "red"),
                     chanceOfFirst(trainedOn(texts, "nb"), "red"), 1e-12);
    }

    void ranksTheWordsOfEachClass()
    {
        const Dataset table = randomTexts(300, 2, 0.2);
        for (const char* learner : {"nb", "interaction"}) {
            const WordRanking ranking = rankWords(*trainedOn(table, learner).model, DataView(table), RunContext());
            for (std::size_t rank = 0; rank < 5; ++rank) {
                QVERIFY(ranking.words[0][rank].text.starts_with("aown"));
                QVERIFY(ranking.words[1][rank].text.starts_with("bown"));
            }
        }
    }

    void textsWithoutWordsDoNoHarm()
    {
        const Dataset table = textTable({"", "?", "", "!"}, {"a", "b", "a", "b"});
        for (const char* learner : {"nb", "nb:text=complement", "aiswnb", "interaction", "tree", "tan", "cfw"}) {
            for (const char* step : {"", "words"})
                COMPARE_NEAR(chanceOfFirst(trainedOn(table, learner, step), "new words"), 0.5, 0.49);
        }
    }

    void refusesADamagedModel()
    {
        const Json whole = trainedOn(fruit(), "interaction").toJson();
        for (const char* place : {"/model/filters/0/texts/0/vocabularies/0/names", "/model/model/terms/0/cells",
                                  "/model/model/terms/3/masses", "/model/filters/0/texts/0/rules/stemmer"}) {
            Json damaged = whole;
            damaged.at(Json::json_pointer(place)) = "AAAA";
            QVERIFY2(!refusalOf([&] { TrainedModel::fromJson(damaged); }).isEmpty(), place);
        }
    }
};

THYMUS_TEST(TextLearnersTest)

} // namespace thymus::test

#include "text_learners_test.moc"
