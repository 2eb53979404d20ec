#include "core/formats/Netpbm.h"

#include "core/base/Outcome.h"

#include <charconv>

namespace kernelpad {
namespace {

std::uint32_t takeNumber(std::string_view &text, std::string_view what)
{
    while (!text.empty() && (isSpace(text[0]) || text[0] == '#'))
        text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc())
        fail(Status::BadInput, "{} is {}", what,
             text.empty() ? i18n("missing: the file is cut off") : i18n("not a whole number"));
    text.remove_prefix(end - text.data());
    return number;
}

} // namespace

Pixels decodeNetpbm(std::string_view file)
{
    const std::string_view kind = file.substr(0, 2);
    if (!isOneOf(kind, "P2 P3 P5 P6"))
        fail(Status::BadInput, "it is not a PGM or PPM file, which starts with P2, P3, P5 or P6");
    file.remove_prefix(2);
    Pixels picture{.channels = kind == "P3" || kind == "P6" ? 3U : 1U};
    picture.width = takeNumber(file, i18n("its width"));
    picture.height = takeNumber(file, i18n("its height"));
    picture.white = takeNumber(file, i18n("its largest level"));
    if (picture.width == 0 || picture.height == 0)
        fail(Status::BadInput, "it has no pixels");
    if (picture.white == 0 || picture.white > UINT16_MAX)
        fail(Status::BadInput, "its largest level is {}, and must be 1 to 65535", picture.white);

    const bool isBinary = kind[1] >= '5';
    const std::size_t bytes = isBinary && picture.white > 255 ? 2 : 1;
    const std::uint64_t size = productOf({picture.height, picture.width, picture.channels, bytes});
    if (file.size() <= size)
        fail(Status::BadInput, "it is cut off: it has too few bytes for {} rows of {} pixels", picture.height,
             picture.width);
    file.remove_prefix(isBinary ? (file.starts_with("\r\n") && file.size() == size + 2 ? 2 : 1) : 0);

    picture.allocate();
    const auto byteAt = [&](std::size_t at) {
        return static_cast<std::uint32_t>(static_cast<unsigned char>(file[at]));
    };
    for (std::size_t index = 0; index < picture.levels.size(); ++index) {
        try {
            const std::uint32_t level = !isBinary    ? takeNumber(file, i18n("the level"))
                                        : bytes == 1 ? byteAt(index)
                                                     : byteAt(2 * index) << 8 | byteAt(2 * index + 1);
            if (level > picture.white)
                fail(Status::BadInput, "the level {} is above the file's largest, {}", level, picture.white);
            picture.levels[index] = static_cast<std::uint16_t>(level);
        } catch (const Error &error) {
            const std::uint64_t pixel = index / picture.channels;
            throw error.within(i18n("row {}, column {}", pixel / picture.width + 1, pixel % picture.width + 1));
        }
    }
    return picture;
}

std::string encodeNetpbm(const Pixels &picture)
{
    std::string file =
        format("P{}\n{} {}\n{}\n", picture.channels == 1 ? 5 : 6, picture.width, picture.height, picture.white);
    for (const std::uint16_t level : picture.levels) {
        if (picture.white > 255)
            file += static_cast<char>(level >> 8);
        file += static_cast<char>(level);
    }
    return file;
}

} // namespace kernelpad
