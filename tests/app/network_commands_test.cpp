#include "core/network/files/network_file.h"
#include "tests/support/networks.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/parts.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace thymus::test {

class NetworkCommandsTest : public QObject {
    Q_OBJECT

    static QString sample(const std::string& name) { return pathText(sourceFile("resources/samples/" + name)); }

private slots:
    void sampledRowsGiveTheNetworkBack()
    {
        const QTemporaryDir folder;
        const QString rows = folder.filePath("rows.csv");
        const QString learned = folder.filePath("learned.xml");
        QCOMPARE(
            runThymus({"network", "sample", sample("sinus.bif"), "--rows", "30000", "--missing", "0.2", "-o", rows})
                .status,
            0);
        QCOMPARE(runThymus({"network", "learn", sample("sinus.bif"), rows, "-o", learned}).errors, "");
        COMPARE_NEAR(largestTableGap(readNetwork(pathOf(learned)), sinusNetwork()), 0, 0.02);
        QCOMPARE(runThymus({"network", "structure", rows, "-o", learned}).status, 0);
        QCOMPARE(readNetwork(pathOf(learned)).arcCount(), 4U);
    }

    void queriesAreAnsweredOrRefusedWithTheReason()
    {
        const auto ask = [](const QString& given) {
            return runThymus({"network", "query", sample("sinus.bif"), "--target", "Nose", "--given", given, "--json"});
        };
        COMPARE_NEAR(QJsonDocument::fromJson(ask("sinus=YES").output)["posterior"]["yes"].toDouble(), 0.92, 1e-12);
        VERIFY_CONTAINS(ask("Sinus=maybe").errors, "Its states are no, yes");
        QCOMPARE(ask("Sinus").status, 2);
    }

    void anUnrelatedTableIsRefused()
    {
        const QTemporaryDir folder;
        const CommandResult result =
            runThymus({"network", "learn", sample("sinus.bif"), sample("iris.csv"), "-o", folder.filePath("n.bif")});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.errors, "iris.csv: No column");
        QVERIFY(!QFile::exists(folder.filePath("n.bif")));
    }
};

THYMUS_TEST(NetworkCommandsTest)

} // namespace thymus::test

#include "network_commands_test.moc"
