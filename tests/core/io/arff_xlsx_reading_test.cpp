#include "core/base/files.h"
#include "core/predict/new_rows_reader.h"
#include "tests/support/reading.h"
#include "tests/support/testing.h"
#include "tests/support/workbook.h"

namespace thymus::test {

class ArffReadingTest : public QObject {
    Q_OBJECT

    const std::string m_header = "% A comment\n@RELATION 'shop visits'\n\n@attribute 'visit count' NUMERIC % how many\n"
                                 "@attribute tier{z, 'gold, plus', '?', never}\n@attribute class {no,yes}\n@data\n";

private slots:
    void denseSparseAndWeightedRows()
    {
        const Dataset table =
            readBytes(m_header +
                      "1.5,z,no\n% skipped\n? , '?'\tyes, {2.5}\r\n{}\n{0 3, 1 \"gold, plus\"},{0.5}\n4,?,yes")
                .dataset;
        QCOMPARE(flattened(table), "visit count,tier,class|1.5,z,no|,?,yes|0,z,no|3,gold, plus,no|4,,yes");
        QCOMPARE(std::vector(table.weights().begin(), table.weights().end()),
                 (std::vector<double>{1, 2.5, 1, 0.5, 1.0}));
        QCOMPARE(table.column(1).attribute().labels, (std::vector<std::string>{"z", "gold, plus", "?", "never"}));
        QVERIFY(table.column(1).attribute().declared);
        QVERIFY(readBytes(m_header + "1,z,no\n").dataset.weights().empty());
    }

    void stringsAndDates()
    {
        const Dataset table = readBytes("@relation r\n@attribute s string\n@attribute d date\n"
                                        "@attribute e date 'dd MMM yy HH:mm Z'\n@attribute c {a,b}\n@data\n"
                                        "'it\\'s\\there',2024-01-31T10:20:30,'05 Mar 21 12:00 +0200',a\n")
                                  .dataset;
        QCOMPARE(flattened(table), "s,d,e,c|it's\there,2024-01-31 10:20:30,2021-03-05 10:00:00,a");
        QCOMPARE(typesOf(table) + rolesOf(table), "tddnippc");
    }

    void datesAsJavaReadsThem()
    {
        const auto read = [](const std::string& pattern, const std::string& date) {
            return flattened(
                readBytes("@relation r\n@attribute d date '" + pattern + "'\n@data\n'" + date + "'\n").dataset);
        };
        QCOMPARE(read("MM/dd/yyyy", "1/2/2020"), "d|2020-01-02");
        QCOMPARE(read("yyyy-MM-dd HH:mm z", "2020-1-2 3:04 CET"), "d|2020-01-02 02:04:00");
        QCOMPARE(read("EEE MMM dd HH:mm:ss zzz yyyy", "Thu Jul 02 03:04:05 PDT 2020"), "d|2020-07-02 10:04:05");
        QCOMPARE(read("yyyy-MM-dd HH:mm:ssZ", "2024-03-31 02:30:00+0000"), "d|2024-03-31 02:30:00");
    }

    void theLastAttributeIsTheClass()
    {
        const std::string text =
            "@relation r\n@attribute class {a,b}\n@attribute x real\n@attribute kind {p,q}\n@data\n";
        QCOMPARE(rolesOf(readBytes(text + "a,?,p\nb,?,q\n").dataset), "ppc");
    }

    void faultsAreReportedByLine()
    {
        const auto refusal = [&](const std::string& row) { return refusalOfBytes(m_header + "1,z,no\n" + row); };
        VERIFY_CONTAINS(refusal("1,silver,no\n"), "Line 9: \"silver\" is not among the declared values of tier");
        VERIFY_CONTAINS(refusal("many,z,no\n"), "Line 9: \"many\" is not a number");
        VERIFY_CONTAINS(refusal("1,z\n"), "Line 9: the row has 2 values");
        VERIFY_CONTAINS(refusal("1,z,no,no\n"), "the row has 4 values");
        VERIFY_CONTAINS(refusal("1,'z,no\n"), "not closed");
        VERIFY_CONTAINS(refusal("{3 1}\n"), "from 0 to 2");
        VERIFY_CONTAINS(refusal("{0 1, 0 2}\n"), "twice");
        VERIFY_CONTAINS(refusal("1,z,no,{-1}\n"), "weight");
        VERIFY_CONTAINS(refusalOfBytes("@relation r\n@attribute bag relational\n"), "Line 2: bag is a relational");
        VERIFY_CONTAINS(refusalOfBytes("@relation r\n@attribute a {x,x}\n"), "twice");
        VERIFY_CONTAINS(refusalOfBytes("@relation r\n@attribute a real\n"), "@data");
        VERIFY_CONTAINS(refusalOfBytes("@relation r\n@attribute a date yyyy-MM-dd\n@data\n2023-02-31\n"),
                        "does not fit");
    }

    void aHugeSparseTableIsRefused()
    {
        std::string text = "@relation r\n";
        for (int column = 0; column < 5000; ++column)
            text += "@attribute a" + std::to_string(column) + " real\n";
        VERIFY_CONTAINS(refusalOfBytes(text + "@data\n" + QByteArray("{}\n").repeated(60'000).toStdString()), "limit");
    }
};

class XlsxReadingTest : public QObject {
    Q_OBJECT

    static std::string workbook(const std::string& rows, const std::string& properties = {})
    {
        const std::filesystem::path path = scratchFile("", "book.xlsx");
        writeWorkbook(path, rows, properties);
        return std::string(FileBytes(path).view());
    }

    const std::string m_rows =
        "<row r='2'><c r='B2' t='s'><v>0</v></c>" + wordCell("day") + wordCell("ok") + wordCell("class") + "</row>" +
        "<row><c r='B3' s='2'><v>5.0999999999999996</v></c><c s='1'><v>45322.5</v></c><c t='b'><v>1</v></c><c "
        "t='s'><v>1</v></c></row>"
        "<row r='5'><c r='B5'><f>B3*2</f><v>10.2</v></c><c r='E5' t='str'><f>A1</f><v>c</v></c></row>"
        "<row><c r='B6' t='e'><v>#DIV/0!</v></c><c s='1'><v>45323</v></c></row>";

private slots:
    void readsEveryKindOfCell()
    {
        const LoadedTable table = readBytes(workbook(m_rows));
        QCOMPARE(flattened(table.dataset),
                 "x,day,ok,class|5.1,2024-01-31 12:00:00,TRUE,a, \"b\"|10.2,,,c|,2024-02-01,,");
        QCOMPARE(typesOf(table.dataset), "#dnn");
        QCOMPARE(readBytes(workbook(m_rows, "<workbookPr date1904='1'/>")).dataset.column(1).cellText(2), "2028-02-02");
    }

    void typedCellsAreNeverGuessedAgain()
    {
        const auto column = [](const std::vector<std::string>& cells, const ReadOptions& options = {}) {
            std::string rows = "<row>" + wordCell("x") + "</row>";
            for (const std::string& cell : cells)
                rows += "<row>" + cell + "</row>";
            ReadOptions given = options;
            given.sheet = "2";
            return flattened(readBytes(workbook(rows), given).dataset);
        };
        const std::vector<std::string> mixed{"<c><v>1.695</v></c>", wordCell("2,5"), "<c><v>1.4785511E7</v></c>"};
        QCOMPARE(column(mixed), "x|1.695|2.5|14785511");
        QCOMPARE(column(mixed, optionsOf({{"decimal", "comma"}})), "x|1.695|2.5|14785511");
        QCOMPARE(column({"<c><v>1.5</v></c>", wordCell("1.5"), wordCell("low")}), "x|1.5|1.5|low");
        QCOMPARE(column({"<c s='3'><v>0.37</v></c>", wordCell("41%"), "<c><v>0.5</v></c>"}), "x|37|41|50");
        QCOMPARE(column({"<c s='4'><v>0.375</v></c>", "<c s='5'><v>1.25</v></c>", wordCell("9:30")}), "x|9|30|9.5");
        QCOMPARE(column({"<c s='6'><v>1234</v></c>", "<c s='6'><v>56789</v></c>"}), "x|01234|56789");
        QCOMPARE(column({"<c t='b'><v>false</v></c>", "<c t='b'><v>true</v></c>", "<c t='e'><v>#NEW!</v></c>"}),
                 "x|FALSE|TRUE|");
        QCOMPARE(column({"<c t='inlineStr'><v>1</v><is><t>1</t></is></c>"}), "x|1");
        QCOMPARE(column({wordCell("a_x000D__x000A_b_x005F_x0020__xD83D__xDE00_")}), "x|a b_x0020_😀");
    }

    void mergedCellsAndTwoHeaderRows()
    {
        const auto row = [](const QString& cells) {
            std::string xml = "<row>";
            for (const QString& cell : cells.split(','))
                xml += wordCell(cell.toStdString());
            return xml + "</row>";
        };
        const std::string rows = row("Marks in May") + row("village,Before,,After,,class") +
                                 row(",art,maths,art,music,") + row("North,1,2,3,4,a") + row(",5,6,7,8,b") +
                                 row("South,2,4,6,8,a") + row(",1,3,5,7,b");
        std::string merged = "<mergeCells>";
        for (const std::string range : {"A1:F1", "A2:A3", "B2:C2", "D2:E2", "F2:F3", "A6:A7", "A4:A5"})
            merged += "<mergeCell ref='" + range + "'/>";
        const std::filesystem::path path = scratchFile("", "book.xlsx");
        writeWorkbook(path, rows, {}, merged + "</mergeCells>");
        QCOMPARE(flattened(readTable(path, {}, RunContext()).dataset),
                 "village,Before art,maths,After "
                 "art,music,class|North,1,2,3,4,a|North,5,6,7,8,b|South,2,4,6,8,a|South,1,3,5,7,b");

        const auto attribute = [](const char* name) { return std::make_shared<Attribute>(Attribute{name}); };
        const Schema numbered{{attribute("Before"), attribute("column3")}, nullptr};
        QCOMPARE(NewRowsReader(path, numbered, {}, RunContext()).readAll().dataset.column(2).name(), "column3");
    }

    void piecesOfALongSheetJoinUp()
    {
        constexpr std::size_t count = 9000;
        std::string rows = "<row>" + wordCell("n") + wordCell("class") + "</row>";
        for (std::size_t row = 0; row < count; ++row)
            rows += "<row><c><v>" + std::to_string(row) + ".5</v></c>" + wordCell(row % 2 == 0 ? "a" : "b") + "</row>";
        const LoadedTable table = readBytes(workbook(rows));
        QCOMPARE(table.dataset.rowCount(), count);
        for (std::size_t row = 0; row < count; ++row)
            QCOMPARE(table.dataset.column(0).numbers()[row], static_cast<double>(row) + 0.5);
        std::string first;
        table.cells->visit(0, [&](const CellBatch& batch) { first = first.empty() ? batch.cells[0] : first; });
        QCOMPARE(first, "0.5");
    }

    void choosesTheSheet()
    {
        const std::string book = workbook(m_rows);
        QCOMPARE(readBytes(book).format.sheets, (std::vector<std::string>{"Cover", "R&D"}));
        VERIFY_CONTAINS(findingsText(readBytes(book).findings), "\"R&D\" was read");
        for (const char* sheet : {"1", "cover"})
            QCOMPARE(flattened(readBytes(book, optionsOf({{"sheet", sheet}})).dataset), "Notes|draft");
        VERIFY_CONTAINS(refusalOfBytes(book, optionsOf({{"sheet", "3"}})), "It has: Cover, R&D");
    }

    void saysWhenFormulasHaveNoResult()
    {
        const std::string rows = m_rows + "<row><c r='B7'><f>1+1</f><v/></c></row>";
        VERIFY_CONTAINS(findingsText(readBytes(workbook(rows)).findings), "without a result");
    }

    void leavesOutTotals()
    {
        const std::string rows = m_rows + "<row><c r='B7' t='str'><v>Total</v></c><c><v>3</v></c></row>";
        QCOMPARE(readBytes(workbook(rows)).dataset.rowCount(), 3U);
    }

    void refusesDamage()
    {
        VERIFY_CONTAINS(refusalOfBytes(workbook(m_rows).substr(0, 300)), "damaged");
        for (const char* rows :
             {"<row><c t='s'><v>9</v></c></row>", "<row r='9999999'/>", "<row><c r='ZZZZ1'/></row>", "<row><c r="})
            VERIFY_CONTAINS(refusalOfBytes(workbook(rows)), "damaged");
    }

    void refusesReferencesThatAreNoCharacter()
    {
        for (const char* reference : {"&#x110000;", "&#xD800;"})
            VERIFY_CONTAINS(refusalOfBytes(workbook(m_rows + "<row>" + wordCell(reference) + "</row>")), "damaged");
        const std::string lastCharacter = "<row><c r='B7' t='str'><v>&#x10FFFF;</v></c></row>";
        QCOMPARE(readBytes(workbook(m_rows + lastCharacter)).dataset.rowCount(), 4U);
    }

    void refusesASheetThatNeverCloses()
    {
        for (const char* opened : {"<row>", "<row r='&amp;", "<row r=\"&#65;", "<!--", "<![CDATA["})
            VERIFY_CONTAINS(refusalOfBytes(workbook(m_rows + opened)), "damaged");
    }

    void refusesAPartThatUnpacksPastTheLimit()
    {
        std::string book = workbook(m_rows);
        // The size field of the last part, in its local header and in the directory.
        const std::size_t local = book.rfind("PK\x03\x04");
        const std::size_t central = book.rfind("PK\x01\x02");
        book[local + 25] = book[central + 27] = '\x7F';
        VERIFY_CONTAINS(refusalOfBytes(book), "limit of 1024 MB");
    }
};

THYMUS_TEST(ArffReadingTest)
THYMUS_TEST(XlsxReadingTest)

} // namespace thymus::test

#include "arff_xlsx_reading_test.moc"
