#pragma once

#include <cstdint>

// The few built-in functions that warps, sub-groups and fences are made of. The analyzer's headers call them, and the
// simulator's plugin carries them out. For a CPU, the analyzer replaces them with a scheduler.
namespace kernelpad::warps {

constexpr std::uint32_t laneCount = 32;

/// `void (uint mask, ulong value, uint ordersWrites)` offers a value, and waits for the lanes of the mask that have not
/// ended. With the mask 0, it waits for whichever lanes come to the same call.
constexpr auto meet = "kernelpad_meet";
/// `ulong (uint lane)` gives what that lane offered at the last meeting.
constexpr auto offerOf = "kernelpad_offer_of";
/// `uint ()` gives the lanes of the last meeting.
constexpr auto members = "kernelpad_members";
/// `uint ()` gives those of them that offered anything but 0.
constexpr auto ballot = "kernelpad_ballot";
/// `void (uint flags)` stands for a fence, or for the order and the scope of an atomic.
constexpr auto order = "kernelpad_order";
/// `void ()` stands for a failed assertion.
constexpr auto failure = "kernelpad_fail";
/// What the simulator then writes to its log, if it is not traced.
constexpr auto failedAssertion = "Failed assertion";

/// The analyzer adds these for the simulator: at the kernel's start, behind each barrier, and at its end.
constexpr auto enter = "kernelpad_enter";
constexpr auto park = "kernelpad_park";
constexpr auto leave = "kernelpad_leave";
/// A barrier with this flag does not wait, because a call of `park` follows it.
constexpr std::uint32_t parkedBarrier = 0x100;

/// The flags of `order`.
constexpr std::uint32_t releases = 1;
constexpr std::uint32_t acquires = 2;
constexpr std::uint32_t staysInGroup = 4;
constexpr std::uint32_t leadsAtomic = 8; ///< The call stands right in front of an atomic.

/// The named metadata of a module that holds its source, and that marks it as made from CUDA.
constexpr auto sourceMetadata = "kernelpad.source";
constexpr auto cudaMetadata = "kernelpad.cuda";

} // namespace kernelpad::warps
