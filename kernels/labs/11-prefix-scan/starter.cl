// Scans each section of GROUP elements on its own. out[i] is the sum
// of the section's elements before i, and totals has the sum of each
// whole section.
kernel void scan_blocks(global const int *in, global int *out,
                        global int *totals, int n)
{
    local int run[GROUP];

    int i = get_global_id(0);
    int lid = get_local_id(0);

    // TODO: copy the section into run, and scan it there.

    // TODO: store this work-item's result, and the section's total.
}

// Adds to each element the offset of its section.
kernel void add_offsets(global int *out, global const int *offsets, int n)
{
    // TODO: one addition for each element.
}
