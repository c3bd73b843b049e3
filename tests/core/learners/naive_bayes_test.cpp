#include "core/io/table_reader.h"
#include "core/learners/bayes/curve_density.h"
#include "core/learners/bayes/naive_bayes.h"
#include "core/learners/bayes/table_density.h"
#include "core/math/softmax.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

namespace thymus::test {

class NaiveBayesTest : public QObject {
    Q_OBJECT

    static ModelPtr fitted(const char* spec, const DataView& rows)
    {
        return makeLearner(Spec::parse(spec))->fit(rows, RunContext());
    }

    static Matrix chances(const char* spec, const DataView& training, const DataView& rows)
    {
        return predictProbabilities(*fitted(spec, training), rows, RunContext());
    }

    /// Five training rows, then a label and a class that only test rows have.
    static DataView colours()
    {
        return DataView(tableOf({nominalColumn("colour", {"red", "red", "blue", "blue", "", "green"}),
                                 nominalColumn("class", {"a", "a", "a", "b", "b", "c"})}));
    }

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    void countsByHand()
    {
        const DataView rows = colours();
        const Matrix laplace = chances("nb", rows.slice(0, 5), rows);
        COMPARE_NEAR(laplace(0, 0), (4 * 0.6) / (4 * 0.6 + 3 / 3.0), 1e-12);
        COMPARE_NEAR(laplace(4, 0), 4 / 7.0, 1e-12);
        COMPARE_NEAR(laplace(5, 0), 4 / 7.0, 1e-12);
        COMPARE_NEAR(chances("nb:smoothing=m-estimate", rows.slice(0, 5), rows)(0, 0),
                     (3.5 * 0.625) / (3.5 * 0.625 + 2.5 * 0.25), 1e-12);
        // The mode is "blue", the first of a tie.
        COMPARE_NEAR(chances("nb:missing=impute", rows.slice(0, 5), rows)(4, 0), (4 * 0.4) / (4 * 0.4 + 3 * 0.75),
                     1e-12);
    }

    void smoothEvidenceByHand()
    {
        const DataView rows = colours().slice(0, 5);
        const double prior = 3.5 / 6;
        COMPARE_NEAR(chances("nb:numeric=smooth", rows, rows)(0, 0), (2 + 2 * prior) / 4, 1e-12);
        COMPARE_NEAR(chances("nb:numeric=smooth", rows, rows)(4, 0), 2 * prior / 3, 1e-12);
    }

    void heldOutEvidenceEqualsRecounting()
    {
        const DataView rows = colours().slice(0, 5);
        const ClassCensus census(rows);
        const auto without = TableDensity::fit(rows.slice(1, 5), 0, {}, census);
        const auto with = TableDensity::fit(rows, 0, {}, census);
        const Code red = with->binning()->binOf(rows.predictor(0), 0);
        COMPARE_NEAR(with->heldOutEvidence(red, 0, 1), without->evidence()(red, 0), 1e-12);
    }

    void gaussianMatchesScikitLearn()
    {
        // GaussianNB(var_smoothing=0).predict_proba
        const DataView iris(readTable(sourceFile("resources/samples/iris.csv"), {}, RunContext()).dataset);
        const Matrix probabilities = chances("nb", iris, iris);
        COMPARE_NEAR(probabilities(52, 1), 0.456151323775, 1e-9);
        COMPARE_NEAR(probabilities(133, 1), 0.712645155099, 1e-9);
    }

    void unitsNeverMatter()
    {
        const auto chance = [](const char* spec, double scale, double shift) {
            std::vector<double> values{1, 2, 4, 3, 6, 7, 9, 5};
            for (double& value : values)
                value = value * scale + shift;
            const DataView rows(tableOf(
                {numericColumn("x", values), nominalColumn("class", {"a", "a", "a", "b", "b", "b", "single", "a"})}));
            return chances(spec, rows.slice(0, 7), rows)(7, 0);
        };
        for (const char* spec : {"nb", "nb:numeric=kernel", "nb:numeric=smooth,bins=3"}) {
            for (const double scale : {0x1p-700, 0x1p700})
                COMPARE_NEAR(chance(spec, scale, 0), chance(spec, 1, 0), 1e-6);
            COMPARE_NEAR(chance(spec, 1, 1e10), chance(spec, 1, 0), 1e-5);
        }
    }

    void varianceCanDivideByOneLess()
    {
        const DataView rows(
            tableOf({numericColumn("x", {1, 3, 10, 20}), nominalColumn("class", {"a", "a", "b", "b"})}));
        const auto density = CurveDensity::fit(rows, 0, {.sampleVariance = true}, ClassCensus(rows));
        COMPARE_NEAR(dynamic_cast<const GaussianDensity&>(*density).bells()[0].deviation, std::sqrt(2.0), 1e-12);
    }

    void anAbsentClassNeverWins()
    {
        const DataView rows(tableOf(
            {numericColumn("x", {1, 2, 8, 9, 5, 1e4}), nominalColumn("class", {"a", "a", "b", "b", "c", "c"})}));
        for (const char* spec : {"nb", "nb:numeric=kernel", "nb:numeric=width", "aiswnb", "interaction"}) {
            const Matrix probabilities = chances(spec, rows.slice(0, 4), rows);
            QVERIFY2(probabilities(4, 2) < 1e-9 && probabilities(5, 2) < 1e-9, spec);
        }
    }

    void damagedModelsAreRefused()
    {
        const DataView rows(randomTable({}));
        const auto refusal = [&](const char* spec, const char* place, const Json& value) {
            Json state = saveModel(*fitted(spec, rows));
            state[Json::json_pointer(place)] = value;
            return refusalOf([&] { loadModel(state, rows.sharedSchema()); });
        };
        VERIFY_CONTAINS(refusal("nb", "/terms/0/predictor", 99), "index");
        VERIFY_CONTAINS(refusal("nb", "/terms/0/predictor", 4), "column type");
        VERIFY_CONTAINS(refusal("nb", "/terms/0/curves/0/deviation", 0), "spread");
        VERIFY_CONTAINS(refusal("nb", "/terms/4/evidence", {1, 2}), "table size");
        VERIFY_CONTAINS(refusal("nb", "/weights/0", 1e300), "score");
        VERIFY_CONTAINS(refusal("nb:numeric=kernel", "/terms/0/curves/0/shares/0", -1), "shares");
        VERIFY_CONTAINS(refusal("interaction", "/terms/0/evidence", "AAAA"), "table size");
        VERIFY_CONTAINS(refusal("interaction", "/terms/0/axes/0", 9999), "index");
        VERIFY_CONTAINS(refusal("interaction", "/axes/0/slots/0", 9999), "index");
    }
};

THYMUS_TEST(NaiveBayesTest)

} // namespace thymus::test

#include "naive_bayes_test.moc"
