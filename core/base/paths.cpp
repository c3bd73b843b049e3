#include "core/base/paths.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr auto pathSeparator = std::filesystem::path::preferred_separator;

bool isNetworkPath(const std::filesystem::path& path)
{
    const auto separates = [&](std::size_t at) { return path.native()[at] == '/' || path.native()[at] == '\\'; };
    return pathSeparator == '\\' && path.native().size() > 2 && separates(0) && separates(1);
}

} // namespace

std::filesystem::path absolutePath(const std::filesystem::path& path)
{
    std::error_code failure;
    return path.empty() || isNetworkPath(path) ? path : std::filesystem::absolute(path, failure);
}

std::filesystem::path normalPath(const std::filesystem::path& path)
{
    if (isNetworkPath(path))
        return pathSeparator + std::filesystem::path(path.native().substr(1)).lexically_normal().native();
    return path.lexically_normal();
}

std::filesystem::path realPath(const std::filesystem::path& path)
{
    const std::filesystem::path whole = absolutePath(path);
    std::error_code failure;
    std::filesystem::path real = std::filesystem::weakly_canonical(whole, failure);
    if (failure || isNetworkPath(whole))
        return normalPath(whole);
    return real;
}

std::string portableText(const std::filesystem::path& path)
{
    std::string text = path.string();
    std::ranges::replace(text, static_cast<char>(pathSeparator), '/');
    return text;
}

} // namespace thymus
