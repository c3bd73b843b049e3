#pragma once

#include "core/base/run_context.h"

#include <string_view>

struct zip;

namespace thymus {

/// Receives the elements of an XML part, under their names without a prefix.
class XmlReceiver {
public:
    virtual ~XmlReceiver() = default;

    /// An element's attributes come just before its `open`.
    virtual void attribute(std::string_view /*name*/, std::string_view /*value*/) {}
    virtual void open(std::string_view /*element*/) {}
    virtual void close(std::string_view /*element*/) {}
    virtual void characters(std::string_view /*text*/) {}
};

/// The zip archive around a workbook's XML parts.
class Package {
public:
    /// The bytes must outlive the package.
    Package(std::string_view bytes, RunContext context);

    bool contains(const std::string& part) const;
    /// Throws `Error` if the part is absent, damaged or past the limit.
    void parse(const std::string& part, XmlReceiver& receiver) const;

private:
    std::string unpacked(const std::string& part) const;

    std::shared_ptr<zip> m_archive;
    RunContext m_context;
};

[[noreturn]] void refuseDamagedWorkbook();

} // namespace thymus
