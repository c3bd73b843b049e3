#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/eval/training.h"
#include "core/export/model_export.h"
#include "core/io/edits/edit_recipe.h"
#include "core/io/edits/edit_text.h"
#include "core/learners/catalogue.h"
#include "core/predict/prediction_file.h"
#include "tests/support/export_hosts.h"
#include "tests/support/reading.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <QDate>
#include <QSysInfo>
#include <nlohmann/json.hpp>

#include <set>

namespace thymus::test {
namespace {

TrainedModel exportedFit(const RawRows& rows, const std::string& learner, const std::vector<std::string>& steps = {},
                         const ReadOptions& options = {})
{
    const LoadedTable table = readBytes(rows.csv(), options);
    Preparation preparation(steps.size());
    std::ranges::transform(steps, preparation.begin(), [](const std::string& step) { return Spec::parse(step); });
    TrainedModel model = trainModel(DataView(table.dataset), preparation, Spec::parse(learner), RunContext());
    model.missingMarkers = options.missing;
    model.edits = EditRecipe::of(table.edited.get(), *model.schema);
    return TrainedModel::fromJson(model.toJson());
}

/// Two numbers and two columns of labels, whose names and labels need quoting in every language. New rows also have
/// other spellings, unseen labels, codes for missing, and numbers far out.
RawRows awkwardRows(std::size_t count, std::uint64_t seed, std::size_t classes, bool isNew = false)
{
    const QStringList labels{"1'); -- \\ year", "=1+1", "a*", "ab", "AB", "two\nlines", "Été \"chaud\"", "%s {0} `x`"};
    const QStringList spellings{"a?",   " ab ", "Ab",         "ÉTÉ \"CHAUD\"", "été_\"chaud\".",
                                "#N/A", "?",    "never seen", "'=1+1"};
    const QStringList classNames{"it's \\", "=NO()", "ü \"3\"", "x*"};
    RawRows rows{{"it's \"odd\" `1`", "lambda", "=a\\b?*", "größe zwei", "class"}, {}};
    rows.typed = rows.names.mid(0, 2);
    Random random(seed);
    for (std::size_t row = 0; row < count; ++row) {
        const std::size_t c = random.below(classes);
        const std::size_t label = (random.below(5) + 2 * c) % labels.size();
        const double tenths = std::round(30 + 10 * random.normal()) + 9 * static_cast<double>(c);
        QStringList cells{
            QString::number(tenths / 10), QString::number((label + c) % 2 * 40 + random.below(50 + 90 * c)),
            labels[label],
            QStringList{"low", "mid", "high", "rare"}[random.below(60) == 0 ? 3 : (c + random.below(2)) % 3],
            classNames[c]};
        if (isNew && row % 3 == 1)
            cells[2] = spellings[row / 3 % spellings.size()];
        if (isNew && row % 4 == 2)
            cells[row / 4 % 2] = QStringList{"-999", "-35.5", "9999", "700", "99.9", "0"}[row / 4 % 6];
        for (QString& cell : cells)
            cell = &cell != &cells.back() && random.below(9) == 0 ? "" : cell;
        rows.cells.push_back(cells);
    }
    return rows;
}

ExportCase awkwardCase(const std::string& learner, const std::vector<std::string>& steps, std::size_t classes,
                       std::uint64_t seed = 1)
{
    return {QString::fromStdString(learner + ' ' + joined(steps)),
            exportedFit(awkwardRows(300, seed, classes), learner, steps), awkwardRows(36, 1000, classes, true)};
}

/// One model for each kind of formula.
std::vector<ExportCase> casesOfEachKind()
{
    std::vector<ExportCase> cases{awkwardCase("majority", {}, 2),
                                  awkwardCase("nb", {}, 3),
                                  awkwardCase("nb:smoothing=none,missing=impute", {"outliers", "scale"}, 2),
                                  awkwardCase("nb:numeric=kernel", {}, 2),
                                  awkwardCase("nb:numeric=width,bins=20", {"scale", "rare"}, 2),
                                  awkwardCase("nb:numeric=smooth", {"impute", "select:top=3"}, 4),
                                  awkwardCase("interaction", {}, 2),
                                  awkwardCase("tan", {}, 3),
                                  awkwardCase("tree", {"impute", "scale"}, 3),
                                  awkwardCase("adaboost:base=tree,rounds=6", {}, 3),
                                  awkwardCase("adaboost:base=nb,rounds=3", {"discretize"}, 2),
                                  awkwardCase("logistic", {"pca"}, 4)};
    cases[1].model.decision = {1, 0.2};
    cases[6].model.decision = {0, 0.7};
    return cases;
}

/// Cells that are text in every host: numbers as people write them, dates, and labels that are numbers.
RawRows writtenRows(std::size_t count, std::uint64_t seed)
{
    RawRows rows{{"weight", "price", "joined", "seen", "code", "share", "class"}, {}};
    Random random(seed);
    for (std::size_t row = 0; row < count; ++row) {
        const std::size_t c = random.below(2);
        const QDate day = QDate(2023, 1, 1).addDays(static_cast<int>(random.below(300) + 100 * c));
        rows.cells.push_back({QString("%1 kg").arg(static_cast<double>(500 + random.below(300) + 80 * c) / 10),
                              QString("$%1.50").arg(100 + random.below(500) + 200 * c),
                              day.toString(Qt::ISODate) + (row % 2 == 0 ? " 08:30:00" : ""),
                              day.addDays(static_cast<qint64>(random.below(99))).toString("yyyy-MM-dd"),
                              QStringList{"1", "2", "07", "other"}[random.below(3) + c],
                              QString("%1%").arg(random.below(60) + 30 * c), c == 0 ? "no" : "yes"});
    }
    return rows;
}

ReadOptions withEdits(ReadOptions options, const std::vector<std::pair<std::string, std::string>>& edits)
{
    for (const auto& [key, text] : edits) {
        const std::vector<EditOption> known = editOptions();
        options.edits.push_back(parseEdit(*std::ranges::find(known, key, &EditOption::key), text));
    }
    return options;
}

std::vector<ExportCase> casesOfReading()
{
    RawRows fresh = writtenRows(24, 2);
    const std::vector<std::pair<int, QString>> changes{
        {0, "61.5"},  {0, "NA"}, {0, "unknown"}, {0, "#DIV/0!"}, {0, "55 kg"}, {1, " 300 "}, {1, "<120"}, {1, "-1"},
        {1, "n/a 2"}, {2, ""},   {2, "none"},    {4, "1.0"},     {4, "7"},     {4, "OTHER"}, {4, "3"},    {4, "gone"}};
    for (std::size_t row = 0; row < changes.size(); ++row)
        fresh.cells[row + 1][changes[row].first] = changes[row].second;
    const ReadOptions options = optionsOf({{"missing", "n/a 2"}, {"missing", "gone"}, {"missing-in", "price=-1"}});
    const ReadOptions edits = withEdits({}, {{"rename", "lambda=speed"},
                                             {"recode", "speed:40=0"},
                                             {"recode", "speed:=7"},
                                             {"recode", "\"größe zwei\":mid=low"},
                                             {"recode", "\"größe zwei\":rare="},
                                             {"recode", "\"größe zwei\":=none"}});
    RawRows edited = awkwardRows(36, 1000, 2, true);
    edited.cells[1][1] = "40";
    edited.cells[2][3] = "MID";
    edited.cells[3][3] = "None";
    edited.cells[4][3] = "rare";
    return {{"written cells", exportedFit(writtenRows(200, 1), "logistic", {}, options), fresh},
            {"edits", exportedFit(awkwardRows(300, 1, 2), "logistic", {}, edits), edited}};
}

/// Deeper, longer and wider than a single expression may be.
std::vector<ExportCase> largeCases()
{
    RawRows stairs{{"x", "class"}, {}, {"x"}};
    for (int row = 0; row < 1600; ++row)
        stairs.cells.push_back({QString::number(row), row / 20 % 2 == 0 ? "even" : "odd"});
    RawRows wide{{}, {}};
    for (int column = 0; column < 130; ++column)
        wide.names << QString("x%1").arg(column);
    wide.typed = wide.names;
    wide.names << "many" << "class";
    Random random(1);
    for (int row = 0; row < 900; ++row) {
        QStringList& cells = wide.cells.emplace_back();
        for (int column = 0; column < 130; ++column)
            cells << QString::number(static_cast<double>(random.below(100) + row % 2 * 3) / 7);
        cells << QString("label %1").arg(random.below(250) + row % 2 * 50) << (row % 2 == 0 ? "a" : "b");
    }
    std::vector<ExportCase> cases{{"deep tree", exportedFit(stairs, "tree", {}, optionsOf({{"use", "x"}})), stairs},
                                  {"wide table", exportedFit(wide, "nb"), wide}};
    std::erase_if(cases[0].rows.cells, [](const QStringList& cells) { return cells[0].toInt() % 53 != 0; });
    cases[1].rows.cells.resize(6);
    return cases;
}

RawRows reviewRows()
{
    RawRows rows{{"review", "class"}, {}};
    const QStringList pieces =
        QString(
            "good bad not don't DON’T café STRASSE straße 3.5 1,000 a.b e-mail x_y _ :) !!! @anna me@home.org "
            "http://a.b/c 10:30 a:b 😀 👍🏽 👨‍👩‍👧 🇩🇪🇫🇷 love\u200D❤ 좋아\uFE0F ﬁne "
            "ｗｉｄｅ "
            "좋은 "
            "영화 "
            "отлично "
            "צה\"ל "
            "the "
            "é "
            "soft\u00ADly ½")
            .split(' ');
    Random random(1);
    for (int row = 0; row < 160; ++row) {
        QString text;
        for (int word = 0; word < 9; ++word) {
            text += pieces[(random.below(26) + row % 2 * 13) % pieces.size()];
            text += QStringList{" ", " ", " ", ", ", "", "\n"}[random.below(6)];
        }
        rows.cells.push_back({row % 40 == 7 ? "" : text, row % 2 == 0 ? "pos" : "neg"});
    }
    return rows;
}

/// Empty if each answer is that of `predict`.
QString disagreement(const ExportCase& one, const HostAnswers& answers)
{
    const RunContext context;
    const PredictedFile wanted =
        predictRows(one.model, readRowsFor(one.model, scratchFile(one.rows.csv()), {}, {}, context), context);
    const std::size_t rows = one.rows.cells.size();
    if (answers.size() < rows || wanted.probabilities.rows() != rows)
        return QString("%1: %2 answers for %3 rows").arg(one.name).arg(answers.size()).arg(rows);
    for (std::size_t index = 0; index < answers.size(); ++index) {
        const std::size_t row = index % rows;
        const std::span<const double> chances = wanted.probabilities.row(row);
        const auto isNear = [](double found, double chance) { return std::abs(found - chance) <= 1e-6; };
        if (!std::ranges::equal(answers[index].probabilities, chances, isNear) ||
            answers[index].predicted.toStdString() != one.model.schema->classes()[wanted.predicted(row)]) {
            return QString("%1, row %2 (%3): %4 with %5, not %6")
                .arg(one.name, QString::number(index), one.rows.cells[row].join('|').left(200),
                     answers[index].predicted,
                     answers[index].probabilities.empty() ? "nothing"
                                                          : QString::number(answers[index].probabilities[0], 'g', 12),
                     QString::number(chances[0], 'g', 12));
        }
    }
    return {};
}

QString disagreements(const std::vector<ExportCase>& cases, const std::vector<HostAnswers>& answers)
{
    QStringList found;
    for (std::size_t index = 0; index < cases.size(); ++index)
        found << disagreement(cases[index], answers.at(index));
    found.removeAll("");
    return found.join('\n');
}

QString exportRefusal(const TrainedModel& model, const std::string& name)
{
    const std::filesystem::path path = scratchFile("kept", name);
    const QString refusal = refusalOf([&] { exportModel(model, path); });
    return refusal.isEmpty() || FileBytes(path).view() == "kept" ? refusal : "the file was lost";
}

bool mustHaveHosts()
{
    return qEnvironmentVariable("CI") == "true" && QSysInfo::kernelType() == "linux";
}

#define REQUIRE_HOST(host)                                                                                             \
    do {                                                                                                               \
        QVERIFY2((host) || !mustHaveHosts(), "CI must have the program");                                              \
        if (!(host))                                                                                                   \
            QSKIP("The program is not installed");                                                                     \
    } while (false)

class ModelExportTest : public QObject {
    Q_OBJECT

    std::vector<ExportCase> m_cases;

private slots:
    void initTestCase()
    {
        for (const std::vector<ExportCase>& cases : {casesOfEachKind(), casesOfReading(), largeCases()})
            m_cases.insert(m_cases.end(), cases.begin(), cases.end());
    }

    void eachProgramAgreesWithPredict_data()
    {
        QTest::addColumn<QString>("program");
        for (const char* program : {"python", "sqlite", "postgresql", "mysql", "libreoffice"})
            QTest::newRow(program) << program;
    }

    void eachProgramAgreesWithPredict()
    {
        QFETCH(QString, program);
        const std::unique_ptr<ExportHost> host = ExportHost::start(program);
        REQUIRE_HOST(host);
        // `predict` converts grams and knows the names of months. An export must not take them for missing cells.
        std::vector<ExportCase> cases = m_cases;
        ExportCase& unreadable = cases.emplace_back(casesOfReading().front());
        unreadable.rows.cells.resize(4);
        unreadable.rows.cells[3][3] = "01/02/2023";
        unreadable.rows.cells[0][0] = "61500 g";
        unreadable.rows.cells[1][2] = "31 Jan 2023";
        const std::vector<HostAnswers> answers = host->run(cases);
        const QString found = disagreements(m_cases, answers);
        QVERIFY2(found.isEmpty(), qPrintable(found));
        QCOMPARE(answers.back().at(0).predicted, "");
        QCOMPARE(answers.back().at(1).predicted, "");
        QVERIFY(!answers.back().at(2).predicted.isEmpty());
        QCOMPARE(answers.back().at(3).predicted, "");
    }

    void everyLearnerIsExportedRightlyOrRefusedByName()
    {
        const std::vector<std::string> steps{"impute",
                                             "outliers",
                                             "scale",
                                             "rare",
                                             "pca",
                                             "discretize",
                                             "select:top=3",
                                             "balance:method=weights",
                                             "discretize:method=width,bins=10"};
        std::vector<ExportCase> cases;
        std::set<std::string> refused;
        Random random(23);
        for (const LearnerEntry& entry : catalogue().learners) {
            const std::size_t first = random.below(steps.size());
            std::vector<std::string> chosen{steps[first], steps[(first + 1 + random.below(2)) % steps.size()]};
            chosen.resize(random.below(3));
            const std::size_t classes = 2 + random.below(3);
            const ExportCase one = awkwardCase(entry.id, chosen, classes, random.below(1000));
            const QString refusal = exportRefusal(one.model, "model.sql");
            if (refusal.isEmpty()) {
                cases.push_back(one);
                continue;
            }
            VERIFY_CONTAINS(refusal, QString::fromStdString(entry.name));
            refused.insert(entry.id);
        }
        // On some tables the hybrid keeps no similar rows, and is then exported.
        refused.erase("hybrid");
        QCOMPARE(joined({refused.begin(), refused.end()}), "forest, knn, network, svm");
        for (const char* program : {"sqlite", "python"}) {
            const std::unique_ptr<ExportHost> host = ExportHost::start(program);
            REQUIRE_HOST(host);
            const QString found = disagreements(cases, host->run(cases));
            QVERIFY2(found.isEmpty(), qPrintable(found));
        }
    }

    void databasesAndPythonReadLocalSpellings_data()
    {
        QTest::addColumn<QString>("program");
        for (const char* program : {"python", "sqlite", "postgresql", "mysql"})
            QTest::newRow(program) << program;
    }

    void databasesAndPythonReadLocalSpellings()
    {
        QFETCH(QString, program);
        const std::unique_ptr<ExportHost> host = ExportHost::start(program);
        REQUIRE_HOST(host);
        std::vector<ExportCase> cases;
        for (const QLocale& locale : {QLocale("de_DE"), QLocale("en_US")}) {
            RawRows rows{{"amount", "day", "class"}, {}};
            Random random(1);
            for (int row = 0; row < 60; ++row) {
                const QDate day =
                    QDate(2023, 1, 1).addDays(static_cast<int>(random.below(300)) + qint64{90} * (row % 2));
                rows.cells.push_back(
                    {locale.toString(static_cast<double>(random.below(9000) + row % 2 * 3000) / 4, 'f', row % 3),
                     day.toString(locale.language() == QLocale::German ? "dd.MM.yyyy" : "M/d/yyyy") +
                         (row % 4 == 0 ? " 7:45" : ""),
                     row % 2 == 0 ? "a" : "b"});
            }
            cases.push_back({locale.name(), exportedFit(rows, "nb"), rows});
            QCOMPARE(cases.back().model.schema->predictors.size(), 2U);
        }
        const QString found = disagreements(cases, host->run(cases));
        QVERIFY2(found.isEmpty(), qPrintable(found));
    }

    void pythonFindsTheSameWords()
    {
        const std::unique_ptr<ExportHost> host = ExportHost::start("python");
        REQUIRE_HOST(host);
        RawRows training = reviewRows();
        RawRows fresh = training;
        training.cells.resize(120);
        fresh.cells.erase(fresh.cells.begin(), fresh.cells.begin() + 100);
        fresh.cells[0][0] = "good 电影很好 movie";
        std::vector<ExportCase> cases;
        const std::vector<std::pair<std::string, std::vector<std::string>>> models{
            {"nb", {}},
            {"nb:text=bernoulli", {"words:ngrams=2,stop=english"}},
            {"nb:text=complement", {"words:weighting=tfidf"}},
            {"interaction", {}},
            {"logistic", {}},
            {"tree", {}}};
        cases.reserve(models.size());
        for (const auto& [learner, steps] : models)
            cases.push_back({QString::fromStdString(learner), exportedFit(training, learner, steps), fresh});
        const QString found = disagreements(cases, host->run(cases));
        QVERIFY2(found.isEmpty(), qPrintable(found));
    }

    void aWorkbookGivesNoAnswerWithoutAColumn()
    {
        const std::unique_ptr<ExportHost> host = ExportHost::start("libreoffice");
        REQUIRE_HOST(host);
        std::vector<ExportCase> cases(2, m_cases[1]);
        cases[0].rows.names[1] = " LAMBDA";
        cases[1].rows.names[1] = "lamb*";
        std::vector<HostAnswers> answers = host->run(cases);
        answers[0].pop_back();
        QCOMPARE(disagreement(cases[0], answers[0]), "");
        QCOMPARE(answers[1].at(0).predicted, "");
    }

    void whatCannotBeExportedIsRefusedByName()
    {
        const RawRows rows = awkwardRows(100, 1, 2);
        VERIFY_CONTAINS(exportRefusal(exportedFit(rows, "nb", {"impute:method=em"}), "m.py"), "filled in by EM");
        VERIFY_CONTAINS(
            exportRefusal(exportedFit(rows, "nb", {}, withEdits({}, {{"derive", "twice=2*lambda"}})), "m.sql"),
            "twice");
        VERIFY_CONTAINS(exportRefusal(exportedFit(rows, "nb"), "m.txt"), ".xlsx");
        const TrainedModel text = exportedFit(reviewRows(), "nb");
        VERIFY_CONTAINS(exportRefusal(text, "m.sql"), "\"review\" is a text column");
        VERIFY_CONTAINS(exportRefusal(text, "m.xlsx"), "\"review\" is a text column");
        VERIFY_CONTAINS(exportRefusal(exportedFit(reviewRows(), "nb", {"words:stem=english"}), "m.py"), "Stemming");
    }

    void onlyTheColumnsInUseAreRead()
    {
        const ReadOptions derived = withEdits({}, {{"derive", "noise=lambda*0+length(typeof(lambda))"}});
        const TrainedModel model = exportedFit(awkwardRows(300, 1, 2), "nb", {"select:top=1"}, derived);
        QCOMPARE(exportModel(model, scratchFile("", "m.sql")).size(), 1U);
    }
};

} // namespace

THYMUS_TEST(ModelExportTest)

} // namespace thymus::test

#include "model_export_test.moc"
