#include "core/data/row_sample.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace thymus::test {

class RowSampleTest : public QObject {
    Q_OBJECT

private slots:
    void originalRowsHoldTheWeightOfTheirCopies()
    {
        const DataView rows(tableOf({numericColumn("x", {1, 2, 3}), nominalColumn("class", {"a", "a", "b"})}));
        const DataView repeated = rows.withWeights({1, 2, 0.5}).subset(std::vector<RowIndex>{2, 1, 2, 2});
        const DataView originals = originalRows(repeated);
        QVERIFY(std::ranges::equal(originals.sourceRows(), std::vector<RowIndex>{2, 1}));
        QVERIFY(std::ranges::equal(originals.weights(), std::vector<double>{1.5, 2}));
        QVERIFY(!originalRows(rows).isWeighted());
    }
};

THYMUS_TEST(RowSampleTest)

} // namespace thymus::test

#include "row_sample_test.moc"
