// C++ that stands around kernels, all of which can be bound. The real compilers check what is read of it.
#include <cstdint>
#include <cuda_fp16.h>

#define T float
#define KERNEL(name, type) extern "C" __global__ void name(type *out, type value) { *out = value; }

constexpr int lanes = 2, rows = lanes + 1;
static const unsigned columns = 1'0;
__device__ const char *text = R"x(a quote " and a brace {
#include "not a directive"
)x";

template <class U, int N = (3 > 2)> struct Box { U items[N]; };
template <class U = Box<Box<int>>> __device__ auto first(U u) noexcept -> int { return 0; }
class Shape { int sides; public: __device__ Shape() : sides{3} {} __device__ virtual int area() const { return 0; } };

namespace a { struct Params { char c; }; namespace b { using Row = T[rows]; } }
namespace c::d { struct Params { double d; a::Params other; }; }

typedef struct tile_s {
    static constexpr int depth = 4;
    enum Order { ByRow, ByColumn = depth } order = ByRow;
    struct Corner { short x, y; };
    Corner corners[depth];
    a::b::Row row;
    mutable int count{1}, total = 2;
    union { int number; float fraction; };
    struct { bool on; } flags;
    enum { Few, Many } amount;
    tile_s *next;
    Box<int, 2> *box;
    void (*visit)(int);
    half half_value;
    __device__ bool operator==(const tile_s &) const { return true; }
    __device__ tile_s &operator=(int) { return *this; }
  private:
    __device__ void hidden() {}
} Tile;

class Open { public: float2 at[columns]; };
enum class Mode : std::uint8_t { Off, On, Both = On + 1 };

extern "C" __global__ void declaredFirst(int);
__global__ void declaredFirst(int half) {}

KERNEL(fill_f32, T)
KERNEL(fill_u8, std::uint8_t)

extern "C" {
__device__ int helper(int x) { return x; }
void __global__ __launch_bounds__(128, 2) tiles(const Tile tile, Tile *const __restrict__ more, Open open, Mode mode = Mode::On) {}
__global__ void nothing(void) {}
}

namespace c::d {
extern "C" __global__ void scoped(Params inner, ::a::Params outer, Shape *shape, float **table, const a::b::Row *row, unsigned, long type) {}
}
