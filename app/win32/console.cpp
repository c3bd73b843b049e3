#include "app/win32/console.h"

#include <QStringDecoder>

#include <algorithm>
#include <iostream>

#include <windows.h>

namespace thymus {
namespace {

class HandleBuffer : public std::streambuf {
public:
    explicit HandleBuffer(HANDLE handle) : m_handle(handle)
    {
        DWORD mode = 0;
        m_isConsole = GetConsoleMode(handle, &mode) != 0;
    }

protected:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override
    {
        constexpr std::streamsize piece = 1 << 16;
        std::streamsize done = 0;
        while (done < count && write({bytes + done, std::min(piece, count - done)}))
            done += std::min(piece, count - done);
        return done;
    }

    int_type overflow(int_type character) override
    {
        const char byte = traits_type::to_char_type(character);
        return character == traits_type::eof() || write({&byte, 1}) ? 0 : traits_type::eof();
    }

private:
    bool write(QByteArrayView bytes)
    {
        DWORD written = 0;
        if (!m_isConsole)
            return WriteFile(m_handle, bytes.data(), bytes.size(), &written, nullptr) && written == bytes.size();
        // As UTF-16, which needs no change to the console's code page.
        const QString text = m_decoder(bytes);
        return WriteConsoleW(m_handle, text.utf16(), text.size(), &written, nullptr);
    }

    HANDLE m_handle;
    bool m_isConsole;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
};

} // namespace

void useCallersConsole()
{
    const HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    AttachConsole(ATTACH_PARENT_PROCESS);
    // Attaching may replace the handles of a redirection. The buffers must outlive the streams, so none is deleted.
    const auto bufferFor = [](HANDLE given, DWORD stream) {
        return new HandleBuffer(GetFileType(given) == FILE_TYPE_UNKNOWN ? GetStdHandle(stream) : given);
    };
    std::cout.rdbuf(bufferFor(output, STD_OUTPUT_HANDLE));
    std::cerr.rdbuf(bufferFor(errors, STD_ERROR_HANDLE));
}

} // namespace thymus
