#pragma once

#include <QTest>

#include <hwy/targets.h>

// For `initTestCase_data`, `init` and `cleanup`: a test class then runs once for each instruction set of this machine.
namespace thymus::test {

inline void addInstructionSets()
{
    QTest::addColumn<qint64>("instructionSet");
    // Only some kernels have this one, and the others must have a set to fall back on.
    if ((hwy::SupportedTargets() & HWY_AVX3_DL) != 0)
        QTest::newRow("AVX3_DL") << qint64{HWY_AVX3_DL | HWY_AVX3};
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        if (target != HWY_SSSE3)
            QTest::newRow(hwy::TargetName(target)) << qint64{target};
    }
}

inline void useInstructionSet()
{
    QFETCH_GLOBAL(qint64, instructionSet);
    hwy::SetSupportedTargetsForTest(instructionSet);
}

inline void useBestInstructionSet()
{
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace thymus::test
