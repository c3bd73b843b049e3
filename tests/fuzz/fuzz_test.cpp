#include "core/base/files.h"
#include "core/base/random.h"
#include "tests/fuzz/json_damage.h"
#include "tests/fuzz/targets.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <set>

namespace thymus::test {

/// Replays the fuzzer's seeds, which include each input that once showed a fault, and damages them a little.
class FuzzTest : public QObject {
    Q_OBJECT

    static std::set<std::filesystem::path> seedsOf(const std::string& name)
    {
        std::set<std::filesystem::path> files;
        std::error_code absent;
        files.insert(std::filesystem::directory_iterator(sourceFile("tests/fuzz/seeds") / name, absent), {});
        if (fuzzTargets().at(name).isStoredData)
            files.insert(std::filesystem::directory_iterator(sourceFile("tests/fixtures/format-1")), {});
        return files;
    }

    static std::string damagedBytes(std::string bytes, std::uint64_t seed)
    {
        Random random(seed);
        const std::string piece = bytes.substr(random.below(bytes.size()), random.below(12));
        return bytes.replace(random.below(bytes.size()), random.below(4), piece);
    }

private slots:
    void damageIsRefusedOrHarmless_data()
    {
        QTest::addColumn<QString>("name");
        for (const auto& [name, target] : fuzzTargets())
            QTest::newRow(name.c_str()) << name.c_str();
    }

    void damageIsRefusedOrHarmless()
    {
        QFETCH(QString, name);
        const FuzzTarget& target = fuzzTargets().at(name.toStdString());
        std::set<bool> outcomes;
        for (const std::filesystem::path& seed : seedsOf(name.toStdString())) {
            const std::string bytes(FileBytes(seed).view());
            try {
                for (std::uint64_t trial = 0, trials = target.accepts(bytes) ? 60 : 0; trial < trials; ++trial) {
                    outcomes.insert(
                        target.accepts(target.isStoredData ? damagedJson(bytes, trial) : damagedBytes(bytes, trial)));
                }
            } catch (const std::exception& fault) {
                QFAIL((seed.string() + ": " + fault.what()).c_str());
            }
        }
        QCOMPARE(outcomes, (std::set{false, true}));
    }
};

THYMUS_TEST(FuzzTest)

} // namespace thymus::test

#include "fuzz_test.moc"
