#include "core/data/row_query.h"
#include "core/data/table_findings.h"
#include "core/io/table_reader.h"
#include "tests/support/reading.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

namespace thymus::test {

class SummaryTest : public QObject {
    Q_OBJECT

private slots:
    void statisticsOfIris()
    {
        const Dataset iris = readTable(sourceFile("resources/samples/iris.csv"), {}, RunContext()).dataset;
        const ColumnSummary summary = summarise(iris.column(0));
        const OrderSummary order = summariseOrder(iris.column(0), summary);
        // As R's summary(iris) and sd() give them.
        COMPARE_NEAR(summary.mean, 5.843333, 1e-6);
        COMPARE_NEAR(summary.deviation, 0.8280661, 1e-6);
        QCOMPARE(
            (std::vector{summary.minimum, order.lowerQuartile, order.median, order.upperQuartile, summary.maximum}),
            (std::vector{4.3, 5.1, 5.8, 6.4, 7.9}));
        QCOMPARE(order.distinct, 35U);
        QCOMPARE(summarise(iris.column(4)).counts, (std::vector<std::size_t>{50, 50, 50}));
    }

    void anyScaleAndOffset()
    {
        for (const double scale : {1e-200, 1.0, 1e200}) {
            const ColumnSummary summary = summarise(*numericColumn("x", {missingNumber, scale, 2 * scale, 3 * scale}));
            QCOMPARE(summary.missing, 1U);
            COMPARE_NEAR(summary.mean / scale, 2, 1e-12);
            COMPARE_NEAR(summary.deviation / scale, 1, 1e-12);
        }
        COMPARE_NEAR(summarise(*numericColumn("x", {1e12 + 1, 1e12 + 2, 1e12 + 3})).deviation, 1, 1e-12);
    }

    void histogramsByClass()
    {
        const ColumnPtr target = nominalColumn("class", {"a", "b", "b", "", "a"});
        const auto cellsOf = [&](const ColumnPtr& column, std::size_t bars) {
            const ClassHistogram histogram = classHistogram(*column, summarise(*column), target.get(), bars);
            return std::vector(histogram.counts.cells().begin(), histogram.counts.cells().end());
        };
        QCOMPARE(cellsOf(numericColumn("x", {1, 1, 3, 3, missingNumber}), 10),
                 (std::vector<double>{1, 1, 0, 0, 0, 0, 0, 1, 1}));
        QCOMPARE(cellsOf(numericColumn("x", {0.5, 0.6, 2.5, 2.4, 1.4}), 2), (std::vector<double>{2, 1, 0, 0, 1, 1}));
        QCOMPARE(cellsOf(nominalColumn("x", {"p", "r", "r", "q", ""}), 2), (std::vector<double>{0, 2, 0, 1, 0, 1}));
    }

    void flagsLeaksAndConstantsButNotIdentifiers()
    {
        std::vector<std::string> classes;
        std::vector<std::string> codes;
        std::vector<double> scores;
        for (int row = 0; row < 200; ++row) {
            classes.emplace_back(row % 4 == 0 ? "yes" : "no");
            codes.push_back("c" + std::to_string(row));
            scores.push_back(row + (row % 4 == 0 ? 1000 : 0));
        }
        const Dataset table = tableOf({numericColumn("score", scores), nominalColumn("code", codes),
                                       numericColumn("fee", std::vector(200, 3.0)), nominalColumn("class", classes)});
        const TableSummary summary = summariseTable(table, RunContext());
        const Findings findings = tableFindings(table, summary);
        QCOMPARE(findings.size(), 3U);
        VERIFY_CONTAINS(findingsText(findings), "score alone predicts the class");
        VERIFY_CONTAINS(findingsText(findings), "Always answering \"no\" scores 75.0%");
        VERIFY_CONTAINS(findingsText(findings), "fee is constant");
        QVERIFY(summary.links[0].relevance > 0.9);
        COMPARE_NEAR(summary.links[1].relevance + summary.links[2].relevance, 0, 1e-9);
    }

    void queriesRows()
    {
        const Dataset table =
            readBytes("x,day,pay\n3,2024-01-31 10:00,<=50K\n,2024-02-01,>50K\n1,2024-01-31,<=50K\n3,,other\n").dataset;
        using Rows = std::vector<RowIndex>;
        const auto rows = [&](const RowQuery& query) { return queryRows(table, query, RunContext()); };
        QCOMPARE(rows({.sortColumn = 0}), (Rows{2, 0, 3, 1}));
        QCOMPARE(rows({.sortColumn = 0, .descending = true}), (Rows{0, 3, 2, 1}));
        QCOMPARE(rows({"?"}), (Rows{1, 3}));
        QCOMPARE(rows({"!= 3", 0}), (Rows{2}));
        QCOMPARE(rows({"2024-01-31"}), (Rows{0, 2}));
        QCOMPARE(rows({"> 2024-01-31", 1}), (Rows{1}));
        QCOMPARE(rows({"<=50k"}), (Rows{0, 2}));
        QCOMPARE(rows({"=OTHER"}), (Rows{3}));
    }
};

THYMUS_TEST(SummaryTest)

} // namespace thymus::test

#include "summary_test.moc"
