#include "core/base/files.h"
#include "core/network/files/bif.h"
#include "core/network/files/network_file.h"
#include "core/network/files/xmlbif.h"
#include "core/network/state_reader.h"
#include "tests/support/networks.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

#include <nlohmann/json.hpp>

namespace thymus::test {

class NetworkFileTest : public QObject {
    Q_OBJECT

    static std::string twoNodes(const std::string& tables)
    {
        return "variable a { type discrete [2] { x, y }; }\nvariable b { type discrete [3] { p, q, r }; }\n" + tables;
    }

private slots:
    void rangesAsOtherProgramsNameThem()
    {
        const Network network = parseBif(
            "variable a { type discrete[2] { [18_40], _40_90] }; } variable b { type discrete [2] { p, q }; }"
            "probability (a) { table 0.5, 0.5; } probability (b | a) { ([18_40]) 1, 0; (_40_90]) 0.25, 0.75; }");
        QCOMPARE(network.nodes[1].table, (std::vector<double>{1, 0, 0.25, 0.75}));
        QCOMPARE(cutsInNames(network.nodes[0].states), std::vector<double>{40});
        QCOMPARE(cutsInNames({"'(-inf--1.5]'", "\\'(-1.5-80]\\'", "'(80-inf)'"}), (std::vector<double>{-1.5, 80}));
    }

    void bothFormatsKeepEverything()
    {
        const QTemporaryDir folder;
        for (std::uint64_t seed = 1; seed <= 10; ++seed) {
            Network network = randomNetwork(9, 0.4, seed);
            network.nodes.push_back(
                {"Größe <cm> & \"more\";", {"(-inf, 1.5]", "table", " a\nb", "a b", "a_b", "1e5", "/*"}});
            network.nodes.back().table = {0.5, 0.25, 0.25, 1e-300, 0, 0, 0};
            network.nodes.back().cuts = {-1.5, 0.1};
            network.nodes.back().position = Point{-100000, 250};
            network.nodes[0].name = "12";
            for (const char* name : {"n.bif", "n.xml"}) {
                writeNetwork(folder.filePath(name).toStdString(), network);
                QVERIFY2(readNetwork(folder.filePath(name).toStdString()) == network, name);
            }
            QVERIFY(Network::fromJson(network.toJson()) == network);
        }
    }

    void bifDialectsMeanTheSame()
    {
        const std::vector wanted{0.1, 0.2, 0.7, 0.5, 0.3, 0.2};
        for (const char* table : {"(b | a) { (y) 0.5, 0.3, 0.2; (x) 0.1, 0.2, 0.7; }",
                                  "(\"b\" \"a\") { // the child is slowest }\n table 0.1 0.5 0.2 0.3 0.7 0.2 ; }",
                                  "(b|a) { default 0.1 0.2 0.7; /* } */ (y) .5 3e-1 0.2; property note = \"};\"; }"})
            QCOMPARE(parseBif("probability " + std::string(table) + twoNodes("probability (a) { table 1 0; }"))
                         .nodes[1]
                         .table,
                     wanted);
        const Network loose =
            parseBif("network \"n\" { property x; } variable v { type discrete [3] { very low, a/b, >=7 }; }"
                     "probability (v) { table 0.33 0.33 0.33; }");
        QCOMPARE(loose.nodes[0].states, (std::vector<std::string>{"very low", "a/b", ">=7"}));
        COMPARE_NEAR(loose.nodes[0].table[0], 1.0 / 3, 1e-15);
    }

    void inXmlTheChildIsFastest()
    {
        const Network network =
            parseXmlBif("<BIF><NETWORK><VARIABLE><NAME>a</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME></VARIABLE>"
                        "<VARIABLE><NAME>b</NAME><OUTCOME>p</OUTCOME><OUTCOME>q</OUTCOME></VARIABLE>"
                        "<DEFINITION><FOR>b</FOR><GIVEN>a</GIVEN><TABLE>0.9 0.1 <!-- y --> 0.3 0.7</TABLE></DEFINITION>"
                        "<DEFINITION><FOR>a</FOR><TABLE>0.5 0.5</TABLE></DEFINITION></NETWORK></BIF>");
        COMPARE_NEAR(queryNetwork(network, 1, {1, unknownState})[0], 0.3, 1e-15);
    }

    void xmlIsReadInItsDeclaredEncoding()
    {
        const auto nameIn = [](const std::string& encoding, const std::string& name) {
            const std::string text = "<?xml version='1.0' encoding='" + encoding + "'?><BIF><NETWORK>" +
                                     "<VARIABLE><NAME>" + name + "</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME>" +
                                     "</VARIABLE><DEFINITION><FOR>" + name +
                                     "</FOR><TABLE>0.5 0.5</TABLE></DEFINITION></NETWORK></BIF>";
            return parseXmlBif(text).nodes[0].name;
        };
        QCOMPARE(nameIn("US-ASCII", "alarm"), "alarm");
        QCOMPARE(nameIn("UTF-8", "été"), "été");
        QCOMPARE(nameIn("ISO-8859-1", "\xe9t\xe9"), "été");
        QCOMPARE(nameIn("windows-1252", "\x80"), "€");
        QCOMPARE(nameIn("GB2312", "\xd6\xd0"), "中");
        QVERIFY_THROWS_EXCEPTION(Error, nameIn("US-ASCII", "été"));
        QVERIFY_THROWS_EXCEPTION(Error, nameIn("unheard-of", "alarm"));
    }

    void faultsAreNamed_data()
    {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<QString>("message");
        const std::string prior = "probability (a) { table 0.5 0.5; }\n";
        QTest::newRow("size") << twoNodes(prior + "probability (b | a) { table 0.5 0.5; }")
                              << "Line 4: The table of b has 2 numbers, but needs 6";
        QTest::newRow("row") << twoNodes(prior + "probability (b | a) { (x) 1 0 0; }") << "no row for a = y";
        QTest::newRow("twice") << twoNodes("probability (b | a) { (x) 1 0 0; (x) 1 0 0; }") << "two rows";
        QTest::newRow("state") << twoNodes("probability (b | a) { (z) 1 0 0; }") << "a has no state \"z\"";
        QTest::newRow("node") << twoNodes("probability (c) { table 1; }") << "no node \"c\"";
        QTest::newRow("sum") << twoNodes(prior + "probability (b) { table 0.5 0.2 0.1; }") << "add up to 0.8";
        QTest::newRow("negative") << twoNodes(prior + "probability (b) { table 1.5 -0.5 0; }") << "negative";
        QTest::newRow("absent") << twoNodes(prior) << "b has no table";
        QTest::newRow("cycle") << twoNodes(
                                      "probability (a | b) { default 1 0; } probability (b | a) { default 1 0 0; }")
                               << "a → b → a";
        QTest::newRow("cut") << twoNodes("probability (a) { table 0.5") << "the file ends";
        QTest::newRow("empty") << std::string() << "no variable";
        QTest::newRow("entity") << std::string("<!DOCTYPE BIF [<!ENTITY e \"x\">]><BIF><NETWORK/></BIF>") << "entities";
        QTest::newRow("xml") << std::string("<BIF><NETWORK><VARIABLE>") << "damaged";
        const std::string nested = QByteArray("<a>").repeated(70).toStdString();
        QTest::newRow("nested") << nested << "nested more than 64";
        QTest::newRow("nested inside") << "<BIF><NETWORK>" + nested << "nested more than 64";
        std::string huge = twoNodes("probability (a |");
        for (int parent = 0; parent < 40; ++parent)
            huge += " b";
        QTest::newRow("huge") << huge + ") { default 1 0; }" << "too many parents";
    }

    void faultsAreNamed()
    {
        QFETCH(std::string, text);
        QFETCH(QString, message);
        const QTemporaryDir folder;
        const std::string path = folder.filePath("faulty.bif").toStdString();
        writeFile(path, text);
        const QString refusal = refusalOf([&] { readNetwork(path); });
        VERIFY_CONTAINS(refusal, message);
        VERIFY_CONTAINS(refusal, "faulty.bif");
    }

    void everyCutOfAFileIsRefused()
    {
        const std::string bif = bifText(sinusNetwork());
        for (std::size_t length = 0; length + 2 < bif.size(); ++length)
            QVERIFY(!refusalOf([&] { parseBif(bif.substr(0, length)); }).isEmpty());
    }
};

THYMUS_TEST(NetworkFileTest)

} // namespace thymus::test

#include "network_file_test.moc"
