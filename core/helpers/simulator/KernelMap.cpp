#include "core/helpers/simulator/KernelMap.h"

#include "core/base/Text.h"
#include "core/helpers/simulator/DebugTypes.h"
#include "core/helpers/simulator/Operations.h"
#include "core/helpers/simulator/SpinLocks.h"
#include "core/helpers/simulator/VectorAccesses.h"
#include "core/model/WarpFunctions.h"

namespace kernelpad::tracer {

namespace {

/// "sqrt" for "_Z4sqrtf", and "llvm.memcpy" for "llvm.memcpy.p0i8…".
std::string plainNameOf(const llvm::Function &function)
{
    llvm::StringRef name = function.getName();
    if (function.isIntrinsic())
        return name.take_front(name.find('.', 5)).str();
    std::size_t length = 0;
    return (name.consume_front("_Z") && !name.consumeInteger(10, length) ? name.take_front(length) : name).str();
}

Site::Role roleOf(const llvm::Instruction &instruction, const std::string &builtIn)
{
    using Role = Site::Role;
    if (llvm::isa<llvm::AllocaInst>(instruction))
        return Role::Allocate;
    if (llvm::isa<llvm::DbgDeclareInst>(instruction))
        return Role::Declare;
    if (instruction.isIntDivRem())
        return Role::Divide;
    if (llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(instruction)
        && !llvm::isa<llvm::Constant>(instruction.getOperand(instruction.getNumOperands() - 1)))
        return Role::Component;
    if (llvm::isa<llvm::CallInst>(instruction) && builtIn.empty())
        return Role::Call;
    if (builtIn.empty())
        return Role::Plain;
    if (isOneOf(builtIn, "barrier work_group_barrier wait_group_events"))
        return Role::Barrier;
    if (builtIn == warps::offerOf || builtIn == warps::order)
        return builtIn == warps::order ? Role::Order : Role::ReadOffer;
    if (builtIn.starts_with("read_image") || builtIn.starts_with("write_image"))
        return Role::Image;
    return builtIn.starts_with("async_work_group") ? Role::Copy : builtIn == "printf" ? Role::Print : Role::Plain;
}

/// A module that the analyzer has made carries its source.
std::string_view sourceOf(const oclgrind::Kernel &kernel)
{
    const llvm::NamedMDNode *carried = kernel.getFunction()->getParent()->getNamedMetadata(warps::sourceMetadata);
    if (!carried)
        return kernel.getProgram()->getSource();
    return llvm::cast<llvm::MDString>(carried->getOperand(0)->getOperand(0))->getString();
}

/// The chosen device's macros may stand before the source, and end with a `#line`.
std::vector<std::string_view> linesOf(std::string_view source)
{
    std::vector<std::string_view> lines = splitLines(source);
    const auto last = std::ranges::find_if(
        lines, [](std::string_view line) { return !line.starts_with("#undef ") && !line.starts_with("#define "); });
    if (last != lines.end() && *last == "#line 1")
        lines.erase(lines.begin(), last + 1);
    return lines;
}

void addBounds(const llvm::Value *pointer, std::optional<Use> use, std::vector<Site::Bound> &bounds)
{
    while (const auto *step = pointer ? llvm::dyn_cast<llvm::GEPOperator>(pointer->stripPointerCasts()) : nullptr) {
        llvm::Type *type = step->getSourceElementType();
        for (const auto *index = step->idx_begin() + 1; index < step->idx_end() && type; ++index) {
            // An array of one element at the end of a struct stands for one of any length.
            const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(*index);
            if (type->isArrayTy() && type->getArrayNumElements() > 1
                && (!constant || constant->getZExtValue() >= type->getArrayNumElements()))
                bounds.push_back({*index, type->getArrayNumElements(), use});
            type = llvm::GetElementPtrInst::getTypeAtIndex(type, *index);
        }
        pointer = step->getPointerOperand();
    }
}

/// The address that vload and vstore are given is only a base, and may lie one past its array.
std::vector<Site::Bound> boundsOf(const llvm::Instruction &instruction, const std::string &builtIn)
{
    std::vector<Site::Bound> bounds;
    if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
        addBounds(copy->getRawDest(), Use::Write, bounds);
        addBounds(copy->getRawSource(), Use::Read, bounds);
    } else if (builtIn.starts_with("atom")) {
        addBounds(instruction.getOperand(0), {}, bounds);
    } else if (isOneOf(builtIn, "fract frexp lgamma_r modf remquo sincos")) {
        addBounds(instruction.getOperand(llvm::cast<llvm::CallInst>(instruction).arg_size() - 1), {}, bounds);
    } else {
        addBounds(llvm::getLoadStorePointerOperand(&instruction), {}, bounds);
    }
    return bounds;
}

/// In OpenCL, such a read must be volatile. NVIDIA's own examples use a plain one, into a variable that is then
/// compared.
bool feedsExchange(const Site &site, bool isCuda)
{
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(site.instruction);
    return load && (load->isVolatile() || (isCuda && load->getType()->isIntegerTy()));
}

std::uint32_t storedOperandOf(const Site &site)
{
    if (site.role == Site::Role::Image)
        return 2;
    if (site.builtIn.starts_with("atom") || site.builtIn == "llvm.memset")
        return 1;
    return llvm::isa<llvm::MemTransferInst>(site.instruction) ? 2 : 0; // The length, which is from no input.
}

} // namespace

AddressSpace spaceOf(unsigned number)
{
    return number == oclgrind::AddrSpacePrivate ? AddressSpace::Private
           : number == oclgrind::AddrSpaceLocal ? AddressSpace::Local
                                                : AddressSpace::Global;
}

Place Place::of(AddressSpace space, std::uint64_t address, std::uint32_t size)
{
    const int offsetBits = space == AddressSpace::Private ? 32 : 48;
    const std::uint64_t slot = (address + (std::uint64_t{1} << (offsetBits - 1))) >> offsetBits;
    return {space, noObject, static_cast<std::uint32_t>(slot),
            static_cast<std::int64_t>(address - (slot << offsetBits)), size};
}

bool KernelMap::isClosingBrace(std::uint32_t line, std::uint32_t column) const
{
    const std::string_view text = line >= 1 && line <= m_sourceLines.size() ? m_sourceLines[line - 1] : "";
    return column >= 1 && column <= text.size() && text[column - 1] == '}';
}

/// The jump that ends a block of statements is placed on its closing brace, and a parameter in the signature.
bool KernelMap::isStatement(const Site &site) const
{
    const llvm::DebugLoc &position = site.instruction->getDebugLoc();
    if (!position || position.getLine() == 0 || site.isParameter)
        return false;
    return !llvm::isa<llvm::BranchInst>(site.instruction) || !isClosingBrace(position.getLine(), position.getCol());
}

KernelMap::KernelMap(const oclgrind::Kernel &kernel, const Launch &launch)
    : m_source(sourceOf(kernel))
    , m_sourceLines(linesOf(m_source))
    , m_isCuda(kernel.getFunction()->getParent()->getNamedMetadata(warps::cudaMetadata) != nullptr)
    , m_unsignedVectors(UnsignedVectorUse::of(m_source))
{
    addArguments(kernel, launch);
    addGlobals(kernel);
    for (const llvm::Function &function : *kernel.getFunction()->getParent())
        addVariables(function);
    for (const llvm::Function &function : *kernel.getFunction()->getParent()) {
        const std::size_t first = m_sites.size();
        for (const llvm::Instruction &instruction : llvm::instructions(function))
            addSite(instruction);
        const std::span<Site> sites = std::span(m_sites).subspan(first);
        findVectorAccesses(sites);
        const bool exchanges =
            std::ranges::any_of(sites, [](const Site &site) { return site.builtIn.ends_with("cmpxchg"); });
        for (Site &site : sites)
            site.feedsExchange = exchanges && feedsExchange(site, m_isCuda);
    }
    findLoops();
    numberValues(*kernel.getFunction()->getParent());
    findLiveValues();
    if (const llvm::DISubprogram *header = kernel.getFunction()->getSubprogram()) {
        m_kernelLine = header->getLine();
        m_kernelScope = scopeOf(header);
    }
}

void KernelMap::addArguments(const oclgrind::Kernel &kernel, const Launch &launch)
{
    const std::map<const llvm::Value *, oclgrind::TypedValue> values(kernel.values_begin(), kernel.values_end());
    for (const LaunchArgument &argument : launch.arguments) {
        const auto index = static_cast<std::uint32_t>(m_objects.size());
        const llvm::Argument *parameter = kernel.getFunction()->getArg(index);
        TracedObject &object = m_objects.emplace_back(TracedObject{.name = argument.name, .isArgument = true});
        if (argument.binding == Binding::Local) {
            object.space = AddressSpace::Local;
            object.size = argument.localBytes;
            m_locals.emplace_back(parameter, index);
        } else if (argument.binding == Binding::Buffer) {
            object.space = AddressSpace::Global;
            object.size = argument.bytes->size();
            const oclgrind::TypedValue &value = values.at(parameter);
            bindGlobal(argument.image.shape.empty() ? value.getPointer() : imageIn(value).address, index);
        } else if (argument.binding == Binding::Null && globalObject(0) == noObject) {
            object.space = AddressSpace::Global;
            bindGlobal(0, index);
        }
    }
}

void KernelMap::bindGlobal(std::uint64_t address, std::uint32_t object)
{
    const std::uint32_t slot = Place::of(AddressSpace::Global, address, 0).slot;
    m_globals.resize(std::max<std::size_t>(m_globals.size(), slot + 1), noObject);
    m_globals[slot] = object;
}

void KernelMap::addGlobals(const oclgrind::Kernel &kernel)
{
    const std::map<const llvm::Value *, oclgrind::TypedValue> values(kernel.values_begin(), kernel.values_end());
    for (const llvm::GlobalVariable &variable : kernel.getFunction()->getParent()->globals()) {
        const AddressSpace space = spaceOf(variable.getAddressSpace());
        if (!values.contains(&variable) || space == AddressSpace::Private)
            continue;
        llvm::SmallVector<llvm::DIGlobalVariableExpression *> descriptions;
        variable.getDebugInfo(descriptions);
        const llvm::DIGlobalVariable *description = descriptions.empty() ? nullptr : descriptions[0]->getVariable();
        // Oclgrind also gives a kernel the local arrays of any other whose name starts with its own.
        if (space == AddressSpace::Local && !variable.getName().startswith(kernel.getName() + "."))
            continue;
        const auto index = static_cast<std::uint32_t>(m_objects.size());
        m_objects.push_back(describe(description, space, oclgrind::getTypeSize(variable.getValueType())));
        if (space == AddressSpace::Local)
            m_locals.emplace_back(&variable, index);
        else
            bindGlobal(values.at(&variable).getPointer(), index);
    }
}

void KernelMap::addVariables(const llvm::Function &function)
{
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
        const auto *declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction);
        const llvm::Value *address = declaration ? declaration->getAddress() : nullptr;
        const auto *argument = llvm::dyn_cast_or_null<llvm::Argument>(address);
        if (!address || declaration->getExpression()->startsWithDeref()
            || !(llvm::isa<llvm::AllocaInst>(address) || (argument && argument->hasByValAttr())))
            continue;
        const llvm::Type *type = address->getType()->getPointerElementType();
        const auto index = static_cast<std::uint32_t>(m_objects.size());
        m_variables[address] = index;
        m_objects.push_back(describe(declaration->getVariable(), AddressSpace::Private, oclgrind::getTypeSize(type)));
        m_objects.back().isPointer = m_objects.back().isPointer && type->isPointerTy();
        if (m_objects.back().isPointer)
            m_targets[index] = spaceOf(type->getPointerAddressSpace());
        if (!m_objects.back().type.lanes.empty())
            m_declared.emplace(declaration->getVariable()->getScope(), index);
    }
}

void KernelMap::addSite(const llvm::Instruction &instruction)
{
    Site site{&instruction, static_cast<std::uint32_t>(m_sites.size())};
    const llvm::DISubprogram *function = instruction.getFunction()->getSubprogram();
    if (const llvm::DebugLoc &position = instruction.getDebugLoc(); position && position.getLine() > 0) {
        site.line = position.getLine();
        site.scope = scopeOf(position->getScope());
    } else if (!m_sites.empty() && m_sites.back().instruction->getFunction() == instruction.getFunction()) {
        site.line = m_sites.back().line;
    } else if (function) {
        site.line = std::max(1U, function->getLine());
    }
    const auto [entry, isNew] = m_lineIndexes.try_emplace(site.line, m_lines.size());
    site.lineIndex = entry->second;
    if (isNew)
        m_lines.push_back(site.line);

    const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (const llvm::Function *callee = call ? call->getCalledFunction() : nullptr; callee && callee->isDeclaration())
        site.builtIn = plainNameOf(*callee);
    site.role = roleOf(instruction, site.builtIn);
    site.flops = flopsOf(instruction, site.builtIn);
    site.operation = operationOf(instruction, site.builtIn);
    site.head = instruction.getPrevNode() ? m_sites.back().head : site.index;
    site.endsKernel = llvm::isa<llvm::ReturnInst>(instruction)
                      && instruction.getFunction()->getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
    site.bounds = boundsOf(instruction, site.builtIn);
    site.arithmetic = {instruction, site.builtIn, m_unsignedVectors};
    site.storedOperand = storedOperandOf(site);
    const auto *variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(llvm::getLoadStorePointerOperand(&instruction));
    site.isPlainVariable =
        variable && variable->getAllocatedType()->isSingleValueType() && !variable->getAllocatedType()->isVectorTy();

    const auto *declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction);
    if (const auto found = m_variables.find(declaration ? declaration->getAddress() : &instruction);
        found != m_variables.end())
        site.object = found->second;
    site.isParameter = declaration && declaration->getVariable()->isParameter();
    site.isStatement = isStatement(site);
    m_hasCudaFence = m_hasCudaFence || (m_isCuda && site.role == Site::Role::Order);
    m_siteIndexes[&instruction] = site.index;
    for (unsigned target = 0; instruction.isTerminator() && target < instruction.getNumSuccessors(); ++target)
        site.closesLoop = site.closesLoop || m_siteIndexes.count(&instruction.getSuccessor(target)->front()) > 0;
    m_sites.push_back(std::move(site));
}

void KernelMap::findLoops()
{
    std::map<std::uint32_t, std::uint32_t> ends;
    for (const Site &site : m_sites) {
        for (unsigned target = 0; site.closesLoop && target < site.instruction->getNumSuccessors(); ++target) {
            if (const std::uint32_t head = m_siteIndexes.lookup(&site.instruction->getSuccessor(target)->front());
                head <= site.index)
                ends[head] = site.index;
        }
    }
    const auto mayWait = [](const Site &site) {
        return site.role == Site::Role::Barrier || site.role == Site::Role::Call;
    };
    for (const auto &[head, end] : ends) {
        if (!m_isCuda) // Since Volta, NVIDIA's lanes can pass each other.
            findSpinLock(std::span(m_sites).subspan(head, end - head + 1));
        if (std::any_of(&m_sites[head], &m_sites[end], mayWait)) {
            m_loops.push_back({head, end});
            m_sites[head].loopFromOne = m_loops.size();
        }
    }
}

void KernelMap::numberValues(const llvm::Module &module)
{
    m_valueCount = m_sites.size() + 1;
    llvm::DenseMap<const llvm::Function *, std::uint32_t> firstParameters;
    for (const llvm::Function &function : module)
        firstParameters[&function] = std::exchange(m_valueCount, m_valueCount + function.arg_size());
    for (Site &site : m_sites) {
        const auto *call = llvm::dyn_cast<llvm::CallInst>(site.instruction);
        if (call && call->getCalledFunction() && call->getCalledFunction()->arg_size() == call->arg_size())
            site.firstParameter = firstParameters.lookup(call->getCalledFunction());
        for (const llvm::Value *operand : call ? call->args() : site.instruction->operands()) {
            const auto *parameter = llvm::dyn_cast<llvm::Argument>(operand);
            const auto *instruction = llvm::dyn_cast<llvm::Instruction>(operand);
            site.inputs.push_back(parameter     ? firstParameters.lookup(parameter->getParent()) + parameter->getArgNo()
                                  : instruction ? m_siteIndexes.lookup(instruction) + 1
                                                : 0);
        }
    }
}

void KernelMap::findLiveValues()
{
    std::vector<std::uint32_t> meetings;
    for (const Site &site : m_sites) {
        for (const std::uint32_t value : site.inputs) {
            const bool isComputed =
                value != 0 && value <= site.index && m_sites[value - 1].role != Site::Role::Allocate;
            for (auto meeting = meetings.rbegin(); isComputed && meeting != meetings.rend() && *meeting >= value;
                 ++meeting)
                m_sites[*meeting].liveValues.push_back(value);
        }
        if (site.builtIn == warps::meet)
            meetings.push_back(site.index);
    }
}

std::uint32_t KernelMap::scopeOf(const llvm::DILocalScope *scope)
{
    const auto [entry, isNew] = m_scopeIndexes.try_emplace(scope, m_scopes.size());
    if (isNew) {
        Recording::Scope &added = m_scopes.emplace_back(Recording::Scope{scope->getSubprogram()->getName().str()});
        for (const llvm::DIScope *around = scope; around; around = around->getScope()) {
            for (auto [at, end] = m_declared.equal_range(around); at != end; ++at)
                added.variables.push_back(at->second);
        }
        std::ranges::sort(added.variables);
    }
    return entry->second;
}

} // namespace kernelpad::tracer
