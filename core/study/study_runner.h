#pragma once

#include "core/study/cell_store.h"

namespace thymus {

/// One of `count` equal parts of a study's cells, numbered from 1.
struct Shard {
    std::size_t number = 1;
    std::size_t count = 1;

    /// "2/8". Throws `UsageError`.
    static Shard parse(const std::string& text);
    bool owns(std::size_t dataset, std::size_t learner, std::size_t learnerCount) const;
};

/// Hears, on the study's thread, of each change to a data set's row.
using StudyListener = std::function<void(std::size_t dataset, const StudyRow& row)>;

/// Works out the shard's cells that the store does not hold yet, one at a time with its folds on all cores, and
/// stores each at once. Trouble with one data set or cell goes into its row and the warnings, and the rest goes on.
Study runStudy(const StudyPlan& plan, const CellStore& store, const Shard& shard, const RunContext& context,
               const StudyListener& listener = {});

} // namespace thymus
