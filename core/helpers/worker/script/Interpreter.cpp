#include "core/helpers/worker/script/Interpreter.h"

#include "core/helpers/worker/script/LuaValues.h"
#include "core/helpers/worker/script/Sandbox.h"
#include "core/model/Buffer.h"
#include "core/runtimes/ArgumentChecks.h"

#include <lua.hpp>

#include <algorithm>

namespace kernelpad::script {
namespace {

/// What a script holds of a buffer, or of local memory.
struct Handle
{
    bool isScratch = false;
    std::uint64_t number = 0; ///< Of the buffer, or the count of local elements.
};

/// Gives a script `params`, `buffers`, `kernels` and its three functions.
class Interpreter
{
public:
    Interpreter(const Launch &launch, ScriptQueue &queue)
        : m_launch(launch)
        , m_script(launch.script)
        , m_queue(queue)
        , m_sandbox(m_script.path, m_script.seconds)
    {}

    ScriptLog run()
    {
        lua_State *state = m_sandbox.state();
        addParameters(state);
        addBuffers(state);
        addKernels(state);
        addFunctions(state);
        m_sandbox.compile(m_script.text);
        m_sandbox.run();
        return std::move(m_log);
    }

private:
    using Method = int (Interpreter::*)(lua_State *);

    void setField(lua_State *state, const char *name, Method method)
    {
        m_sandbox.push(std::bind_front(method, this));
        lua_setfield(state, -2, name);
    }

    void addParameters(lua_State *state) const
    {
        lua_newtable(state);
        for (const Script::Parameter &parameter : m_script.parameters) {
            if (!parameter.isNumber)
                lua_pushstring(state, parameter.text.c_str());
            else if (lua_stringtonumber(state, parameter.text.c_str()) == 0) // Lua cannot read "inf" or "nan".
                lua_pushnumber(state, std::strtod(parameter.text.c_str(), nullptr));
            lua_setfield(state, -2, parameter.name.c_str());
        }
        lua_setglobal(state, "params");
        lua_getglobal(state, LUA_MATHLIBNAME);
        lua_getfield(state, -1, "randomseed");
        lua_pushinteger(state, m_script.seed);
        lua_call(state, 1, 0);
        lua_pop(state, 1);
    }

    void addBuffers(lua_State *state)
    {
        lua_newtable(state);
        setField(state, "__index", &Interpreter::readElement);
        setField(state, "__newindex", &Interpreter::writeElement);
        setField(state, "__len", &Interpreter::countElements);
        lua_pushboolean(state, 0);
        lua_setfield(state, -2, "__metatable");
        m_handleTable = luaL_ref(state, LUA_REGISTRYINDEX);
        lua_newtable(state);
        setField(state, "fill", &Interpreter::fill);
        setField(state, "copy_from", &Interpreter::copy);
        setField(state, "resize", &Interpreter::resize);
        m_methods = luaL_ref(state, LUA_REGISTRYINDEX);
        for (std::uint32_t buffer = 0; buffer < m_launch.arguments.size(); ++buffer) {
            pushHandle(state, {false, buffer});
            m_handles.push_back(luaL_ref(state, LUA_REGISTRYINDEX));
            m_log.buffers.push_back(buffer);
        }
        lua_newtable(state);
        lua_newtable(state);
        setField(state, "__index", &Interpreter::getBuffer);
        setField(state, "__newindex", &Interpreter::setBuffer);
        lua_setmetatable(state, -2);
        lua_setglobal(state, "buffers");
    }

    void addKernels(lua_State *state)
    {
        lua_newtable(state);
        for (std::uint32_t kernel = 0; kernel < m_script.kernels.size(); ++kernel) {
            std::ranges::transform(m_script.kernels[kernel].info.arguments,
                                   std::back_inserter(m_imageDimensions.emplace_back()),
                                   &ArgumentInfo::imageDimensions);
            m_sandbox.push([this, kernel](lua_State *caller) { return launch(caller, kernel); });
            lua_setfield(state, -2, m_script.kernels[kernel].info.name.c_str());
        }
        lua_newtable(state);
        setField(state, "__index", &Interpreter::refuseKernel);
        lua_setmetatable(state, -2);
        lua_setglobal(state, "kernels");
    }

    void addFunctions(lua_State *state)
    {
        m_sandbox.push([this](lua_State *caller) {
            pushHandle(caller, {true, toCount(caller, 1, i18n("the count of scratch()"))});
            return 1;
        });
        lua_setglobal(state, "scratch");
        for (const bool multiplies : {false, true}) {
            m_sandbox.push([multiplies](lua_State *caller) {
                const std::uint64_t count = toCount(caller, 1, i18n("what is divided"));
                const std::uint64_t step = toCount(caller, 2, i18n("the divisor"));
                if (step == 0)
                    fail(Status::BadInput, "the divisor is 0");
                const std::uint64_t result = (count + step - 1) / step * (multiplies ? step : 1);
                lua_pushinteger(caller, static_cast<lua_Integer>(result));
                return 1;
            });
            lua_setglobal(state, multiplies ? "round_up" : "ceil_div");
        }
    }

    void pushHandle(lua_State *state, Handle handle) const
    {
        new (lua_newuserdatauv(state, sizeof handle, 0)) Handle(handle);
        lua_rawgeti(state, LUA_REGISTRYINDEX, m_handleTable);
        lua_setmetatable(state, -2);
    }

    /// A script has no other way to make userdata.
    static const Handle *handleAt(lua_State *state, int index)
    {
        return static_cast<const Handle *>(lua_touserdata(state, index));
    }
    const LaunchArgument &originOf(std::uint64_t buffer) const { return m_launch.arguments[buffer]; }

    std::string describe(lua_State *state, int index) const
    {
        const Handle *handle = handleAt(state, index);
        if (!handle || handle->isScratch)
            return handle ? i18n("scratch memory") : describeValue(state, index);
        const LaunchArgument &origin = originOf(handle->number);
        return i18n("'{}', {} of {}", origin.name,
                    origin.image.shape.empty() ? i18n("a buffer") : i18n("a {}D image", origin.image.shape.size()),
                    origin.type.name);
    }

    std::uint32_t bufferAt(lua_State *state, int index) const
    {
        const Handle *handle = handleAt(state, index);
        if (!handle || handle->isScratch || !originOf(handle->number).image.shape.empty())
            fail(Status::BadInput, "a buffer is needed, not {}{}", describe(state, index),
                 index == 1 && !handle ? i18n("; a method is called with a colon, as in buffer:fill(0)") : "");
        return handle->number;
    }

    std::uint64_t indexAt(lua_State *state, std::uint32_t buffer) const
    {
        const std::uint64_t index = toCount(state, 2, i18n("an index"));
        if (index >= m_queue.countOf(buffer))
            fail(Status::BadInput, "{}[{}] is past its {}; indexes start at 0", originOf(buffer).name, index,
                 formatCount(m_queue.countOf(buffer), "element"));
        return index;
    }

    static std::string nameAt(lua_State *state)
    {
        return lua_type(state, 2) == LUA_TSTRING ? lua_tostring(state, 2) : describeValue(state, 2);
    }

    std::size_t positionOfName(lua_State *state) const
    {
        const std::string name = nameAt(state);
        if (const auto found = std::ranges::find(m_launch.arguments, name, &LaunchArgument::name);
            found != m_launch.arguments.end())
            return found - m_launch.arguments.begin();
        std::vector<std::string> names;
        std::ranges::transform(m_launch.arguments, std::back_inserter(names), &LaunchArgument::name);
        throw Error({.status = Status::BadInput,
                     .message = i18n("the project has no buffer '{}'{}", shortened(name), suggestion(name, names)),
                     .kind = FailureKind::MissingBuffer,
                     .argument = shortened(name)});
    }

    int getBuffer(lua_State *state)
    {
        lua_rawgeti(state, LUA_REGISTRYINDEX, m_handles[m_log.buffers[positionOfName(state)]]);
        return 1;
    }

    int setBuffer(lua_State *state)
    {
        const std::size_t name = positionOfName(state);
        const Handle *handle = handleAt(state, 3);
        const LaunchArgument &own = originOf(name);
        if (!handle || handle->isScratch || originOf(handle->number).type != own.type
            || originOf(handle->number).image.shape != own.image.shape)
            fail(Status::BadInput, "'{}' holds {}, so it cannot be replaced by {}", own.name, own.type.name,
                 describe(state, 3));
        m_log.buffers[name] = handle->number;
        return 0;
    }

    int refuseKernel(lua_State *state)
    {
        std::vector<std::string> names;
        std::ranges::transform(m_script.kernels, std::back_inserter(names),
                               [](const Script::Kernel &kernel) { return kernel.info.name; });
        fail(Status::BadInput, "there is no kernel '{}' among {}{}", shortened(nameAt(state)), join(names, ", "),
             suggestion(nameAt(state), names));
    }

    int countElements(lua_State *state)
    {
        const Handle &handle = *handleAt(state, 1);
        lua_pushinteger(state,
                        static_cast<lua_Integer>(handle.isScratch ? handle.number : m_queue.countOf(handle.number)));
        return 1;
    }

    int readElement(lua_State *state)
    {
        const std::uint32_t buffer = bufferAt(state, 1);
        if (lua_type(state, 2) != LUA_TSTRING) {
            pushElement(state, originOf(buffer).type,
                        m_queue.read(buffer, indexAt(state, buffer), Sandbox::lineOf(state)));
            return 1;
        }
        lua_rawgeti(state, LUA_REGISTRYINDEX, m_methods);
        if (lua_getfield(state, -1, lua_tostring(state, 2)) == LUA_TNIL)
            fail(Status::BadInput, "a buffer has fill, copy_from and resize, but no '{}'", shortened(nameAt(state)));
        return 1;
    }

    int writeElement(lua_State *state)
    {
        ScriptStep step{.kind = ScriptStep::Kind::Write, .buffer = bufferAt(state, 1)};
        step.number = indexAt(state, step.buffer);
        toElement(state, 3, originOf(step.buffer).type, step.bytes);
        return take(state, step);
    }

    int fill(lua_State *state)
    {
        ScriptStep step{.kind = ScriptStep::Kind::Fill, .buffer = bufferAt(state, 1)};
        toElement(state, 2, originOf(step.buffer).type, step.bytes);
        return m_queue.countOf(step.buffer) == 0 ? 0 : take(state, step);
    }

    int copy(lua_State *state)
    {
        ScriptStep step{.kind = ScriptStep::Kind::Copy, .buffer = bufferAt(state, 1), .number = bufferAt(state, 2)};
        const std::uint64_t count = m_queue.countOf(step.number);
        if (originOf(step.buffer).type != originOf(step.number).type)
            fail(Status::BadInput, "{}, cannot be copied from {}", describe(state, 1), describe(state, 2));
        if (count > m_queue.countOf(step.buffer))
            fail(Status::BadInput, "'{}' has {}, too few for the {} of '{}'; resize it first",
                 originOf(step.buffer).name, formatCount(m_queue.countOf(step.buffer), "element"), formatCount(count),
                 originOf(step.number).name);
        return count == 0 || step.buffer == step.number ? 0 : take(state, step);
    }

    int resize(lua_State *state)
    {
        ScriptStep step{.kind = ScriptStep::Kind::Resize,
                        .buffer = bufferAt(state, 1),
                        .number = toCount(state, 2, i18n("the new count"))};
        return step.number == m_queue.countOf(step.buffer) ? 0 : take(state, step);
    }

    /// False if the value is not of the argument's kind.
    bool bindMemory(lua_State *state, int at, const ArgumentInfo &info, const ElementType &element,
                    std::size_t imageDimensions, ScriptStep::Argument &argument) const
    {
        const Handle *handle = handleAt(state, at);
        if (!handle) {
            argument.binding = Binding::Null;
            return lua_isnil(state, at) && info.isBuffer();
        }
        if (handle->isScratch) {
            argument.binding = Binding::Local;
            argument.number =
                productOf({std::max<std::uint64_t>(handle->number, 1), std::max<std::uint64_t>(element.size, 1)});
            return info.space == AddressSpace::Local;
        }
        const LaunchArgument &origin = originOf(handle->number);
        argument.binding = Binding::Buffer;
        argument.number = handle->number;
        return imageDimensions == origin.image.shape.size()
               && (imageDimensions > 0 ? info.isBufferImage() == origin.image.isFromBuffer
                                       : info.isBuffer() && canPointTo(element, origin.type));
    }

    void bind(lua_State *state, std::uint32_t number, std::size_t index, ScriptStep::Argument &argument) const
    {
        const Script::Kernel &kernel = m_script.kernels[number];
        const std::size_t imageDimensions = m_imageDimensions[number][index];
        const int at = static_cast<int>(index) + 3;
        const ArgumentInfo &info = kernel.info.arguments[index];
        const ElementType &element = kernel.elements[index];
        const bool isNumbers = lua_type(state, at) == LUA_TNUMBER || lua_istable(state, at) || lua_isboolean(state, at);
        argument.number = 0;
        argument.bytes.clear();
        try {
            if (info.isPointer() || imageDimensions > 0) {
                if (bindMemory(state, at, info, element, imageDimensions, argument))
                    return;
            } else if (lua_type(state, at) == LUA_TSTRING && info.isSampler()) {
                argument.binding = Binding::Sampler;
                argument.sampler = Sampler::parse(lua_tostring(state, at));
                return;
            } else if (isNumbers && element.size > 0) {
                argument.binding = Binding::Value;
                toElement(state, at, element, argument.bytes);
                return;
            }
        } catch (const Error &error) {
            throw error.within(describeArgument(kernel.info, index));
        }
        refuseArgument(kernel.info, index,
                       describe(state, at)
                           + (info.space == AddressSpace::Local ? i18n("; give it scratch(count)")
                              : !info.layoutProblem.empty()     ? "; " + info.layoutProblem
                                                                : ""));
    }

    int launch(lua_State *state, std::uint32_t number)
    {
        const Script::Kernel &kernel = m_script.kernels[number];
        if (!kernel.info.obstacle.empty())
            fail(Status::Refused, "{}", kernel.info.obstacle);
        ScriptStep &step = m_launchStep;
        step.kernel = number;
        try {
            toRange(state, step.range);
            checkArgumentCount(kernel.info, std::max(lua_gettop(state), 2) - 2);
        } catch (const Error &error) {
            fail(error.status(), "{}. A launch is kernels.{}(global, local or nil, arguments…)", error.what(),
                 kernel.info.name);
        }
        step.arguments.resize(kernel.info.arguments.size());
        for (std::size_t index = 0; index < step.arguments.size(); ++index)
            bind(state, number, index, step.arguments[index]);
        return std::ranges::count(step.range.global, 0) > 0 ? 0 : take(state, step);
    }

    int take(lua_State *state, ScriptStep &step)
    {
        step.line = Sandbox::lineOf(state);
        if (m_log.stepCount == m_script.stepLimit) {
            m_log.next = step;
            m_sandbox.end(state, {});
        }
        m_queue.perform(step);
        if (++m_log.stepCount == m_script.stepLimit)
            m_log.last = step;
        if (m_script.records && m_log.steps.size() < Script::mostRecorded)
            m_log.steps.push_back(step);
        return 0;
    }

    const Launch &m_launch;
    const Script &m_script;
    ScriptQueue &m_queue;
    ScriptLog m_log;
    ScriptStep m_launchStep{ScriptStep::Kind::Launch}; ///< Kept for its memory.
    int m_handleTable = 0;                             ///< This and the next two are references into Lua's registry.
    int m_methods = 0;
    std::vector<int> m_handles;
    std::vector<std::vector<std::size_t>> m_imageDimensions; ///< By kernel and argument; too slow to parse each time.
    Sandbox m_sandbox;
};

} // namespace

ScriptLog interpret(const Launch &launch, ScriptQueue &queue)
{
    return Interpreter(launch, queue).run();
}

std::vector<Diagnostic> parse(const std::string &path, const std::string &text)
{
    return attempt([&] { Sandbox(path, 0).compile(text); }).diagnostics;
}

} // namespace kernelpad::script
