#include "core/base/files.h"
#include "tests/support/reading.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/workbook.h"

namespace thymus::test {

class FormatsTest : public QObject {
    Q_OBJECT

    static std::filesystem::path fixture(const std::string& name) { return sourceFile("tests/fixtures/tables") / name; }
    static std::string bytesOf(const std::filesystem::path& path) { return std::string(FileBytes(path).view()); }

    static QString cellsOf(const std::filesystem::path& path, const ReadOptions& options = {})
    {
        return flattened(readTable(path, options, RunContext()).dataset);
    }

    static std::filesystem::path zipOf(const std::map<std::string, std::string>& members)
    {
        std::filesystem::path path = scratchFile("", "packed.zip");
        writeZip(path, members);
        return path;
    }

private slots:
    void statisticsFilesKeepLabelsMissingCodesAndDates()
    {
        const QString rows = "weight,smoker,pain,seen,class|77.6,%1,0,2024-01-31,well|1.695,%2,4,2024-02-01,ill|"
                             ",%3,7,2024-02-02,well|80,%1,2,2024-02-03,ill";
        for (const char* name : {"visits.sav", "visits.dta", "visits.sas7bdat"})
            QCOMPARE(cellsOf(fixture(name)), rows.arg("never", "Daily", "daily"));
        QCOMPARE(cellsOf(fixture("visits.xpt")), rows.arg("1", "2", "3"));
        VERIFY_CONTAINS(refusalOfBytes(bytesOf(fixture("visits.sav")).substr(0, 300)), "damaged");
    }

    void oldWorkbooks()
    {
        QCOMPARE(cellsOf(fixture("visits.xls")),
                 "village,w,share,day,time,formula,flag,class|北村,1.695,37,2024-01-01,9.5,2.5,TRUE,b|"
                 "北村,-2,50,2024-01-02,10.5,text,,a|Süd,1234567.891,5.5,2024-01-03,11.5,TRUE,FALSE,b|"
                 "Süd,0.07,100,2024-01-04,12.5,7,FALSE,a");
        // These strings fill more than one record.
        const Dataset hidden = readTable(fixture("visits.xls"), optionsOf({{"sheet", "hidden"}}), RunContext()).dataset;
        for (std::size_t row = 0; row < 60; ++row)
            QCOMPARE(QString::fromStdString(hidden.column(0).cellText(row)),
                     "é" + QString::number(row) + QString(70, u'中'));
        VERIFY_CONTAINS(refusalOfBytes(bytesOf(fixture("visits.xls")).substr(0, 3000)), "damaged");
    }

    void openDocumentSheets()
    {
        const auto cell = [](const std::string& attributes, const std::string& text = "shown") {
            return "<t:table-cell " + attributes + "><x:p>" + text + "</x:p></t:table-cell>";
        };
        const auto row = [](const std::string& cells, int repeats = 1) {
            return "<t:table-row t:number-rows-repeated='" + std::to_string(repeats) + "'>" + cells + "</t:table-row>";
        };
        const std::string header =
            cell("", "town") + cell("", "w") + cell("", "at") + cell("", "on") + cell("", "class");
        const std::string first = cell("t:number-rows-spanned='3'", "New<x:s/><x:span>York</x:span>") +
                                  cell("o:value-type='percentage' o:value='0.37'") +
                                  cell("o:value-type='time' o:time-value='PT09H30M00S'") +
                                  cell("o:value-type='date' o:date-value='2024-01-31'") +
                                  cell("o:value-type='boolean' o:boolean-value='true'");
        const std::string second = "<t:covered-table-cell/>" +
                                   cell("o:value-type='float' o:value='0' c:value-type='error'") +
                                   "<t:table-cell t:number-columns-repeated='2'/>" + cell("", "FALSE") +
                                   "<t:table-cell t:number-columns-repeated='16379'/>";
        const std::filesystem::path path = scratchFile("", "book.ods");
        writeOds(path, "<t:table-header-rows>" + row(header) + "</t:table-header-rows>" + row(first) + row(second, 2) +
                           row("", 1'048'000));
        QCOMPARE(cellsOf(path),
                 "town,w,at,on,class|New York,37,9.5,2024-01-31,TRUE|New York,,,,FALSE|New York,,,,FALSE");
    }

    void jsonRecords()
    {
        const std::string one = R"({"w": 1.695, "at": {"town": "NaNa"}, "tags": [1.5, "b"], "class": true})";
        const std::string two = R"({"class": false, "w": NaN, "late": "2,5"})";
        const std::string list = "[\n" + one + ",\n" + two + "]";
        const std::vector<std::string> texts{list, "```json\n// saved in May\n" + list + "\n```",
                                             one + "\r\n\r\n" + two,
                                             R"({"n": 2, "links": [{"a": 1}], "data": )" + list + '}'};
        for (const std::string& text : texts)
            QCOMPARE(flattened(readBytes(text).dataset),
                     "w,at.town,tags,class,late|1.695,NaNa,1.5; b,TRUE,|,,,FALSE,2.5");
        QCOMPARE(flattened(readBytes(R"({"w": 5, "class": "a"})").dataset), "w,class|5,a");
        VERIFY_CONTAINS(refusalOfBytes(one + '\n' + two + "\n{\"w\": }"), "Line 3 is not valid JSON");
        VERIFY_CONTAINS(refusalOfBytes(R"({"w": {"0": 1}, "class": {"0": "a"}})"), "not a list of records");
        VERIFY_CONTAINS(refusalOfBytes(std::string(100, '[')), "nested deeper");
    }

    void sqliteTables()
    {
        const LoadedTable table = readTable(fixture("shop.sqlite"), {}, RunContext());
        QCOMPARE(flattened(table.dataset),
                 "w,card,photo,class|1.695,1234567890123456701,,b|,1234567890123456702,,a|2.5,1234567890123456701,,b");
        QCOMPARE(table.format.sheets, (std::vector<std::string>{"notes", "our \"visits\""}));
        QCOMPARE(cellsOf(fixture("shop.sqlite"), optionsOf({{"sheet", "notes"}})), "text|draft");
        VERIFY_CONTAINS(refusalOfBytes(bytesOf(fixture("shop.sqlite")).substr(0, 600)), "cannot read the database");
    }

    void orangeMarksTypesAndRoles()
    {
        const std::string rows = "1\t1.5\tno\tAnn\tp\n2\t~\tyes\tBo\tq\n";
        for (const std::string header : {"grade\tw\tplay\twho\tz\nd\tcontinuous\tno yes\ts\td\n\t\tclass\tmeta\t\n",
                                         "D#grade\tC#w\tcD#play\tmS#who\tz\n"}) {
            const LoadedTable table = readBytes(header + rows);
            QCOMPARE(flattened(table.dataset), "grade,w,play,who,z|1,1.5,no,Ann,p|2,,yes,Bo,q");
            QCOMPARE(typesOf(table.dataset) + rolesOf(table.dataset), "n#ntnppcip");
            QCOMPARE(findingsText(table.findings), "");
            QCOMPARE(rolesOf(readBytes(header + rows, optionsOf({{"class", "z"}})).dataset), "pppic");
        }
        QCOMPARE(readBytes("a,b\nc,d\nc,c\nd,d\n").dataset.rowCount(), 3U);
    }

    void anyFormatInsideAnArchive()
    {
        for (const char* name : {"visits.sav", "visits.xls", "shop.sqlite"})
            QCOMPARE(cellsOf(zipOf({{name, bytesOf(fixture(name))}})), cellsOf(fixture(name)));
        const std::filesystem::path several = zipOf({{"d/train.csv", "x,class\n1,a\n2,b\n"},
                                                     {"d/test.csv", "x\n3\n"},
                                                     {"README.txt", std::string(99, 'a')},
                                                     {"__MACOSX/d/._train.csv", std::string(99, 'a')}});
        QCOMPARE(cellsOf(several), "x,class|1,a|2,b");
        QCOMPARE(cellsOf(several, optionsOf({{"member", "test.csv"}})), "x|3");
        VERIFY_CONTAINS(refusalOfBytes(bytesOf(zipOf({{"inner.zip", bytesOf(several)}}))), "inside an archive");

        const std::string packed = bytesOf(fixture("two-members.csv.gz"));
        QVERIFY(flattened(readBytes(packed).dataset).endsWith("|1.5,a|2,b"));
        QCOMPARE(readBytes(packed).dataset.rowCount(), 41U);
        VERIFY_CONTAINS(refusalOfBytes(packed.substr(0, packed.size() - 3)), "damaged");
    }
};

THYMUS_TEST(FormatsTest)

} // namespace thymus::test

#include "formats_test.moc"
