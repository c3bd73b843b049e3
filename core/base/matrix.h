#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace thymus {

/// A dense row-major table of numbers.
class Matrix {
public:
    Matrix() = default;
    Matrix(std::size_t rows, std::size_t columns, double fill = 0)
        : m_rows(rows), m_columns(columns), m_cells(rows * columns, fill)
    {
    }

    std::size_t rows() const { return m_rows; }
    std::size_t columns() const { return m_columns; }

    double& operator()(std::size_t row, std::size_t column) { return m_cells[row * m_columns + column]; }
    double operator()(std::size_t row, std::size_t column) const { return m_cells[row * m_columns + column]; }
    std::span<double> row(std::size_t index) { return {m_cells.data() + index * m_columns, m_columns}; }
    std::span<const double> row(std::size_t index) const { return {m_cells.data() + index * m_columns, m_columns}; }
    std::span<double> cells() { return m_cells; }
    std::span<const double> cells() const { return m_cells; }

    bool operator==(const Matrix&) const = default;

private:
    std::size_t m_rows = 0;
    std::size_t m_columns = 0;
    std::vector<double> m_cells;
};

} // namespace thymus
