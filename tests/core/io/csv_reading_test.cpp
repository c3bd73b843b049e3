#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "tests/support/reading.h"
#include "tests/support/testing.h"

#include <rapidcheck.h>

#include <algorithm>

namespace thymus::test {

class CsvReadingTest : public QObject {
    Q_OBJECT

    static std::string inQuotes(const std::string& cell)
    {
        return '"' + QString::fromStdString(cell).replace("\"", "\"\"").toStdString() + '"';
    }

    static std::vector<std::string> cellsAsWritten(const LoadedTable& table)
    {
        std::vector<std::string> cells;
        for (std::size_t part = 0; part < table.cells->partCount(); ++part) {
            table.cells->visit(part, [&](const CellBatch& batch) {
                cells.resize(batch.firstRow * batch.columnCount);
                cells.insert(cells.end(), batch.cells.begin(), batch.cells.end());
            });
        }
        return cells;
    }

private slots:
    void sameTableHoweverItIsSaved_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("told");
        const QByteArray header = "size,colour,class\n";
        const QByteArray top = "1.5,red,a\n2.25,blue,b\n";
        const QByteArray bottom = "-3,red,a\n4,blue,b\n";
        const QByteArray plain = header + top + bottom;
        const auto with = [&](const char* from, const char* to) { return QByteArray(plain).replace(from, to); };
        const auto add = [](const char* name, const QByteArray& bytes, const QString& told = {}) {
            QTest::newRow(name) << bytes << told;
        };
        add("plain", plain);
        add("windows line ends", with("\n", "\r\n"));
        add("old mac line ends", with("\n", "\r"));
        add("no last line end", plain.chopped(1));
        add("byte-order mark", "\xEF\xBB\xBF" + plain);
        add("tabs", with(",", "\t"));
        add("bars", with(",", "|"));
        add("runs of blanks", with(",", " \t "));
        add("padding", with(",", " , "));
        add("decimal commas", with(",", ";").replace(".", ","));
        add("all quoted", '"' + with(",", "\", \"").replace("\n", "\"\n\"").chopped(1));
        add("single quotes", with("red", "'red'"));
        add("trailing separator", with("\n", ",\n"));
        add("trailing separator in the header", "size,colour,class,\n" + top + bottom);
        add("trailing separator in the rows", header + QByteArray(top + bottom).replace("\n", ",\n"));
        add("empty margin", ',' + with("\n", "\n,"));
        add("blank rows", "\n" + header + top + "\n  \n,,\n" + bottom + ",,\n\n");
        add("separator line", "sep=;\n" + with(",", ";"));
        add("title", "Garden survey\n\n" + plain, "starts on line 3");
        add("padded title", "Garden survey,,\n,,\n" + plain, "starts on line 3");
        add("export details", "Exported by,Ann\nDate,2024-01-31\n\n" + plain, "starts on line 4");
        add("comments", "# made in May\n# by Ann, Bo, Cy\n" + plain, "starts on line 3");
        add("end-of-file byte", plain + "\x1A", "totals or notes");
        add("group names", "shape,shape,outcome\n" + plain, "starts on line 2");
        add("units", header + "cm,,\n" + top + bottom, "Line 2 looks like units");
        add("dashes", header + "-,,\n" + top + bottom, "Line 2 looks like units");
        add("repeated header", header + top + header + bottom, "repeated on line 4");
        add("second block", header + top + "\nSouth\n" + header + bottom, "left out: line 5");
        add("totals", plain + "Total,,4\n", "totals or notes");
        add("footnote", plain + "\nMeasured in May\n", "Measured in May");
        add("code fence", "```csv\n" + plain + "```\n", "totals or notes");
        const QString wide = QChar(0xFEFF) + QString(plain);
        add("utf-16", QByteArray(reinterpret_cast<const char*>(wide.utf16()), wide.size() * 2));
        add("utf-16 without a mark", QByteArray(reinterpret_cast<const char*>(wide.utf16() + 1), wide.size() * 2 - 2));
    }

    void sameTableHoweverItIsSaved()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, told);
        const LoadedTable table = readBytes(bytes.toStdString());
        QCOMPARE(flattened(table.dataset), "size,colour,class|1.5,red,a|2.25,blue,b|-3,red,a|4,blue,b");
        QCOMPARE(typesOf(table.dataset), "#nn");
        if (told.isEmpty())
            QCOMPARE(findingsText(table.findings), "");
        VERIFY_CONTAINS(findingsText(table.findings), told);
    }

    void readsCodePages()
    {
        const LoadedTable western = readBytes("ville,class\nBesan\xE7on \xE0 l'\xE9t\xE9,a\nOrl\xE9"
                                              "ans de la r\xE9gion,b\n");
        QCOMPARE(flattened(western.dataset), "ville,class|Besançon à l'été,a|Orléans de la région,b");
        VERIFY_CONTAINS(findingsText(western.findings), "not valid UTF-8");

        QCOMPARE(flattened(readBytes("x,y\ncaf\xE9,a\n").dataset), "x,y|café,a");

        std::string chinese = "\xB3\xC7\xCA\xD0,class\n";
        for (int row = 0; row < 20; ++row)
            chinese += "\xD6\xD0\xB9\xFA\xB5\xC4\xB1\xB1\xBE\xA9,a\n";
        QVERIFY(flattened(readBytes(chinese).dataset).startsWith("城市,class|中国的北京,a"));

        QCOMPARE(
            flattened(
                readBytes("city,c\nother,a\n\xB1\xB1\xBE\xA9,b\n\xC9\xCF\xBA\xA3,a\n\xB1\xB1\xBE\xA9,b\n").dataset),
            "city,c|other,a|北京,b|上海,a|北京,b");
        QCOMPARE(flattened(readBytes("\xBC\xBA\xBA\xB0,\xB0\xE1\xB0\xFA\n\xB3\xB2,\xC7\xD5\xB0\xDD\n").dataset),
                 "성별,결과|남,합격");
        QCOMPARE(flattened(readBytes("x,c\nit\x92s,a\nno,b\nit\x92s,a\n").dataset), "x,c|it’s,a|no,b|it’s,a");

        QCOMPARE(flattened(readBytes("x,y\n\xE4\xE0,a\n", optionsOf({{"encoding", "windows-1251"}})).dataset),
                 "x,y|да,a");
        VERIFY_CONTAINS(refusalOfBytes("x\n1\n", optionsOf({{"encoding", "klingon"}})), "not a known encoding");
    }

    void findsAnotherEncodingFarDown()
    {
        std::string text = "word,class\n";
        while (text.size() < 300'000)
            text += "an ordinary row of plain letters,a\n";
        const Dataset table = readBytes(text + "le caf\xE9 de la soci\xE9t\xE9,b\n").dataset;
        QCOMPARE(table.column(0).cellText(table.rowCount() - 1), "le café de la société");
    }

    void tellsAHeaderFromData()
    {
        QCOMPARE(flattened(readBytes("1,a\n2,b\n3,a\n").dataset), "column1,column2|1,a|2,b|3,a");
        QCOMPARE(flattened(readBytes("y,n,p\nn,n,q\ny,y,p\n").dataset), "column1,column2,column3|y,n,p|n,n,q|y,y,p");
        QCOMPARE(readBytes("p,a\np,a\nq,b\nq,b\n").dataset.rowCount(), 4U);
        QCOMPARE(flattened(readBytes("colour,size\nred,big\n").dataset), "colour,size|red,big");
        QVERIFY(flattened(readBytes("0,1,2,3\n5,3,1,0\n4,2,7,1\n6,3,1,0\n").dataset).startsWith("0,1,2,3|5"));
        QCOMPARE(flattened(readBytes("1,2\n3,4\n", optionsOf({{"header", "yes"}})).dataset), "1,2|3,4");
        QCOMPARE(flattened(readBytes("a,b\nc,d\n", optionsOf({{"header", "no"}})).dataset), "column1,column2|a,b|c,d");
        QCOMPARE(flattened(readBytes("a,b\nc,d\ne,f\n", optionsOf({{"skip", "1"}})).dataset), "c,d|e,f");
        QCOMPARE(flattened(readBytes("x\n1,5\n2,25\n").dataset), "x|1.5|2.25");
    }

    void aFirstRowWithANewWordIsStillData()
    {
        std::string rows;
        for (int row = 0; row < 12; ++row)
            rows += "acme," + std::to_string(30 + row * row) + ',' + std::to_string(90 - 7 * row) + '\n';
        QCOMPARE(readBytes("abel,67,31\n" + rows).dataset.rowCount(), 13U);
        QCOMPARE(readBytes("maker,2019,2023\n" + rows).dataset.rowCount(), 12U);
    }

    void columnsMayBeNamedLikeTheirLetters()
    {
        std::string rows;
        for (int round = 0; round < 8; ++round)
            rows += "A,B,C,yes\nB,C,A,no\nC,A,B,no\n";
        QVERIFY(flattened(readBytes("A,B,C,passed\n" + rows).dataset).startsWith("A,B,C,passed|A,B,C,yes|"));
        QCOMPARE(readBytes(rows).dataset.rowCount(), 24U);
        QCOMPARE(readBytes("A,A,C,maybe\n" + rows).dataset.rowCount(), 25U);
    }

    void twoHeaderRows()
    {
        const std::string rows = "1,5,6,a\n2,7,8,b\n3,5,9,a\n4,6,6,b\n";
        QVERIFY(flattened(readBytes("No,Marks,,Result\n,Maths,Art,\n" + rows).dataset)
                    .startsWith("No,Maths,Art,Result|1,5"));
        QVERIFY(flattened(readBytes("No,Sales,,Result\n,2019,2020,\n" + rows).dataset)
                    .startsWith("No,Sales 2019,Sales 2020,Result|1,5"));
    }

    void anUnnamedColumnMayBeFilledLate()
    {
        const std::string rows = ",label,x,,,\n" + QByteArray(",a,1,,,\n,b,2\n").repeated(300).toStdString();
        const Dataset table = readBytes(rows + "*,a,3,,late,\n").dataset;
        QCOMPARE(table.columnNames(), (std::vector<std::string>{"row name", "label", "x", "column4", "column5"}));
        QCOMPARE(table.column(4).cellText(600), "late");
        QCOMPARE(readBytes(rows).dataset.columnCount(), 2U);
    }

    void aFileNameNeedNotBeUtf8()
    {
#ifdef Q_OS_WIN
        QSKIP("Every file name is Unicode on Windows.");
#endif
        const std::filesystem::path path = scratchFile("x,class\n1,a\n", "caf\xE9.csv");
        QVERIFY(std::filesystem::exists(path));
        QCOMPARE(flattened(readTable(path, {}, RunContext()).dataset), "x,class|1,a");
        QCOMPARE(fileHash(path, RunContext()), textHash("x,class\n1,a\n"));
        std::filesystem::remove(path);
    }

    void namesRowNamesAndRepeats()
    {
        for (const char* header : {",x,class\n", "\"\",\"x\",\"class\"\n", "x,class\n"}) {
            const Dataset table = readBytes(std::string(header) + "1,7,a\n2,5,b\n3,7,a\n").dataset;
            QCOMPARE(flattened(table), "row name,x,class|1,7,a|2,5,b|3,7,a");
            QCOMPARE(rolesOf(table), "ipc");
        }
        QCOMPARE(flattened(readBytes("a,a,a_2,,b\n1,2,3,4,x\n").dataset), "a,a_3,a_2,column4,b|1,2,3,4,x");
    }

    void keepsQuotationMarksThatAreText()
    {
        QCOMPARE(flattened(readBytes("x,y\n5\" disk,a\n'90s,b\nkids',a\n").dataset), "x,y|5\" disk,a|'90s,b|kids',a");
        QCOMPARE(flattened(readBytes("x,y\n\"Best\" ever,a\n").dataset), "x,y|\"Best\" ever,a");
        QCOMPARE(flattened(readBytes("x\ty\n\"open\ta\nshut\tb\n").dataset), "x,y|\"open,a|shut,b");
        QCOMPARE(flattened(readBytes("x,y\n'=1+1,a\n").dataset), "x,y|=1+1,a");
    }

    void reportsMalformedRowsByLine()
    {
        const std::string ragged = "x,y,class\n1,2,a\n\n3,b\n5,6,a\n7,8,9,b\n";
        VERIFY_CONTAINS(refusalOfBytes(ragged), "table.csv: Line 4 has 2 cells, but the table has 3");
        VERIFY_CONTAINS(refusalOfBytes(ragged, optionsOf({{"bad-rows", "pad"}})), "Line 6 has 4 cells");
        const LoadedTable skipped = readBytes(ragged, optionsOf({{"bad-rows", "skip"}}));
        QCOMPARE(flattened(skipped.dataset), "x,y,class|1,2,a|5,6,a");
        VERIFY_CONTAINS(findingsText(skipped.findings), "lines 4, 6");
        QCOMPARE(flattened(readBytes("x,y\n1,a\n2\n3,b\n", optionsOf({{"bad-rows", "pad"}})).dataset),
                 "x,y|1,a|2,|3,b");
        VERIFY_CONTAINS(refusalOfBytes("x,y\n\"two\nlines\",a\n\"open,b\nmore,a\n"), "Line 4 opens a quotation mark");
        VERIFY_CONTAINS(refusalOfBytes("x,y\n\"open,a\nsome \"word\",b\n"), "Line 2 opens a quotation mark");
        QCOMPARE(readBytes("x,y\na,1\nb,2\nTotal,3\n", optionsOf({{"footer", "keep"}})).dataset.rowCount(), 3U);
    }

    void refusesWhatIsNoTable()
    {
        VERIFY_CONTAINS(refusalOfBytes(""), "table.csv: The file is empty");
        VERIFY_CONTAINS(refusalOfBytes("\n \n"), "only blank lines");
        VERIFY_CONTAINS(refusalOfBytes("a,b\n"), "no rows");
        VERIFY_CONTAINS(refusalOfBytes("%PDF-1.4\n"), "not a table");
        VERIFY_CONTAINS(refusalOfBytes("Rar!\x1A\x07"), "Unpack");
        VERIFY_CONTAINS(refusalOfBytes(QByteArray("a,").repeated(100'001).toStdString()), "limit of 100000");
        VERIFY_CONTAINS(refusalOfBytes("a,b\n" + QByteArray("1,x\n").repeated(20).toStdString() +
                                       std::string(33 << 20, 'x') + ",y\n"),
                        "limit of 32 MB");
        VERIFY_CONTAINS(refusalOf([] { readTable("absent.csv", {}, RunContext()); }), "absent.csv");
    }

    void anyQuotedCellsComeBack()
    {
        QVERIFY(rc::check([] {
            const auto cell = rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab ,\"\n\r;")));
            std::vector<std::string> cells;
            std::string text = "x,y,z\n";
            for (const std::string& first : *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(cell))) {
                cells.insert(cells.end(), {first, "1", *cell});
                text += inQuotes(first) + ",1," + inQuotes(cells.back()) + '\n';
            }
            const ReadOptions options = optionsOf({{"separator", ","}, {"header", "yes"}, {"skip", "0"}});
            RC_ASSERT(cellsAsWritten(readBytes(text, options)) == cells);
        }));
    }

    void partsJoinUpWhereverTheyAreCut()
    {
        std::string text = "n,note,class\r\n";
        std::size_t rows = 0;
        for (; text.size() < 3'000'000; ++rows) {
            const std::string note = QByteArray("1,\"x\r\n").repeated(static_cast<int>(rows % 40)).toStdString() + '.';
            text += std::to_string(rows) + ',' + inQuotes(note) + (rows % 2 == 0 ? ",even\r\n\r\n" : ",odd\r\n");
        }
        for (const std::size_t threads : {1, 4}) {
            const ThreadLimit limit(threads);
            const LoadedTable table = readBytes(text);
            const std::vector<std::string> written = cellsAsWritten(table);
            QVERIFY(table.cells->partCount() > 4);
            QCOMPARE(table.dataset.rowCount(), rows);
            for (std::size_t row = 0; row < rows; ++row) {
                QCOMPARE(table.dataset.column(0).numbers()[row], static_cast<double>(row));
                QCOMPARE(table.dataset.column(2).codes()[row], static_cast<Code>(row % 2));
                QCOMPARE(written[3 * row], std::to_string(row));
            }
        }
        const auto line = std::ranges::count(text, '\n') + 1;
        VERIFY_CONTAINS(refusalOfBytes(text + "1,2\r\n" + text.substr(14) + "3,4\r\n"),
                        QString("Line %1 has 2").arg(line));

        const std::filesystem::path path = scratchFile(text);
        const LoadedTable table = readTable(path, {}, RunContext());
        writeFile(path, "cut short");
        VERIFY_CONTAINS(refusalOf([&] { cellsAsWritten(table); }), "has changed");
    }

    void reportsProgressAndStops()
    {
        const std::filesystem::path path = scratchFile("x,y\n1,a\n2,b\n");
        double done = 0;
        readTable(path, {}, RunContext().withProgress([&](double fraction) { done = fraction; }));
        QCOMPARE(done, 1.0);
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Stopped, readTable(path, {}, RunContext(1, stop.get_token())));
    }
};

THYMUS_TEST(CsvReadingTest)

} // namespace thymus::test

#include "csv_reading_test.moc"
