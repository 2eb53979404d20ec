#include "core/formats/TextFile.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"

#include <QStringConverter>

namespace kernelpad {

TextFile TextFile::decode(std::string bytes)
{
    TextFile file;
    if (const auto marked = QStringConverter::encodingForData(bytes)) {
        file = {QString(QStringDecoder(*marked)(bytes)).toStdString(), QStringConverter::nameForEncoding(*marked)};
        if (file.encode() != bytes)
            fail(Status::BadInput, "it is marked as {} but is not valid in that encoding", file.encoding);
    } else {
        file.text = std::move(bytes);
    }
    if (file.text.find('\0') != std::string::npos)
        fail(Status::BadInput, "it contains null bytes, so it is not text, or is UTF-16 without a byte-order mark");
    return file;
}

bool TextFile::isPlain(std::string_view bytes)
{
    return !QStringConverter::encodingForData(bytes) && bytes.find('\0') == std::string_view::npos;
}

TextFile TextFile::read(const std::filesystem::path &path, std::uint64_t limit)
{
    std::string bytes = readFile(path, limit);
    return within(i18n("cannot read ") + path.string(), [&] { return decode(std::move(bytes)); });
}

std::string TextFile::encode() const
{
    if (encoding.empty())
        return text;
    const QString marked = QChar(QChar::ByteOrderMark) + QString::fromStdString(text);
    return QByteArray(QStringEncoder(encoding.c_str())(marked)).toStdString();
}

} // namespace kernelpad
