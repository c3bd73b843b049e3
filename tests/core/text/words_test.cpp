#include "core/base/files.h"
#include "core/base/text.h"
#include "core/data/sentence_guess.h"
#include "core/filters/prepared_table.h"
#include "core/text/text_limits.h"
#include "core/text/text_profile.h"
#include "core/text/text_stages.h"
#include "tests/support/reading.h"
#include "tests/support/testing.h"
#include "tests/support/texts.h"

#include <QDir>
#include <QTemporaryDir>

namespace thymus::test {

class WordsTest : public QObject {
    Q_OBJECT

    static QString gramsOf(std::string_view text, const std::string& step = "words", GramKind kind = {})
    {
        const TokenRules rules = WordOptions::of(Spec::parse(step)).rules(RunContext());
        Tokenizer tokenizer(rules);
        GramFinder finder;
        QStringList names;
        for (const Gram& gram : finder.find(tokenizer.split(text), kind))
            names << QString::fromUtf8(gram.name());
        return names.join('|');
    }

    static QString exported(const Dataset& table, const std::string& step, const std::string& name = "m.csv")
    {
        const std::filesystem::path path = scratchFile("", name);
        writePreparedTable(path, prepareTable(table, {Spec::parse(step)}, RunContext()), RunContext());
        return QString::fromUtf8(FileBytes(path).view());
    }

    static Dataset fruit() { return textTable({"red red apple", "red pear", "blue sky"}, {"a", "a", "b"}); }

private slots:
    void splitsAnyScript()
    {
        QCOMPARE(gramsOf("Don’t STOP, café\u00A0Straße 3.5"), "don't|stop|café|strasse|3.5");
        QCOMPARE(gramsOf("cafe\u0301 ＡＢＣ"), "café|abc");
        QCOMPARE(gramsOf("味道不错，服务很好"), "味道|不错|服务|很好");
        QCOMPARE(gramsOf("อาหารอร่อยมาก"), "อาหาร|อร่อย|มาก");
        QCOMPARE(gramsOf("Good!😀", "words:remove_punctuation=false,fold_case=false"), "Good|!|😀");
        QCOMPARE(gramsOf(" \t?! "), "");
    }

    void cleansStopsAndStems()
    {
        QCOMPARE(
            gramsOf("@ann_1: see HTTPS://x.io/a?b=1 or (www.y.org) ok", "words:remove_links=true,remove_mentions=true"),
            "see|or|ok");
        QCOMPARE(gramsOf("看http://x.io/a好", "words:remove_links=true"), "看|好");
        QCOMPARE(gramsOf("anak2 paid 3.50", "words:remove_digits=true"), "anak|paid");
        QCOMPARE(gramsOf("The waiters were not running", "words:stop=english,stem=english"), "waiter|not|run");
        QCOMPARE(gramsOf("makanan yang tidak dimasak", "words:stop=indonesian,stem=indonesian"), "makan|tidak|masak");
    }

    void readsListsAsPeopleSaveThem()
    {
        const std::vector<std::string> lists{
            "gk,tidak\ngpp,tidak apa\n:),senang\n", "\xEF\xBB\xBFGK;tidak;1\r\ngpp;\"tidak apa\";1\r\n:);senang;0\r\n",
            "gk\ttidak\n\ngpp\ttidak apa\n:)\tsenang", "gk tidak\ngpp tidak apa\n:) senang"};
        for (const std::string& list : lists)
            QCOMPARE(gramsOf("Gk, gpp :)", "words:replacements=" + scratchFile(list).string()),
                     "tidak|tidak|apa|senang");
        const std::string wide("\xFF\xFE"
                               "c\0a\0f\0\xE9\0\n\0",
                               12);
        QCOMPARE(gramsOf("the Café is open", "words:stop=english,stop_file=" + scratchFile(wide).string()), "open");
        VERIFY_CONTAINS(refusalOf([] { gramsOf("a", "words:replacements=" + scratchFile("one\ntwo\n").string()); }),
                        "has no replacements");
        VERIFY_CONTAINS(refusalOf([] { gramsOf("a", "words:stop_file=/absent/list.txt"); }), "list.txt");
    }

    void listsPhrasesAndRuns()
    {
        QCOMPARE(gramsOf("a b c", "words", {.longest = 3}), "a|b|c|a b|b c|a b c");
        QCOMPARE(gramsOf("a b", "words", {.shortest = 2, .longest = 2, .marks = true}), "<s> a|a b|b </s>");
        QCOMPARE(gramsOf("né b", "words", GramKind::runs()), " né| né | né b|né |né b|né b |é b|é b | b ");
        QCOMPARE(gramsOf("味道好", "words", GramKind::runs()), "味|味道|味道好|道|道好|好");
    }

    void showsEachStage()
    {
        const Table table =
            textStages("The Cats!", WordOptions::of(Spec::parse("words:stop=english,stem=english")), RunContext());
        const std::vector<std::vector<std::string>> expected{
            {"Original", "The Cats!"},      {"Tokenisation", "The | Cats | !"}, {"Punctuation removed", "The | Cats"},
            {"Case folding", "the | cats"}, {"Stop words removed", "cats"},     {"Stemming", "cat"}};
        QCOMPARE(table.rows, expected);
    }

    void writesTheMatrix()
    {
        QCOMPARE(exported(fruit(), "words:top=3"),
                 "text: red,text: apple,text: pear,class\n2,1,0,a\n1,0,1,a\n0,0,0,b\n");
        QCOMPARE(exported(fruit(), "words:min_texts=2,weighting=presence"), "text: red,class\n1,a\n1,a\n0,b\n");
        const Dataset weka = readBytes(exported(fruit(), "words:top=2", "m.arff").toStdString()).dataset;
        QCOMPARE(flattened(weka), "text: red,text: apple,class|2,1,a|1,0,a|0,0,b");

        const double red = 2 * (std::log(4.0 / 3) + 1);
        const double apple = std::log(4.0 / 2) + 1;
        const QStringList cells = exported(fruit(), "words:weighting=tfidf").split('\n')[1].split(',');
        COMPARE_NEAR(cells[0].toDouble(), red / std::hypot(red, apple), 1e-6);
        COMPARE_NEAR(cells[1].toDouble(), apple / std::hypot(red, apple), 1e-6);
    }

    void ranksWordsByTheClass()
    {
        const Dataset table = textTable({"the x good", "the good", "the x", "the y"}, {"a", "a", "b", "b"});
        QVERIFY(exported(table, "words:top=1").startsWith("text: the,"));
        QVERIFY(exported(table, "words:top=1,rank=chi2").startsWith("text: good,"));
        QVERIFY(exported(table, "words:top=1,rank=infogain").startsWith("text: good,"));
    }

    void countsLengthsAndWords()
    {
        const TextProfile profile = profileTexts(
            textTable({"the red red", "the pear", "", "the sky"}, {"a", "a", "a", "b"}), 0, {}, RunContext());
        QCOMPARE(profile.all.lengths, (std::vector<std::size_t>{0, 0, 2, 1}));
        QCOMPARE(profile.all.lengthAt(0.5), 2U);
        QCOMPARE(profile.all.words.front().word, "the");
        QCOMPARE(profile.byClass[0].contentWords.front().word, "red");
        QCOMPARE(profile.byClass[0].contentWords.front().count, 2U);
        QCOMPARE(profile.byClass[1].differentWords, 2U);
    }

    void refusesAVeryLongText()
    {
        const Dataset table = textTable({"short", std::string(maxTextMegabytes * 1'000'000 + 1, 'a')}, {"a", "b"});
        VERIFY_CONTAINS(refusalOf([&] { trainedOn(table, "nb"); }), "limit of 10 MB");
    }

    void tellsSentencesFromNames()
    {
        const auto holds = [](const std::string& name, std::vector<std::string> texts) {
            return holdsSentences({name, ColumnType::Text, std::move(texts)});
        };
        QVERIFY(holds("x", {"The soup was cold.", "I loved the fish and the view"}));
        QVERIFY(holds("x", {"味道还行，套餐里的可乐没有送", "配送员态度很好，下次还会再来"}));
        QVERIFY(holds("x", {"อาหารอร่อยมากและบริการดี", "รอนานมากอาหารเย็นหมดแล้ว"}));
        QVERIFY(holds("x", {"Markets Fall As Oil Price Rises Again", "New Bridge Opens After Years Of Delay"}));
        QVERIFY(holds("x", {"PRINTER ON FLOOR 2 DOES NOT PRINT ANY MORE", "I CANNOT LOG IN TO MY MAIL"}));
        QVERIFY(holds("Review", {"Great food", "Too slow"}));
        QVERIFY(!holds(
            "x", {"Braund, Mr. Owen Harris", "Futrelle, Mrs. Jacques Heath (Lily May Peel)", "Moran, Mr. James"}));
        QVERIFY(!holds("x", {"12 Mill Road, Little Town, North County AB1 2CD", "7 High Street, Old Port, Kent"}));
        QVERIFY(!holds("x", {"jl. merdeka no. 10, kota bandung, jawa barat", "jalan mawar 3, kota bogor, jawa barat"}));
        QVERIFY(!holds("x", {"北京市朝阳区建国路88号", "上海市浦东新区世纪大道100号"}));
        QVERIFY(!holds("x", {"https://x.io/a/b/c?d=e", "3f2b-11aa-90cd", "ann@x.io"}));
        QVERIFY(!holds("nama pelanggan", {"siti nur aisyah putri", "budi eko tri santoso"}));
    }

    void sentencesBecomeAPredictor()
    {
        std::string csv = "who,class,comment\n";
        std::string arff = "@relation r\n@attribute comment string\n@attribute class {a,b}\n@data\n";
        for (char first = 'a'; first <= 'z'; ++first) {
            const std::string sentence = phrase("this is what %1a said to us", std::string(1, first));
            csv += phrase("X%1,%2,%3\n", std::string(1, first), first % 2 ? "a" : "b", sentence);
            arff += phrase("'%1',%2\n", sentence, first % 2 ? "a" : "b");
        }
        QCOMPARE(rolesOf(readBytes(csv).dataset), "icp");
        QCOMPARE(typesOf(readBytes(csv).dataset), "tnt");
        QCOMPARE(typesOf(readBytes(csv, optionsOf({{"use", "who"}})).dataset), "nnt");
        QCOMPARE(typesOf(readBytes(csv, optionsOf({{"use", "who"}, {"type", "who=text"}})).dataset), "tnt");
        QVERIFY(readBytes(csv, optionsOf({{"ignore", "who"}})).findings.empty());
        QCOMPARE(rolesOf(readBytes(arff).dataset), "pc");
    }

    void readsAFolderOfTexts()
    {
        const QTemporaryDir folder;
        const std::filesystem::path root = folder.path().toStdString();
        std::filesystem::create_directories(root / "ham/old");
        std::filesystem::create_directories(root / "spam");
        writeFile(root / "ham/1.txt", "See you\nat noon\n");
        writeFile(root / "ham/old/20412", std::string("\xFF\xFEh\0\xE9\0", 6));
        writeFile(root / "spam/a.txt", "\xEF\xBB\xBFWin now");
        writeFile(root / "spam/.DS_Store", "x");
        writeFile(root / "spam/b.bin", std::string("\1\0\2\0\0\0\0\7\0", 9));
        const LoadedTable table = readTable(root, {}, RunContext());
        QCOMPARE(flattened(table.dataset),
                 "file,text,class|ham/1.txt,See you\nat noon,ham|ham/old/20412,hé,ham|spam/a.txt,Win now,spam");
        QCOMPARE(rolesOf(table.dataset), "ipc");
        QCOMPARE(typesOf(table.dataset), "ttn");
        VERIFY_CONTAINS(findingsText(table.findings), "b.bin");
    }
};

THYMUS_TEST(WordsTest)

} // namespace thymus::test

#include "words_test.moc"
