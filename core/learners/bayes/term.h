#pragma once

#include "core/base/json.h"
#include "core/data/data_view.h"

namespace thymus {

/// Such as "tenure", or "tenure × Contract".
std::string termName(const std::vector<std::size_t>& predictors, const Schema& schema);

/// What one predictor, or a few together, say about the class. Immutable.
class Term {
public:
    explicit Term(std::vector<std::size_t> predictors) : m_predictors(std::move(predictors)) {}
    virtual ~Term() = default;

    const std::vector<std::size_t>& predictors() const { return m_predictors; }
    virtual std::string name(const Schema& schema) const { return termName(m_predictors, schema); }

    /// Adds `weight` times each row's finite evidence to `scores`, which holds a row of classes for each row.
    virtual void addEvidence(const DataView& rows, double weight, std::span<double> scores) const = 0;
    virtual Json state() const = 0;

private:
    std::vector<std::size_t> m_predictors;
};

using TermPtr = std::shared_ptr<const Term>;

} // namespace thymus
