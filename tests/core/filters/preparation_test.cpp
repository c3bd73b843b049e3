#include "core/base/random.h"
#include "core/filters/preparation.h"
#include "core/learners/catalogue.h"
#include "core/learners/pipeline.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus::test {

class PreparationTest : public QObject {
    Q_OBJECT

    using Texts = std::vector<std::string>;
    static constexpr double gap = missingNumber;

    static Preparation steps(const Texts& texts)
    {
        Preparation preparation;
        for (const std::string& text : texts)
            preparation.push_back(Spec::parse(text));
        return preparation;
    }

    static DataView gappy()
    {
        return DataView(
            tableOf({numericColumn("x", {1, 2, gap, 9, gap, 4}), nominalColumn("w", {"p", "q", "q", "", "r", "q"}),
                     nominalColumn("class", {"a", "a", "a", "a", "b", "b"})}));
    }

    static DataView prepared(const Texts& texts, DataView rows = gappy(), const RunContext& context = RunContext())
    {
        FittedPreparation::fit(steps(texts), rows, context);
        return rows;
    }

    static Texts cells(const DataView& rows, std::size_t predictor)
    {
        Texts texts;
        for (std::size_t row = 0; row < rows.rowCount(); ++row)
            texts.push_back(rows.predictor(predictor).cellText(row));
        return texts;
    }

private slots:
    void fillsGaps()
    {
        QCOMPARE(cells(prepared({"impute"}), 0), (Texts{"1", "2", "4", "9", "4", "4"}));
        QCOMPARE(cells(prepared({"impute"}), 1)[3], "q");
        QCOMPARE(cells(prepared({"impute:method=median"}), 0)[2], "3");
        QCOMPARE(cells(prepared({"impute:method=median"}, gappy().withWeights({1, 1, 1, 5, 1, 1})), 0)[2], "9");
        QCOMPARE(cells(prepared({"impute:method=constant,number=-1"}), 0)[2], "-1");
        QCOMPARE(cells(prepared({"impute:method=constant,label=none"}), 1)[3], "none");
    }

    void missingCanBeAValueOfNumbersToo()
    {
        const DataView rows = prepared({"impute:method=own", "discretize:method=width,bins=2"});
        QCOMPARE(cells(rows, 0), (Texts{"(-inf, 5]", "(-inf, 5]", "(missing)", "(5, inf)", "(missing)", "(-inf, 5]"}));
        QCOMPARE(cells(rows, 1)[3], "(missing)");
    }

    void dropsTrainingRowsOnly()
    {
        DataView training = gappy();
        const auto fitted = FittedPreparation::fit(steps({"impute:method=drop"}), training, RunContext());
        QCOMPARE(cells(training, 0), (Texts{"1", "2", "4"}));
        QCOMPARE(fitted.apply(gappy()).rowCount(), 6U);
        VERIFY_CONTAINS(refusalOf([] { prepared({"impute:method=drop"}, gappy().slice(2, 5)); }), "leaves none");
    }

    void anOverrideWinsWhereverItStands()
    {
        for (const Texts& texts :
             {Texts{"impute", "impute:column=X,method=none"}, Texts{"impute:column=x,method=none", "impute"}}) {
            QCOMPARE(cells(prepared(texts), 0)[2], "");
            QCOMPARE(cells(prepared(texts), 1)[3], "q");
        }
        const RunContext context;
        QCOMPARE(cells(prepared({"impute:column=typo"}, gappy(), context), 0)[2], "");
        VERIFY_CONTAINS(context.warnings().at(0).c_str(), "typo");
    }

    void poolsRareLabels()
    {
        const Texts pooled{"(other)", "q", "q", "", "(other)", "q"};
        QCOMPARE(cells(prepared({"rare:count=3"}), 1), pooled);
        QCOMPARE(cells(prepared({"rare:method=percent,percent=21"}), 1), pooled);
        QCOMPARE(cells(prepared({"rare:method=percent,percent=20"}), 1), cells(gappy(), 1));
    }

    void balancesClasses()
    {
        QCOMPARE(prepared({"balance"}).classWeights(), (std::vector<double>{3, 3}));
        QCOMPARE(prepared({"balance:method=undersample"}).classWeights(), (std::vector<double>{2, 2}));
    }

    void repeatsAreWeightsForLearnersAndRowsForPeople()
    {
        const Texts oversample{"balance:method=oversample"};
        QVERIFY(std::ranges::equal(prepared(oversample).weights(), std::vector<double>{1, 1, 1, 1, 2, 2}));
        DataView shown = gappy();
        StepLog log;
        FittedPreparation::fit(steps(oversample), shown, RunContext(), &log);
        QVERIFY(std::ranges::equal(shown.sourceRows(), std::vector<RowIndex>{0, 1, 2, 3, 4, 4, 5, 5}));
        QCOMPARE(log.effects.at("balance"), "Rows: 6 → 8.");
    }

    void stepsRunInTheGivenOrder()
    {
        QCOMPARE(cells(prepared({"impute:method=constant", "scale:method=range"}), 0)[3], "1");
        QCOMPARE(cells(prepared({"impute:method=constant,number=-7", "scale:method=range"}), 0)[0], "0.5");
        QCOMPARE(cells(prepared({"scale:method=range", "impute:method=constant,number=-7"}), 0)[2], "-7");
    }

    void fourStepsKeepTheirUsualOrderUnlessTold()
    {
        const std::string cut = "discretize:method=cuts,cuts=3";
        QCOMPARE(cells(prepared({cut, "impute:method=constant"}), 0)[2], "(-inf, 3]");
        QCOMPARE(cells(prepared({cut + ",order=given", "impute:method=constant"}), 0)[2], "unknown");
    }

    void anyArrangementRunsAsArranged()
    {
        Random random(1);
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<const StepEntry*> order;
            Preparation preparation;
            for (const StepEntry& entry : preparationSteps()) {
                if (!entry.last && random.uniform() < 0.35) {
                    order.push_back(&entry);
                    preparation.push_back({entry.id, {{"order", "given"}}});
                }
            }
            random.shuffle(order);
            QVERIFY(runningOrder(arrangedSteps(preparation, order)) == order);
        }
    }

    void cutsAtGivenPoints()
    {
        QCOMPARE(cells(prepared({"discretize:method=cuts,cuts=2 4.5"}), 0),
                 (Texts{"(-inf, 2]", "(-inf, 2]", "", "(4.5, inf)", "", "(2, 4.5]"}));
        QCOMPARE(cells(prepared({"discretize:method=cuts,cuts=2/4.5", "impute:method=own"}), 0)[2], "(missing)");
        for (const char* wrong : {"4 2", "2 2", "two"})
            VERIFY_CONTAINS(refusalOf([&] { prepared({std::string("discretize:method=cuts,cuts=") + wrong}); }),
                            "rising");
        VERIFY_CONTAINS(refusalOf([] { prepared({"discretize:cuts=2"}); }), "method=cuts");
    }

    void refusesWrongSteps()
    {
        VERIFY_CONTAINS(refusalOf([] { prepared({"shrink"}); }), "discretize");
        VERIFY_CONTAINS(refusalOf([] { prepared({"impute:method=guess"}); }), "median");
        VERIFY_CONTAINS(refusalOf([] { prepared({"balance:column=x"}); }), "no setting");
        VERIFY_CONTAINS(refusalOf([] { prepared({"impute", "impute:method=own"}); }), "repeats");
    }

    void everyPipelineIgnoresTestRowsAndSurvivesSaving()
    {
        const auto beside = [](double number, const std::string& word) {
            return DataView(tableOf({numericColumn("x", {1, 2, gap, 4, 5, 6, gap, 8, number}),
                                     nominalColumn("w", {"p", "p", "", "p", "q", "s", "p", "q", word}),
                                     nominalColumn("class", {"a", "a", "a", "b", "a", "b", "b", "a", "b"})}));
        };
        for (const StepEntry& entry : preparationSteps()) {
            const ParameterInfo first = describeStep({entry.id, {}}).front();
            for (const ParameterChoice& method : first.choices) {
                const LearnerPtr learner =
                    makePipeline({{entry.id, {{first.text.key, method.key}}}}, Spec::parse("nb"));
                const DataView rows = beside(4.2, "p").slice(0, 8);
                const DataView other = beside(-1e6, "new").slice(0, 8);
                const ModelPtr model = learner->fit(rows, RunContext());
                const Matrix chances = predictProbabilities(*model, rows, RunContext());
                QVERIFY2(predictProbabilities(*learner->fit(other, RunContext()), other, RunContext()) == chances,
                         method.key.c_str());
                const ModelPtr loaded = loadModel(Json::parse(jsonText(saveModel(*model))), rows.sharedSchema());
                QVERIFY2(predictProbabilities(*loaded, rows, RunContext()) == chances, method.key.c_str());
            }
        }
    }

    void discretizingFirstEqualsTheModelsOwnBins()
    {
        const DataView rows(randomTable({.rows = 150, .missingShare = 0.1}));
        const ModelPtr outside =
            makePipeline(steps({"impute", "discretize"}), Spec::parse("nb"))->fit(rows, RunContext());
        const ModelPtr inside = makeLearner(Spec::parse("nb:numeric=mdl,missing=impute"))->fit(rows, RunContext());
        const Matrix got = predictProbabilities(*outside, rows, RunContext());
        const Matrix wanted = predictProbabilities(*inside, rows, RunContext());
        for (std::size_t cell = 0; cell < got.cells().size(); ++cell)
            COMPARE_NEAR(got.cells()[cell], wanted.cells()[cell], 1e-12);
    }

    void explanationShowsWhatTheCellBecame()
    {
        const ModelPtr model = makePipeline(steps({"impute"}), Spec::parse("nb"))->fit(gappy(), RunContext());
        QCOMPARE(model->explain(gappy(), 2).value().contributions.at(0).value, "missing → 4");
    }

    void refusesDamagedState()
    {
        const DataView rows = gappy();
        const Json saved =
            saveModel(*makePipeline(steps({"rare:count=2"}), Spec::parse("nb"))->fit(rows, RunContext()));
        for (const char* damage : {R"({"codes":[0,7,1]})", R"({"codes":[0]})", R"({"missing":9})", R"({"codes":[]})"}) {
            Json damaged = saved;
            damaged["filters"][0]["changes"][1].update(Json::parse(damage));
            QVERIFY2(!refusalOf([&] { loadModel(damaged, rows.sharedSchema()); }).isEmpty(), damage);
        }
    }
};

THYMUS_TEST(PreparationTest)

} // namespace thymus::test

#include "preparation_test.moc"
