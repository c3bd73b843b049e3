#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/filters/preparation.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/learners/pipeline.h"
#include "core/math/information.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace thymus::test {

/// Selection, scaling, PCA, outliers and SMOTE. The reference values are from WEKA 3.6, scikit-learn and pandas.
class ChangingColumnsTest : public QObject {
    Q_OBJECT

    using Names = std::vector<std::string>;

    static DataView sample(const std::string& name)
    {
        return DataView(readTable(sourceFile("resources/samples/" + name + ".csv"), {}, RunContext()).dataset);
    }

    static DataView after(const std::string& step, DataView rows)
    {
        FittedPreparation::fit({Spec::parse(step)}, rows, RunContext());
        return rows;
    }

    static ColumnRanking rankingOf(const std::string& step, DataView rows)
    {
        StepLog log;
        FittedPreparation::fit({Spec::parse(step)}, rows, RunContext(), &log);
        return log.reports.at(0).ranking;
    }

private slots:
    void rankingsAreWekas()
    {
        const std::vector<std::tuple<std::string, Names, double>> wanted{
            {"infogain", {"glucose", "bmi", "age", "insulin", "skin_fold"}, 0.1901},
            {"gainratio", {"glucose", "bmi", "age", "pregnancies"}, 0.0986},
            {"chi2", {"glucose", "age", "bmi", "insulin", "skin_fold"}, 191.476},
            {"relieff", {"glucose", "bmi", "skin_fold", "pregnancies"}, 0.02753}};
        for (const auto& [method, names, best] : wanted) {
            const ColumnRanking ranking = rankingOf("select:top=3,method=" + method, sample("diabetes"));
            for (std::size_t rank = 0; rank < names.size(); ++rank) {
                QCOMPARE(ranking[rank].name, names[rank]);
                QCOMPARE(ranking[rank].kept, rank < 3);
            }
            COMPARE_NEAR(ranking.front().score / best, 1, 1e-3);
        }
        QCOMPARE(after("select:method=cfs", sample("diabetes")).schema().predictorNames(),
                 (Names{"glucose", "bmi", "pedigree", "age"}));
    }

    void searchesLeaveOutCopiesAndNoise()
    {
        const Dataset signal = randomTable({.rows = 600, .numeric = 2, .nominal = 0, .classes = 2, .signal = 1.5});
        const Dataset noise = randomTable({.rows = 600, .numeric = 1, .nominal = 0, .signal = 0, .seed = 7});
        const auto renamed = [](const std::string& name, const Column& column) {
            return numericColumn(name, {column.numbers().begin(), column.numbers().end()});
        };
        const DataView rows(tableOf({renamed("noise", noise.column(0)), renamed("a", signal.column(0)),
                                     renamed("a", signal.column(0)), signal.columns().back()}));
        for (const std::string method : {"cfs", "forward", "backward"}) {
            QCOMPARE(after("select:method=" + method, rows).schema().predictorNames(), Names{"a"});
            QCOMPARE(after("select:top=1,method=" + method, sample("diabetes")).schema().predictorNames(),
                     Names{"glucose"});
        }
    }

    void termsNameRawPredictors()
    {
        const DataView rows = sample("iris");
        const ModelPtr selected =
            makePipeline({Spec::parse("select:top=2")}, Spec::parse("grwnb"))->fit(rows, RunContext());
        QCOMPARE(selected->summary().weights.at(1).predictors, std::vector<std::size_t>{3});
        QCOMPARE(selected->explain(rows, 0).value().contributions.at(0).predictors, std::vector<std::size_t>{2});
        const ModelPtr projected = makePipeline({Spec::parse("pca")}, Spec::parse("nb"))->fit(rows, RunContext());
        const Contribution first = projected->explain(rows, 0).value().contributions.at(0);
        QCOMPARE(first.name, "PC1");
        QCOMPARE(first.value, "-2.26454");
        QVERIFY(first.predictors.empty());
    }

    void scalesAsScikitLearn()
    {
        COMPARE_NEAR(after("scale", sample("iris")).predictor(0).number(0), -0.90068117, 1e-8);
        COMPARE_NEAR(after("scale:method=robust", sample("iris")).predictor(2).number(0), -0.84285714, 1e-8);
        COMPARE_NEAR(after("scale:method=range", sample("iris")).predictor(1).number(0), 0.625, 1e-8);
    }

    void projectsAsScikitLearn()
    {
        const DataView rows = after("pca", sample("iris"));
        QCOMPARE(rows.schema().predictorNames(), (Names{"PC1", "PC2"}));
        COMPARE_NEAR(rows.predictor(0).number(0), -2.26454173, 1e-7);
        COMPARE_NEAR(rows.predictor(1).number(0), 0.5057039, 1e-7);
        COMPARE_NEAR(rankingOf("pca", sample("iris"))[1].score, 23.030523, 1e-5);
        COMPARE_NEAR(after("pca:method=covariance", sample("iris")).predictor(0).number(0), -2.68420713, 1e-7);
        QCOMPARE(after("pca:variance=100", sample("iris")).predictorCount(), 4U);
        QCOMPARE(after("pca:top=1", sample("credit-g")).predictorCount(), 14U);
    }

    void aWideTableProjectsAsItsRepeatedRowsDo()
    {
        const DataView wide(randomTable({.rows = 8, .numeric = 20, .nominal = 0, .missingShare = 0.1}));
        std::vector<RowIndex> thrice = rowNumbers(24);
        for (RowIndex& row : thrice)
            row %= 8;
        const DataView few = after("pca:variance=100", wide);
        const DataView many = after("pca:variance=100", wide.subset(thrice));
        QCOMPARE(few.predictorCount(), 7U);
        for (std::size_t component = 0; component < 7; ++component)
            COMPARE_NEAR(few.predictor(component).number(3), many.predictor(component).number(3), 1e-8);
    }

    void extremeAndConstantNumbersStayFinite()
    {
        const DataView rows(
            tableOf({numericColumn("huge", {-1.7e308, 1.7e308, 1e308, 0}), numericColumn("flat", {0.1, 0.1, 0.1, 0.1}),
                     numericColumn("x", {1, 2, 4, 3}), nominalColumn("class", {"a", "a", "a", "b"})}));
        for (const char* step : {"scale", "scale:method=range", "scale:method=robust", "outliers", "pca",
                                 "pca:method=covariance", "balance:method=smote"}) {
            const DataView changed = after(step, rows);
            for (std::size_t predictor = 0; predictor < changed.predictorCount(); ++predictor) {
                for (std::size_t row = 0; row < changed.rowCount(); ++row)
                    QVERIFY2(std::isfinite(changed.predictor(predictor).number(row)), step);
            }
        }
    }

    void capsOrDropsOutliers()
    {
        DataView rows = sample("diabetes");
        const FittedPreparation dropping =
            FittedPreparation::fit({Spec::parse("outliers:method=drop")}, rows, RunContext());
        QCOMPARE(rows.rowCount(), 768U - 129U);
        QCOMPARE(dropping.apply(sample("diabetes")).rowCount(), 768U);
        QCOMPARE(std::ranges::max(after("outliers", sample("diabetes")).predictor(4).column().numbers()), 318.125);
        const DataView flags(
            tableOf({numericColumn("flag", {0, 0, 0, 0, 1}), nominalColumn("class", {"a", "a", "a", "a", "b"})}));
        QCOMPARE(after("outliers", flags).predictor(0).number(4), 1.0);
    }

    void smoteRowsLieBetweenNeighbours()
    {
        std::vector<double> x{0, 1, 2, 100, 101, 102};
        Names w{"p", "p", "q", "r", "r", "r"};
        Names classes(6, "rare");
        x.resize(66, 50);
        w.resize(66, "s");
        classes.resize(66, "usual");
        std::vector<double> gappy(66, 7);
        gappy[5] = missingNumber;
        const DataView rows(tableOf({numericColumn("x", x), nominalColumn("w", w), numericColumn("gappy", gappy),
                                     nominalColumn("class", classes)}));
        const DataView made = after("balance:method=smote,neighbours=2", rows);
        QCOMPARE(made.classWeights(), (std::vector<double>{60, 60}));
        std::set<double> distinct;
        for (std::size_t row = 66; row < made.rowCount(); ++row) {
            const RowIndex parent = made.sourceRows()[row];
            COMPARE_NEAR(made.predictor(0).number(row), parent < 3 ? 1 : 101, 1);
            QCOMPARE(made.predictor(1).cellText(row), parent < 3 ? "p" : w[parent]);
            QCOMPARE(made.predictor(2).cellText(row), parent == 5 ? "" : "7");
            distinct.insert(made.predictor(0).number(row));
        }
        QCOMPARE(distinct.size(), 54U);
        const DataView real = originalRows(made);
        QCOMPARE(real.rowCount(), 66U);
        QCOMPARE(real.predictor(0).number(4), 101.0);
        QCOMPARE(real.classWeights(), made.classWeights());
    }

    void balancingOnNoiseMakesNoModelConfident()
    {
        std::vector<Code> labels(900);
        for (std::size_t row = 0; row < labels.size(); row += 10)
            labels[row] = 1;
        const DataView rows =
            DataView(randomTable({.rows = 900, .numeric = 6, .classes = 2, .signal = 0})).withLabels(labels);
        for (const std::string method : {"oversample", "smote"}) {
            for (const std::string learner : {"aiswnb", "interaction", "tan", "network", "wanbia", "svm"}) {
                const ModelPtr model = makePipeline({Spec::parse("balance:method=" + method)}, Spec::parse(learner))
                                           ->fit(rows.slice(0, 400), RunContext());
                const Matrix chances = predictProbabilities(*model, rows.slice(400, 900), RunContext());
                const double meanChance = columnTotals(chances)[1] / 500;
                QVERIFY2(std::abs(meanChance - 0.5) < 0.15, phrase("%1 %2 %3", learner, method, meanChance).c_str());
            }
        }
    }

    void refusesDamagedState()
    {
        const DataView rows = sample("iris");
        const std::vector<std::pair<std::string, std::string>> damages{
            {"select", R"({"kept":[0,1,2,4]})"},
            {"select", R"({"kept":[]})"},
            {"pca", R"({"loadings":[[1]]})"},
            {"pca", R"({"predictors":[0,1,9]})"},
            {"pca", R"({"scales":[[0,0],[0,1],[0,1],[0,1]]})"},
            {"outliers", R"({"changes":[{"cap":[2,1]},null,null,null]})"}};
        for (const auto& [step, damage] : damages) {
            Json saved = saveModel(*makePipeline({Spec::parse(step)}, Spec::parse("nb"))->fit(rows, RunContext()));
            saved["filters"][0].update(Json::parse(damage));
            QVERIFY2(!refusalOf([&] { loadModel(saved, rows.sharedSchema()); }).isEmpty(), damage.c_str());
        }
    }
};

THYMUS_TEST(ChangingColumnsTest)

} // namespace thymus::test

#include "changing_columns_test.moc"
