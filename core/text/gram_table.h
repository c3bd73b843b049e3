#pragma once

#include "core/base/run_context.h"
#include "core/text/grams.h"

#include <atomic>

namespace thymus {

/// How a text column becomes sparse columns, one for each kind.
struct TextRecipe {
    std::shared_ptr<const TokenRules> rules;
    std::vector<GramKind> kinds;
    /// Otherwise only presence is recorded.
    bool counted = true;

    bool operator==(const TextRecipe& other) const
    {
        return *rules == *other.rules && kinds == other.kinds && counted == other.counted;
    }
};

/// The grams of some texts. It learns nothing, so one table of a whole column serves all folds. Its numbers for the
/// grams depend on the test rows and on the threads, so no result may depend on them.
class GramTable {
public:
    /// The texts must live until `fill` has returned. `columnName` is for messages.
    GramTable(std::vector<std::string_view> texts, TextRecipe recipe, std::string columnName);

    /// Call it before reading. Threads that call it at the same time share the work. Throws `Error` past a limit.
    void fill(const RunContext& context);

    const TextRecipe& recipe() const { return m_recipe; }
    const std::shared_ptr<const StringIndex>& names(std::size_t kind) const { return m_names[kind]; }
    SparseRow row(std::size_t kind, std::size_t text) const
    {
        return m_parts[text / m_textsInPart].cells[kind].row(text % m_textsInPart);
    }

private:
    /// Consecutive texts, which number their grams by themselves until they are merged.
    struct Part {
        std::mutex mutex;
        bool filled = false;
        std::vector<StringIndex> names;
        std::vector<SparseCells> cells;
    };

    void fillPart(std::size_t index, const RunContext& context);
    void merge();
    void checkSize(const StringIndex& names) const;

    std::vector<std::string_view> m_texts;
    TextRecipe m_recipe;
    std::string m_columnName;
    std::size_t m_textsInPart;
    std::vector<Part> m_parts;
    std::atomic<std::size_t> m_nextPart = 0;
    std::mutex m_mergeMutex;
    std::exception_ptr m_mergeFailure;
    std::vector<std::shared_ptr<const StringIndex>> m_names;
};

} // namespace thymus
