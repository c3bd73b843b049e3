#include "core/base/random.h"
#include "core/base/text.h"
#include "core/data/range_kernel.h"
#include "core/data/table_findings.h"
#include "core/io/columns/quantities.h"
#include "core/predict/column_matching.h"
#include "tests/support/reading.h"
#include "tests/support/testing.h"
#include "tests/support/workbook.h"

#include <nlohmann/json.hpp>

#include <set>

namespace thymus::test {

class CellMeaningTest : public QObject {
    Q_OBJECT

    /// A table with this column and a class. The cells are separated by bars, and repeated.
    static std::string tableWith(const std::string& name, const QString& cells, int repeats = 1, char separator = ',')
    {
        std::string text = name + separator + "class\n";
        for (int row = 0; repeats > 0; --repeats) {
            for (const QString& cell : cells.split('|'))
                text += '"' + cell.toStdString() + '"' + separator + (row++ % 2 == 0 ? "a\n" : "b\n");
        }
        return text;
    }

    /// With %1 for each number from `first` to `last`.
    static QString series(const QString& pattern, int first, int last, int step = 1)
    {
        QStringList cells;
        for (int number = first; number <= last; number += step)
            cells << pattern.arg(number);
        return cells.join('|');
    }

    static QString firstCells(const Column& column, std::size_t count)
    {
        QStringList cells;
        for (std::size_t row = 0; row < count; ++row)
            cells << QString::fromStdString(column.cellText(row));
        return cells.join('|');
    }

    /// The type's letter, and the first cells as they were understood.
    static QString understood(const std::string& table, std::size_t count, const ReadOptions& options = {})
    {
        const Dataset dataset = readBytes(table, options).dataset;
        return typesOf(dataset).left(1) + ' ' + firstCells(dataset.column(0), count);
    }

    /// As a model file holds it.
    static Json schemaOf(const std::string& training, const ReadOptions& options = {})
    {
        return DataView(readBytes(training, options).dataset).sharedSchema()->toJson();
    }

    static QString fileAsNewRows(const Json& schema, const std::filesystem::path& path)
    {
        const MatchedRows matched =
            readMatching(path, std::make_shared<Schema>(Schema::fromJson(schema)), {}, {}, RunContext());
        QStringList cells;
        for (std::size_t row = 0; row < matched.rows.rowCount(); ++row)
            cells << QString::fromStdString(matched.rows.predictor(0).cellText(row));
        return cells.join('|');
    }

    static QString asNewRows(const Json& schema, const QString& cells, char separator = ',')
    {
        return fileAsNewRows(schema, scratchFile(tableWith("x", cells, 1, separator)));
    }

private slots:
    void quantitiesAsPeopleWriteThem()
    {
        const std::vector<std::tuple<const char*, const char*, double>> cases{{"57.4 kg", "kg", 57.4},
                                                                              {"900g", "kg", 0.9},
                                                                              {"2 lbs", "kg", 0.90718474},
                                                                              {"5'11\"", "cm", 180.34},
                                                                              {"22.5 kg/m2", "kg/m2", 22.5},
                                                                              {"-3 °C", "°C", -3},
                                                                              {"<0.5", "", 0.5},
                                                                              {"≥ 90", "", 90},
                                                                              {"10+ years", "month", 120},
                                                                              {"1.2k", "", 1200},
                                                                              {"09:30", "h", 9.5},
                                                                              {"12:15 AM", "h", 0.25},
                                                                              {"9 pm", "h", 21},
                                                                              {"26:30:36", "h", 26.51},
                                                                              {"1h 30m", "min", 90},
                                                                              {"1h30", "h", 1.5},
                                                                              {"2m 30s", "s", 150},
                                                                              {"1 days 06:00:00", "h", 30},
                                                                              {"PT1H30M", "h", 1.5},
                                                                              {"P1DT2H", "h", 26},
                                                                              {"4:30\u202FPM", "h", 16.5},
                                                                              {"09:30 WIB", "h", 9.5},
                                                                              {"09:30:00+07:00", "h", 9.5},
                                                                              {"2 years, 6 months", "year", 2.5},
                                                                              {"1,200 sq ft", "sq ft", 1200},
                                                                              {"20 years old", "year", 20},
                                                                              {"+3 °C", "°C", 3},
                                                                              {"USD 6,940", "USD", 6940},
                                                                              {"$1.5M", "$", 1.5e6}};
        for (const auto& [text, unit, value] : cases) {
            const std::optional<Quantity> quantity = parseQuantity(text, '.');
            QVERIFY2(quantity && std::abs(valueIn(*quantity, unit).value_or(0) - value) < 1e-9, text);
        }
        for (const char* text : {"10-19", "10-19 years", "09:00-10:00", "12 Main Street", "3:1", "1/2", "2024-01-31",
                                 "<", "5 to 9", "A12"})
            QVERIFY2(!parseQuantity(text, '.'), text);
        QVERIFY(!valueIn({5, "kg"}, "cm"));
    }

    void clockTimesMatchTheirSeconds()
    {
        Random random(17);
        for (int trial = 0; trial < 200; ++trial) {
            const auto seconds = static_cast<int>(random.below(86'400));
            for (const char* format : {"HH:mm:ss", "h:mm:ss AP", "H'h' m'm' s's'"}) {
                const QString text = QTime(0, 0).addSecs(seconds).toString(format);
                COMPARE_NEAR(valueIn(parseQuantity(text.toStdString(), '.').value(), "s").value(), seconds, 1e-6);
            }
        }
    }

    void aRangeSkipsGapsAtAnyLength()
    {
        Random random(3);
        for (std::size_t size = 0; size < 70; ++size) {
            std::vector<double> numbers(size, missingNumber);
            std::set<double> present;
            for (double& number : numbers) {
                if (random.below(3) > 0)
                    present.insert(number = static_cast<double>(random.below(1000)) - 500);
            }
            const NumberRange range = rangeOf(numbers);
            QVERIFY(present.empty() ? range.isEmpty()
                                    : range.low == *present.begin() && range.high == *present.rbegin());
        }
    }

    void measurementsAreNumbers()
    {
        QCOMPARE(understood(tableWith("x", "900 g|60|" + series("%1.5 kg", 50, 70), 3), 3), "# 0.9|60|50.5");
        QCOMPARE(understood(tableWith("x", "<0,5|>50|" + series("%1,5", 1, 12), 3, ';'), 3), "# 0.5|50|1.5");
        QCOMPARE(understood(tableWith("x", series("%1", 1, 400) + "|<0.5"), 401).right(7), "400|0.5");
        QCOMPARE(understood(tableWith("x", "08:00|12:30|18:45", 5), 3), "# 8|12.5|18.75");
        QCOMPARE(understood(tableWith("x", "45:00|1:30:00", 5), 2), "# 0.75|1.5");
        QCOMPARE(understood(tableWith("x", "1|.a|.Z|2"), 4), "# 1|||2");
        QCOMPARE(understood(tableWith("x", "1O|12:30|" + series("%1", 1, 30)), 3), "# ||1");
        QCOMPARE(understood(tableWith("x", "36 months|60 months", 9), 1), "n 36 months");
        QCOMPARE(understood(tableWith("x", series("%1A", 1, 12) + '|' + series("%1C", 1, 12), 3), 1), "n 1A");
    }

    void codesAreLabels()
    {
        for (const char* name : {"postcode", "ZIP Code", "kode_pos", "product code", "store_id"})
            QCOMPARE(understood(tableWith(name, "100|250|300", 4), 1), "n 100");
        QCOMPARE(understood(tableWith("lines of code", "100|250|300", 4), 1), "# 100");
        QCOMPARE(understood(tableWith("area", "49398|11991|17405|80331|20457", 6), 1), "n 49398");
        QCOMPARE(understood(tableWith("pay", "49000|11990|17499|80500|20000", 6), 1), "# 49000");
        QCOMPARE(understood(tableWith("x", "1234567890123456704|1234567890123456705", 4), 2),
                 "n 1234567890123456704|1234567890123456705");
        QCOMPARE(understood(tableWith("Q3", "1,4|2|4|1,2|3", 4), 1), "n 1,4");
        QCOMPARE(understood(tableWith("Q3", "3,1|2|1,2|2,3", 4), 1), "n 3,1");
        QCOMPARE(understood(tableWith("ICD code", "250.01|401.9", 4), 1), "n 250.01");
        QCOMPARE(understood(tableWith("Q3", "4,1,2|2|4,1", 4), 1), "n 4,1,2");
        QCOMPARE(understood(tableWith("x", "1,5|2|2,5|4|5", 4, ';'), 1), "# 1.5");
        QCOMPARE(understood(tableWith("store_id", "100|250|300", 4), 1, optionsOf({{"type", "store_id=numeric"}})),
                 "# 100");
    }

    void repeatedIdentifiersAreNoPredictors()
    {
        for (const char* name : {"Customer_ID", "Order ID", "patientid", "id_pelanggan"}) {
            QCOMPARE(rolesOf(readBytes(tableWith(name, series("%1", 101, 130), 6)).dataset), "gc");
            QCOMPARE(rolesOf(readBytes(tableWith(name, series("C-%1", 101, 130), 6)).dataset), "gc");
        }
        QCOMPARE(rolesOf(readBytes(tableWith("store_id", series("%1", 1, 9), 6)).dataset), "pc");
        QCOMPARE(rolesOf(readBytes(tableWith("video_id", series("%1", 101, 190), 6)).dataset), "gc");
    }

    void farOffCodesAreMissing()
    {
        const QString ages = series("%1", 18, 90, 3);
        for (const QString code : {"-999", "-99.9", "999", "9999.0", "-999.25", "-200", "1e20"})
            QCOMPARE(understood(tableWith("x", code + '|' + ages, 2), 2), "# |18");
        QCOMPARE(understood(tableWith("x", "98|99|1|2|3|4|5", 3), 3), "# ||1");
        QCOMPARE(understood(tableWith("x", "-999|" + series("%1", 0, 90'000, 3000)), 2), "# |0");
        for (const QString value : {"99", "1000", "-5", "-1"})
            QCOMPARE(understood(tableWith("x", value + '|' + ages, 2), 1), "# " + value);
        QCOMPARE(understood(tableWith("x", "-1|" + ages, 3), 2), "# |18");
        QCOMPARE(understood(tableWith("x", series("%1", -300, 2000, 100), 3), 1), "# -300");
        QCOMPARE(understood(tableWith("x", "-1|0|1", 9), 1), "# -1");

        const std::string table = tableWith("x", "-999|" + ages);
        const Finding said = readBytes(table).findings.at(0);
        VERIFY_CONTAINS(QString::fromStdString(said.text), "In x, -999 is far");
        QCOMPARE(understood(table, 1, optionsOf({{said.fix.option, said.fix.value}})), "# -999");
        const LoadedTable capped = readBytes(tableWith("x", "99999|" + series("%1", 0, 41'000, 1000), 3));
        QCOMPARE(capped.dataset.column(0).cellText(0), "99999");
        QCOMPARE(capped.findings.at(0).fix.value, "x=99999");
    }

    void aHeapOfZerosHasAFix()
    {
        const auto fixFor = [](const std::string& table) {
            const Dataset dataset = readBytes(table).dataset;
            const Findings findings = tableFindings(dataset, summariseTable(dataset, RunContext()));
            return findings[0].fix.option == "missing-in" ? findings[0].fix.value : "";
        };
        QCOMPARE(fixFor(tableWith("pressure", "0|" + series("%1", 50, 110, 2), 5)), "pressure=0");
        QCOMPARE(fixFor(tableWith("children", "0|0|" + series("%1", 1, 12), 5)), "");
        QCOMPARE(fixFor(tableWith("rain", "0|0|" + series("%1.5", 0, 40), 5)), "");
        QCOMPARE(
            flattened(readBytes("a=b,y,class\n0,0,a\n0.0,1,b\n2,0,a\n", optionsOf({{"missing-in", "a=b=0"}})).dataset),
            "a=b,y,class|,0,a|,1,b|2,0,a");
        VERIFY_CONTAINS(refusalOfBytes("x,class\n1,a\n", optionsOf({{"missing-in", "z=0"}})), "no column \"z\"");
    }

    void spellingsOfAWordAreOneLabel()
    {
        const auto labels = [](const QString& cells, const ReadOptions& options = {}) {
            return joined(readBytes(tableWith("x", cells, 3), options).dataset.column(0).attribute().labels, "|");
        };
        QCOMPARE(labels("High Risk|High Risk|high_risk|HighRisk|HIGH  RISK.|Ｈigh Risk|no|No|No"), "High Risk|No");
        QCOMPARE(labels("A|a|A+|A-|AaBb|AABB|room 1 2|room 12"), "A|a|A+|A-|AABB|AaBb|room 1 2|room 12");
        QCOMPARE(labels("M|M|m|F", optionsOf({{"merge-case", "x"}})), "F|M");
    }

    void newRowsAreReadAsInTraining()
    {
        const Json thousands = schemaOf(tableWith("x", "132.000|1.864.000", 1, ';'));
        QCOMPARE(asNewRows(thousands, "250.000", ';'), "250000");
        QCOMPARE(asNewRows(thousands, "250.000|2.5", ';'), "250|2.5");
        QCOMPARE(asNewRows(schemaOf(tableWith("x", "1|2", 1, ';'), optionsOf({{"decimal", "comma"}})), "1.250", ';'),
                 "1250");
        QCOMPARE(asNewRows(schemaOf(tableWith("x", "1.5|2.5")), "1,250", ';'), "1.25");

        const Json american = schemaOf(tableWith("x", "12/15/2024|01/02/2024"));
        QCOMPARE(asNewRows(american, "02/11/2024"), "2024-02-11");
        QCOMPARE(asNewRows(american, "02/11/2024|25/11/2024"), "2024-11-02|2024-11-25");

        QCOMPARE(asNewRows(schemaOf(tableWith("x", series("%1 kg", 50, 70))), "500 g|60"), "0.5|60");
        QCOMPARE(asNewRows(schemaOf(tableWith("x", "37%|80%")), "0.4|50%"), "40|50");
        QCOMPARE(asNewRows(schemaOf(tableWith("x", "37%|80%")), "40"), "40");
        QCOMPARE(asNewRows(schemaOf(tableWith("x", "0.37|0.8")), "41%"), "0.41");
        QCOMPARE(asNewRows(schemaOf(tableWith("x", "0|70|90"), optionsOf({{"missing-in", "x=0"}})), "0|-999|99"),
                 "||99");
        QCOMPARE(asNewRows(schemaOf(tableWith("x", "?|High Risk"), optionsOf({{"not-missing", "?"}})), "?|high_risk"),
                 "?|High Risk");
    }

    void aModelWithoutReadingsGetsTheNumbersThatItKnows()
    {
        Json schema = schemaOf(tableWith("x", "0.37|80"));
        schema["predictors"][0].erase("reading");
        QCOMPARE(asNewRows(schema, "37%|-999|5 kg"), "37|-999|");
        const std::filesystem::path book = scratchFile("", "book.xlsx");
        writeWorkbook(book, "<row>" + wordCell("x") + wordCell("y") +
                                "</row><row><c s='3'><v>0.37</v></c></row><row><c s='5'><v>1.25</v></c></row>");
        QCOMPARE(fileAsNewRows(schema, book), "0.37|1.25");
    }
};

THYMUS_TEST(CellMeaningTest)

} // namespace thymus::test

#include "cell_meaning_test.moc"
