#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QDir>
#include <QScopeGuard>

#include <future>
#include <map>
#include <random>

#ifdef Q_OS_UNIX
#include <sys/resource.h>

#include <csignal>
#endif

namespace thymus::test {

/// Breaks into every kind of job in every way. Most faults here show only under a sanitizer.
class InterruptionTest : public QObject {
    Q_OBJECT

    struct User : WindowDriver {
        User()
        {
            std::mt19937 random(1);
            std::normal_distribution<double> noise;
            std::string csv = "a,b,c,group,class\n";
            for (int row = 0; row < 3000; ++row) {
                for (int column = 0; column < 3; ++column)
                    csv += (row % 11 == column ? "" : formatFixed(row % 2 + noise(random), 3)) + ',';
                csv += "g" + std::to_string(row % 3) + (row % 2 == 0 ? ",yes\n" : ",no\n");
            }
            QDir().mkpath(file("tables"));
            table = write("tables/table.csv", QByteArray::fromStdString(csv));
            chooseModel("nb");
        }

        void chooseModel(const std::string& spec)
        {
            workspace().edit({}, [&](Settings& settings) {
                settings.models = Settings::cardsFor({Spec::parse(spec)});
                settings.plan.folds = 2;
            });
        }

        void showWithTable(const QString& page, bool trained = false)
        {
            drop(table);
            if (trained)
                train();
            showPage(page);
        }

        QString problem() { return window.pages().banner().text(); }

        QString table;
    };

    using Action = void (*)(User&);

    /// Each returns with its job running.
    static std::map<QString, Action> jobs()
    {
        return {{"load", [](User& user) { user.window.openPath(user.table); }},
                {"prepare",
                 [](User& user) {
                     user.showWithTable("data");
                     user.workspace().edit({}, [](Settings& s) { s.preparation = {Spec::parse("impute:method=em")}; });
                     user.window.pages().showPage("prepare");
                 }},
                {"train",
                 [](User& user) {
                     user.showWithTable("data");
                     user.chooseModel("aiswnb:generations=40,patience=0");
                     user.press("Train and compare");
                 }},
                {"explain",
                 [](User& user) {
                     user.showWithTable("data", true);
                     user.window.pages().showPage("explain");
                 }},
                {"predict",
                 [](User& user) {
                     user.showWithTable("predict", true);
                     answerFileDialog(user.table);
                     user.press("Open new rows");
                     QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
                 }},
                {"preview",
                 [](User& user) {
                     user.showWithTable("data", true);
                     user.window.pages().showPage("report");
                 }},
                {"export",
                 [](User& user) {
                     user.showWithTable("report", true);
                     answerFileDialog(user.file("report.pdf"));
                     user.press("Export PDF…");
                 }},
                {"save",
                 [](User& user) {
                     user.showWithTable("data", true);
                     user.window.projectManager().save(pathOf(user.file("work.thymus")));
                 }},
                {"study",
                 [](User& user) {
                     QDir(applicationFolder("study-cells")).removeRecursively();
                     user.drop(user.table);
                     user.drop(user.file("tables"));
                     user.press("Run study");
                 }},
                {"structure",
                 [](User& user) {
                     user.showWithTable("network");
                     user.press("Learned structure");
                 }},
                {"em", [](User& user) {
                     user.showWithTable("network");
                     user.click("Tree-augmented");
                     user.press("Learn with EM");
                 }}};
    }

    static QString iris() { return pathText(sourceFile("resources/samples/iris.csv")); }

    static std::map<QString, Action> interruptions()
    {
        return {{"stop",
                 [](User& user) {
                     for (QAbstractButton* button : user.window.findChildren<QAbstractButton*>()) {
                         if (button->accessibleName() == "Stop this job")
                             button->click();
                     }
                 }},
                {"close", nullptr},
                {"another file", [](User& user) { user.window.openPath(iris()); }},
                {"settings",
                 [](User& user) {
                     user.workspace().setClass("group");
                     user.workspace().edit({}, [](Settings& settings) { settings.plan.seed = 7; });
                 }},
                {"new project", [](User& user) { user.window.projectManager().startNew(); }}};
    }

private slots:
    void theWindowWorksOn_data()
    {
        QTest::addColumn<QString>("job");
        QTest::addColumn<QString>("interruption");
        for (const auto& [job, start] : jobs()) {
            for (const auto& [interruption, act] : interruptions())
                QTest::newRow(qPrintable(job + ", " + interruption)) << job << interruption;
        }
    }

    void theWindowWorksOn()
    {
        QFETCH(QString, job);
        QFETCH(QString, interruption);
        auto user = std::make_unique<User>();
        jobs().at(job)(*user);
        if (const Action interrupt = interruptions().at(interruption)) {
            interrupt(*user);
        } else {
            // The abandoned work ends beside a new window.
            user.reset();
            user = std::make_unique<User>();
        }
        user->settle();
        QCOMPARE(user->problem(), QString());
        if (interruption == "new project") {
            QVERIFY(!user->workspace().table() && user->workspace().runs().empty());
            QVERIFY(user->window.projectManager().path().empty() && !user->window.projectManager().hasUnsavedWork());
        } else if (interruption == "another file") {
            QCOMPARE(user->workspace().table()->dataset.rowCount(), 150U);
        } else if (interruption == "settings") {
            QCOMPARE(user->workspace().table()->dataset.classIndex(), std::optional<std::size_t>(3));
        }

        user->window.openPath(iris());
        user->chooseModel("nb");
        user->workspace().train();
        user->settle();
        const RunPtr run = user->workspace().currentRun();
        QVERIFY(run && run->rowCount == 150 && !user->workspace().isStale(*run));
        QVERIFY(run->evaluation.results.back().metrics.accuracy > 0.9);
    }

    void aTableOpenedLaterWinsOverAProject()
    {
        User user;
        user.showWithTable("data");
        user.window.projectManager().save(pathOf(user.file("work.thymus")));
        user.settle();
        user.window.openPath(user.file("work.thymus"));
        user.window.openPath(iris());
        user.settle();
        QCOMPARE(user.workspace().table()->dataset.rowCount(), 150U);
    }

    void closingWaitsForEveryExport()
    {
        WindowDriver user;
        for (const char* name : {"first.txt", "second.txt"}) {
            const auto write = [&user, name](const RunContext& context) {
                context.throwIfStopped();
                user.write(name, "whole");
            };
            user.window.fileWriters().start(pathOf(user.file(name)), write, {});
        }
        QVERIFY(!user.window.close());
        user.settle();
        QVERIFY(!user.window.isVisible());
        QCOMPARE(user.read("first.txt") + user.read("second.txt"), "wholewhole");
    }

    void theLaterExportOfAFileStays()
    {
        WindowDriver user;
        std::promise<void> begun;
        std::promise<void> release;
        const auto slow = [&](const RunContext&) {
            begun.set_value();
            release.get_future().wait();
            user.write("file.txt", "earlier");
        };
        const std::filesystem::path path = pathOf(user.file("file.txt"));
        user.window.fileWriters().start(path, slow, {});
        begun.get_future().wait();
        user.window.fileWriters().start(path, [&](const RunContext&) { user.write("file.txt", "later"); }, {});
        QTest::qWait(30);
        release.set_value();
        user.settle();
        QCOMPARE(user.read("file.txt"), "later");
    }

    void aJobEndsOnceAfterItsOutcome()
    {
        WindowDriver user;
        Job job;
        QStringList heard;
        connect(&job, &Job::stopped, [&] { heard << "stopped"; });
        connect(&job, &Job::failed, [&] { heard << "failed"; });
        connect(&job, &Job::ended, [&] { heard << "ended"; });
        const auto done = [&] { heard << "done"; };
        const auto outcome = [&] {
            user.settle();
            return std::exchange(heard, {}).join(' ');
        };
        job.start([](const RunContext&) {}, done);
        job.start([](const RunContext&) {}, done);
        QCOMPARE(outcome(), "done ended");
        job.start([](const RunContext&) {}, done);
        job.stop();
        QCOMPARE(outcome(), "stopped ended");
        job.startWrite([](const RunContext&) { throw std::bad_alloc(); }, done);
        job.startWrite([](const RunContext&) {}, done);
        job.stop();
        QCOMPARE(outcome(), "failed done ended");
    }

    void aStoppedSaveTellsWhatHappened()
    {
        User user;
        user.showWithTable("data", true);
        for (const char* name : {"absent/work.thymus", "work.thymus"}) {
            user.window.projectManager().save(pathOf(user.file(name)));
            interruptions().at("stop")(user);
            user.settle();
            QCOMPARE(user.window.projectManager().hasUnsavedWork(), !QFile::exists(user.file(name)));
        }
        VERIFY_CONTAINS(user.problem(), "absent");
    }

    void hashingCanBeStopped()
    {
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Stopped, fileHash(pathOf(iris()), RunContext(1, stop.get_token())));
    }

    void lackOfMemoryIsToldAndLosesNothing()
    {
        User user;
        user.showWithTable("results", true);
        const Project before = user.workspace().project();
        const auto exhaust = [](const auto&...) { throw std::bad_alloc(); };

        user.workspace().trainJob().start(exhaust, [] {});
        user.settle();
        VERIFY_CONTAINS(user.problem(), "not enough memory");
        user.click("Dismiss");

        user.workspace().trainJob().start([](const RunContext&) {}, [&] { exhaust(); });
        user.settle();
        VERIFY_CONTAINS(user.problem(), "not enough memory");
        user.click("Dismiss");

        user.window.fileWriters().start(pathOf(user.file("large.csv")), exhaust, {});
        QVERIFY(!user.window.close());
        user.settle();
        VERIFY_CONTAINS(user.problem(), "not enough memory");
        QVERIFY(user.window.isVisible() && user.workspace().table());
        QVERIFY(user.workspace().settings() == before.settings && user.workspace().runs() == before.runs);
    }

    void lackOfDiskIsToldAndLosesNothing()
    {
#ifdef Q_OS_UNIX
        User user;
        user.showWithTable("report", true);
        user.write("report.pdf", "earlier");
        user.write("work.thymus", "earlier");
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit full{4096, usual.rlim_max};
        QStringList problems;
        {
            // The limit also holds for the test's own output, so the checks come after it.
            const auto handler = std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &full);
            const auto restore = qScopeGuard([&] {
                setrlimit(RLIMIT_FSIZE, &usual);
                std::signal(SIGXFSZ, handler);
            });
            user.train();
            user.showPage("report");
            problems << user.problem();
            user.clickAndChoose("Export PDF…", user.file("report.pdf"));
            problems << user.problem();
            user.window.projectManager().save(pathOf(user.file("work.thymus")));
            user.settle();
            problems << user.problem();
        }
        VERIFY_CONTAINS(problems[0], "The recovery copy of your unsaved work");
        VERIFY_CONTAINS(problems[1], "report.pdf");
        VERIFY_CONTAINS(problems[2], "work.thymus");
        QCOMPARE(user.read("report.pdf") + user.read("work.thymus"), "earlierearlier");
        QVERIFY(user.window.projectManager().hasUnsavedWork() && user.workspace().currentRun());
#else
        QSKIP("It needs a limit on the size of files.");
#endif
    }
};

THYMUS_TEST(InterruptionTest)

} // namespace thymus::test

#include "interruption_test.moc"
