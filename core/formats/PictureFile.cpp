#include "core/formats/PictureFile.h"

#include "core/base/Outcome.h"
#include "core/formats/Netpbm.h"

#include <QBuffer>
#include <QColorSpace>
#include <QImageReader>
#include <QImageWriter>

namespace kernelpad {
namespace {

constexpr int jpegQuality = 95;

/// With one sample for each pixel, or four, and never premultiplied.
QImage::Format qtFormatOf(const Pixels &picture)
{
    const bool isDeep = picture.white > 255;
    if (picture.channels == 1)
        return isDeep ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8;
    if (picture.channels == 3)
        return isDeep ? QImage::Format_RGBX64 : QImage::Format_RGBX8888;
    return isDeep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888;
}

/// Calls `visit(index of the level, row, index of Qt's sample in that row)`.
template<typename Visit>
void forEachLevel(const Pixels &picture, Visit visit)
{
    const std::size_t samples = picture.channels == 1 ? 1 : 4;
    for (std::size_t index = 0, row = 0; row < picture.height; ++row) {
        for (std::size_t column = 0; column < picture.width; ++column) {
            for (std::size_t channel = 0; channel < picture.channels; ++channel)
                visit(index++, static_cast<int>(row), column * samples + channel);
        }
    }
}

Pixels decodeWithQt(std::string_view file)
{
    QByteArray contents = QByteArray::fromRawData(file.data(), static_cast<qsizetype>(file.size()));
    QBuffer device(&contents);
    QImageReader reader(&device);
    reader.setAutoTransform(true);
    const std::string kind = reader.format().toStdString();
    if (!isOneOf(kind, "png jpeg bmp"))
        fail(Status::BadInput, "it is not a PNG, JPEG, BMP, PGM or PPM picture");
    // Qt would paint what is missing grey or black.
    const std::size_t lastScan = file.rfind("\xFF\xDA");
    if ((kind == "jpeg" && file.find("\xFF\xD9", lastScan) == std::string_view::npos)
        || (kind == "bmp" && file.size() > 6
            && file.size() < loadAs<std::uint32_t>(std::as_bytes(std::span(file)).data() + 2)))
        fail(Status::BadInput, "it is cut off");
    QImageReader::setAllocationLimit(
        static_cast<int>(std::clamp<std::uint64_t>(availableMemory() / 8 >> 20, 1, INT_MAX)));
    QImage image = reader.read();
    if (image.isNull())
        fail(Status::BadInput, "it is damaged, cut off or too large for this computer's memory ({})",
             reader.errorString().toStdString());

    const bool isDeep = image.depth() == 64 || image.format() == QImage::Format_Grayscale16;
    const bool isGrey = image.format() == QImage::Format_Grayscale16 || (image.depth() <= 8 && image.allGray());
    Pixels picture{std::uint64_t(image.height()), std::uint64_t(image.width()),
                   image.hasAlphaChannel() ? 4U
                   : isGrey                ? 1U
                                           : 3U,
                   isDeep ? 65535U : 255U};
    picture.allocate();
    image.setColorSpace({}); // The levels are data, and must not be adapted.
    image.convertTo(qtFormatOf(picture));
    if (image.isNull())
        fail(Status::Refused, "it is too large for this computer's memory");
    forEachLevel(picture, [&](std::size_t index, int row, std::size_t sample) {
        const uchar *line = image.constScanLine(row);
        picture.levels[index] = isDeep ? reinterpret_cast<const std::uint16_t *>(line)[sample] : line[sample];
    });
    return picture;
}

std::string encodeWithQt(const Pixels &picture, const char *kind)
{
    QImage image;
    if (std::max(picture.width, picture.height) <= INT_MAX)
        image = QImage(static_cast<int>(picture.width), static_cast<int>(picture.height), qtFormatOf(picture));
    if (image.isNull())
        fail(Status::BadInput, "{} pixels are too many for a picture", formatShape({picture.height, picture.width}));
    image.fill(Qt::white);
    uchar *const bits = image.bits();
    forEachLevel(picture, [&, stride = image.bytesPerLine()](std::size_t index, int row, std::size_t sample) {
        if (picture.white > 255)
            reinterpret_cast<std::uint16_t *>(bits + row * stride)[sample] = picture.levels[index];
        else
            (bits + row * stride)[sample] = static_cast<uchar>(picture.levels[index]);
    });
    QBuffer device;
    QImageWriter writer(&device, kind);
    writer.setQuality(std::string_view(kind) == "jpeg" ? jpegQuality : -1);
    if (!writer.write(image))
        fail(Status::IoError, "the picture cannot be encoded: {}", writer.errorString().toStdString());
    return device.data().toStdString();
}

/// Grey is repeated, and alpha is dropped.
void makeOpaqueColour(Pixels &picture, std::vector<std::string> &notes)
{
    Pixels colour{picture.height, picture.width, 3, picture.white};
    colour.allocate();
    bool isTransparent = false;
    for (std::size_t pixel = 0; pixel < picture.height * picture.width; ++pixel) {
        const std::uint16_t *levels = &picture.levels[pixel * picture.channels];
        for (std::size_t channel = 0; channel < 3; ++channel)
            colour.levels[pixel * 3 + channel] = levels[channel % picture.channels];
        isTransparent = isTransparent || (picture.channels == 4 && levels[3] != picture.white);
    }
    if (isTransparent)
        notes.emplace_back(i18n("the alpha channel was left out; only PNG has one"));
    picture = std::move(colour);
}

} // namespace

LoadedData readPicture(std::string_view file, const DataRequest &request)
{
    return (file.starts_with('P') ? decodeNetpbm(file) : decodeWithQt(file)).toBuffer(request);
}

std::string encodePicture(const Buffer &buffer, std::string_view ending, std::vector<std::string> &notes,
                          const std::stop_token &stop)
{
    Pixels picture = Pixels::of(buffer, isOneOf(ending, ".png .pgm .ppm") ? 65535 : 255, notes, stop);
    if (ending == ".pgm" && picture.channels > 1)
        fail(Status::BadInput, "a PGM file is grey, and this buffer has colour channels; save it as .ppm or .png");
    if (ending == ".ppm" || (ending != ".png" && picture.channels == 4))
        makeOpaqueColour(picture, notes);
    if (isOneOf(ending, ".pgm .ppm"))
        return encodeNetpbm(picture);
    if (isOneOf(ending, ".jpg .jpeg"))
        notes.emplace_back(i18n("JPEG changes the values a little; PNG keeps them"));
    return encodeWithQt(picture, ending == ".png" ? "png" : ending == ".bmp" ? "bmp" : "jpeg");
}

} // namespace kernelpad
