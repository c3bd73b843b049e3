#include "core/study/rank_tests.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <map>

namespace thymus::test {

/// Expected values are from scipy.stats 1.18: wilcoxon, friedmanchisquare and studentized_range.
class RankTestsTest : public QObject {
    Q_OBJECT

    static std::vector<double> sequence(int count, int (*term)(int))
    {
        std::vector<double> values(count);
        for (int index = 0; index < count; ++index)
            values[index] = term(index);
        return values;
    }

private slots:
    void wilcoxonAgreesWithSciPy_data()
    {
        QTest::addColumn<std::vector<double>>("differences");
        QTest::addColumn<double>("statistic");
        QTest::addColumn<double>("p");
        const auto everyThirdNegative = [](int index) { return (index % 3 == 0 ? -1 : 1) * (index + 1); };
        QTest::newRow("few") << std::vector<double>{1.5, -0.5, 2.5, 3, 4, -1, 6, 7, 8.5, -2} << 7.0 << 0.037109375;
        QTest::newRow("few with ties") << std::vector<double>{1, 1, -1, 2, 0, 3, 3, -2, 4, 5} << 6.5 << 0.0703125;
        QTest::newRow("ties that rounding would split")
            << std::vector<double>{1.1 - 0.1, 4.1 - 3.1, 7.2 - 8.2, 2, 0.3 - (0.1 + 0.2), 4.1 - 1.1, 3, 2.1 - 4.1, 4, 5}
            << 6.5 << 0.0703125;
        QTest::newRow("36 with ties") << sequence(36, [](int index) { return index * 7 % 11 - 3; }) << 103.0
                                      << 0.002525130394833634;
        QTest::newRow("36") << sequence(36, everyThirdNegative) << 210.0 << 0.053551874530967325;
        QTest::newRow("60") << sequence(60, everyThirdNegative) << 590.0 << 0.016733071607703435;
        QTest::newRow("14 with a zero") << std::vector<double>{1, 2, 3, -4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0} << 4.0
                                        << 0.0037285953227358883;
        QTest::newRow("all zero") << std::vector<double>{0, 0} << 0.0 << 1.0;
    }

    void wilcoxonAgreesWithSciPy()
    {
        QFETCH(std::vector<double>, differences);
        QFETCH(double, p);
        const SignedRankTest test = wilcoxonTest(differences);
        QTEST(test.statistic, "statistic");
        COMPARE_NEAR(test.p, p, 1e-12);
    }

    void friedmanAgreesWithSciPy()
    {
        const std::vector scores{81, 83, 80, 86, 70, 75, 70, 74, 95, 94, 93, 97, 60, 68,
                                 61, 66, 88, 90, 85, 90, 77, 76, 71, 82, 99, 99, 99, 99};
        Matrix losses(7, 4);
        std::ranges::transform(scores, losses.cells().begin(), std::negate());
        const FriedmanTest test = friedmanTest(losses);
        QCOMPARE(test.meanRanks, std::vector({20.0 / 7, 2.0, 25.0 / 7, 11.0 / 7}));
        COMPARE_NEAR(test.statistic, 12.103448275862066, 1e-10);
        COMPARE_NEAR(test.p, 0.007037062327454068, 1e-12);
    }

    void criticalDifferenceAgreesWithSciPy()
    {
        COMPARE_NEAR(normalRangeTail(3.1, 5), 0.1826077739689589, 1e-9);
        const std::map<int, double> quantiles{{2, 1.95996398}, {4, 2.56903177}, {9, 3.10173034}, {40, 3.88762731}};
        for (const auto& [methods, quantile] : quantiles) {
            const FriedmanTest test = friedmanTest(Matrix(36, methods));
            COMPARE_NEAR(test.criticalDifference, quantile * std::sqrt(methods * (methods + 1) / 216.0), 1e-6);
            QCOMPARE(test.p, 1.0);
        }
    }

    void runsWithinOthersAreLeftOut()
    {
        using Runs = std::vector<std::pair<std::size_t, std::size_t>>;
        QCOMPARE(indistinguishableRuns(std::vector{1.0, 1.5, 1.9, 2.6, 4.0, 5.5, 5.6}, 1),
                 Runs({{0, 2}, {2, 3}, {5, 6}}));
    }
};

THYMUS_TEST(RankTestsTest)

} // namespace thymus::test

#include "rank_tests_test.moc"
