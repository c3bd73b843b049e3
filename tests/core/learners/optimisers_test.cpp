#include "core/explain/search_plane.h"
#include "core/learners/catalogue.h"
#include "core/learners/immune/search_trace.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <numeric>

namespace thymus::test {

/// What the four searches for weights share.
class OptimisersTest : public QObject {
    Q_OBJECT

    struct Searched {
        ModelPtr model;
        Trace trace;
        SearchRecord record;
        std::vector<std::string> warnings;

        double last(const char* key) const { return trace.points.back().values[seriesPlace(trace, key).value()]; }
    };

    static DataView rows() { return DataView(randomTable({.rows = 300, .numeric = 4, .nominal = 2})); }

    static Searched search(const std::string& spec, const DataView& training = rows())
    {
        Searched searched;
        TraceRecorder recorder(&searched.record);
        const RunContext context;
        searched.model = makeLearner(Spec::parse(spec))->fit(training, context.withTrace(&recorder));
        searched.trace = recorder.snapshot();
        searched.warnings = context.warnings();
        return searched;
    }

    static std::string nameOf(std::size_t predictor) { return rows().schema().predictors[predictor]->name; }

private slots:
    void everyOptimiserReachesTheGradientOptimum()
    {
        const double ceiling = search("aiswnb:generations=0").trace.layout.ceiling.value();
        for (const std::string id : {"aiswnb", "ganb", "psonb", "denb"}) {
            const Searched searched = search(id + ":generations=100,patience=0,population=50");
            QVERIFY(std::ranges::is_sorted(searched.trace.points, {},
                                           [](const TracePoint& point) { return point.values[0]; }));
            QVERIFY(searched.trace.points.front().values[0] < ceiling - 1e-3);
            COMPARE_NEAR(searched.last(searchSeries::best), ceiling, 5e-5);
            // The genetic algorithm does not measure its elite again.
            QCOMPARE(searched.last(searchSeries::evaluations), 50.0 + 100 * (id == "ganb" ? 49 : 50));
        }
    }

    void clonalSelectionReachesTheOptimumOfManyWeights()
    {
        const Searched searched =
            search("aiswnb:generations=40", DataView(randomTable({.rows = 200, .numeric = 100, .signal = 0.2})));
        QVERIFY(searched.last(searchSeries::evaluations) < 3100);
        QVERIFY(searched.trace.points.front().values[0] < searched.trace.layout.ceiling.value() - 0.01);
        COMPARE_NEAR(searched.last(searchSeries::best), searched.trace.layout.ceiling.value(), 2e-4);
    }

    void fixedAndBoundedWeightsHold()
    {
        const std::string limits =
            ":limits=" + nameOf(0) + "=0; " + nameOf(1) + " = 2..3;" + nameOf(2) + "=0.25;nothing=1";
        for (const std::string id : {"aiswnb", "ganb", "psonb", "denb"}) {
            const Searched searched = search(id + limits);
            for (const SearchRecord::Step& step : searched.record.steps) {
                for (const SearchRecord::Move& move : step.moves)
                    QVERIFY(move.to[0] == 0 && move.to[1] >= 2 && move.to[1] <= 3 && move.to[2] == 0.25F);
            }
            QCOMPARE(searched.model->summary().weights[2].weight, 0.25);
            COMPARE_NEAR(searched.last(searchSeries::best), searched.trace.layout.ceiling.value(), 3e-4);
            VERIFY_CONTAINS(searched.warnings.at(0).c_str(), "\"nothing\" was not fixed");
        }
        for (const char* wrong : {"x", "x=", "x=2..1", "x=-1", "x=11"})
            VERIFY_CONTAINS(refusalOf([&] { makeLearner(Spec{"ganb", {{"limits", wrong}}}); }), "column=0.5..1");
    }

    void allWeightsCanBeFixed()
    {
        std::string limits = ":limits=";
        for (std::size_t predictor = 0; predictor < rows().predictorCount(); ++predictor)
            limits += nameOf(predictor) + "=1;";
        for (const std::string id : {"aiswnb", "ganb", "psonb", "denb"}) {
            const Searched searched = search(id + limits);
            QCOMPARE(searched.last(searchSeries::best), searched.trace.layout.reference.value());
        }
    }

    void mutationFollowsItsRateAndStrength()
    {
        const auto noiseOf = [](const std::string& settings) {
            const Searched searched = search("ganb:crossover=0,population=500,generations=1,max_weight=10," + settings);
            std::vector<double> sizes;
            for (const SearchRecord::Move& move : searched.record.steps.front().moves) {
                for (std::size_t term = 0; term < move.to.size(); ++term)
                    sizes.push_back(std::pow(move.to[term] - move.from[term], 2));
            }
            const auto changed = static_cast<double>(std::ssize(sizes) - std::ranges::count(sizes, 0));
            return std::pair(changed / static_cast<double>(sizes.size()),
                             std::sqrt(std::reduce(sizes.begin(), sizes.end()) / changed));
        };
        const auto [rate, deviation] = noiseOf("mutation_rate=0.4,mutation_strength=0.02");
        COMPARE_NEAR(rate, 0.4, 0.03);
        COMPARE_NEAR(deviation, 0.02, 0.002);
        COMPARE_NEAR(noiseOf("mutation_strength=0.02").first, 1.0 / 6, 0.03);
        QVERIFY(search("aiswnb:mutation_rate=1,mutation_strength=5").last(searchSeries::best) <
                search("aiswnb").last(searchSeries::best));
    }

    void thePapersPopulationCollapses()
    {
        const Searched paper = search("aiswnb:preset=paper,patience=0");
        const std::size_t diversity = seriesPlace(paper.trace, searchSeries::diversity).value();
        // The standard deviation of a uniform draw is 0.289.
        COMPARE_NEAR(paper.trace.points.front().values[diversity], 0.289, 0.03);
        // Only antibodies that tie with the memory cell stay apart from it.
        const auto& population = paper.record.steps.back().population;
        QCOMPARE(population.back().affinity, population.front().affinity);
        QVERIFY(paper.last(searchSeries::diversity) < 0.1);
        QCOMPARE(paper.last(searchSeries::improved), 0.0);
    }

    void theLandscapePeaksAtTheBestWeights()
    {
        const Searched searched = search("aiswnb");
        const SearchRecord::Member& best = searched.record.steps.back().population.front();
        for (const SearchPlane& plane :
             {SearchPlane(searched.record, {0, 3}), SearchPlane(searched.record, RunContext())}) {
            const auto [x, y] = plane.project(best.weights);
            const Matrix heights = plane.landscape({{x - 0.3, y - 0.3}, {x + 0.3, y + 0.3}}, 3, RunContext());
            COMPARE_NEAR(heights(1, 1), best.affinity, 1e-5);
            QCOMPARE(std::ranges::max(heights.cells()), heights(1, 1));
            const auto [low, high] = plane.windowAround(searched.record.steps.size() - 1);
            QVERIFY(low[0] < x && x < high[0] && low[1] < y && y < high[1]);
            QVERIFY(high[0] - low[0] < 0.3 * (plane.whole().high[0] - plane.whole().low[0]));
        }
    }
};

THYMUS_TEST(OptimisersTest)

} // namespace thymus::test

#include "optimisers_test.moc"
