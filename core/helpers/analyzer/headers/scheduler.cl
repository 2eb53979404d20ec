// Runs the threads of one block in turn on a CPU, each until it has to wait. BlockScheduler.cpp builds it into a kernel.

#define NOBODY 0xffffffff

typedef unsigned uint;
typedef unsigned long ulong;

typedef struct
{
    uint resumeAt; ///< The number of the call that the thread waits at; 0 before it has started.
    uint mask;
    uint members; ///< This and `ballot` describe its last meeting.
    uint ballot;
    ulong offer;
    ulong lastOffer; ///< A copy that other lanes read, since the thread may make its next offer before they run.
} Thread;

typedef struct
{
    uint ready;   ///< Each of these has a bit for each lane.
    uint meeting;
    uint atBarrier;
} Warp;

typedef struct
{
    uint warpCount;
    uint warp; ///< The warp whose turn it is.
    Warp *warps;
    Thread *threads;
} Block;

/// The kernel gives the scheduler one of these for each thread, which is room for all threads and all warps.
typedef struct
{
    Thread thread;
    Warp warp;
} Room;

#define EACH_LANE(lane, lanes) for (uint left = lanes, lane; left != 0 && (lane = __builtin_ctz(left), 1); left &= left - 1)

void kernelpad_begin(Block *block, Room *room, uint count)
{
    block->threads = (Thread *)room;
    block->warps = (Warp *)(block->threads + count);
    block->warpCount = (count + 31) / 32;
    block->warp = 0;
    for (uint warp = 0; warp < block->warpCount; ++warp)
        block->warps[warp] = (Warp){count - 32 * warp >= 32 ? ~0U : (1U << count % 32) - 1, 0, 0};
    for (uint thread = 0; thread < count; ++thread)
        block->threads[thread].resumeAt = 0;
}

static void release(Warp *warp, Thread *lanes, uint members)
{
    uint ballot = 0;
    EACH_LANE(lane, members) {
        lanes[lane].lastOffer = lanes[lane].offer;
        ballot |= (uint)(lanes[lane].offer != 0) << lane;
    }
    EACH_LANE(lane, members) {
        lanes[lane].members = members;
        lanes[lane].ballot = ballot;
    }
    warp->meeting &= ~members;
    warp->ready |= members;
}

/// The lanes that wait for the same meeting as `first`.
static uint alike(const Warp *warp, const Thread *lanes, uint first)
{
    uint found = 0;
    EACH_LANE(lane, warp->meeting) {
        const uint mask = lanes[first].mask;
        found |= (uint)(lanes[lane].mask == mask && (mask != 0 || lanes[lane].resumeAt == lanes[first].resumeAt)) << lane;
    }
    return found;
}

/// Lets at least one lane go on. All of the warp's lanes wait or have ended.
static void settle(Warp *warp, Thread *lanes)
{
    const uint alive = warp->meeting | warp->atBarrier;
    uint earliest = NOBODY;
    for (uint left = warp->meeting; left != 0;) {
        const uint first = __builtin_ctz(left), members = alike(warp, lanes, first);
        if (lanes[first].mask != 0 && (lanes[first].mask & alive & ~members) == 0)
            release(warp, lanes, members);
        else if (lanes[first].mask == 0 && (earliest == NOBODY || lanes[first].resumeAt < lanes[earliest].resumeAt))
            earliest = first;
        left &= ~members;
    }
    // Without a whole meeting, the lanes that are furthest behind go on. If every mask names an absent lane, the kernel
    // has a fault, which Check reports.
    if (warp->ready == 0)
        release(warp, lanes, alike(warp, lanes, earliest != NOBODY ? earliest : __builtin_ctz(warp->meeting)));
}

/// The thread to run next, or NOBODY once all have ended.
uint kernelpad_next(Block *block)
{
    for (;;) {
        Warp *warp = &block->warps[block->warp];
        if (warp->ready != 0) {
            const uint lane = __builtin_ctz(warp->ready);
            warp->ready &= warp->ready - 1;
            return 32 * block->warp + lane;
        }
        if (warp->meeting != 0) {
            settle(warp, &block->threads[32 * block->warp]);
        } else if (++block->warp == block->warpCount) {
            uint waiting = 0;
            for (uint each = 0; each < block->warpCount; ++each) {
                waiting |= block->warps[each].ready = block->warps[each].atBarrier;
                block->warps[each].atBarrier = 0;
            }
            if (waiting == 0)
                return NOBODY;
            block->warp = 0;
        }
    }
}

uint kernelpad_resume_at(const Block *block, uint thread) { return block->threads[thread].resumeAt; }

void kernelpad_wait_at_barrier(Block *block, uint thread, uint resumeAt)
{
    block->threads[thread].resumeAt = resumeAt;
    block->warps[thread / 32].atBarrier |= 1U << thread % 32;
}

void kernelpad_wait_at_meeting(Block *block, uint thread, uint resumeAt, uint mask, ulong offer)
{
    block->threads[thread].resumeAt = resumeAt;
    block->threads[thread].mask = mask;
    block->threads[thread].offer = offer;
    block->warps[thread / 32].meeting |= 1U << thread % 32;
}

// These stand in for the functions of core/model/WarpFunctions.h that have their names without the ending.

ulong kernelpad_offer_of_in(const Block *block, uint thread, uint lane)
{
    // NVIDIA's GPUs give 0 for a lane that takes no part, though that is not promised.
    return block->threads[thread].members >> lane % 32 & 1 ? block->threads[thread / 32 * 32 + lane % 32].lastOffer : 0;
}

uint kernelpad_members_in(const Block *block, uint thread) { return block->threads[thread].members; }

uint kernelpad_ballot_in(const Block *block, uint thread) { return block->threads[thread].ballot; }
