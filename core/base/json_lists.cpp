#include "core/base/json_lists.h"

#include <QByteArray>
#include <QtEndian>

namespace thymus {

template <class Number>
Json packed(std::span<const Number> numbers)
{
    QByteArray bytes(static_cast<qsizetype>(numbers.size_bytes()), Qt::Uninitialized);
    if (!numbers.empty())
        qToLittleEndian<Number>(numbers.data(), std::ssize(numbers), bytes.data());
    return bytes.toBase64().toStdString();
}

template <class Number>
std::vector<Number> unpacked(const Json& json)
{
    const auto bytes = QByteArray::fromBase64Encoding(QByteArray::fromStdString(json.get_ref<const std::string&>()),
                                                      QByteArray::AbortOnBase64DecodingErrors);
    requireStored(static_cast<bool>(bytes), "packed numbers");
    std::vector<Number> numbers(static_cast<std::size_t>(bytes.decoded.size()) / sizeof(Number));
    if (!numbers.empty())
        qFromLittleEndian<Number>(bytes.decoded.constData(), std::ssize(numbers), numbers.data());
    return numbers;
}

template Json packed(std::span<const std::int16_t>);
template Json packed(std::span<const std::int32_t>);
template Json packed(std::span<const std::uint32_t>);
template Json packed(std::span<const float>);
template Json packed(std::span<const double>);
template std::vector<std::int16_t> unpacked(const Json&);
template std::vector<std::int32_t> unpacked(const Json&);
template std::vector<std::uint32_t> unpacked(const Json&);
template std::vector<float> unpacked(const Json&);
template std::vector<double> unpacked(const Json&);

} // namespace thymus
