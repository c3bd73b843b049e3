#include "core/learners/immune/odds_histograms.h"

#include <algorithm>
#include <array>
#include <bit>

namespace thymus {
namespace {

constexpr int oddsLevels = 1024;

std::int32_t placeOfOdds(std::int32_t c, float share, float rest)
{
    // A positive float's leading bits rise as its logarithm does.
    const float floor = 1e-9F * share;
    const auto bits = std::bit_cast<std::int32_t>(share / (rest < floor ? floor : rest)) >> 19;
    const std::int32_t level = std::min(std::max(bits - (127 << 4) + oddsLevels / 2, 0), oddsLevels - 1);
    return (c * oddsLevels + level) * 2;
}

} // namespace

OddsHistograms::OddsHistograms(std::size_t rivals)
    : m_weights((rivals + 1) * oddsLevels * 2), m_places((rivals + 1) * tileRows)
{
}

void OddsHistograms::add(const MarginTiles& tiles, const std::int32_t* labels, const float* odds)
{
    const std::size_t rivals = tiles.rivals;
    // Rows are innermost wherever they can be, so that the compiler takes several at a time.
    for (std::size_t tile = 0; tile < tiles.tiles; ++tile, odds += rivals * tileRows, labels += tileRows) {
        std::array<double, tileRows> against{};
        for (std::size_t rival = 0; rival < rivals; ++rival) {
            for (std::size_t row = 0; row < tileRows; ++row)
                against[row] += odds[rival * tileRows + row];
        }
        std::array<std::int32_t, tileRows> own{};
        std::copy_n(labels, tileRows, own.begin());
        std::int32_t* places = m_places.data();
        for (std::int32_t rival = 0; rival < static_cast<std::int32_t>(rivals); ++rival, places += tileRows) {
            const float* shares = odds + rival * tileRows;
            for (std::size_t row = 0; row < tileRows; ++row) {
                const auto rest = static_cast<float>(against[row] - shares[row] + 1);
                places[row] = placeOfOdds(rival + (rival >= own[row] ? 1 : 0), shares[row], rest);
            }
        }
        for (std::size_t row = 0; row < tileRows; ++row)
            places[row] = placeOfOdds(own[row], 1, static_cast<float>(against[row])) + 1;

        for (std::size_t row = 0; row < tileRows; ++row) {
            const float weight = tiles.rowWeights[tile * tileRows + row];
            for (std::size_t rival = 0; rival <= rivals; ++rival)
                m_weights[m_places[rival * tileRows + row]] += weight;
        }
    }
}

double OddsHistograms::area() const
{
    double weightedAreas = 0;
    double total = 0;
    for (std::size_t first = 0; first < m_weights.size(); first += std::size_t{2} * oddsLevels) {
        double others = 0;
        double own = 0;
        double wins = 0;
        for (std::size_t cell = first; cell < first + std::size_t{2} * oddsLevels; cell += 2) {
            wins += m_weights[cell + 1] * (others + m_weights[cell] / 2);
            others += m_weights[cell];
            own += m_weights[cell + 1];
        }
        weightedAreas += others > 0 ? wins / others : own / 2;
        total += own;
    }
    return total > 0 ? weightedAreas / total : 0.5;
}

} // namespace thymus
