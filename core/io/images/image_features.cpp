#include "core/io/images/image_features.h"

#include "core/math/information.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

// The names are columns of saved models and files, so they are not translated.
constexpr std::array hueNames{"red",  "orange", "yellow", "lime",   "green",   "teal",
                              "cyan", "azure",  "blue",   "violet", "magenta", "rose"};
constexpr std::array saturationNames{"pale", "medium", "vivid"};
constexpr std::array greyNames{"black", "dark_grey", "light_grey", "white"};
constexpr std::array regionNames{"top", "sides", "centre", "bottom"};
constexpr std::array channelNames{"hue", "saturation", "value"};
constexpr std::array momentNames{"mean", "deviation", "skew"};
constexpr std::array textureNames{"contrast", "energy", "homogeneity", "correlation", "entropy"};

struct TextureDirection {
    const char* degrees;
    std::size_t right;
    std::size_t left;
    std::size_t down;
};
constexpr std::array<TextureDirection, 4> textureDirections{
    {{"0", 1, 0, 0}, {"45", 0, 1, 1}, {"90", 0, 0, 1}, {"135", 1, 0, 1}}};

constexpr std::size_t greyLevels = 16;
/// A pixel is in one of the hues, or else in one of the greys.
constexpr std::size_t shadeCount = hueNames.size() + greyNames.size();

/// Hue, saturation and value, each from 0 to 1.
std::array<float, 3> hsvOf(int red, int green, int blue)
{
    const int high = std::max({red, green, blue});
    const int range = high - std::min({red, green, blue});
    int turn = high == red ? green - blue : high == green ? 2 * range + blue - red : 4 * range + red - green;
    turn += turn < 0 ? 6 * range : 0;
    return {static_cast<float>(turn) / static_cast<float>(std::max(6 * range, 1)),
            static_cast<float>(range) / static_cast<float>(std::max(high, 1)), static_cast<float>(high) / 255};
}

std::size_t shadeOf(const std::array<float, 3>& hsv)
{
    // Below these the hue is noise.
    constexpr float leastSaturation = 0.12F;
    constexpr float leastValue = 0.15F;
    if (hsv[1] < leastSaturation || hsv[2] < leastValue)
        return hueNames.size() + static_cast<std::size_t>(hsv[2] * (greyNames.size() - 0.001F));
    return static_cast<std::size_t>(hsv[0] * hueNames.size() + 0.499F) % hueNames.size();
}

/// The centre is the middle half in both directions.
std::size_t regionOf(std::size_t x, std::size_t y, const Pixels& image)
{
    const std::size_t band = (4 * y + 2) / image.height;
    const std::size_t strip = (4 * x + 2) / image.width;
    return band == 0 ? 0 : band >= 3 ? 3 : strip == 1 || strip == 2 ? 2 : 1;
}

template <std::size_t Size>
void appendShares(std::vector<double>& features, const std::array<int, Size>& counts)
{
    const double total = std::max(std::accumulate(counts.begin(), counts.end(), 0), 1);
    for (const int count : counts)
        features.push_back(count / total);
}

/// From the means of a channel's first three powers.
void appendMoments(std::vector<double>& features, double mean, double square, double cube)
{
    const auto cleaned = [](double moment) { return std::abs(moment) < 1e-11 ? 0 : moment; };
    features.push_back(mean);
    features.push_back(std::sqrt(std::max(cleaned(square - mean * mean), 0.0)));
    features.push_back(std::cbrt(cleaned(cube - 3 * mean * square + 2 * mean * mean * mean)));
}

void appendTexture(std::vector<double>& features, std::span<const std::uint8_t> greys, const Pixels& image,
                   const TextureDirection& direction)
{
    std::array<int, greyLevels * greyLevels> pairs{};
    const std::size_t step = direction.down * image.width + direction.right - direction.left;
    for (std::size_t y = 0; y + direction.down < image.height; ++y) {
        for (std::size_t at = y * image.width + direction.left; at + direction.right < (y + 1) * image.width; ++at)
            ++pairs[greys[at] * greyLevels + greys[at + step]];
    }
    const double total = 2 * std::max(std::accumulate(pairs.begin(), pairs.end(), 0), 1);
    double contrast = 0;
    double energy = 0;
    double homogeneity = 0;
    double entropy = 0;
    double mean = 0;
    double square = 0;
    for (std::size_t a = 0; a < greyLevels; ++a) {
        for (std::size_t b = 0; b < greyLevels; ++b) {
            const double share = (pairs[a * greyLevels + b] + pairs[b * greyLevels + a]) / total;
            const auto gap = static_cast<double>((a - b) * (a - b));
            contrast += share * gap;
            energy += share * share;
            homogeneity += share / (1 + gap);
            entropy -= xLog2x(share);
            mean += share * static_cast<double>(a);
            square += share * static_cast<double>(a * a);
        }
    }
    // In a symmetric matrix, contrast = 2 variance (1 - correlation).
    const double variance = square - mean * mean;
    features.insert(features.end(),
                    {contrast, energy, homogeneity, variance > 1e-12 ? 1 - contrast / (2 * variance) : 1, entropy});
}

} // namespace

std::vector<std::string> imageFeatureNames()
{
    std::vector<std::string> names;
    const auto addAll = [&](const std::string& prefix, const auto& endings) {
        for (const char* ending : endings)
            names.push_back(prefix + ending);
    };
    for (const std::string hue : hueNames)
        addAll(hue + '_', saturationNames);
    addAll("", greyNames);
    for (const std::string region : regionNames) {
        addAll(region + '_', hueNames);
        addAll(region + '_', greyNames);
    }
    for (const std::string channel : channelNames)
        addAll(channel + '_', momentNames);
    for (const TextureDirection& direction : textureDirections)
        addAll(std::string("texture") + direction.degrees + '_', textureNames);
    return names;
}

std::vector<double> imageFeatures(const Pixels& image)
{
    constexpr std::size_t colourCells = hueNames.size() * saturationNames.size();
    std::array<int, colourCells + greyNames.size()> whole{};
    std::array<std::array<int, shadeCount>, regionNames.size()> regions{};
    std::array<std::array<double, 3>, channelNames.size()> powers{};
    std::vector<std::uint8_t> greys(image.colours.size());
    for (std::size_t y = 0, at = 0; y < image.height; ++y) {
        for (std::size_t x = 0; x < image.width; ++x, ++at) {
            const auto red = static_cast<int>(image.colours[at] >> 16 & 255);
            const auto green = static_cast<int>(image.colours[at] >> 8 & 255);
            const auto blue = static_cast<int>(image.colours[at] & 255);
            greys[at] = static_cast<std::uint8_t>((77 * red + 150 * green + 29 * blue) * greyLevels >> 16);
            const std::array<float, 3> hsv = hsvOf(red, green, blue);
            const std::size_t shade = shadeOf(hsv);
            const auto saturation = static_cast<std::size_t>(hsv[1] * (saturationNames.size() - 0.001F));
            ++whole[shade < hueNames.size() ? shade * saturationNames.size() + saturation
                                            : colourCells + shade - hueNames.size()];
            ++regions[regionOf(x, y, image)][shade];
            for (std::size_t channel = 0; channel < hsv.size(); ++channel) {
                const double level = hsv[channel];
                powers[channel][0] += level;
                powers[channel][1] += level * level;
                powers[channel][2] += level * level * level;
            }
        }
    }

    std::vector<double> features;
    appendShares(features, whole);
    for (const auto& region : regions)
        appendShares(features, region);
    const auto count = static_cast<double>(image.colours.size());
    for (const auto& sums : powers)
        appendMoments(features, sums[0] / count, sums[1] / count, sums[2] / count);
    for (const TextureDirection& direction : textureDirections)
        appendTexture(features, greys, image, direction);
    // Short in a file, and the same whether a model reads the folder or its table.
    for (double& feature : features)
        feature = std::round(feature * 1e6) / 1e6 + 0.0;
    return features;
}

} // namespace thymus
