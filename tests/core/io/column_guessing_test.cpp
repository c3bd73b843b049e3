#include "core/io/columns/short_number_kernel.h"
#include "core/io/columns/written_dates.h"
#include "core/io/columns/written_numbers.h"
#include "core/predict/column_matching.h"
#include "core/predict/new_rows_reader.h"
#include "tests/support/reading.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include <charconv>

namespace thymus::test {

class ColumnGuessingTest : public QObject {
    Q_OBJECT

    /// In `pattern`, %1 is the row's number from 1, %2 a scattered whole number and %3 a class.
    static std::string rowsOf(const std::string& header, const QString& pattern, int count = 40)
    {
        std::string text = header + '\n';
        for (int row = 1; row <= count; ++row) {
            QString line = pattern;
            line.replace("%1", QString::number(row)).replace("%2", QString::number(row * 7919 % 10'007));
            text += line.replace("%3", row % 3 == 0 ? "yes" : "no").toStdString() + '\n';
        }
        return text;
    }

private slots:
    void shortNumbersMatchTheStandardLibrary()
    {
        QVERIFY(rc::check([] {
            const auto character = rc::gen::elementOf(std::string("00112345678999..-/:e \xB0"));
            std::vector<std::string> padded(*rc::gen::inRange<std::size_t>(1, 150));
            std::vector<std::string_view> cells;
            for (std::string& text : padded) {
                const std::size_t size = *rc::gen::inRange<std::size_t>(0, 11);
                text = *rc::gen::container<std::string>(size, character) + "-12345678";
                cells.emplace_back(text.data(), size);
            }
            std::vector<double> fast(cells.size());
            const bool all = parseShortNumbers(cells.data(), 1, cells.size(), '.', fast.data());
            RC_ASSERT(all == std::ranges::none_of(fast, [](double number) { return std::isnan(number); }));
            for (std::size_t index = 0; index < cells.size(); ++index) {
                const std::string_view text = cells[index];
                double exact = 0;
                const auto [end, failure] =
                    std::from_chars(text.data(), text.data() + text.size(), exact, std::chars_format::fixed);
                const bool valid = failure == std::errc() && end == text.data() + text.size();
                if (!std::isnan(fast[index]))
                    RC_ASSERT(valid && fast[index] == exact && std::signbit(fast[index]) == std::signbit(exact));
                else
                    RC_ASSERT(!valid || text.size() > 8U || (exact == 0 && text.ends_with('.')));
            }
        }));
    }

    void numbersAsPeopleWriteThem()
    {
        const std::map<std::string, double> point{{"1,234.5", 1234.5},    {"1 234 567", 1234567}, {"1'234.5", 1234.5},
                                                  {"12,34,567", 1234567}, {"+1e3", 1000},         {"−2.5", -2.5},
                                                  {"(2.5)", -2.5},        {"2.5-", -2.5},         {"-$1,000", -1000},
                                                  {"12 %", 12},           {"１２．５", 12.5},     {"5 €", 5}};
        for (const auto& [text, value] : point)
            QCOMPARE(parseWrittenNumber(text, '.').value_or(0), value);
        QCOMPARE(parseWrittenNumber("1.234,5", ',').value_or(0), 1234.5);
        QCOMPARE(parseWrittenNumber("1\u00A0234,5", ',').value_or(0), 1234.5);
        for (const char* text :
             {"1,23", "0,123", "1,2345", "10-19", "3+", "--1", "<5", "1.2.3", "inf", "0x10", "1e999"})
            QVERIFY2(!parseWrittenNumber(text, '.'), text);
    }

    void datesAsPeopleWriteThem()
    {
        const auto midnight = static_cast<double>(QDate(2024, 1, 31).startOfDay(Qt::UTC).toSecsSinceEpoch());
        for (const char* text : {"2024-01-31", "2024/1/31", "31/01/2024", "31.01.2024", "31/1/24", "31 Jan 2024",
                                 "31-Jan-24", "January 31, 2024", "2024年1月31日", "2024-01-31T02:00:00+02:00"})
            QCOMPARE(parseWrittenDate(text, DateOrder::DayFirst).value_or(0), midnight);
        QCOMPARE(parseWrittenDate("1/31/2024 1:30 PM", DateOrder::MonthFirst).value_or(0), midnight + 13.5 * 3600);
        for (const char* text : {"2023-02-29", "1.2.10", "10-19", "2024-01-31 later", "1 2 2024", "12:30:00"})
            QVERIFY2(!parseWrittenDate(text, DateOrder::DayFirst), text);
    }

    void ambiguousCellsAreSaidAndCanBeSettled()
    {
        const std::string dates = "day,class\n01/02/2024,a\n03/04/2024,b\n";
        VERIFY_CONTAINS(findingsText(readBytes(dates).findings), "day or the month");
        const LoadedTable american = readBytes(dates, optionsOf({{"date-order", "mdy"}}));
        QCOMPARE(flattened(american.dataset), "day,class|2024-01-02,a|2024-03-04,b");
        QVERIFY(american.findings.empty());
        QCOMPARE(readBytes(dates + "05/13/2024,a\n").dataset.column(0).cellText(0), "2024-01-02");

        const std::string numbers = "x,class\n\"1,234\",a\n\"5,678\",b\n";
        VERIFY_CONTAINS(findingsText(readBytes(numbers).findings), "It was read as 1234");
        QCOMPARE(readBytes(numbers, optionsOf({{"decimal", "comma"}})).dataset.column(0).numbers()[0], 1.234);
        QCOMPARE(flattened(readBytes("x;y;c\n1,234;0,5;a\n2;1.000,5;b\n").dataset), "x,y,c|1.234,0.5,a|2,1000.5,b");
        QCOMPARE(flattened(readBytes("x;c\n1.169;a\n409;b\n").dataset), "x,c|1169,a|409,b");
        QVERIFY(readBytes("x,class\n1.234,a\n5.678,b\n").findings.empty());
    }

    void cellsFarDownHaveTheirSay()
    {
        const std::string whole = rowsOf("x;class", "%2;%3", 500);
        QCOMPARE(readBytes(whole + "2,5;no\n").dataset.column(0).numbers()[500], 2.5);
        const Dataset marks = readBytes(whole + "1,250;no\n2,5;no\n").dataset;
        QCOMPARE(marks.column(0).numbers()[500], 1.25);
        const LoadedTable dates = readBytes(rowsOf("x,class", "2024-01-31,%3", 500) + "25/12/2023,no\nsoon,no\n");
        QCOMPARE(dates.dataset.column(0).cellText(500), "2023-12-25");
        VERIFY_CONTAINS(findingsText(dates.findings), "\"soon\" on line 503");
        QCOMPARE(typesOf(readBytes(rowsOf("x,class", "1,%3", 500) + "3+,no\n").dataset), "nn");
        QCOMPARE(readBytes(rowsOf("x,class", ",%3", 500) + "red,no\n").dataset.column(0).cellText(500), "red");
    }

    void missingMarkers()
    {
        const LoadedTable numbers =
            readBytes("x,class\n1,a\n,a\n?,a\nNA,b\nn/a,a\nNaN,a\nnull,b\n.,a\n#DIV/0!,a\n2,b\n");
        QCOMPARE(flattened(numbers.dataset), "x,class|1,a|,a|,a|,b|,a|,a|,b|,a|,a|2,b");
        QCOMPARE(numbers.format.settings.missing.size(), 7U);

        const std::string words = "region,class\nNA,a\nEU,b\n?,a\n";
        QCOMPARE(flattened(readBytes(words).dataset), "region,class|NA,a|EU,b|,a");
        const Finding kept = readBytes(words).findings.at(0);
        VERIFY_CONTAINS(QString::fromStdString(kept.text), "\"NA\" is kept");
        const ReadOptions fixed = optionsOf({{kept.fix.option, kept.fix.value}, {"not-missing", "?"}});
        QCOMPARE(flattened(readBytes(words, fixed).dataset), "region,class|,a|EU,b|?,a");
        QCOMPARE(
            flattened(readBytes("x,c\n-999.0,a\n1,b\nlost,a\n", optionsOf({{"missing", "-999"}, {"missing", "lost"}}))
                          .dataset),
            "x,c|,a|1,b|,a");
    }

    void aWordAmongMeasurementsIsReported()
    {
        const std::string text = rowsOf("x,class", "%2.5,%3") + "\nabout 5,no\n";
        const LoadedTable table = readBytes(text);
        QCOMPARE(typesOf(table.dataset), "#n");
        VERIFY_CONTAINS(findingsText(table.findings), "\"about 5\" on line 43 counts as missing");
        QCOMPARE(typesOf(readBytes(text, optionsOf({{"type", "x=nominal"}})).dataset), "nn");
        VERIFY_CONTAINS(findingsText(readBytes("x,c\n1,a\ninf,b\n2,a\n").findings), "\"inf\" on line 3");
        VERIFY_CONTAINS(refusalOfBytes(text, optionsOf({{"type", "class=date"}})), "none of its cells");
    }

    void labels()
    {
        const Dataset table =
            readBytes("x,zip,class\nb10,01234,10\nB2,01234,2.0\na,99999,2\n10,01234,-1\n9,01234,2\n").dataset;
        QCOMPARE(table.column(0).attribute().labels, (std::vector<std::string>{"9", "10", "a", "B2", "b10"}));
        QCOMPARE(table.column(1).attribute().labels, (std::vector<std::string>{"01234", "99999"}));
        QCOMPARE(table.column(2).attribute().labels, (std::vector<std::string>{"-1", "2", "10"}));

        const std::string cased = "x,class\nRed,yes\nred,Yes\nred,yes\ncafe\u0301,no\ncafé\u00A0,no\n";
        QCOMPARE(flattened(readBytes(cased).dataset), "x,class|red,yes|red,yes|red,yes|café,no|café,no");
        VERIFY_CONTAINS(findingsText(readBytes(cased).findings), "\"Red\" is read as \"red\"");
        QCOMPARE(readBytes(cased, optionsOf({{"keep-spellings", "x"}})).dataset.column(0).cellText(0), "Red");
    }

    void identifiersAreSetAsideButMeasurementsNever()
    {
        const auto roles = [](const std::string& header, const QString& row) {
            return rolesOf(readBytes(rowsOf(header, row)).dataset);
        };
        QCOMPARE(roles("n,customerID,code,remark,void,class", "%1,%2,K-%2,it was no %2 at all,,%3"), "iiipic");
        QCOMPARE(roles("income,lipid,platelet number,year,day,class", "%2,%2,%2,20%1,2024-01-01,%3"), "pppppc");
        QCOMPARE(roles("dose,class", "%1,%3"), "pc");
        QCOMPARE(roles("shop_id,class", "7,%3"), "pc");
        const Dataset used = readBytes(rowsOf("code,class", "K-%2,%3"), optionsOf({{"use", "CODE"}})).dataset;
        QCOMPARE(rolesOf(used) + typesOf(used), "pcnn");
    }

    void guessesTheClass()
    {
        const auto roles = [](const std::string& header, const QString& row) {
            return rolesOf(readBytes(rowsOf(header, row)).dataset);
        };
        QCOMPARE(roles("a,b,c", "%3,%2,%3"), "ppc");
        QCOMPARE(roles("Survived,class,port", "%3,%3,%3"), "cpp");
        QCOMPARE(roles("Class,age,Churn", "%3,%2,%3"), "ppc");
        QCOMPARE(roles("age,smoker,price", "%2,%3,%2.5"), "pcp");
        QCOMPARE(roles("width,height", "%2,%2.5"), "pp");
        VERIFY_CONTAINS(findingsText(readBytes(rowsOf("a,b,c", "%2,%3,%2.5")).findings), "b is a guess");
        const auto isGuess = [](const std::string& header, const QString& row) {
            return findingsText(readBytes(rowsOf(header, row)).findings).contains("is a guess");
        };
        QVERIFY(isGuess("a,b,c", "%3,%2,%3") && isGuess("class,age,happy", "%3,%2,%3"));
        QVERIFY(!isGuess("a,b,Risk class", "%3,%2,%3") && !isGuess("label,a,b", "%3,%2,%2.5"));
        for (const char* row : {"%3,%2,", "%3,%2,%2.5", "%3,%2,kind %2"}) {
            const LoadedTable table = readBytes(rowsOf("smoker,age,class", row));
            QVERIFY(!table.dataset.classIndex());
            VERIFY_CONTAINS(findingsText(table.findings), "class is named as the class, but");
        }

        const std::string text = rowsOf("x,y", "%2,%3");
        VERIFY_CONTAINS(refusalOfBytes(text, optionsOf({{"class", "x"}})), "x is a measurement");
        VERIFY_CONTAINS(refusalOfBytes(text, optionsOf({{"class", "z"}})), "The columns are: x, y");
        VERIFY_CONTAINS(refusalOfBytes(rowsOf("x,y", "k%2,%3", 1001), optionsOf({{"class", "1"}})), "1000 classes");
    }

    void changingRolesKeepsTheCells()
    {
        const std::filesystem::path path = scratchFile("x,flag,class\n1.5,0,1\n2.5,1,0\n");
        const LoadedTable first = readTable(path, {}, RunContext());
        std::filesystem::remove(path);
        const LoadedTable second = rereadTable(first, path, optionsOf({{"class", "flag"}}), RunContext());
        QCOMPARE(typesOf(first.dataset) + typesOf(second.dataset) + rolesOf(second.dataset), "##n#n#pcp");
        QCOMPARE(second.dataset.columns()[0], first.dataset.columns()[0]);
        VERIFY_CONTAINS(refusalOf([&] { rereadTable(first, path, optionsOf({{"header", "no"}}), RunContext()); }),
                        "Cannot open");
    }

    void readsInAModelsTypes()
    {
        const Schema schema{{std::make_shared<Attribute>(Attribute{"grade", ColumnType::Nominal, {"01", "A"}}),
                             std::make_shared<Attribute>(Attribute{"2024"})},
                            std::make_shared<Attribute>(Attribute{"class", ColumnType::Nominal, {"0", "1"}})};
        const LoadedTable table =
            NewRowsReader(scratchFile("2024,note, GRADE \n7,x,01\n"), schema, {}, RunContext()).readAll();
        QCOMPARE(flattened(table.dataset), "2024,note,GRADE|7,x,01");
        QCOMPARE(typesOf(table.dataset) + rolesOf(table.dataset), "#nnpip");
    }

    void aSignedClassMatchesItselfInATestFile()
    {
        const std::filesystem::path path = scratchFile("x,class\n1,+1\n2,-1\n");
        const Dataset table = readTable(path, {}, RunContext()).dataset;
        const auto schema =
            std::make_shared<Schema>(Schema{{table.column(0).sharedAttribute()}, table.column(1).sharedAttribute()});
        QVERIFY(!readMatching(path, schema, {}, {}, RunContext()).hasTrouble());
    }

    void optionsSurviveJsonAndGiveArguments()
    {
        const ReadOptions options =
            optionsOf({{"ignore", "y"}, {"class", "y"}, {"missing", "-999"}, {"type", "a=b=date"}, {"skip", "2"}});
        QVERIFY(ReadOptions::fromJson(options.toJson()) == options);
        QCOMPARE(options.arguments(),
                 (std::vector<std::string>{"--class", "y", "--missing=-999", "--type", "a=b=date", "--skip", "2"}));
        QVERIFY(!refusalOf([] { ReadOptions::fromJson({{"quote", "odd"}}); }).isEmpty());
    }
};

THYMUS_TEST(ColumnGuessingTest)

} // namespace thymus::test

#include "column_guessing_test.moc"
