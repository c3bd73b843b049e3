#include "core/io/table_reader.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QSlider>
#include <QTableView>
#include <QWindow>

namespace thymus::test {

/// The wheel, typing and pasting, as people use them.
class InputTest : public QObject {
    Q_OBJECT

    struct User : WindowDriver {
        User()
        {
            drop(pathText(sourceFile("resources/samples/iris.csv")));
            workspace().edit({}, [](Settings& settings) { settings.models = Settings::cardsFor({Spec::parse("nb")}); });
            window.activateWindow();
            settle();
        }

        void turnWheel(QWidget* control)
        {
            const QPointF middle = control->rect().center();
            QWheelEvent event(middle, control->mapToGlobal(middle), {}, {0, -120}, {}, {}, Qt::NoScrollPhase, false);
            QSpontaneKeyEvent::setSpontaneous(&event);
            qApp->notify(control, &event);
            settle();
        }
    };

private slots:
    void noControlTakesTheWheelWithoutTheFocus()
    {
        User user;
        user.train();
        const Settings before = user.workspace().settings();
        int controls = 0;
        for (const PageEntry& entry : user.window.pages().entries()) {
            user.showPage(entry.id)->setFocus();
            for (QWidget* control : user.window.findChildren<QWidget*>()) {
                const char* property =
                    control->inherits("QComboBox") || control->inherits("QTabBar") ? "currentIndex" : "value";
                if (!control->isVisible() || control->inherits("QScrollBar") || !control->property(property).isValid())
                    continue;
                const QVariant value = control->property(property);
                user.turnWheel(control);
                QVERIFY2(control->property(property) == value, qPrintable(control->accessibleName()));
                ++controls;
            }
        }
        QVERIFY(controls > 20 && user.workspace().settings() == before);

        user.showPage("results");
        auto* threshold = user.find<QSlider>("Threshold");
        threshold->setFocus();
        user.turnWheel(threshold);
        QVERIFY(threshold->value() < 50);
    }

    void aNumberTypedJustBeforeTrainingCounts()
    {
        User user;
        for (const int seed : {7, 8}) {
            user.showPage("models");
            auto* box = user.find<QDoubleSpinBox>("Seed");
            box->setFocus();
            box->selectAll();
            QTest::keyClicks(box, QString::number(seed));
            if (seed == 7)
                QTest::mouseClick(user.find<QAbstractButton>("Train and compare"), Qt::LeftButton);
            else
                QTest::keyClick(user.window.windowHandle(), Qt::Key_R, Qt::ControlModifier);
            user.settle();
            QCOMPARE(user.workspace().currentRun()->experiment.plan.seed, seed);
        }
    }

    void pastingOnPredictGivesNewRows()
    {
        User user;
        user.train();
        user.showPage("predict");
        const std::vector<std::string> names = user.workspace().table()->dataset.columnNames();
        QApplication::clipboard()->setText(qt(names).join('\t') + "\n5\t3.4\t1.5\t0.2\t\n6.5\t3\t5.8\t2.2\t\n");
        user.menu("Paste a table");
        QCOMPARE(user.workspace().table()->dataset.rowCount(), 150U);
        VERIFY_CONTAINS(user.visibleText(), "pasted-");
        QCOMPARE(user.find<QTableView>("Predictions")->model()->rowCount(), 2);
    }
};

THYMUS_TEST(InputTest)

} // namespace thymus::test

#include "input_test.moc"
