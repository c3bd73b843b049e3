#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace thymus {

/// Opaque pixels as 0xffRRGGBB, row after row.
struct Pixels {
    std::size_t width = 0;
    std::size_t height = 0;
    std::span<const std::uint32_t> colours;
};

/// Texture depends on the scale, so every image is first brought to this longer side.
inline constexpr int featureImageSide = 192;

std::vector<std::string> imageFeatureNames();

/// In the order of the names: a histogram of hue by saturation; a coarser one for the centre and for the bands above,
/// beside and below it; the mean, deviation and skew of each HSV channel (Stricker and Orengo, 1995); and statistics
/// of grey-level co-occurrence in four directions (Haralick, Shanmugam and Dinstein, 1973).
std::vector<double> imageFeatures(const Pixels& image);

} // namespace thymus
