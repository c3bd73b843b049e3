#pragma once

#include "core/base/run_context.h"
#include "core/study/study.h"

namespace thymus {

/// SHA-256 of all that learners see: names, labels, cells and row weights. So it changes with the file and with
/// the way that it is read, but not with its name or with columns that are set aside.
std::string tableFingerprint(const DataView& rows, const RunContext& context);

/// Everything that decides a cell's result: the table, the folds, the preparation, each of the learner's settings
/// with its default filled in, the contents of files that they name, and the program's version.
Json cellKey(const std::string& fingerprint, const Experiment& experiment, const Spec& learner);

/// Finished cells, a file each, named by the hash of the key. A file appears whole or not at all, so any number of
/// processes and studies can share the folder without locks.
class CellStore {
public:
    /// Makes the folder, or throws `Error`.
    explicit CellStore(std::filesystem::path folder);

    /// Null if there is none. A damaged file counts as none, with a warning.
    StudyCellPtr find(const Json& key, const RunContext& context) const;
    void put(const Json& key, const StudyCell& cell) const;

private:
    std::filesystem::path fileOf(const Json& key) const;

    std::filesystem::path m_folder;
};

} // namespace thymus
