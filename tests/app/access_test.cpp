#include "core/base/files.h"
#include "core/io/archives/zip_archive.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/number_box.h"
#include "widgets/pages/network/network_page.h"
#include "widgets/pages/network/network_view.h"
#include "widgets/theme/theme.h"

#include <QApplication>
#include <QProcess>
#include <QScopeGuard>
#include <QScreen>
#include <QTabBar>

namespace thymus::test {

/// The window without a mouse, in the dark theme and in other locales.
class AccessTest : public QObject {
    Q_OBJECT

    static QString sample(const std::string& name) { return pathText(sourceFile("resources/samples/" + name)); }

    /// The controls that Tab visits until it comes round.
    static QWidgetList tabRound(WindowDriver& user)
    {
        QWidgetList visited;
        for (QTest::keyClick(user.window.windowHandle(), Qt::Key_Tab); !visited.contains(QApplication::focusWidget());
             QTest::keyClick(user.window.windowHandle(), Qt::Key_Tab))
            visited << QApplication::focusWidget();
        return visited;
    }

    static bool isControl(const QWidget* widget)
    {
        const auto* button = qobject_cast<const QAbstractButton*>(widget);
        const bool isPart =
            widget->parentWidget()->inherits("QLineEdit") || widget->parentWidget()->inherits("QTabBar");
        // Arrow keys move within a group of exclusive buttons, and among the models.
        if (button)
            return !button->autoExclusive() && !isPart && !button->parentWidget()->inherits("thymus::ModelCard");
        return (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy();
    }

    /// The controls on show that Tab misses or that have no name.
    static QStringList faultsOnShow(WindowDriver& user)
    {
        const QWidgetList visited = tabRound(user);
        QStringList faults;
        for (QWidget* widget : user.window.centralWidget()->findChildren<QWidget*>()) {
            if (!widget->isVisible() || !widget->isEnabled() || !isControl(widget))
                continue;
            const bool named = !widget->accessibleName().isEmpty() || widget->inherits("QTabBar");
            if (!visited.contains(widget) || !named)
                faults << widget->metaObject()->className() + (' ' + widget->accessibleName());
        }
        return faults;
    }

    static void tabTo(WindowDriver& user, const QString& name)
    {
        const QWidget* wanted = user.find<QWidget>(name);
        for (int presses = 0; presses < 100 && QApplication::focusWidget() != wanted; ++presses)
            QTest::keyClick(user.window.windowHandle(), Qt::Key_Tab);
    }

    static void type(WindowDriver& user, Qt::Key key)
    {
        QTest::keyClick(user.window.windowHandle(), key);
        user.settle();
    }

private slots:
    void tabReachesEveryControlOfEveryPage()
    {
        WindowDriver user;
        user.drop(sample("sinus.csv"));
        user.train();
        user.showPage("predict");
        user.clickAndChoose("Open new rows", sample("sinus.csv"));
        user.drop(sample("sinus.bif"));
        user.find<NetworkView>()->select(NetworkItem{2});
        user.showPage("study")->openFile(sourceFile("resources/samples"));
        user.window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&user.window));
        for (const PageEntry& entry : user.window.pages().entries()) {
            const Page* page = user.showPage(entry.id);
            auto* tabs = page->findChild<QTabBar*>();
            for (int tab = 0; tab < (tabs ? tabs->count() : 1); ++tab) {
                if (tabs && tabs->isTabVisible(tab))
                    tabs->setCurrentIndex(tab);
                user.settle();
                const QStringList faults = faultsOnShow(user);
                QVERIFY2(faults.isEmpty(), qPrintable(entry.id + ": " + faults.join(", ")));
            }
        }
    }

    void tabFollowsTheLayoutBothWays()
    {
        WindowDriver user;
        QVERIFY(QTest::qWaitForWindowActive(&user.window));
        user.drop(sample("iris.csv"));
        user.showPage("models");
        tabTo(user, "Evaluation");
        for (const char* name : {"Folds", "Repeats", "Seed", "Rank by"}) {
            type(user, Qt::Key_Tab);
            QCOMPARE(QApplication::focusWidget()->accessibleName(), name);
        }
        type(user, Qt::Key_Backtab);
        QCOMPARE(QApplication::focusWidget()->accessibleName(), "Seed");
    }

    void anyModelIsTickedAndSetByKeys()
    {
        WindowDriver user;
        QVERIFY(QTest::qWaitForWindowActive(&user.window));
        user.showPage("models");
        tabTo(user, "Immune-weighted Bayes");
        for (int presses = 0; presses < 40 && QApplication::focusWidget()->accessibleName() != "Naive Bayes"; ++presses)
            type(user, Qt::Key_Up);
        type(user, Qt::Key_Space);
        QCOMPARE(std::ranges::count(user.workspace().settings().experiment().learners, Spec::parse("nb")), 0);
        tabTo(user, "Bins");
        QTest::keyClicks(QApplication::focusWidget(), "7\r");
        QCOMPARE(std::ranges::count(user.workspace().settings().experiment().learners, Spec::parse("nb:bins=7")), 1);
    }

    void aNetworkIsDrawnByKeys()
    {
        WindowDriver user;
        QVERIFY(QTest::qWaitForWindowActive(&user.window));
        user.showPage("network");
        for (const char* button : {"An empty canvas", "Add node", "Add node"}) {
            tabTo(user, button);
            type(user, Qt::Key_Space);
        }
        tabTo(user, "Add a parent");
        type(user, Qt::Key_Down);
        tabTo(user, "Network graph");
        type(user, Qt::Key_Left);
        type(user, Qt::Key_2);
        const NetworkDocument& document = user.find<NetworkPage>()->document();
        QCOMPARE(document.network().arcs(), (Arcs{{}, {0}}));
        QCOMPARE(document.evidence(), (NodeEvidence{1, unknownState}));
    }

    /// The style sheet's arrows and ticks need Qt's plugin for SVG images, and vanish without it.
    void theControlsHaveTheirPictures()
    {
        const WindowDriver user;
        QVERIFY(!user.window.windowIcon().pixmap(26).isNull());
        QVERIFY(!QImage(":/icons/light/chevron-down.svg").isNull());
    }

    void theDarkThemeReachesPagesThatWereHidden()
    {
        WindowDriver user;
        const auto restore = qScopeGuard([] { applyTheme(false); });
        const auto whiteShare = [&](const char* page) {
            user.showPage(page);
            const QImage image = user.window.grab().toImage().convertToFormat(QImage::Format_Grayscale8);
            const std::span pixels(image.constBits(), image.sizeInBytes());
            return static_cast<double>(std::ranges::count(pixels, 255)) / static_cast<double>(pixels.size());
        };
        user.drop(sample("iris.csv"));
        user.train();
        for (const char* page : {"data", "training", "results"})
            QVERIFY2(whiteShare(page) > 0.5, page);
        user.menu("Dark theme");
        QVERIFY(user.window.updatesEnabled());
        for (const char* page : {"results", "training", "data"})
            QVERIFY2(whiteShare(page) < 0.001, page);
    }

    void theDarkThemeFromTheMenuReachesTheScreen()
    {
        WindowDriver user;
        const auto restore = qScopeGuard([] { applyTheme(false); });
        // Unlike `grab`, this does not paint the window afresh.
        const auto onScreen = [&] { return user.window.screen()->grabWindow(user.window.winId()).toImage(); };
        // Building a page would paint it too.
        QTRY_COMPARE_WITH_TIMEOUT(user.window.findChildren<Page*>().size(), std::ssize(pageList()), 60'000);
        user.settle();
        QVERIFY(onScreen().pixelColor(4, 400).lightness() > 200);
        QTest::keyClick(&user.window, Qt::Key_V, Qt::AltModifier);
        QTRY_VERIFY(QApplication::activePopupWidget());
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_D);
        QTRY_VERIFY(onScreen().pixelColor(4, 400).lightness() < 60);
    }

    void aDecimalCommaChangesNoNumber()
    {
        const auto restore = qScopeGuard([usual = QLocale()] { QLocale::setDefault(usual); });
        QByteArrayList exports;
        for (const char* locale : {"en_US", "de_DE", "id_ID"}) {
            QLocale::setDefault(QLocale(locale));
            WindowDriver user;
            user.drop(sample("sinus.csv"));
            VERIFY_CONTAINS(user.visibleText(), exports.isEmpty() ? "1,000 rows" : "1\u00A0000 rows");
            user.train();
            user.showPage("results");
            auto* cost = user.find<NumberBox>("Cost of a false negative");
            cost->selectAll();
            QTest::keyClicks(cost, exports.isEmpty() ? "2.5\r" : "2,5\r");
            QCOMPARE(user.workspace().settings().decision.falseNegativeCost, 2.5);
            QCOMPARE(cost->text(), "2.5");
            user.drop(sample("sinus.bif"));
            QTest::qWait(250);
            user.clickAndChoose("Export the graph", user.file("network.svg"));
            exports << user.read("network.svg");
            QCOMPARE(exports.last(), exports.first());
        }
    }

    void aWorkbookIsTheSameUnderADecimalComma()
    {
        const QTemporaryDir folder;
        if (QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", folder.filePath("de_DE.UTF-8")}) != 0)
            QSKIP("It needs localedef and the sources of the locales.");
        const auto scoresUnder = [&](const QString& locale) {
            const QString pack = folder.filePath("pack-" + locale);
            QProcess program;
            program.start("env", {"LOCPATH=" + folder.path(), "LC_ALL=" + locale,
                                  QCoreApplication::applicationDirPath() + "/thymus", "evaluate", sample("iris.csv"),
                                  "--learner", "nb", "--omit", "description", "--pack", pack});
            program.waitForFinished(-1);
            const ZipArchive workbook{TextBytes(pathOf(pack + "/tables/tables.xlsx"))};
            const Buffer<char> sheet = workbook.unpacked("xl/worksheets/sheet1.xml");
            return std::string(sheet.begin(), sheet.end());
        };
        const std::string usual = scoresUnder("C");
        QVERIFY(usual.find("<v>0.") != std::string::npos);
        QCOMPARE(scoresUnder("de_DE.UTF-8"), usual);
    }
};

THYMUS_TEST(AccessTest)

} // namespace thymus::test

#include "access_test.moc"

#include <algorithm>
