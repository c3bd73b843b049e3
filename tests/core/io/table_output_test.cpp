#include "core/base/files.h"
#include "core/filters/prepared_table.h"
#include "core/io/output/text_escape.h"
#include "core/io/output/xlsx_writer.h"
#include "core/io/table_reader.h"
#include "core/io/text/byte_scan.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>
#include <rapidcheck.h>

#include <ranges>

namespace thymus::test {

class TableOutputTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    std::filesystem::path file(const char* name) const { return m_folder.filePath(name).toStdString(); }

private slots:
    void cellsAreQuotedAndNeverFormulas()
    {
        QCOMPARE(csvLine({"plain", "a,b", "say \"hi\"", " pad"}), "plain,\"a,b\",\"say \"\"hi\"\"\",\" pad\"\n");
        for (const std::string formula : {"=1+1", "@SUM(A1)", "-2+3", "+A1", "\t=1", "-A1"})
            QCOMPARE(csvCell(formula), "\"'" + formula + '"');
        for (const std::string harmless : {"-1.5", "+7", "-2e-08", "-", "+", "a=b", ""})
            QCOMPARE(csvCell(harmless), harmless);
    }

    void anyCellComesBack()
    {
        QVERIFY(rc::check([] {
            const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("=+-@' 1.a")));
            std::string cell = csvCell(text);
            std::string fast;
            appendCsvCells(fast, std::vector<std::string_view>{text});
            RC_ASSERT(fast == cell + ',');
            if (cell.starts_with('"'))
                cell = cell.substr(1, cell.size() - 2);
            RC_ASSERT(withoutFormulaGuard(cell) == text);
        }));
    }

    void neighbouringCellsAreWrittenAsSingleOnesAre()
    {
        QVERIFY(rc::check([] {
            // Harmless cells first, so that the others fall on either side of a vector's end.
            std::string padded;
            for (int count = *rc::gen::inRange(0, 24); count > 0; --count)
                padded += *rc::gen::element("-12.5,", "a b-c,", "7,");
            padded += *rc::gen::container<std::string>(*rc::gen::inRange<std::size_t>(0, 8),
                                                       rc::gen::elementOf(std::string("1122..--,,,;a =+@'%\t")));
            padded.append(textPadding, '-');
            const std::string_view text(padded.data(), padded.size() - textPadding);
            const char separator = *rc::gen::element(',', ';');
            std::vector<std::string_view> cells;
            std::string wanted;
            for (const auto cell : std::views::split(text, separator))
                wanted += csvCell(cells.emplace_back(cell.begin(), cell.end())) + ',';
            std::string got;
            appendCsvCells(got, cells);
            RC_ASSERT(got == wanted);
        }));
    }

    void preparedTablesReadBack()
    {
        const Dataset table = tableOf({numericColumn("size, in m", {-1.25, 2e-9, missingNumber, 100000, 7.5, 7.5}),
                                       nominalColumn("=word", {"=1+1", "it's", "a \"b\"", "", "数据 50%", "it's"}),
                                       nominalColumn("class", {"+", "-", "+", "-", "+", "-"})});
        for (const char* name : {"t.csv", "t.arff", "t.xlsx"}) {
            writePreparedTable(file(name), prepareTable(table, {}, RunContext()), RunContext());
            const Dataset back = readTable(file(name), {}, RunContext()).dataset;
            QCOMPARE(back.rowCount(), table.rowCount());
            for (std::size_t column = 0; column < table.columnCount(); ++column) {
                QCOMPARE(back.column(column).name(), table.column(column).name());
                for (std::size_t row = 0; row < table.rowCount(); ++row)
                    QCOMPARE(back.column(column).cellText(row), table.column(column).cellText(row));
            }
        }
    }

    void onlyArffHoldsWeights()
    {
        const Dataset table = tableOf({numericColumn("x", {1, 2, 3}), nominalColumn("class", {"a", "a", "b c"})});
        const RunContext context;
        const PreparedTable balanced = prepareTable(table, {Spec::parse("balance")}, context);
        writePreparedTable(file("w.arff"), balanced, context);
        QCOMPARE(FileBytes(file("w.arff")).view(),
                 "@relation w\n\n@attribute x numeric\n@attribute class {a,'b c'}\n\n@data\n"
                 "1,a,{0.75}\n2,a,{0.75}\n3,'b c',{1.5}\n");
        QVERIFY(context.warnings().empty());
        writePreparedTable(file("w.csv"), balanced, context);
        VERIFY_CONTAINS(context.warnings().at(0).c_str(), "weights");
    }

    void aTableWithoutAClassCanBeFilled()
    {
        const Dataset table({numericColumn("x", {1, missingNumber, 3})}, {Role::Predictor});
        writePreparedTable(file("n.csv"), prepareTable(table, {Spec::parse("impute")}, RunContext()), RunContext());
        QCOMPARE(FileBytes(file("n.csv")).view(), "x\n1\n2\n3\n");
        VERIFY_CONTAINS(refusalOf([&] { prepareTable(table, {Spec::parse("discretize")}, RunContext()); }),
                        "needs one");
    }

    void plainRowsReadBackAsTheLibraryWritesThem()
    {
        const std::vector<XlsxRow> rows{{0.1, "a < b & c"}, {-2.5e-9, " padded "}, {missingNumber, "bell\a"},
                                        {1e21, ""},         {7.0, "=1+1"},         {123456.789, "two\nlines 中"}};
        const auto rowAt = [&](std::size_t row) { return rows[row % rows.size()]; };
        writeXlsx(file("plain.xlsx"), {{"first", {{"z"}}}, plainSheet("s", {"x", "y"}, 6000, rowAt)});
        writeXlsx(file("library.xlsx"), {{"s", {{"x", "y"}}, 6000, rowAt}});
        ReadOptions sheet;
        sheet.sheet = "s";
        const Dataset plain = readTable(file("plain.xlsx"), sheet, RunContext()).dataset;
        const Dataset library = readTable(file("library.xlsx"), sheet, RunContext()).dataset;
        QCOMPARE(plain.rowCount(), 6000U);
        QCOMPARE(plain.column(1).cellText(0), "a < b & c");
        for (std::size_t cell = 0; cell < 12000; ++cell)
            QCOMPARE(plain.column(cell % 2).cellText(cell / 2), library.column(cell % 2).cellText(cell / 2));

        const auto tooLong = [](std::size_t) { return XlsxRow{std::string(40'000, 'x')}; };
        VERIFY_CONTAINS(refusalOf([&] { writeXlsx(file("plain.xlsx"), {plainSheet("s", {"x"}, 1, tooLong)}); }),
                        "plain.xlsx");
    }

    void aRefusedWorkbookLeavesTheOldFile()
    {
        const std::vector<XlsxRow> rows{{"a", "b"}, {1.5, "x"}, {2.5, "y"}};
        writeXlsx(file("b.xlsx"), {{"one/two", rows}, {"ONE:two", rows}});
        ReadOptions second;
        second.sheet = "ONE two (2)";
        QCOMPARE(readTable(file("b.xlsx"), second, RunContext()).dataset.column(0).numbers()[1], 2.5);

        const std::string before = fileHash(file("b.xlsx"));
        VERIFY_CONTAINS(refusalOf([&] { writeXlsx(file("b.xlsx"), {{"long", rows, 2'000'000}}); }), "CSV");
        VERIFY_CONTAINS(refusalOf([&] { writeXlsx(file("b.xlsx"), {{"wide", {{std::string(40'000, 'x')}}}}); }),
                        "b.xlsx");
        QCOMPARE(fileHash(file("b.xlsx")), before);
    }
};

THYMUS_TEST(TableOutputTest)

} // namespace thymus::test

#include "table_output_test.moc"
