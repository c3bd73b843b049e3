#include "core/base/text.h"
#include "core/eval/training.h"
#include "core/explain/calculation.h"
#include "core/explain/column_effects.h"
#include "core/explain/points_nomogram.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace thymus::test {

class EffectsTest : public QObject {
    Q_OBJECT

    static ModelPtr fitted(const DataView& rows, const char* spec)
    {
        return trainModel(rows, {}, Spec::parse(spec), RunContext()).model;
    }

    static PointsNomogram nomogramFor(const Model& model, const DataView& rows)
    {
        return pointsNomogramOf(model, rows, whatIfScales(rows, RunContext()), 1, RunContext());
    }

    /// With Laplace's counts, red has the likelihood ratio 4/5 : 1/4 for yes, and blue 1/5 : 3/4.
    static Dataset colours()
    {
        return tableOf({nominalColumn("colour", {"red", "red", "red", "blue", "blue"}),
                        nominalColumn("grade", {"low", "low", "top", "low", "top"}),
                        nominalColumn("class", {"yes", "yes", "yes", "no", "no"})});
    }

    /// As a reader finds them: by the label, by the range, or between two numbers.
    static double pointsRead(const PointsNomogram::Scale& scale, const ColumnView& cells, std::size_t row)
    {
        for (std::size_t index = 0; index < scale.ticks.size(); ++index) {
            const auto& [text, points] = scale.ticks[index];
            const double last = QString::fromStdString(text).section(' ', -1).toDouble();
            if (!cells.isNumeric()) {
                if (text == cells.cellText(row))
                    return points;
            } else if (!parseNumber(text)) {
                if (text.starts_with('>') || cells.number(row) <= last)
                    return points;
            } else if (index > 0 && (cells.number(row) <= last || index + 1 == scale.ticks.size())) {
                const PointsNomogram::Tick& before = scale.ticks[index - 1];
                const double first = std::stod(before.value);
                return std::lerp(before.points, points, (cells.number(row) - first) / (last - first));
            }
        }
        return missingNumber;
    }

private slots:
    void anEffectIsTheMeanDistanceFromTheMeanLogOdds()
    {
        const DataView rows(colours());
        const ColumnEffects effects = columnEffects(*fitted(rows, "nb"), rows, RunContext());
        QCOMPARE(effects.lines.size(), 2U);
        QCOMPARE(effects.lines[0].name, "colour");
        // Two values that lie d apart, with the shares 3/5 and 2/5, lie 2 × 3/5 × 2/5 × d from their mean.
        COMPARE_NEAR(effects.lines[0].effect, 0.48 * std::log(12.0), 1e-12);
        COMPARE_NEAR(effects.lines[1].effect, 0.48 * std::log(1.5), 1e-12);
    }

    void everyKindOfModelNamesColumnsAndFindsTheOneThatMatters()
    {
        const Dataset noise = randomTable({.rows = 300, .numeric = 2, .nominal = 1, .classes = 2, .signal = 0});
        std::vector<ColumnPtr> columns = noise.columns();
        std::vector<std::string> labels;
        labels.reserve(noise.rowCount());
        for (const double number : columns[1]->numbers())
            labels.emplace_back(number > 0 ? "high" : "low");
        columns.back() = nominalColumn("class", labels);
        const DataView rows(tableOf(columns));
        for (const char* spec : {"interaction", "logistic", "tree", "forest:trees=20", "knn"}) {
            const ColumnEffects effects = columnEffects(*fitted(rows, spec), rows, RunContext());
            QCOMPARE(effects.lines.at(0).name, columns[1]->name());
            for (const ColumnEffects::Line& line : effects.lines)
                QCOMPARE(line.name, columns.at(line.predictor.value())->name());
        }
        // Half of the exchanges cross zero, and each of those turns the answer round.
        const ColumnEffects ofForest = columnEffects(*fitted(rows, "forest:trees=20"), rows, RunContext());
        QCOMPARE(ofForest.unit, ColumnEffects::Unit::PercentagePoints);
        COMPARE_NEAR(ofForest.lines[0].effect, 50, 10);
        QVERIFY(columnEffects(*fitted(rows, "majority"), rows, RunContext()).lines.empty());
    }

    void aNomogramAgreesWithTheHand()
    {
        const DataView rows(colours());
        const PointsNomogram nomogram = nomogramFor(*fitted(rows, "nb"), rows);
        QCOMPARE(nomogram.outcome, "class = yes");
        COMPARE_NEAR(nomogram.perPoint, std::log(12.0) / 100, 1e-12);
        COMPARE_NEAR(nomogram.mostPoints(), 100 + 100 * std::log(1.5) / std::log(12.0), 1e-9);
        // Red and low give the most points, and the probability 128/153.
        COMPARE_NEAR(nomogram.totalFor(128.0 / 153), nomogram.mostPoints(), 1e-9);
    }

    void pointsReadFromANomogramGiveTheModelsProbability()
    {
        for (const std::uint64_t seed : {1, 2, 3}) {
            const DataView rows(randomTable({.rows = 300, .classes = 2, .seed = seed}));
            const std::vector<std::string> names = rows.schema().predictorNames();
            for (const char* spec : {"logistic", "nb:numeric=mdl", "nb:numeric=width", "wanbia"}) {
                const ModelPtr model = fitted(rows, spec);
                const PointsNomogram nomogram = nomogramFor(*model, rows);
                for (std::size_t row = 0; row < rows.rowCount(); ++row) {
                    double total = 0;
                    for (const PointsNomogram::Scale& scale : nomogram.scales) {
                        const auto predictor = std::ranges::find(names, scale.predictor) - names.begin();
                        total += pointsRead(scale, rows.predictor(predictor), row);
                    }
                    COMPARE_NEAR(1 / (1 + std::exp(-nomogram.atZero - nomogram.perPoint * total)),
                                 rowProbabilities(*model, rows, row)[1], 1e-4);
                }
            }
        }
    }

    void aNomogramIsRefusedWherePointsWouldNotAddUp()
    {
        const auto refusal = [](const Dataset& table, const char* spec) {
            const DataView rows(table);
            return refusalOf([&] { nomogramFor(*fitted(rows, spec), rows); });
        };
        VERIFY_CONTAINS(refusal(randomTable({.classes = 3}), "nb"), "two classes");
        for (const char* spec : {"tree", "knn", "tan"})
            VERIFY_CONTAINS(refusal(randomTable({.classes = 2}), spec), "depends on others");
        VERIFY_CONTAINS(refusal(colours(), "nb:smoothing=none"), "almost zero");
        VERIFY_CONTAINS(refusal(colours(), "majority"), "No predictor");
    }
};

THYMUS_TEST(EffectsTest)

} // namespace thymus::test

#include "effects_test.moc"
