#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/table_panel.h"

#include <QTabWidget>
#include <QXmlStreamReader>
#include <nlohmann/json.hpp>
#include <zip.h>

namespace thymus::test {

class ThesisTablesTest : public QObject {
    Q_OBJECT

    /// Of five rows of "go", one is wet and four are dry. All three rows of "stay" are wet.
    const QByteArray m_days =
        "road,heat,class\nwet,1,go\ndry,2,go\ndry,3,go\ndry,4,go\ndry,5,go\nwet,4,stay\nwet,6,stay\nwet,8,stay\n";

    static QString shownTables(WindowDriver& user)
    {
        std::string text;
        for (const TablePanel* panel : user.window.findChildren<TablePanel*>())
            text += panel->isVisible() ? tableAsCsv(panel->table()) : "";
        return qt(text);
    }

    static QByteArray partOf(const QString& archivePath, const char* name)
    {
        const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(qPrintable(archivePath), ZIP_RDONLY, nullptr),
                                                               zip_discard);
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(archive.get(), name, 0), zip_fclose);
        QByteArray bytes(1 << 22, '\0');
        return bytes.first(file ? zip_fread(file.get(), bytes.data(), bytes.size()) : 0);
    }

private slots:
    void aSavedModelShowsItsFractions()
    {
        const WindowDriver user;
        const QString data = user.write("days.csv", m_days);
        const QString model = user.file("m.json");
        runThymus({"train", data, "--learner", "nb:smoothing=none,variance=n-1", "--ignore", "heat", "-o", model});
        const Json tables = Json::parse(runThymus({"explain", model, "--tables", "--json"}).output.toStdString());
        COMPARE_NEAR(tables["priors"]["go"], 5.0 / 8, 1e-12);
        COMPARE_NEAR(tables["likelihoods"]["road"]["wet"]["go"], 0.2, 1e-12);
        QCOMPARE(tables["likelihoods"]["road"]["dry"]["stay"].get<double>(), 0.0);
        // 5/8 × 1/5 against 3/8 × 3/3.
        const QString wet = QString(runThymus({"explain", model, data, "--row", "1"}).output).simplified();
        for (const char* part : {"Prior 5/8 = 0.625 3/8 = 0.375", "road = wet 1/5 = 0.2 3/3 = 1", "Product 0.125 0.375",
                                 "Probability 0.2500 0.7500"})
            VERIFY_CONTAINS(wet, part);
        VERIFY_CONTAINS(QString(runThymus({"explain", model, data, "--row", "2"}).output).simplified(),
                        "Product 0.5 0 ");

        runThymus({"train", data, "--learner", "nb:variance=n-1", "--use", "heat", "-o", model});
        const QString smoothed = QString(runThymus({"explain", model, "--tables"}).output).simplified();
        VERIFY_CONTAINS(smoothed, "Prior (5 + 1)/(8 + 2) = 0.6 (3 + 1)/(8 + 2) = 0.4");
        VERIFY_CONTAINS(smoothed, "road dry (4 + 1)/(5 + 2) = 0.7143 (0 + 1)/(3 + 2) = 0.2");
        VERIFY_CONTAINS(smoothed, "heat Mean 3 6 heat Standard deviation 1.58114 2");
        runThymus({"train", data, "--learner", "tree", "-o", model});
        VERIFY_CONTAINS(runThymus({"explain", model, "--tables"}).errors, "has no probability tables");
    }

    void theWindowGivesTablesPredictionsAndAWordReport()
    {
        WindowDriver user;
        user.drop(user.write("days.csv", QByteArray(m_days).replace("stay", "<stay & \x01wait>")));
        user.train();
        user.showPage("explain");
        user.choose("Model", "Naive Bayes");
        VERIFY_CONTAINS(shownTables(user), "(4 + 1)/(5 + 2) = 0.7143");

        user.showPage("results");
        VERIFY_CONTAINS(shownTables(user), "Negative predictive value");
        user.clickAndChoose("Export the test predictions", user.file("rows.csv"));
        const QByteArrayList lines = user.read("rows.csv").trimmed().split('\n');
        QVERIFY(lines.front().contains("row,fold,learner,actual,predicted,p("));
        QCOMPARE(lines.size(), 1 + 8 * std::ssize(user.workspace().currentRun()->models));

        user.showPage("report");
        user.clickAndChoose("Export Word…", user.file("r.docx"));
        QXmlStreamReader xml(partOf(user.file("r.docx"), "word/document.xml"));
        QString text;
        int pictures = 0;
        while (!xml.atEnd()) {
            pictures += xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"blip" ? 1 : 0;
            text += xml.text();
        }
        QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
        for (const char* part :
             {"<stay & wait>", "Table 1. Descriptive statistics by class", "Table 2. Scores of the models",
              "Probability tables", "Worked calculation", "The calculation as a product", "Sensitivity"})
            VERIFY_CONTAINS(text, part);
        QVERIFY(
            pictures > 2 &&
            partOf(user.file("r.docx"), qPrintable(QString("word/media/figure%1.png").arg(pictures))).contains("PNG"));
    }
};

THYMUS_TEST(ThesisTablesTest)

} // namespace thymus::test

#include "thesis_tables_test.moc"
