#pragma once

#include "core/predict/prediction_file.h"

namespace thymus {

/// The reasons of a file's rows, for one thread that reads them in order. They are worked out a batch at a time.
class ReasonReader {
public:
    /// For all rows, with reasons for the predicted class.
    ReasonReader(const PredictedFile& file, std::size_t count) : m_file(file), m_count(count) {}
    /// For the rows of a call list, with reasons for the positive class.
    ReasonReader(const PredictedFile& file, std::size_t count, const std::vector<RowIndex>& listed)
        : m_file(file), m_count(count), m_listed(&listed)
    {
    }

    /// Exactly `count` texts, some of them empty, for a row or a place in the list. Valid until the next call.
    std::span<const std::string> at(std::size_t place);

private:
    const PredictedFile& m_file;
    std::size_t m_count;
    const std::vector<RowIndex>* m_listed = nullptr;
    std::size_t m_first = 0;
    std::vector<std::vector<std::string>> m_batch;
};

} // namespace thymus
