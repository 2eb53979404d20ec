#include "core/helpers/simulator/VectorAccesses.h"

#include "core/helpers/simulator/Operations.h"

namespace kernelpad::tracer {

namespace {

/// Marks the components of a vector that anything depends on.
void markUsed(const llvm::Value &vector, std::vector<bool> &used)
{
    const std::uint32_t lanes = lanesOf(vector.getType());
    for (const llvm::Use &use : vector.uses()) {
        const auto *extract = llvm::dyn_cast<llvm::ExtractElementInst>(use.getUser());
        const auto *index = extract ? llvm::dyn_cast<llvm::ConstantInt>(extract->getIndexOperand()) : nullptr;
        if (index && index->getZExtValue() < lanes) {
            used[index->getZExtValue()] = true;
        } else if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(use.getUser())) {
            std::vector<bool> usedLater(shuffle->getShuffleMask().size());
            markUsed(*shuffle, usedLater);
            for (unsigned at = 0; at < usedLater.size(); ++at) {
                if (const int from = shuffle->getMaskValue(at);
                    usedLater[at] && from >= 0 && from / lanes == use.getOperandNo())
                    used[from % lanes] = true;
            }
        } else {
            used.assign(lanes, true);
        }
    }
}

void narrowLoad(Site &site)
{
    const llvm::Type *type = site.instruction->getType();
    std::vector<bool> used(lanesOf(type));
    markUsed(*site.instruction, used);
    if (std::ranges::count(used, false) == 0)
        return;
    const std::uint32_t laneBytes = type->getScalarSizeInBits() / 8;
    for (const bool isUsed : used)
        site.meaningful.insert(site.meaningful.end(), laneBytes, isUsed);
    const auto first = std::ranges::find(site.meaningful, true);
    site.isPiece = first == site.meaningful.end();
    if (!site.isPiece) {
        site.shift = static_cast<std::int32_t>(first - site.meaningful.begin());
        site.width = std::find(site.meaningful.rbegin(), site.meaningful.rend(), true).base() - first;
    }
}

/// Which member of a union is meant cannot be known, and the compiler spells padding as an array of bytes.
void markFields(llvm::Type *type, const llvm::DataLayout &layout, std::uint64_t offset, std::vector<bool> &meaningful)
{
    if (auto *record = llvm::dyn_cast<llvm::StructType>(type)) {
        for (unsigned field = 0;
             field < record->getNumElements() && !(record->hasName() && record->getName().startswith("union."));
             ++field)
            markFields(record->getElementType(field), layout,
                       offset + layout.getStructLayout(record)->getElementOffset(field), meaningful);
    } else if (type->isArrayTy()) {
        llvm::Type *element = type->getArrayElementType();
        for (std::uint64_t index = 0; index < type->getArrayNumElements() && !element->isIntegerTy(8); ++index)
            markFields(element, layout, offset + index * layout.getTypeAllocSize(element), meaningful);
    } else {
        for (std::uint64_t at = offset; at < offset + layout.getTypeStoreSize(type) && at < meaningful.size(); ++at)
            meaningful[at] = true;
    }
}

void maskPadding(Site &site, const llvm::MemTransferInst &copy)
{
    const auto *length = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
    const auto *cast = llvm::dyn_cast<llvm::BitCastOperator>(copy.getRawSource());
    llvm::Type *type = cast ? cast->getSrcTy()->getPointerElementType() : nullptr;
    if (length && type && type->isStructTy()) {
        site.meaningful.resize(length->getZExtValue());
        markFields(type, copy.getModule()->getDataLayout(), 0, site.meaningful);
    }
}

/// A store into one component of a vector.
struct Piece
{
    std::vector<const llvm::Value *> vector; ///< The operands that lead to it.
    std::int32_t offset = 0;
    std::int32_t size = 0;
};

std::optional<Piece> pieceOf(const llvm::StoreInst &store)
{
    const auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(store.getPointerOperand());
    const auto *lane =
        step && step->getNumIndices() > 1 ? llvm::dyn_cast<llvm::ConstantInt>(*(step->idx_end() - 1)) : nullptr;
    if (!lane)
        return {};
    const std::vector<llvm::Value *> outer(step->idx_begin(), step->idx_end() - 1);
    if (!llvm::GetElementPtrInst::getIndexedType(step->getSourceElementType(), outer)->isVectorTy())
        return {};
    const auto size = static_cast<std::int32_t>(store.getValueOperand()->getType()->getScalarSizeInBits() / 8);
    return Piece{{step->op_begin(), step->op_end() - 1}, static_cast<std::int32_t>(lane->getZExtValue()) * size, size};
}

} // namespace

void findVectorAccesses(std::span<Site> sites)
{
    Site *lastStore = nullptr;
    Piece joined; // The components that the stores up to that one cover.
    for (Site &site : sites) {
        const auto *store = llvm::dyn_cast<llvm::StoreInst>(site.instruction);
        if (llvm::isa<llvm::LoadInst>(site.instruction) && site.instruction->getType()->isVectorTy())
            narrowLoad(site);
        else if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(site.instruction))
            maskPadding(site, *copy);
        const auto piece = store ? pieceOf(*store) : std::nullopt;
        if (piece && lastStore && piece->vector == joined.vector
            && lastStore->instruction->getDebugLoc() == store->getDebugLoc()) {
            const std::int32_t start = std::min(joined.offset, piece->offset);
            joined = {joined.vector, start, std::max(joined.offset + joined.size, piece->offset + piece->size) - start};
            lastStore->isPiece = true;
            site.shift = joined.offset - piece->offset;
            site.width = joined.size;
        } else if (piece) {
            joined = *piece;
        }
        if (store || site.instruction->isTerminator())
            lastStore = piece ? &site : nullptr;
    }
}

} // namespace kernelpad::tracer
