// Bodies that pull on each other, moved on by one step of time.
// Layout shows why a Body takes 48 bytes for its 28 bytes of numbers.
typedef struct {
    float3 position;
    float3 velocity;
    float mass;
} Body;

typedef struct {
    float gravity;
    float softening; // Keeps the pull between close bodies finite.
} Physics;

float3 pull(float3 at, Body other, Physics physics)
{
    float3 gap = other.position - at;
    float square = dot(gap, gap) + physics.softening * physics.softening;
    return physics.gravity * other.mass * gap / (square * sqrt(square));
}

Body moved(Body body, float3 acceleration, float dt)
{
    body.velocity += acceleration * dt;
    body.position += body.velocity * dt;
    return body;
}

// A group reads each body once, and shares it through local memory.
kernel void nbody(global const Body *bodies, global Body *next,
                  local Body *tile, Physics physics, float dt, int n)
{
    int i = get_global_id(0), mine = get_local_id(0), size = get_local_size(0);
    Body body = bodies[min(i, n - 1)];
    float3 acceleration = 0;
    for (int start = 0; start < n; start += size) {
        tile[mine] = bodies[min(start + mine, n - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < min(size, n - start); ++j)
            acceleration += pull(body.position, tile[j], physics);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        next[i] = moved(body, acceleration, dt);
}

// The plain way, which the output is compared with.
kernel void nbody_plain(global const Body *bodies, global Body *next,
                        Physics physics, float dt, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float3 acceleration = 0;
    for (int j = 0; j < n; ++j)
        acceleration += pull(bodies[i].position, bodies[j], physics);
    next[i] = moved(bodies[i], acceleration, dt);
}
