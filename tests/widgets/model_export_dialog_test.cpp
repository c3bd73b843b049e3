#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/texts.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/model_export.h"

#include <QDialog>
#include <QLineEdit>
#include <QPushButton>
#include <nlohmann/json.hpp>

namespace thymus::test {

class ModelExportDialogTest : public QObject {
    Q_OBJECT

private slots:
    void theDialogWritesWhatTheCommandWrites()
    {
        WindowDriver user;
        const TrainedModel model = trainedOn(randomTable({.numeric = 1, .nominal = 1}), "nb");
        writeModelFile(user.file("m.json").toStdString(), model);
        exportModelAs(&user.window, model);
        user.choose("Format", "SQL query for PostgreSQL");
        user.find<QLineEdit>("Table or view")->clear();
        QVERIFY(!user.find<QPushButton>("Export…")->isEnabled());
        QTest::keyClicks(user.find<QLineEdit>("Table or view"), "sales.Customers");
        answerFileDialog(user.file("window.sql"));
        QTest::keyClick(user.find<QLineEdit>("Table or view"), Qt::Key_Return);
        user.settle();
        VERIFY_CONTAINS(user.read("window.sql"), R"(FROM "sales"."Customers" AS source)");

        const CommandResult result = runThymus({"export", user.file("m.json"), "-o", user.file("command.sql"),
                                                "--dialect", "postgresql", "--table", "sales.Customers", "--json"});
        QCOMPARE(user.read("command.sql"), user.read("window.sql"));
        QVERIFY(Json::parse(result.output.toStdString()).at("columns") == Json(model.schema->predictorNames()));
        QCOMPARE(runThymus({"export", user.file("m.json"), "-o", user.file("m.sql"), "--dialect", "oracle"}).status, 2);
    }

    void aRefusalComesBeforeTheFileIsChosen()
    {
        WindowDriver user;
        exportModelAs(&user.window, trainedOn(randomTexts(40, 2, 0.5), "nb"));
        user.choose("Format", "Excel workbook");
        QTRY_VERIFY(!user.find<QPushButton>("Export…")->isEnabled());
        VERIFY_CONTAINS(user.visibleText(), "\"text\" is a text column");
        user.choose("Format", "Python module");
        user.clickAndChoose("Export…", user.file("model.py"));
        VERIFY_CONTAINS(user.read("model.py"), "def predict_proba(row: Row) -> dict[str, float]:");
    }
};

THYMUS_TEST(ModelExportDialogTest)

} // namespace thymus::test

#include "model_export_dialog_test.moc"
