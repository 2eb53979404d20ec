// The blocks, tiles and coalesced groups of cooperative_groups.h.

extern "C" __device__ void kernelpad_refuse_grid_sync();

namespace cooperative_groups {

/// A whole block, or else some lanes of one warp.
class thread_group
{
public:
    KERNELPAD_INLINE explicit thread_group(unsigned lanes) : m_lanes(lanes) {}
    KERNELPAD_INLINE void sync() const { m_lanes == 0 ? __syncthreads() : __syncwarp(m_lanes); }
    KERNELPAD_INLINE unsigned size() const { return m_lanes == 0 ? kernelpad_threads() : __popc(m_lanes); }
    KERNELPAD_INLINE unsigned num_threads() const { return size(); }
    KERNELPAD_INLINE unsigned thread_rank() const
    {
        return m_lanes == 0 ? kernelpad_rank() : __popc(m_lanes & (1U << kernelpad_lane()) - 1);
    }

protected:
    unsigned m_lanes; ///< 0 for a block.
};

struct thread_block
{
    static KERNELPAD_INLINE void sync() { __syncthreads(); }
    static KERNELPAD_INLINE unsigned size() { return kernelpad_threads(); }
    static KERNELPAD_INLINE unsigned num_threads() { return size(); }
    static KERNELPAD_INLINE unsigned thread_rank() { return kernelpad_rank(); }
    static KERNELPAD_INLINE dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
    static KERNELPAD_INLINE dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
    static KERNELPAD_INLINE dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
    static KERNELPAD_INLINE dim3 group_dim() { return dim_threads(); }
    KERNELPAD_INLINE operator thread_group() const { return thread_group(0); }
};

struct grid_group
{
    static KERNELPAD_INLINE void sync() { kernelpad_refuse_grid_sync(); }
    static KERNELPAD_INLINE size_t num_blocks() { return size_t(gridDim.x) * gridDim.y * gridDim.z; }
    static KERNELPAD_INLINE size_t block_rank() { return (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static KERNELPAD_INLINE size_t size() { return num_blocks() * kernelpad_threads(); }
    static KERNELPAD_INLINE size_t num_threads() { return size(); }
    static KERNELPAD_INLINE size_t thread_rank() { return block_rank() * kernelpad_threads() + kernelpad_rank(); }
};

/// The functions that tiles and coalesced groups share. `Group` tells its lanes, and the lane of each rank.
template<class Group>
struct kernelpad_lanes
{
    KERNELPAD_INLINE const Group &kernelpad_group() const { return static_cast<const Group &>(*this); }
    KERNELPAD_INLINE unsigned kernelpad_mask() const { return kernelpad_group().kernelpad_all(); }
    KERNELPAD_INLINE operator thread_group() const { return thread_group(kernelpad_mask()); }
    KERNELPAD_INLINE void sync() const { __syncwarp(kernelpad_mask()); }
    KERNELPAD_INLINE int any(int vote) const { return __any_sync(kernelpad_mask(), vote); }
    KERNELPAD_INLINE int all(int vote) const { return __all_sync(kernelpad_mask(), vote); }
    KERNELPAD_INLINE unsigned ballot(int vote) const { return kernelpad_ranks(__ballot_sync(kernelpad_mask(), vote)); }
    template<class T>
    KERNELPAD_INLINE unsigned match_any(T value) const { return kernelpad_ranks(__match_any_sync(kernelpad_mask(), value)); }

    template<class T>
    KERNELPAD_INLINE T shfl(T value, unsigned rank) const
    {
        const unsigned lane = kernelpad_group().kernelpad_lane_of(rank % kernelpad_group().size());
        if constexpr (sizeof(T) <= 2 || sizeof(T) == 4 || sizeof(T) == 8) {
            return __shfl_sync(kernelpad_mask(), value, lane);
        } else {
            for (unsigned at = 0; at < sizeof(T); ++at)
                ((char *)&value)[at] = __shfl_sync(kernelpad_mask(), ((char *)&value)[at], lane);
            return value;
        }
    }
    template<class T>
    KERNELPAD_INLINE T shfl_down(T value, unsigned by) const
    {
        const unsigned rank = kernelpad_group().thread_rank();
        return shfl(value, rank + by < kernelpad_group().size() ? rank + by : rank);
    }
    template<class T>
    KERNELPAD_INLINE T shfl_up(T value, unsigned by) const
    {
        const unsigned rank = kernelpad_group().thread_rank();
        return shfl(value, rank >= by ? rank - by : rank);
    }
    template<class T>
    KERNELPAD_INLINE T shfl_xor(T value, unsigned bits) const { return shfl(value, kernelpad_group().thread_rank() ^ bits); }

    /// Turns a bit for each lane into a bit for each rank.
    KERNELPAD_INLINE unsigned kernelpad_ranks(unsigned lanes) const
    {
        unsigned ranks = 0;
        KERNELPAD_EACH_LANE(lane, lanes)
            ranks |= 1U << __popc(kernelpad_mask() & (1U << lane) - 1);
        return ranks;
    }
};

template<unsigned Size, class Parent = void>
struct thread_block_tile : kernelpad_lanes<thread_block_tile<Size, Parent>>
{
    static_assert(Size <= 32 && (Size & Size - 1) == 0, "a tile of more than 32 threads can only be used on an NVIDIA GPU");
    unsigned kernelpad_parent_size;

    KERNELPAD_INLINE explicit thread_block_tile(unsigned parentSize) : kernelpad_parent_size(parentSize) {}
    template<class Other>
    KERNELPAD_INLINE thread_block_tile(const thread_block_tile<Size, Other> &other)
        : kernelpad_parent_size(other.kernelpad_parent_size)
    {}
    static KERNELPAD_INLINE constexpr unsigned size() { return Size; }
    static KERNELPAD_INLINE constexpr unsigned num_threads() { return Size; }
    static KERNELPAD_INLINE unsigned thread_rank() { return kernelpad_rank() % Size; }
    KERNELPAD_INLINE unsigned meta_group_rank() const { return kernelpad_rank() % kernelpad_parent_size / Size; }
    KERNELPAD_INLINE unsigned meta_group_size() const { return (kernelpad_parent_size + Size - 1) / Size; }
    static KERNELPAD_INLINE unsigned kernelpad_lane_of(unsigned rank) { return kernelpad_lane() & ~(Size - 1) | rank; }
    static KERNELPAD_INLINE unsigned kernelpad_all() { return ~0U >> 32 - Size << kernelpad_lane_of(0); }
};

struct coalesced_group : kernelpad_lanes<coalesced_group>
{
    unsigned kernelpad_active;

    KERNELPAD_INLINE explicit coalesced_group(unsigned lanes) : kernelpad_active(lanes) {}
    KERNELPAD_INLINE unsigned size() const { return __popc(kernelpad_active); }
    KERNELPAD_INLINE unsigned num_threads() const { return size(); }
    KERNELPAD_INLINE unsigned thread_rank() const { return thread_group(kernelpad_active).thread_rank(); }
    KERNELPAD_INLINE unsigned kernelpad_all() const { return kernelpad_active; }
    KERNELPAD_INLINE unsigned kernelpad_lane_of(unsigned rank) const
    {
        unsigned left = kernelpad_active;
        for (; rank > 0; --rank)
            left &= left - 1;
        return __ffs(left) - 1;
    }
};

KERNELPAD_INLINE thread_block this_thread_block() { return {}; }
KERNELPAD_INLINE grid_group this_grid() { return {}; }
KERNELPAD_INLINE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
template<unsigned Size, class Parent>
KERNELPAD_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    return thread_block_tile<Size, Parent>(parent.size());
}
KERNELPAD_INLINE thread_group tiled_partition(const thread_group &, unsigned size)
{
    return thread_group(~0U >> 32 - size << (kernelpad_lane() & ~(size - 1)));
}
template<class Group>
KERNELPAD_INLINE coalesced_group labeled_partition(const Group &group, int label)
{
    return coalesced_group(__match_any_sync(group.kernelpad_mask(), label));
}
template<class Group>
KERNELPAD_INLINE coalesced_group binary_partition(const Group &group, bool side) { return labeled_partition(group, side); }
template<class Group> KERNELPAD_INLINE void sync(const Group &group) { group.sync(); }

#define KERNELPAD_OPERATOR(name, value) \
    template<class T> struct name { KERNELPAD_INLINE T operator()(T a, T b) const { return value; } };
KERNELPAD_OPERATOR(plus, a + b)
KERNELPAD_OPERATOR(less, b < a ? b : a)
KERNELPAD_OPERATOR(greater, a < b ? b : a)
KERNELPAD_OPERATOR(bit_and, a & b)
KERNELPAD_OPERATOR(bit_or, a | b)
KERNELPAD_OPERATOR(bit_xor, a ^ b)

template<class Group, class T, class Operator = plus<T>>
KERNELPAD_INLINE T inclusive_scan(const Group &group, T value, Operator combine = {})
{
    for (unsigned by = 1; by < group.size(); by *= 2) {
        const T earlier = group.shfl_up(value, by);
        if (group.thread_rank() >= by)
            value = combine(earlier, value);
    }
    return value;
}
template<class Group, class T, class Operator = plus<T>>
KERNELPAD_INLINE T exclusive_scan(const Group &group, T value, Operator combine = {})
{
    const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? T() : earlier;
}
template<class T, class Operator>
KERNELPAD_INLINE T reduce(const coalesced_group &group, T value, Operator combine)
{
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}
template<unsigned Size, class Parent, class T, class Operator>
KERNELPAD_INLINE T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operator combine)
{
    for (unsigned bit = Size / 2; bit > 0; bit /= 2)
        value = combine(value, tile.shfl_xor(value, bit));
    return value;
}

} // namespace cooperative_groups
