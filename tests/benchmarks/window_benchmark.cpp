// Walks the window through its jobs, and prints how long each holds the UI thread:
//     cmake --build build --target thymus_window_benchmark
//     build/thymus_window_benchmark SHAPE|FILE
// A stall is the longest gap between two ticks of a 1 ms timer on the UI thread: in that thread's processor time,
// and on the clock, which also counts waiting for a core.

#include "core/base/files.h"
#include "core/base/text.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/number_box.h"
#include "widgets/pages/network/network_view.h"
#include "widgets/plots/chart.h"

#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QSlider>
#include <QTabBar>
#include <QTabWidget>
#include <QTableView>
#include <QTest>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <map>
#include <random>

namespace thymus::test {
namespace {

struct Shape {
    int rows;
    int columns;
    int classes;
    /// Of the first column, if it is nominal.
    int values = 0;
};

const std::map<QString, Shape> shapes{{"small", {150, 4, 3}},
                                      {"million", {1'000'000, 30, 3}},
                                      {"wide", {200, 10'000, 2}},
                                      {"classes", {20'000, 30, 100}},
                                      {"values", {200'000, 10, 2, 50'000}}};

void writeShape(const QString& path, const Shape& shape)
{
    std::mt19937 random(1);
    std::uniform_real_distribution<double> uniform;
    Matrix centres(shape.classes, shape.columns);
    std::ranges::generate(centres.cells(), [&] { return uniform(random); });
    writeFile(pathOf(path), [&](const ByteSink& sink) {
        for (int column = 0; column < shape.columns; ++column)
            sink("x" + std::to_string(column) + ',');
        sink("class\n");
        for (int row = 0; row < shape.rows; ++row) {
            std::string line = shape.values > 0 ? "v" + std::to_string(random() % shape.values) + ',' : "";
            for (int column = shape.values > 0 ? 1 : 0; column < shape.columns; ++column)
                line += formatFixed(centres(row % shape.classes, column) + 2 * (uniform(random) + uniform(random)), 4) +
                        ',';
            sink(line + "c" + std::to_string(row % shape.classes) + '\n');
        }
    });
}

class StallMeter : public QObject {
public:
    StallMeter()
    {
        startTimer(1, Qt::PreciseTimer);
        qApp->installEventFilter(this);
        std::printf("| Step | Stall, CPU ms | Stall, clock ms | Total, ms |\n|---|--:|--:|--:|\n");
    }

    void time(const QString& step, const std::function<void()>& action)
    {
        restart();
        action();
        tick();
        std::printf("| %s | %.0f | %.0f | %.0f |\n", qPrintable(step), m_longest.processor, m_longest.clock,
                    now().clock - m_start.clock);
        std::fflush(stdout);
    }

protected:
    void timerEvent(QTimerEvent* /*event*/) override { tick(); }

    /// A desktop brings its own file dialog, so a step that asks for a file counts from the answer.
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() == QEvent::Hide && qobject_cast<QFileDialog*>(watched))
            restart();
        return false;
    }

private:
    struct Milliseconds {
        double processor = 0;
        double clock = 0;
    };

    static Milliseconds now()
    {
        const auto read = [](clockid_t clock) {
            timespec time{};
            clock_gettime(clock, &time);
            return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
        };
        return {read(CLOCK_THREAD_CPUTIME_ID), read(CLOCK_MONOTONIC)};
    }

    void restart()
    {
        m_start = m_last = now();
        m_longest = {};
    }

    void tick()
    {
        const Milliseconds before = std::exchange(m_last, now());
        m_longest = {std::max(m_longest.processor, m_last.processor - before.processor),
                     std::max(m_longest.clock, m_last.clock - before.clock)};
    }

    Milliseconds m_start;
    Milliseconds m_last;
    Milliseconds m_longest;
};

class Tour {
public:
    explicit Tour(QString table) : m_table(std::move(table))
    {
        m_meter.time("Start", [this] { m_user.emplace(); });
    }

    void run()
    {
        data();
        prepare();
        train();
        results();
        explain();
        predict();
        report();
        project();
        study();
        network();
        step("Dark theme", [this] { user().menu("Dark theme"); });
        step("Light theme", [this] { user().menu("Dark theme"); });
        step("Open another file", [this] { user().drop(user().write("other.csv", "x,class\n1,a\n2,b\n")); });
    }

private:
    WindowDriver& user() { return *m_user; }

    void step(const QString& name, const std::function<void()>& action)
    {
        m_meter.time(name, [&] {
            action();
            // Lets the timers run that put off a preview or drive an animation.
            QTest::qWait(50);
            user().settle();
        });
        if (const QString problem = user().window.pages().banner().text(); !problem.isEmpty())
            std::fprintf(stderr, "%s: %s\n", qPrintable(name), qPrintable(problem));
    }

    void page(const QString& id)
    {
        step("Page " + id, [&] { user().showPage(id); });
    }

    void tabs(const QString& prefix, QTabBar* bar)
    {
        const int first = bar->currentIndex();
        for (int count = 1; count <= bar->count(); ++count) {
            if (const int tab = (first + count) % bar->count(); bar->isTabVisible(tab))
                step(prefix + ": " + bar->tabText(tab), [&] { bar->setCurrentIndex(tab); });
        }
    }

    void save(const QString& button, const QString& name, QWidget* within = nullptr)
    {
        step("Write " + name, [&] { user().clickAndChoose(button, user().file(name), within); });
    }

    void data()
    {
        step("Load", [this] { user().drop(m_table); });
        auto* bar = user().find<QTabBar>();
        tabs("Data", bar);
        auto* columns = user().find<QTableView>("Columns");
        step("Choose a column", [&] { columns->selectRow(1); });
        step("Sort the columns", [&] { columns->horizontalHeader()->setSortIndicator(6, Qt::DescendingOrder); });
        step("Ignore a column", [&] {
            user().workspace().edit({}, [](Settings& settings) { settings.source.options.ignored = {"x2"}; });
        });
        step("Undo", [&] { user().workspace().undoStack().undo(); });
        bar->setCurrentIndex(1);
        user().settle();
        auto* rows = user().find<QTableView>("Rows");
        step("Sort the rows", [&] { rows->horizontalHeader()->setSortIndicator(1, Qt::AscendingOrder); });
        step("Scroll to the end", [&] { rows->scrollToBottom(); });
        step("Choose a row", [&] { rows->selectRow(rows->model()->rowCount() - 1); });
        step("Filter the rows", [&] { user().find<QLineEdit>("Filter rows")->setText("c1"); });
        step("Clear the filter", [&] { user().find<QLineEdit>("Filter rows")->clear(); });
        bar->setCurrentIndex(0);
    }

    void prepare()
    {
        page("prepare");
        step("Discretize", [this] {
            user().workspace().edit({}, [](Settings& settings) { settings.preparation = {Spec::parse("discretize")}; });
        });
        save("Export table", "prepared.csv");
        step("Remove all", [this] { user().click("Remove all"); });
    }

    void train()
    {
        page("models");
        // Fewer folds shorten the wait, and leave as many predictions to show.
        step("Change the folds", [this] { user().find<NumberBox>("Folds")->setValue(2); });
        step("Train", [this] { user().train(); });
        step("Replay", [] { QTest::qWait(1000); });
        save("Export ROC", "training.png");
    }

    void results()
    {
        page("results");
        tabs("Results", user().find<QTabBar>("Chart"));
        for (const char* name : {"roc.png", "roc.svg", "roc.pdf", "roc.csv"})
            save("Export", name, user().find<Chart>());
        step("Copy a figure", [this] { user().click("Copy", user().find<Chart>()); });
        step("Move the threshold", [this] { user().find<QSlider>("Threshold")->setValue(30); });
        step("Choose a threshold", [this] { user().choose("Threshold method", "Youden's index"); });
        save("Save model…", "model.json");
    }

    void explain()
    {
        page("explain");
        tabs("Explain", user().find<QTabBar>());
    }

    void predict()
    {
        page("predict");
        step("Predict", [this] { user().clickAndChoose("Open new rows", m_table); });
        auto* order = user().find<QComboBox>("Order");
        step("Order the predictions", [&] { user().choose("Order", order->itemText(1)); });
        save("Export predictions", "predictions.csv");
        tabs("Predict", user().find<QTabWidget>("Uses of the model")->tabBar());
        save("Export summary", "summary.pdf");
    }

    void report()
    {
        page("report");
        step("Leave out a section", [this] {
            user().click("References");
            QTest::qWait(400);
        });
        save("Export PDF…", "report.pdf");
        save("Export Word…", "report.docx");
        save("Export HTML…", "report.html");
        step("Write the thesis pack", [this] { user().clickAndChoose("Thesis pack…", user().folder.path()); });
    }

    void project()
    {
        step("Save the project", [this] {
            answerFileDialog(user().file("project.thymus"));
            user().menu("Save project");
        });
        step("Open the project", [this] { user().drop(user().file("project.thymus")); });
    }

    /// On small tables, since the page shows a cell for each whatever its size.
    void study()
    {
        page("study");
        QDir().mkpath(user().file("tables"));
        for (int table = 0; table < 36; ++table)
            writeShape(user().file(QString("tables/%1.csv").arg(table)), {60 + table, 4, 2});
        step("Add 36 data sets", [this] { user().drop(user().file("tables")); });
        user().find<NumberBox>("Repeats")->setValue(1);
        user().settle();
        step("Run the study", [this] { user().click("Run study"); });
        tabs("Study", user().find<QTabBar>());
        save("Export study", "study.pdf");
    }

    void network()
    {
        page("network");
        step("Start a network", [this] { user().click("Naive Bayes"); });
        auto* view = user().window.findChild<NetworkView*>();
        if (!view->isVisible())
            return;
        step("Choose a node", [&] { QTest::keyClick(view, Qt::Key_Down); });
        step("Observe a state", [&] { QTest::keyClick(view, Qt::Key_1); });
        step("Move a node", [&] { QTest::keyClick(view, Qt::Key_Left, Qt::ShiftModifier); });
        step("Add a state", [&] { user().click("Add a state"); });
        step("Undo in the network", [&] { user().workspace().undoStack().undo(); });
        step("Arrange", [&] { user().click("Arrange"); });
        step("Learn with EM", [&] { user().click("Learn with EM"); });
        tabs("Network", user().find<QTabBar>());
        save("Export the graph", "network.png");
        save("Save network…", "network.bif");
    }

    QString m_table;
    StallMeter m_meter;
    std::optional<WindowDriver> m_user;
};

} // namespace
} // namespace thymus::test

int main(int argc, char** argv)
{
    using namespace thymus::test;
    return runWithApplication(argc, argv, [] {
        const QTemporaryDir folder;
        QString table = QApplication::arguments().value(1);
        if (shapes.contains(table)) {
            const Shape shape = shapes.at(std::exchange(table, folder.filePath(table + ".csv")));
            writeShape(table, shape);
        } else if (!QFileInfo(table).isFile()) {
            std::fputs("Name a table, or a shape: small, million, wide, classes or values.\n", stderr);
            return 2;
        }
        Tour(QFileInfo(table).absoluteFilePath()).run();
        return 0;
    });
}
