// Spells OpenCL C's built-in functions as scalar code. Those that make addresses or steer branches are exact. For the
// rest, a trial run needs only a plausible value.

#include "core/base/Text.h"
#include "core/helpers/analyzer/lowering/CodeWriter.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

using Result = std::optional<Lanes>;

class BuiltInWriter
{
public:
    BuiltInWriter(CodeWriter &writer, const BuiltInCall &call)
        : m_writer(writer)
        , m_call(call)
        , m_name(call.name)
        , m_like(call.result)
    {
        for (const std::string_view prefix : {"native_", "half_", "fast_"})
            m_name.remove_prefix(m_name.starts_with(prefix) ? prefix.size() : 0);
    }

    Lanes run()
    {
        using Self = BuiltInWriter;
        for (const auto kind : {&Self::workItem, &Self::vectorAccess, &Self::atomic, &Self::copy, &Self::image,
                                &Self::conversion, &Self::relation, &Self::integer, &Self::geometry, &Self::real}) {
            if (const Result result = (this->*kind)())
                return *result;
        }
        return m_like;
    }

private:
    Lanes in(std::size_t index) const { return index < m_call.arguments.size() ? m_call.arguments[index] : Lanes(); }
    Lanes constant(std::int64_t value) const { return {{m_writer.integer(value)}, m_like.bits}; }
    Lanes one(Register value) const { return {{value}, m_like.bits, m_like.isReal}; }
    Lanes apply(Op op, const Lanes &a, const Lanes &b = {}) const
    {
        return m_writer.each(op, a.size() >= b.size() ? a : b, a, b, m_call.isUnsigned);
    }

    Result math(std::string_view name, const Lanes &a, const Lanes &b = {}) const
    {
        const auto found = std::ranges::find(mathFunctions(), name, &MathFunction::name);
        if (found == mathFunctions().end())
            return {};
        const Lanes result = apply(Op::Math, a, b);
        for (const Register lane : result.registers)
            m_writer.code.instructions[lane].constant = found - mathFunctions().begin();
        return result;
    }

    /// The dimension is nearly always a constant, and the choice then falls away.
    Register byDimension(Op op) const
    {
        const Register dimension = in(0)[0];
        const bool isConstant = m_writer.code[dimension].op == Op::Constant;
        Register result = m_writer.integer(op >= Op::GlobalSize && op <= Op::GroupCount ? 1 : 0);
        for (std::int64_t each = 0; each < 3; ++each) {
            if (isConstant && m_writer.code[dimension].constant != each)
                continue;
            const Register value = m_writer.emit({.op = op, .constant = each});
            result = isConstant
                         ? value
                         : m_writer.emit({Op::Select, m_writer.emit({Op::Equal, dimension, m_writer.integer(each)}),
                                          value, result});
        }
        return result;
    }

    Register linear(Op id, Op size) const
    {
        return m_writer.plus(m_writer.emit({id}), m_writer.emit({Op::Multiply, m_writer.emit({size}),
                                                                 m_writer.emit({.op = id, .constant = 1})}));
    }

    Result workItem()
    {
        static const std::map<std::string_view, Op> queries{
            {"get_global_id", Op::GlobalId},         {"get_local_id", Op::LocalId},
            {"get_group_id", Op::GroupId},           {"get_global_size", Op::GlobalSize},
            {"get_local_size", Op::LocalSize},       {"get_num_groups", Op::GroupCount},
            {"get_global_offset", Op::GlobalOffset}, {"get_enqueued_local_size", Op::LocalSize}};
        if (queries.contains(m_name))
            return one(byDimension(queries.at(m_name)));
        if (m_name == "get_global_linear_id")
            return one(linear(Op::GlobalId, Op::GlobalSize));
        if (m_name == "get_local_linear_id")
            return one(linear(Op::LocalId, Op::LocalSize));
        if (m_name == "get_work_dim")
            return constant(1);
        if (isOneOf(m_name, "barrier work_group_barrier wait_group_events"))
            return one(m_writer.emit({Op::Barrier}));
        return m_name == "__translate_sampler_initializer" ? Result(in(0)) : std::nullopt;
    }

    Result vectorAccess()
    {
        const bool loads = m_name.starts_with("vload");
        if (!loads && !m_name.starts_with("vstore"))
            return {};
        Lanes value = loads ? m_like : in(0);
        value.bits = contains(m_name, "_half") ? 16 : value.bits;
        const std::int64_t stride = value.size() == 3 && contains(m_name, "a_half") ? 4 : std::ssize(value);
        const Register address =
            m_writer.plus(in(loads ? 1 : 2)[0], m_writer.times(in(loads ? 0 : 1)[0], stride * value.laneBytes()));
        if (loads)
            return Lanes{m_writer.load(address, value).registers, m_like.bits, m_like.isReal};
        m_writer.store(address, value);
        return m_like;
    }

    Result atomic()
    {
        static const std::map<std::string_view, Op> updates{
            {"add", Op::Add}, {"sub", Op::Subtract}, {"inc", Op::Add},       {"dec", Op::Subtract},
            {"min", Op::Min}, {"max", Op::Max},      {"and", Op::And},       {"or", Op::Or},
            {"xor", Op::Xor}, {"load", Op::Or},      {"cmpxchg", Op::Select}};
        if (!m_name.starts_with("atom") || contains(m_name, "fence"))
            return {};
        const std::vector<std::string_view> words = split(m_name, '_');
        const auto word = std::ranges::find_if(words, [](std::string_view each) { return updates.contains(each); });
        const Op update = word == words.end() ? Op::Constant : updates.at(*word);
        const bool counts = word != words.end() && isOneOf(*word, "inc dec");
        const Register operand = counts ? m_writer.integer(1) : in(update == Op::Select ? 2 : 1)[0];
        return one(m_writer.emit(
            {Op::Atomic, in(0)[0], operand, update == Op::Select ? in(1)[0] : 0, static_cast<std::int64_t>(update),
             static_cast<std::uint8_t>(m_call.elementBytes == 8 ? 64 : 32), m_like.isReal, m_call.isUnsigned}));
    }

    Result copy()
    {
        if (!m_name.starts_with("async_work_group_"))
            return {};
        const auto move = [&](Register to, Register from, Register count) {
            m_writer.emit({.op = Op::Copy,
                           .a = to,
                           .b = from,
                           .c = m_writer.times(count, m_call.elementBytes),
                           .constant = std::min<std::int64_t>(m_call.elementBytes, 4),
                           .isForGroup = true});
        };
        if (!contains(m_name, "strided")) {
            move(in(0)[0], in(1)[0], in(2)[0]);
            return m_like;
        }
        const Register gaps = m_writer.plus(in(2)[0], m_writer.integer(-1));
        const Register span = m_writer.plus(m_writer.emit({Op::Multiply, gaps, in(3)[0]}), m_writer.integer(1));
        move(in(0)[0], 0, m_call.startsWithLocal ? in(2)[0] : span);
        move(0, in(1)[0], m_call.startsWithLocal ? span : in(2)[0]);
        return m_like;
    }

    Result image()
    {
        const Instruction handle = m_writer.code[in(0)[0]];
        if (!contains(m_name, "_image") || handle.op != Op::Address)
            return {};
        const std::size_t dimensions = m_writer.code.objects[handle.constant].imageDimensions;
        Lanes result = m_like;
        if (m_name.starts_with("get_")) {
            const std::int64_t first = m_name.ends_with("height") ? 1 : m_name.ends_with("depth") ? 2 : 0;
            for (std::int64_t lane = 0; lane < std::ssize(result) && std::cmp_less(first + lane, dimensions); ++lane)
                result.registers[lane] = m_writer.emit({.op = Op::ImageSize, .a = in(0)[0], .constant = first + lane});
            return contains(m_name, "channel") ? m_like : result;
        }
        const bool reads = m_name.starts_with("read");
        const bool hasSampler = reads && m_call.arguments.size() > 2;
        constexpr std::int64_t addressingBits = 0xE;
        const Instruction sampler = m_writer.code[in(1)[0]];
        Lanes at = in(hasSampler ? 2 : 1);
        at = m_writer.converted(at, {at.registers, 32}, false);
        at.registers.resize(dimensions);
        at.registers.resize(3);
        const Lanes pixel = reads ? m_like : in(2);
        const Instruction access{reads ? Op::ReadPixel : Op::WritePixel,
                                 at[0],
                                 at[1],
                                 at[2],
                                 handle.constant,
                                 pixel.bits,
                                 pixel.isReal,
                                 m_name.ends_with("ui"),
                                 hasSampler
                                     && (sampler.op != Op::Constant || (sampler.constant & addressingBits) != 0)};
        std::ranges::fill(result.registers, m_writer.emit(access));
        return result;
    }

    Result conversion()
    {
        if (!m_name.starts_with("convert_"))
            return {};
        Lanes value = in(0);
        if (value.isReal && !m_like.isReal && contains(m_name, "_rt") && !m_name.ends_with("rtz"))
            value = *math(m_name.ends_with("rtn") ? "floor" : m_name.ends_with("rtp") ? "ceil" : "rint", value);
        if (!contains(m_name, "_sat") || m_like.bits >= 32)
            return m_writer.converted(value, m_like, m_call.isUnsigned);
        const Lanes wide = m_writer.converted(value, {m_like.registers, 64}, m_call.isUnsigned);
        const std::int64_t span = std::int64_t{1} << m_like.bits;
        const std::int64_t lowest = m_name.starts_with("convert_u") ? 0 : -span / 2;
        const Lanes raised = m_writer.each(Op::Max, wide, wide, constant(lowest));
        return m_writer.converted(m_writer.each(Op::Min, wide, raised, constant(lowest + span - 1)), m_like, false);
    }

    /// A scalar test gives 1, and that of a vector -1.
    Lanes truth(const Lanes &test) const { return m_writer.converted({test.registers, 1}, m_like, m_like.size() == 1); }

    Result relation()
    {
        const auto isNegative = [&](const Lanes &value) { return m_writer.each(Op::Less, value, value, constant(0)); };
        if (isOneOf(m_name, "any all")) {
            const Lanes tests = isNegative(in(0));
            Register result = tests[0];
            for (std::size_t lane = 1; lane < tests.size(); ++lane)
                result =
                    m_writer.emit({.op = m_name == "any" ? Op::Or : Op::And, .a = result, .b = tests[lane], .bits = 1});
            return truth({{result}});
        }
        if (m_name == "select")
            return m_writer.select(m_like.size() > 1 ? isNegative(in(2)) : in(2), in(1), in(0));
        if (isOneOf(m_name, "isless islessequal"))
            return truth(apply(m_name == "isless" ? Op::RealLess : Op::RealLessOrEqual, in(0), in(1)));
        if (isOneOf(m_name, "isgreater isgreaterequal"))
            return truth(apply(m_name == "isgreater" ? Op::RealLess : Op::RealLessOrEqual, in(1), in(0)));
        if (isOneOf(m_name, "isequal isfinite isnormal isordered"))
            return truth(apply(Op::RealEqual, in(0), in(m_name == "isequal" ? 1 : 0)));
        return {};
    }

    Result integer()
    {
        static const std::map<std::string_view, Op> direct{{"min", Op::Min},          {"max", Op::Max},
                                                           {"mul24", Op::Multiply},   {"add_sat", Op::Add},
                                                           {"sub_sat", Op::Subtract}, {"mul_hi", Op::MultiplyHigh},
                                                           {"clz", Op::LeadingZeros}, {"popcount", Op::CountBits}};
        if (m_like.isReal || in(0).isReal || m_call.arguments.empty())
            return {};
        if (direct.contains(m_name))
            return apply(direct.at(m_name), in(0), in(1));
        if (isOneOf(m_name, "mad24 mad_sat"))
            return apply(Op::Add, apply(Op::Multiply, in(0), in(1)), in(2));
        if (m_name == "clamp")
            return apply(Op::Min, apply(Op::Max, in(0), in(1)), in(2));
        if (isOneOf(m_name, "abs abs_diff")) {
            const Lanes other = m_name == "abs" ? constant(0) : in(1);
            return m_writer.each(Op::Max, m_like, apply(Op::Subtract, in(0), other), apply(Op::Subtract, other, in(0)));
        }
        if (isOneOf(m_name, "hadd rhadd"))
            return apply(Op::ShiftRight, apply(Op::Add, in(0), in(1)), constant(1));
        if (m_name == "rotate") {
            const Lanes back = apply(Op::Subtract, constant(m_like.bits), in(1));
            return apply(Op::Or, apply(Op::ShiftLeft, in(0), in(1)),
                         m_writer.each(Op::ShiftRight, m_like, in(0), back, true));
        }
        return {};
    }

    Lanes dot(const Lanes &a, const Lanes &b) const
    {
        const Lanes products = apply(Op::RealMultiply, a, b);
        Lanes sum = one(products[0]);
        for (std::size_t lane = 1; lane < products.size(); ++lane)
            sum = apply(Op::RealAdd, sum, one(products[lane]));
        return sum;
    }

    Result geometry()
    {
        if (m_name == "dot")
            return dot(in(0), in(1));
        if (!isOneOf(m_name, "length distance normalize"))
            return {};
        const Lanes vector = m_name == "distance" ? apply(Op::RealSubtract, in(0), in(1)) : in(0);
        const Lanes length = *math("sqrt", dot(vector, vector));
        return m_name == "normalize" ? apply(Op::RealDivide, vector, length) : length;
    }

    Result real()
    {
        if (!m_like.isReal || !in(0).isReal)
            return {};
        if (isOneOf(m_name, "mad fma"))
            return apply(Op::RealAdd, apply(Op::RealMultiply, in(0), in(1)), in(2));
        if (m_name == "clamp")
            return math("fmin", *math("fmax", in(0), in(1)), in(2));
        if (m_name == "mix")
            return apply(Op::RealAdd, in(0), apply(Op::RealMultiply, apply(Op::RealSubtract, in(1), in(0)), in(2)));
        if (isOneOf(m_name, "sincos fract modf"))
            m_writer.store(in(1)[0], *math(m_name == "sincos" ? "cos" : "floor", in(0)));
        const std::string name(m_name);
        if (Result known = math(isOneOf(name, "min max") ? "f" + name : name, in(0), in(1).isReal ? in(1) : Lanes()))
            return known;
        Lanes first = in(0);
        first.registers.resize(m_like.size(), first[0]);
        return first;
    }

    CodeWriter &m_writer;
    const BuiltInCall &m_call;
    std::string_view m_name;
    Lanes m_like;
};

} // namespace

Lanes writeBuiltIn(CodeWriter &writer, const BuiltInCall &call)
{
    return BuiltInWriter(writer, call).run();
}

} // namespace kernelpad::inference
