#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/edits/column_edits.h"
#include "core/io/edits/edit_text.h"
#include "core/io/edits/edited_table.h"
#include "core/io/edits/expression.h"
#include "core/io/edits/expression_text.h"
#include "tests/support/reading.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <nlohmann/json.hpp>

#include <random>
#include <set>

namespace thymus::test {

class EditsTest : public QObject {
    Q_OBJECT

    using enum TableEdit::Kind;

    static constexpr std::string_view people = "age,group,height cm,born,class\n"
                                               "10,a,140,2014-03-02,no\n"
                                               "45,b,180,1979-12-31 23:30:00,yes\n"
                                               ",b,165,,no\n"
                                               "31,c,170,1969-07-20,yes\n";

    static ReadOptions with(std::vector<TableEdit> edits)
    {
        ReadOptions options;
        options.edits = std::move(edits);
        return options;
    }

    static QString cellsOf(const Column& column)
    {
        QStringList cells;
        for (std::size_t row = 0; row < column.size(); ++row)
            cells << qt(column.cellText(row));
        return cells.join(',');
    }

    static QString pathTo(std::string_view bytes) { return pathText(scratchFile(bytes)); }

private slots:
    void computes_data()
    {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<QString>("cells");
        const auto add = [](const char* expression, const char* cells) {
            QTest::newRow(expression) << expression << cells;
        };
        add("age / 2 + 1 / 2", "5.5,23,,16");
        add("\"Height CM\" * 2 -- doubled", "280,360,330,340");
        add("group || '/' || age", "a/10,b/45,,c/31");
        add("case when age < 18 then 'child' else age end", "child,45,,31");
        add("1 / (age - 10) is null", "1,0,1,0");
        add("cast(julianday(born) - julianday('1969-07-19') as integer)", "16297,3817,,1");
        add("born >= '1979-12-31'", "1,1,,0");
        add("age = '45' or age in (31)", "0,1,,1");
        add("exp(age * 1e+3)", ",,,");
    }

    void computes()
    {
        QFETCH(QString, expression);
        const Dataset table = readBytes(people, with({{Derive, "x", expression.toStdString()}})).dataset;
        QTEST(cellsOf(table.column(5)), "cells");
        QCOMPARE(table.classIndex(), std::optional<std::size_t>(4));
    }

    void refuses()
    {
        const std::string twice = scratchFile("group,size\na,1\nb,2\na,3\n").string();
        const std::vector<std::pair<TableEdit, const char*>> cases{
            {{Where, {}, "agee > 1"}, "no column \"agee\""},
            {{Where, {}, "group = \"a\""}, "single quotes"},
            {{Where, {}, "age >"}, "not complete"},
            {{Where, {}, "age age"}, "near \"age\""},
            {{Where, {}, "group = 'a"}, "not closed"},
            {{Where, {}, "1) or (1"}, "brackets"},
            {{Where, {}, "age > 100"}, "no rows"},
            {{Where, {}, "age in (select 1)"}, "no column \"select\""},
            {{Derive, "x", "age - avg(age)"}, "one row at a time"},
            {{Derive, "x", "random()"}, "same answer"},
            {{Derive, "x", "julianday('now')"}, "same answer"},
            {{Derive, "x", "born - 1"}, "julianday(born)"},
            {{Derive, "x", "nothing_like(age)"}, "no such function"},
            {{Derive, " ", "1"}, "needs a name"},
            {{Rename, "age", {}, "GROUP"}, "already"},
            {{SetCell, "age", "2", "old"}, "not a number"},
            {{DropRows, {}, "5"}, "from 1 to 4"},
            {{Join, "group", twice}, "rows 1 and 3"},
            {{Join, "age", twice}, "has no column"},
            {{Append, {}, scratchFile("p,q\n1,x\n2,y\n").string()}, "none of this table's columns"}};
        for (const auto& [edit, reason] : cases)
            VERIFY_CONTAINS(refusalOfBytes(people, with({edit})), reason);
    }

    void givesWhatAnEditedFileWould()
    {
        const std::string more = scratchFile("Class;x;k\nno;2,5;b\nmaybe;7;c\nyes;1;a\n").string();
        const std::string lookup = scratchFile("key,x,w\nb,20,low\na,10,high\nz,0,none\n").string();
        const Dataset edited =
            readBytes("k,x,class\na,1,yes\nb,2,no\nd,9,odd\nb,3,no\n", with({{Append, {}, more},
                                                                             {DropCopies},
                                                                             {DropMatching, "x", "> 8"},
                                                                             {SetCell, "x", "4", ""},
                                                                             {Recode, "class", "maybe", "no"},
                                                                             {Rename, "k", {}, "key"},
                                                                             {Join, "key", lookup},
                                                                             {DropRows, {}, "2,3"}}))
                .dataset;
        const Dataset typed = readBytes("key,x,class,x (" + std::filesystem::path(lookup).stem().string() +
                                        "),w\na,1,yes,10,high\nb,,no,20,low\nb,2.5,no,20,low\nc,7,no,,\n")
                                  .dataset;
        QCOMPARE(flattened(edited), flattened(typed));
        for (std::size_t column = 0; column < typed.columnCount(); ++column)
            QVERIFY(edited.column(column).attribute() == typed.column(column).attribute());
    }

    void agreesWithPlainLoopsOnManyRows()
    {
        std::mt19937 random(1);
        Buffer<double> numbers(100'000);
        std::ranges::generate(
            numbers, [&] { return random() % 9 == 0 ? missingNumber : static_cast<double>(random() % 5000) / 4; });
        const Dataset table({std::make_shared<Column>(Attribute{"x"}, numbers)}, {Role::Ignored});
        const ColumnPtr labels = computeColumn(table, "'v' || cast(x / 100 as integer)", "y", RunContext());
        std::vector<RowIndex> large;
        std::vector<RowIndex> firsts;
        std::set<std::string> seen;
        for (RowIndex row = 0; row < numbers.size(); ++row) {
            QCOMPARE(labels->cellText(row),
                     std::isnan(numbers[row]) ? "" : 'v' + formatNumber(std::floor(numbers[row] / 100)));
            if (numbers[row] > 600.25)
                large.push_back(row);
            if (seen.insert(table.column(0).cellText(row)).second)
                firsts.push_back(row);
        }
        QVERIFY(rowsWhere(table, "x > 600.25", RunContext()) == large);
        SourceRows rows;
        rows.add(cellsOfDataset(table), table.rowCount());
        EditedTable edited(table, rows);
        edited.apply({DropCopies}, {}, RunContext());
        QVERIFY(edited.origins == firsts);
    }

    void splitsDates()
    {
        const Dataset table = readBytes(people, with(datePartEdits(readBytes(people).dataset, 3))).dataset;
        QStringList parts;
        for (std::size_t column = 5; column < table.columnCount(); ++column)
            parts << cellsOf(table.column(column));
        QCOMPARE(parts.join('|'), "2014,1979,,1969|03,12,,07|2,31,,20|Sun,Mon,,Sun|0,23,,0");
    }

    void cutsClasses()
    {
        const auto cut = [](const char* cuts) { return optionsOf({{"class", "age"}, {"class-cuts", cuts}}); };
        QCOMPARE(cellsOf(readBytes(people, cut("10,31")).dataset.column(0)), "up to 10,over 31,,over 10 to 31");
        VERIFY_CONTAINS(refusalOfBytes(people, cut("31,10")), "rising");
        VERIFY_CONTAINS(refusalOfBytes(people, cut("50")), "No row has age over 50");
        QCOMPARE(quantileCuts(readBytes(people).dataset.column(2), 2), std::vector<double>{165});
        QCOMPARE(quantileCuts(Column(Attribute{}, Buffer<double>{1, 1, 1, 1, 2, 2}), 3), std::vector<double>{1});
    }

    void anEditOfACellFollowsItsRow()
    {
        const std::string row = editsOf(readBytes(people, with({{Where, {}, "age > 20"}})))
                                    ->namesOfRows(std::vector<RowIndex>{1}, RunContext());
        QVERIFY(row.starts_with("4@"));
        const ReadOptions options = with({{SetCell, "age", row, "32"}});
        const std::string header = "age,group,height cm,born,class\n";
        QCOMPARE(cellsOf(readBytes(people, options).dataset.column(0)), "10,45,,32");
        const std::string others = "1,a,1,,no\n2,a,1,,yes\n3,a,1,,no\n4,a,1,,no\n";
        QCOMPARE(cellsOf(readBytes(header + "31,c,170,1969-07-20,yes\n" + others, options).dataset.column(0)),
                 "32,1,2,3,4");
        VERIFY_CONTAINS(refusalOfBytes(header + others, options), "row 4 cannot be found");
    }

    void warnsOfAPredictorMadeFromTheClass()
    {
        ReadOptions options = with({{Derive, "tall", "\"height cm\" > 168"}});
        options.className = "tall";
        VERIFY_CONTAINS(findingsText(readBytes(people, options).findings),
                        "height cm and the class come from the same");
    }

    void anyTextSurvivesTheCommandLine()
    {
        std::mt19937 random(1);
        const auto text = [&] {
            std::string letters(random() % 5, ' ');
            std::ranges::generate(letters, [&] { return std::string_view("a:=\"<> -")[random() % 8]; });
            return letters;
        };
        const std::vector<EditOption> options = editOptions();
        const EditOption& recode = *std::ranges::find(options, Recode, &EditOption::kind);
        for (int round = 0; round < 2000; ++round) {
            const TableEdit edit{Recode, text(), text(), text()};
            const std::vector<std::string> words = editArguments(edit);
            QVERIFY2(parseEdit(recode, words.size() == 1 ? words[0].substr(9) : words[1]) == edit,
                     words.back().c_str());
            QVERIFY(storedEdit(editJson(edit)) == edit);
        }
        QVERIFY(parseEdit(recode, "income:<=50K=low") == (TableEdit{Recode, "income", "<=50K", "low"}));
    }

    void groupsOfATestFileNeedNoEditedClass()
    {
        const QString data = pathText(scratchFile("who,x,y\n1,1,a\n1,2,a\n2,5,b\n2,6,b\n3,1,a\n4,7,b\n"));
        const CommandResult result =
            runThymus({"evaluate", data, "--test", data, "--group", "who", "--rename", "y=z", "--learner", "nb"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.errors, "6 rows of the test file have a who");
    }

    void aModelReadsRawRows()
    {
        std::string csv = "w,h,town,score\n";
        for (int row = 0; row < 200; ++row) {
            const int weight = 50 + row * 7 % 60;
            const int height = 150 + row * 11 % 45;
            csv += phrase("%1,%2,t%3,%4\n", weight, height, row % 3, (weight * 2 > height ? 20.5 : 0.5) + row % 7);
        }
        const QString data = pathTo(csv);
        const QString model = pathTo("");
        const QStringList edits{"--rename", "w=kg",       "--derive",     "kg=kg / h",
                                "--recode", "town:t2=t1", "--join",       pathTo("town,size\nt0,1.5\nt1,2.5\n"),
                                "--on",     "town",       "--where",      "h > 152",
                                "--class",  "score",      "--class-cuts", "10",
                                "--ignore", "h",          "--learner",    "tree:depth=1"};
        QCOMPARE(runThymus(QStringList{"train", data, "-o", model} + edits).errors, "");
        const auto jsonOf = [](const QStringList& call) {
            return Json::parse(runThymus(call + QStringList{"--json"}).output.toStdString());
        };
        QCOMPARE(jsonOf({"predict", model, data})["scores"]["accuracy"].get<double>(), 1.0);
        QCOMPARE(jsonOf(QStringList{"evaluate", data, "--test", data} + edits)["results"][0]["correct"].get<double>(),
                 200.0);

        const QString rows = pathTo("town,h,w\nT2,160,100\nt0,190,60\n");
        const QString output = runThymus({"predict", model, rows}).output;
        VERIFY_CONTAINS(output, "town,h,w,predicted,");
        VERIFY_CONTAINS(output, "T2,160,100,over 10,");
        VERIFY_CONTAINS(output, "t0,190,60,up to 10,");
        QCOMPARE(runThymus({"predict", model, rows, "--where", "h > 170"}).output.count('\n'), 2);
        VERIFY_CONTAINS(runThymus({"predict", model, pathTo("town,w\nt2,100\n")}).errors, "\"kg\" (made from h, w)");
    }
};

THYMUS_TEST(EditsTest)

} // namespace thymus::test

#include "edits_test.moc"
