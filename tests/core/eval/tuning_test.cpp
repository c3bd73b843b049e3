#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/eval/evaluation.h"
#include "core/eval/importance.h"
#include "core/eval/training.h"
#include "core/eval/tuning.h"
#include "core/learners/catalogue.h"
#include "core/learners/variants.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

namespace thymus::test {

/// Several values of a parameter, names, and permutation importance.
class TuningTest : public QObject {
    Q_OBJECT

    /// The class is the sign of `signal`, wrong in a share of the rows.
    static DataView signalAndNoise(int count, double flipped)
    {
        Random random(4);
        std::vector<double> signal;
        std::vector<double> noise;
        std::vector<std::string> classes;
        for (int row = 0; row < count; ++row) {
            signal.push_back(random.normal());
            noise.push_back(random.normal());
            classes.emplace_back((signal.back() > 0) == (random.uniform() >= flipped) ? "up" : "down");
        }
        return DataView(
            tableOf({numericColumn("noise", noise), numericColumn("signal", signal), nominalColumn("class", classes)}));
    }

    static QString texts(const std::vector<Spec>& specs)
    {
        QStringList list;
        for (const Spec& spec : specs)
            list << spec.text().c_str();
        return list.join(' ');
    }

private slots:
    void listsBecomeCandidatesOrVariants()
    {
        QCOMPARE(texts(tuningCandidates(Spec::parse("knn:k=1|3|1,votes=equal|distance,tune-by=auc,name=a|b"))),
                 "knn:k=1,votes=equal knn:k=1,votes=distance knn:k=3,votes=equal knn:k=3,votes=distance");
        QVERIFY(tunedKeys(Spec::parse("network:file=a|b.bif")).empty());
        const std::vector<Spec> learners{{"nb", {}}, Spec::parse("knn:name=Near"), {"adaboost", {}}};
        QCOMPARE(texts(tunedLearners(learners, ValueList::parse("k=1, 3"))), "nb knn:k=1|3,name=Near adaboost");
        QCOMPARE(texts(sweptLearners(learners, ValueList::parse("k=1,3"))),
                 "nb knn:k=1,name=Near (k=1) knn:k=3,name=Near (k=3) adaboost");
        QCOMPARE(tuningCandidates(tunedLearners(learners, ValueList::parse("base.depth=1,2")).back()).size(), 2U);
        QCOMPARE(describeParameters(Spec::parse("knn:k=1|3")).front().value, "1|3");
        std::vector<std::string> scores = describeParameters(Spec::parse("knn:k=1|3")).back().choiceKeys();
        scores.erase(scores.begin());
        QCOMPARE(scores, criterionKeys());
    }

    void wrongListsAreRefused()
    {
        const auto refusal = [](const std::string& list) {
            return refusalOf([&] { tunedLearners({{"knn", {}}}, ValueList::parse(list)); });
        };
        VERIFY_CONTAINS(refusal("k"), "key=value,value");
        VERIFY_CONTAINS(refusal("depth=1,2"), "Use one of: k, votes.");
        VERIFY_CONTAINS(refusal("k=1,0"), "not \"0\"");
        VERIFY_CONTAINS(refusalOf([] { checkLearner(Spec::parse("knn:k=1|2,tune-by=luck")); }), "cannot be \"luck\"");
        VERIFY_CONTAINS(
            refusalOf([] { checkLearner(Spec::parse("forest:trees=1|2|3|4|5|6,depth=1|2|3|4|5|6,leaf=1|2|3|4|5|6")); }),
            "At most 200");
        VERIFY_CONTAINS(refusalOf([] { checkNamesDiffer({Spec::parse("nb:name=Random forest"), {"forest", {}}}); }),
                        "Two models are named");
    }

    void theModelIsTheChosenCandidate()
    {
        const DataView rows = signalAndNoise(400, 0.2);
        const TrainedModel tuned = trainModel(rows, {}, Spec::parse("knn:k=1|25|400"), RunContext());
        QCOMPARE(tuned.tuning->settingsAt(tuned.tuning->chosen), "k=25");
        // One neighbour is right with probability 0.8² + 0.2², and all rows together give a guess.
        COMPARE_NEAR(tuned.tuning->points[0].score, 0.68, 0.07);
        COMPARE_NEAR(tuned.tuning->points[1].score, 0.8, 0.06);
        COMPARE_NEAR(tuned.tuning->points[2].score, 0.5, 0.06);
        QVERIFY(tuned.model->state() == trainModel(rows, {}, Spec::parse("knn:k=25"), RunContext()).model->state());
        QVERIFY(TrainedModel::fromJson(Json::parse(jsonText(tuned.toJson()))).tuning->toJson() ==
                tuned.tuning->toJson());
        const ThreadLimit alone(1);
        QVERIFY(tune(rows, {}, tuned.spec, RunContext()).toJson() == tuned.tuning->toJson());
    }

    void innerFoldsFitThePreparationAgain()
    {
        // Cuts from all rows of so many noise columns would foretell the inner test rows.
        const DataView rows(randomTable({.rows = 60, .numeric = 400, .nominal = 0, .classes = 2, .signal = 0}));
        for (const Tuning::Point& point :
             tune(rows, {Spec::parse("discretize")}, Spec::parse("knn:k=3|7"), RunContext()).points)
            QVERIFY(point.score < 0.68);
    }

    void tuningOnNoiseScoresChance()
    {
        double mean = 0;
        for (std::uint64_t seed = 1; seed <= 8; ++seed) {
            const DataView rows(randomTable({.rows = 60, .classes = 2, .signal = 0, .seed = seed}));
            const Experiment experiment{
                {Spec::parse("knn:k=1|2|3|5|7|9|13|17,votes=equal|distance")}, {}, {.folds = 3}};
            mean += evaluate(rows, experiment, RunContext()).results[0].metrics.accuracy / 8;
        }
        COMPARE_NEAR(mean, 0.5, 0.06);
    }

    void tinyTablesStillFit()
    {
        const DataView rows = signalAndNoise(40, 0);
        for (const std::size_t count : {1, 2, 3})
            QVERIFY(preparedLearner({}, Spec::parse("knn:k=1|3"))->fit(rows.slice(0, count), RunContext()) != nullptr);
    }

    void importanceIsMeasuredOnUnseenRows()
    {
        const DataView rows = signalAndNoise(600, 0.1);
        for (const char* learner : {"nb", "knn:k=1", "forest:trees=20"}) {
            const Importance found = crossValidatedImportance(rows, {}, Spec::parse(learner), RunContext());
            QCOMPARE(found.testedRows, 600U);
            QCOMPARE(found.predictors[0].name, "signal");
            COMPARE_NEAR(found.predictors[0].accuracyLost, 0.35, 0.08);
            COMPARE_NEAR(found.predictors[1].accuracyLost, 0, 0.06);
        }
        // On its own training rows, one neighbour seems to need the noise.
        const ModelPtr model = makeLearner(Spec::parse("knn:k=1"))->fit(rows, RunContext());
        QVERIFY(permutationImportance(*model, rows, RunContext()).predictors[1].accuracyLost > 0.1);
        VERIFY_CONTAINS(refusalOf([&] { permutationImportance(*model, rows.slice(0, 1), RunContext()); }),
                        "Too few rows");
    }
};

THYMUS_TEST(TuningTest)

} // namespace thymus::test

#include "tuning_test.moc"
