#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/learners/bayes/naive_bayes.h"
#include "core/learners/immune/population_search.h"
#include "core/math/softmax.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace thymus::test {

class ImmuneTest : public QObject {
    Q_OBJECT

    /// By the definitions, in double precision, through the scorer that makes predictions.
    static double plainAffinity(const BayesParts& model, const DataView& rows, Affinity affinity)
    {
        const Matrix p = predictProbabilities(BayesModel(model), rows, RunContext());
        const std::span<const Code> labels = rows.labels();
        const std::span<const double> weights = rows.weights();
        double sum = 0;
        double total = 0;
        for (std::size_t row = 0; row < p.rows(); ++row) {
            const auto own = static_cast<std::size_t>(labels[row]);
            double wins = 0;
            double others = 0;
            for (std::size_t other = 0; other < p.rows() && affinity == Affinity::Auc; ++other) {
                const double weight = labels[other] != labels[row] ? weights[other] : 0;
                wins += p(row, own) > p(other, own) ? weight : 0;
                others += weight;
            }
            sum += weights[row] * (affinity == Affinity::Auc        ? wins / others
                                   : affinity == Affinity::Accuracy ? (argMax(p.row(row)) == own ? 1 : 0)
                                                                    : std::log(p(row, own)));
            total += weights[row];
        }
        return sum / total;
    }

    static std::vector<Antibody> randomAntibodies(std::size_t count, std::size_t terms, std::uint64_t seed)
    {
        Random random(seed);
        std::vector<Antibody> antibodies(count, {std::vector<double>(terms)});
        for (Antibody& antibody : antibodies)
            std::ranges::generate(antibody.weights, [&] { return random.uniform(0, 1.5); });
        return antibodies;
    }

    static Trace traceOf(const char* spec, const DataView& rows, const RunContext& context = RunContext())
    {
        TraceRecorder recorder;
        makeLearner(Spec::parse(spec))->fit(rows, context.withTrace(&recorder));
        return recorder.snapshot();
    }

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    void kernelMatchesThePlainReference()
    {
        for (const std::size_t classes : {2, 3, 7}) {
            DataView rows(randomTable(
                {.rows = 301, .numeric = classes + 2, .classes = classes, .signal = 0.5, .missingShare = 0.1}));
            std::vector<double> weights(rows.rowCount(), 1);
            std::fill_n(weights.begin(), 100, 0.5);
            rows = rows.withWeights(weights);
            BayesParts model = fitNaiveBayes(rows, {}, RunContext());
            const MarginTable antigens = marginsOf(model, rows, false, RunContext());
            const WeightPenalty none;
            for (const Affinity affinity : {Affinity::LogLikelihood, Affinity::Accuracy, Affinity::Auc}) {
                // Eight fill a group of five, a pair and a single.
                std::vector<Antibody> antibodies = randomAntibodies(8, model.terms.size(), classes);
                AffinityMeter(antigens, affinity, none).measure(antibodies, {}, RunContext());
                for (const Antibody& antibody : antibodies) {
                    model.weights = antibody.weights;
                    // Rounding may tip one row that lies on the boundary.
                    COMPARE_NEAR(antibody.fitness, plainAffinity(model, rows, affinity),
                                 affinity == Affinity::Accuracy ? 0.0041 : 0.001);
                }
            }
        }
    }

    void thousandsOfTermsDoNotOverflow()
    {
        const DataView rows(randomTable({.rows = 40, .numeric = 3000, .classes = 2, .signal = 3}));
        const BayesParts model = fitNaiveBayes(rows, {}, RunContext());
        const MarginTable antigens = marginsOf(model, rows, false, RunContext());
        std::vector<Antibody> antibodies = randomAntibodies(3, model.terms.size(), 1);
        AffinityMeter(antigens, Affinity::Accuracy, WeightPenalty()).measure(antibodies, {}, RunContext());
        for (const Antibody& antibody : antibodies)
            QCOMPARE(antibody.fitness, 1.0);
    }

    void gradientMatchesThePlainReference()
    {
        const DataView rows(randomTable({.rows = 100}));
        BayesParts model = fitNaiveBayes(rows, {}, RunContext());
        const MarginTable margins = marginsOf(model, rows, false, RunContext());
        const std::vector<float> weights(6, 1);
        std::vector<float> residuals(MarginTable::blockRows * 2);
        std::vector<double> gradient(6);
        const double loss = -100 * plainAffinity(model, rows, Affinity::LogLikelihood);
        COMPARE_NEAR(lossWithGradient(margins.block(0), weights.data(), residuals.data(), gradient.data()), loss, 0.02);
        for (std::size_t term = 0; term < 5; ++term) {
            model.weights[term] += 1e-6;
            COMPARE_NEAR(gradient[term], (-100 * plainAffinity(model, rows, Affinity::LogLikelihood) - loss) / 1e-6,
                         0.05);
            model.weights[term] = 1;
        }
    }

    void theStartOfASampleHasTheClassSharesOfASortedTable()
    {
        constexpr std::size_t classes = 40;
        std::vector<std::string> labels(120'000);
        for (std::size_t row = 0; row < labels.size(); ++row)
            labels[row] = std::to_string(row * classes / labels.size());
        const DataView rows(
            tableOf({numericColumn("x", std::vector<double>(labels.size())), nominalColumn("class", labels)}));
        // Each class expects 100 rows, with a standard deviation of 10.
        for (const double count : shuffledSample(rows, rows.rowCount(), 1).slice(0, 100 * classes).classWeights())
            COMPARE_NEAR(count, 100, 35);
    }

    void aRaceDropsOnlyLosers()
    {
        const DataView rows(randomTable({.rows = 20000}));
        const MarginTable antigens =
            marginsOf(fitNaiveBayes(rows, {}, RunContext()), shuffledSample(rows, 20000, 1), false, RunContext());
        const WeightPenalty none;
        const AffinityMeter meter(antigens, Affinity::LogLikelihood, none);
        std::vector<Antibody> parents = randomAntibodies(40, 5, 1);
        std::vector<Antibody> raced = randomAntibodies(40, 5, 2);
        std::vector<Antibody> exact = raced;
        meter.measure(parents, {}, RunContext());
        meter.measure(exact, {}, RunContext());
        meter.measure(raced, parents, RunContext());
        QVERIFY(std::ranges::any_of(raced, [](const Antibody& antibody) { return std::isinf(antibody.fitness); }));
        for (std::size_t index = 0; index < raced.size(); ++index)
            QVERIFY(std::isinf(raced[index].fitness) ? exact[index].fitness < parents[index].fitness
                                                     : raced[index].fitness == exact[index].fitness);
    }

    void estimatesFollowTheWholeTable()
    {
        const DataView rows(randomTable({.rows = 30000}));
        const MarginTable antigens =
            marginsOf(fitNaiveBayes(rows, {}, RunContext()), shuffledSample(rows, 30000, 1), false, RunContext());
        WeightPenalty penalty;
        penalty.add(5, 0.5, 30);
        const AffinityMeter meter(antigens, Affinity::LogLikelihood, penalty);
        QVERIFY(meter.canEstimate());
        Antibody best{std::vector(5, 0.9)};
        meter.measure({&best, 1}, {}, RunContext());
        std::vector<Antibody> estimated = randomAntibodies(40, 5, 2);
        for (Antibody& antibody : estimated)
            std::ranges::for_each(antibody.weights, [](double& weight) { weight = 0.85 + weight / 10; });
        std::vector<Antibody> exact = estimated;
        meter.measure(exact, {}, RunContext());
        meter.estimate(estimated, best, meter.missedSlope(best.weights, RunContext()), RunContext());
        for (std::size_t index = 0; index < exact.size(); ++index)
            COMPARE_NEAR(estimated[index].fitness, exact[index].fitness, 6e-5);
        meter.confirm(estimated, best.fitness, RunContext());
        QCOMPARE(std::ranges::max(estimated, {}, &Antibody::fitness).fitness,
                 std::ranges::max(exact, {}, &Antibody::fitness).fitness);
    }

    void copiesOfAColumnShareOneWeight()
    {
        const Dataset table = randomTable({.rows = 2000, .numeric = 2, .nominal = 0});
        const auto& columns = table.columns();
        const DataView rows(tableOf({columns[0], columns[0], columns[0], columns[1], columns[2]}));
        const auto weights = makeLearner(Spec::parse("aiswnb"))->fit(rows, RunContext())->summary().weights;
        COMPARE_NEAR(weights[0].weight + weights[1].weight + weights[2].weight, 1, 0.2);
        COMPARE_NEAR(weights[3].weight, 1, 0.2);
    }

    void traceRisesFromGenerationZero()
    {
        for (const char* spec :
             {"aiswnb:generations=20,patience=0", "aiswnb:preset=paper,affinity=cll,generations=20,patience=0"}) {
            const Trace trace = traceOf(spec, DataView(randomTable({})));
            QCOMPARE(trace.points.size(), 21U);
            QCOMPARE(trace.weightNames.size(), 5U);
            QVERIFY(trace.points.back().values[0] > trace.points.front().values[0]);
            double best = 0;
            for (const TracePoint& point : trace.points) {
                QVERIFY(best <= point.values[0] && point.values[0] <= 1);
                QVERIFY(point.values[2] <= point.values[1] + 1e-12 && point.values[1] <= point.values[0]);
                QVERIFY(point.low[0] <= point.weights[0] && point.weights[0] <= point.high[0]);
                best = point.values[0];
            }
        }
    }

    void wrappingUpKeepsTheFirstGeneration()
    {
        std::stop_source wrapUp;
        wrapUp.request_stop();
        const Trace trace = traceOf("aiswnb", DataView(randomTable({})), RunContext(1, {}, wrapUp.get_token()));
        QCOMPARE(trace.points.size(), 1U);
        QVERIFY(trace.points[0].values[0] >= trace.layout.reference.value());
    }

    void theProcessorChangesNothing()
    {
        const DataView rows(randomTable({.rows = 700, .numeric = 5, .signal = 0.4, .missingShare = 0.05}));
        for (const char* spec : {"aiswnb", "aiswnb:affinity=acc", "aiswnb:affinity=auc", "interaction", "wanbia"}) {
            const auto chances = [&] {
                return predictProbabilities(*makeLearner(Spec::parse(spec))->fit(rows, RunContext()), rows,
                                            RunContext());
            };
            useInstructionSet();
            const Matrix here = chances();
            useBestInstructionSet();
            QVERIFY2(here == chances(), spec);
        }
    }

    void threadsChangeNothingOnManyBlocks()
    {
        const DataView rows(randomTable({.rows = 9000}));
        for (const char* spec : {"aiswnb:generations=10", "interaction"}) {
            const std::vector<float> together = traceOf(spec, rows).points.back().weights;
            const ThreadLimit alone(1);
            QVERIFY(traceOf(spec, rows).points.back().weights == together);
        }
    }
};

THYMUS_TEST(ImmuneTest)

} // namespace thymus::test

#include "immune_test.moc"
